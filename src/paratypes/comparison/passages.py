"""Merging of neighboring matches into passages. The thresholds were tuned on PAN 2013."""

from collections import defaultdict
from collections.abc import Iterable

from paratypes.core.spans import Span
from paratypes.results import Match, Passage

MAX_SUSPECT_GAP = 300
"""The maximum number of characters between two matches of a passage, in the suspect."""
MAX_SOURCE_GAP = 10_000
"""The same in the source. It is large, because a summary skips most of its source."""
MIN_PASSAGE_CHARACTERS = 200
"""Shorter common text is often a stock phrase, unless it has `MIN_MATCH_COUNT` matches."""
MIN_MATCH_COUNT = 3


def merge_matches(matches: Iterable[Match], suspect_length: int) -> tuple[Passage, ...]:
    """Merge `matches`, which are in the suspect's order, into passages of one source each."""
    groups_by_source = defaultdict[str, list[tuple[Passage, int]]](list)
    for match in matches:
        passage, match_count = Passage(match.source, match.span1, match.span2), 1
        groups = groups_by_source[match.source]
        while groups and _are_neighbors(groups[-1][0], passage):
            previous, previous_count = groups.pop()
            span1, span2 = (
                _join_spans(previous.span1, passage.span1),
                _join_spans(previous.span2, passage.span2),
            )
            passage, match_count = Passage(match.source, span1, span2), match_count + previous_count
        groups.append((passage, match_count))
    min_length = min(MIN_PASSAGE_CHARACTERS, suspect_length // 4)
    passages = (
        passage
        for groups in groups_by_source.values()
        for passage, match_count in groups
        if passage.span2[1] - passage.span2[0] >= min_length or match_count >= MIN_MATCH_COUNT
    )
    return tuple(sorted(passages, key=lambda passage: passage.span2))


def _are_neighbors(first: Passage, second: Passage) -> bool:
    return (
        _measure_gap(first.span1, second.span1) <= MAX_SOURCE_GAP
        and _measure_gap(first.span2, second.span2) <= MAX_SUSPECT_GAP
    )


def _measure_gap(first: Span, second: Span) -> int:
    return max(first[0], second[0]) - min(first[1], second[1])


def _join_spans(first: Span, second: Span) -> Span:
    return min(first[0], second[0]), max(first[1], second[1])
