"""Heatmaps of type correlations and token similarities."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import CenteredNorm, Normalize
from matplotlib.figure import Figure
from numpy.typing import NDArray

from paratypes.experiments.analysis.correlation import Correlations
from paratypes.experiments.analysis.similarity import TokenSimilarity

_CELL_INCHES = 0.42


def plot_correlations(correlations: Correlations, labels: Sequence[str], title: str) -> Figure:
    """Plot the lower triangles of the raw and standardised coefficients side by side."""
    panel_inches = 3 + _CELL_INCHES * len(labels)
    figure = Figure((2 * panel_inches + 1, panel_inches), layout="constrained")
    figure.suptitle(title, wrap=True)
    panels = {
        "raw": (correlations.raw, "Blues", Normalize(vmax=1)),
        "standardised": (correlations.standardised, "RdBu", CenteredNorm()),
    }
    upper_mask = ~np.tri(len(labels), k=-1, dtype=bool)
    for axes, panel_title in zip(figure.subplots(1, 2), panels, strict=True):
        values, colormap, norm = panels[panel_title]
        lower_triangle = np.ma.array(values, mask=upper_mask)[1:, :-1]
        _draw_heatmap(axes, lower_triangle, labels[1:], labels[:-1], colormap, norm)
        axes.set_title(panel_title)
    return figure


def plot_token_similarity(similarity: TokenSimilarity) -> Figure:
    """Plot the cosine similarity of each token of one text to each token of the other."""
    row_labels, column_labels = (
        [text[start:end].strip() for start, end in spans]
        for text, spans in zip(similarity.texts, similarity.spans, strict=True)
    )
    size = 2.5 + _CELL_INCHES * len(column_labels), 1.5 + _CELL_INCHES * len(row_labels)
    figure = Figure(size, layout="constrained")
    axes = figure.subplots()
    _draw_heatmap(axes, similarity.cosines, row_labels, column_labels, "Blues", Normalize(vmax=1))
    title = f"Cosine similarity of tokens (BERTScore F1 {similarity.f1:.3f})"
    axes.set(title=title, ylabel="text 1", xlabel="text 2")
    return figure


def _draw_heatmap(
    axes: Axes,
    values: NDArray[Any],
    row_labels: Sequence[str],
    column_labels: Sequence[str],
    colormap: str,
    norm: Normalize,
) -> None:
    image = axes.imshow(values, cmap=colormap, norm=norm)
    axes.figure.colorbar(image, ax=axes, shrink=0.6)
    axes.set_yticks(range(len(row_labels)), row_labels)
    axes.set_xticks(
        range(len(column_labels)), column_labels, rotation=45, ha="right", rotation_mode="anchor"
    )
    axes.spines[:].set_visible(False)
    for (row, column), value in np.ma.ndenumerate(values):
        is_dark_cell = sum(image.cmap(norm(value))[:3]) < 1.5
        color = "white" if is_dark_cell else "black"
        axes.text(column, row, f"{value:.2f}", ha="center", va="center", color=color, fontsize=8)
