"""The result of paraphrase generation."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from paratypes.core.spans import Span
from paratypes.results.detection import Change
from paratypes.results.notebook import NotebookDisplayMixin


@dataclass(frozen=True)
class Slot:
    """A named span whose text a rewrite keeps, such as the city in a request for the weather.

    Attributes:
        name: The slot's label.
        span: Its `[start, end)` offsets in the text that it belongs to.
    """

    name: str
    span: Span

    def to_dict(self) -> dict[str, Any]:
        """Return the JSON form."""
        return {"name": self.name, "span": list(self.span)}


@dataclass(frozen=True)
class Candidate:
    """A verified rewrite of an input text.

    Attributes:
        text: The rewritten text.
        score: The score by which candidates are ranked, from 0 to 1.
        changes: The changes, whose `spans1` index the input and whose `spans2` index `text`.
        slots: The requested slots, in the same order, with offsets into `text`.
    """

    text: str
    score: float
    changes: tuple[Change, ...]
    slots: tuple[Slot, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        """Return the JSON form, which has `slots` only if there are any."""
        changes = [change.to_dict() for change in self.changes]
        slots = {"slots": [slot.to_dict() for slot in self.slots]} if self.slots else {}
        return {"text": self.text, "score": self.score, "changes": changes} | slots

    @classmethod
    def from_dict(cls, row: Mapping[str, Any]) -> Self:
        """Parse the output of `to_dict`.

        Raises:
            KeyError: A required key is missing.
            InputError: A change has an unknown type.
        """
        slots = tuple(Slot(slot["name"], tuple(slot["span"])) for slot in row.get("slots") or ())
        return cls(row["text"], row["score"], tuple(map(Change.from_dict, row["changes"])), slots)


@dataclass(frozen=True)
class Generation(NotebookDisplayMixin):
    """The rewrites of one text.

    Attributes:
        text: The input text.
        candidates: The rewrites, best first.
        reason: Why `candidates` is empty, or `None`.
    """

    text: str
    candidates: tuple[Candidate, ...]
    reason: str | None = None

    def to_dict(self) -> dict[str, Any]:
        """Return the JSON form."""
        return vars(self) | {"candidates": [candidate.to_dict() for candidate in self.candidates]}

    @classmethod
    def from_dict(cls, row: Mapping[str, Any]) -> Self:
        """Parse the output of `to_dict`. `reason` is optional.

        Raises:
            KeyError: A required key is missing.
            InputError: A change has an unknown type.
        """
        candidates = tuple(map(Candidate.from_dict, row["candidates"]))
        return cls(row["text"], candidates, row.get("reason"))
