"""Split a text with overlapping spans into disjoint segments, since HTML tags cannot overlap."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from paratypes.core.spans import Span
from paratypes.views.protocols import ChangeLike, ExclusionLike, MatchLike

type Side = Literal[1, 2]

CONTEXT_CHARACTERS = 150
"""The maximum length of the source text that is shown on each side of a match."""


@dataclass(frozen=True)
class Highlight:
    """A highlighted span. `number` is the 1-based label of its change or match."""

    span: Span
    number: int


@dataclass(frozen=True)
class ChangeHighlight(Highlight):
    change: ChangeLike


@dataclass(frozen=True)
class MatchHighlight(Highlight):
    match: MatchLike


@dataclass(frozen=True)
class ExclusionHighlight(Highlight):
    reason: str


@dataclass(frozen=True)
class Segment:
    """A span whose characters all have the same `highlights`, sorted by increasing length."""

    span: Span
    highlights: tuple[Highlight, ...]

    @property
    def change_highlights(self) -> list[ChangeHighlight]:
        return [item for item in self.highlights if isinstance(item, ChangeHighlight)]

    @property
    def match_highlights(self) -> list[MatchHighlight]:
        return [item for item in self.highlights if isinstance(item, MatchHighlight)]

    @property
    def exclusion_highlights(self) -> list[ExclusionHighlight]:
        return [item for item in self.highlights if isinstance(item, ExclusionHighlight)]

    @property
    def starting_matches(self) -> list[MatchHighlight]:
        """The match highlights that start where this segment starts."""
        return [item for item in self.match_highlights if item.span[0] == self.span[0]]

    @property
    def ending_changes(self) -> list[ChangeHighlight]:
        """The change highlights that end where this segment ends."""
        return [item for item in self.change_highlights if item.span[1] == self.span[1]]


def segment_text(text: str, changes: Sequence[ChangeLike], side: Side) -> Iterator[Segment]:
    """Split one `side` of a pair at the boundaries of its changes."""
    return _split_segments(text, _build_change_highlights(changes, side))


def segment_document(
    text: str,
    numbered_matches: Iterable[tuple[int, MatchLike]],
    side: Side,
    exclusions: Iterable[ExclusionLike] = (),
) -> Iterator[Segment]:
    """Split a document at the boundaries of its exclusions, its matches and their changes."""
    highlights: list[Highlight] = [
        ExclusionHighlight(item.span2, number, item.reason)
        for number, item in enumerate(exclusions, 1)
    ]
    for number, match in numbered_matches:
        span = match.span1 if side == 1 else match.span2
        highlights.append(MatchHighlight(span, number, match))
        highlights += _build_change_highlights(match.detection.changes, side, offset=span[0])
    return _split_segments(text, highlights)


def shorten_to_context(text: str, span: Span) -> str:
    """Return the text between matches at `span`, without the part that is far from a match."""
    start, end = span
    head_end = start + CONTEXT_CHARACTERS * (start > 0)
    tail_start = end - CONTEXT_CHARACTERS * (end < len(text))
    if head_end >= tail_start:
        return text[start:end]
    head, tail = text[start:head_end].rpartition(" ")[0], text[tail_start:end].partition(" ")[2]
    return "\n\n".join(filter(None, (head, "[…]", tail)))


def _build_change_highlights(
    changes: Sequence[ChangeLike], side: Side, offset: int = 0
) -> Iterator[ChangeHighlight]:
    for number, change in enumerate(changes, 1):
        for start, end in change.spans1 if side == 1 else change.spans2:
            yield ChangeHighlight((start + offset, end + offset), number, change)


def _split_segments(text: str, highlights: Iterable[Highlight]) -> Iterator[Segment]:
    highlights_by_start = defaultdict[int, list[Highlight]](list)
    boundaries = {0, len(text)}
    for highlight in highlights:
        highlights_by_start[highlight.span[0]].append(highlight)
        boundaries.update(highlight.span)
    active: list[Highlight] = []
    for start, end in pairwise(sorted(boundaries)):
        active = [item for item in active + highlights_by_start[start] if item.span[1] > start]
        active.sort(key=lambda item: item.span[1] - item.span[0])
        yield Segment((start, end), tuple(active))
