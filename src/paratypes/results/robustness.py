"""The result of testing a classifier on rewritten texts."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

from paratypes.core.proportions import Rate

type Label = str | int | tuple[Label, ...] | None
"""A predicted class, or several for a multi-label classifier."""


@dataclass(frozen=True)
class Flip:
    """A text and a rewrite for which a classifier predicts different labels.

    Attributes:
        text: The input text.
        rewrite: Its rewrite.
        label: The prediction for `text`.
        rewrite_label: The prediction for `rewrite`.
    """

    text: str
    rewrite: str
    label: Label
    rewrite_label: Label


@dataclass(frozen=True)
class FlipStatistics:
    """How often rewriting changes a prediction.

    Attributes:
        rewritten: The number of texts that have a rewrite.
        rate: The fraction of those whose prediction changed, or `None` if `rewritten` is 0.
        examples: The first flips, in input order.
    """

    rewritten: int
    rate: Rate | None
    examples: tuple[Flip, ...]

    def to_dict(self) -> dict[str, Any]:
        """Return the JSON form."""
        return asdict(self) | {"examples": list(map(asdict, self.examples))}


@dataclass(frozen=True)
class Robustness:
    """A classifier's flip rates. Invalid texts are counted only in `failed`.

    Attributes:
        texts: The number of valid texts.
        types: The statistics per type slug, in the requested order.
        overall: The statistics of all types. A text counts once, and flips if any rewrite does.
        failed: The number of invalid texts.
        first_error: The error message of the first invalid text, or `None`.
    """

    texts: int
    types: Mapping[str, FlipStatistics]
    overall: FlipStatistics
    failed: int = 0
    first_error: str | None = None

    def to_dict(self) -> dict[str, Any]:
        """Return the JSON form."""
        types = {slug: statistics.to_dict() for slug, statistics in self.types.items()}
        return vars(self) | {"types": types, "overall": self.overall.to_dict()}

    def chart(self) -> str:
        """Return an SVG bar chart of the flip rates, with their counts and intervals."""
        return self._render_template("robustness.svg")

    def _repr_html_(self) -> str:
        return self._render_template("robustness.html")

    def _render_template(self, name: str) -> str:
        from paratypes.views.html.templating import render_template  # Jinja is slow to import

        return str(render_template(name, result=self))
