"""Character spans."""

from collections.abc import Iterable

Span = tuple[int, int]
"""`[start, end)` in code points, so `text[start:end]` is the covered text."""


def spans_overlap(first: Span, second: Span) -> bool:
    return first[0] < second[1] and second[0] < first[1]


def merge_spans(spans: Iterable[Span]) -> list[Span]:
    """Return the union of `spans` as sorted spans that do not overlap."""
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start < merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged
