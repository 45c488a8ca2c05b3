"""Grouped horizontal bar charts."""

from collections.abc import Mapping, Sequence
from typing import Any

from matplotlib.figure import Figure


def plot_bar_chart(
    rows: Sequence[Mapping[str, Any]],
    group_columns: Sequence[str],
    series_column: str,
    value_column: str,
    axis_label: str,
) -> Figure:
    """Plot one bar per row, with an error bar if the row has `low` and `high` values."""
    row_labels = [" ".join(row[column] for column in group_columns) for row in rows]
    group_positions = {label: index for index, label in enumerate(dict.fromkeys(row_labels))}
    series_names = list(dict.fromkeys(row[series_column] for row in rows))
    bar_height = 0.8 / len(series_names)
    figure = Figure((7, 1 + 0.22 * len(rows)), layout="constrained")
    axes = figure.subplots()
    for series_index, series_name in enumerate(series_names):
        offset = (series_index + 0.5) * bar_height - 0.4
        bars = [
            (group_positions[label] + offset, row)
            for label, row in zip(row_labels, rows, strict=True)
            if row[series_column] == series_name
        ]
        values = [row[value_column] for _, row in bars]
        axes.barh([y for y, _ in bars], values, bar_height, label=series_name)
        for y, row in bars:
            if row.get("low") is not None:
                axes.hlines(y, row["low"], row["high"], "black")
    axes.set(
        yticks=list(group_positions.values()), yticklabels=list(group_positions), xlabel=axis_label
    )
    axes.set_ylim(len(group_positions) - 0.5, -0.5)
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    return figure
