"""Aligned parts of two texts, each small enough for the model's window."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import batched
from typing import Self

from rapidfuzz.distance import LCSseq

from paratypes.core.spans import Span
from paratypes.detection.encoding import normalize_words
from paratypes.results import Change
from paratypes.text.tokenization import find_sentence_spans, find_word_spans, split_words

type WindowPredicate = Callable[[str, str], bool]
"""Returns whether a pair of texts fits the model's window."""

_PARAGRAPH = re.compile(r"(?:[^\n]++\n?)++")
_PRECEDING_TERMINATOR = re.compile(r"""[.!?]+["'”’)]*\s+(?=\S)""")


@dataclass(frozen=True)
class Excerpt:
    """Ascending `spans` of `source`, read as one text with a space between them."""

    source: str
    spans: tuple[Span, ...]

    @classmethod
    def from_sentences(cls, source: str, sentences: list[Span], indices: Iterable[int]) -> Self:
        """Join the sentences at `indices`. Consecutive sentences form one span."""
        spans: list[Span] = []
        for index in sorted(indices):
            start, end = sentences[index]
            if spans and spans[-1][1] == sentences[index - 1][1]:
                start = spans.pop()[0]
            spans.append((start, end))
        return cls(source, tuple(spans))

    @cached_property
    def text(self) -> str:
        return " ".join(self.source[start:end] for start, end in self.spans)

    def map_spans_to_source(self, spans: Iterable[Span]) -> tuple[Span, ...]:
        """Map spans of `text` to spans of `source`."""
        mapped = []
        for start, end in spans:
            offset = 0
            for source_start, source_end in self.spans:
                shift = source_start - offset
                clipped = max(start + shift, source_start), min(end + shift, source_end)
                if clipped[0] < clipped[1]:
                    mapped.append(clipped)
                offset += source_end - source_start + 1
        return tuple(mapped)

    def remove_spans(self, spans: Iterable[Span]) -> Self:
        """Return the excerpt without the ascending `spans` of `text`."""
        offsets = [0, *(offset for span in spans for offset in span), len(self.text)]
        return replace(self, spans=self.map_spans_to_source(batched(offsets, 2, strict=True)))

    def split_at_offset(self, offset: int) -> tuple[Self, Self]:
        """Return the excerpts before and after `offset` of `text`, without whitespace there."""
        head_end = len(self.text[:offset].rstrip())
        tail_start = len(self.text) - len(self.text[offset:].lstrip())
        return (
            replace(self, spans=self.map_spans_to_source([(0, head_end)])),
            replace(self, spans=self.map_spans_to_source([(tail_start, len(self.text))])),
        )


@dataclass(frozen=True)
class Segment:
    """Corresponding excerpts of the two texts. One of them may be empty."""

    first: Excerpt
    second: Excerpt

    @property
    def texts(self) -> tuple[str, str]:
        return self.first.text, self.second.text

    @property
    def spans(self) -> tuple[tuple[Span, ...], tuple[Span, ...]]:
        return self.first.spans, self.second.spans

    @cached_property
    def is_verbatim(self) -> bool:
        """Whether the excerpts have the same words."""
        text1, text2 = self.texts
        return text1.split() == text2.split() or normalize_words(text1) == normalize_words(text2)

    def merge_segment(self, other: Self) -> Self:
        first = replace(self.first, spans=tuple(sorted(self.first.spans + other.first.spans)))
        second = replace(self.second, spans=tuple(sorted(self.second.spans + other.second.spans)))
        return type(self)(first, second)

    def map_change_to_source(self, change: Change) -> Change:
        """Map a change between the excerpts to the whole texts."""
        spans1, spans2 = (
            excerpt.map_spans_to_source(
                _snap_to_sentence(excerpt.text, span)
                if change.type == "addition-deletion"
                else span
                for span in spans
            )
            for excerpt, spans in ((self.first, change.spans1), (self.second, change.spans2))
        )
        return replace(change, spans1=spans1, spans2=spans2)


def _snap_to_sentence(text: str, span: Span) -> Span:
    """Shift ". It rained" to "It rained.": a word diff can match either of two equal periods."""
    start, end = span
    if not (terminator := _PRECEDING_TERMINATOR.match(text, start, end)):
        return span
    punctuation = terminator[0].rstrip()
    return terminator.end(), end + len(punctuation) * text.startswith(punctuation, end)


class TextPair:
    """Two texts with the spans of their sentences."""

    def __init__(self, text1: str, text2: str) -> None:
        self.texts = text1, text2
        find_spans = cache(find_sentence_spans)  # most paragraphs of a revision are in both texts
        self.sentences = [
            [
                (paragraph.start() + start, paragraph.start() + end)
                for paragraph in _PARAGRAPH.finditer(text)
                for start, end in find_spans(paragraph[0])
            ]
            for text in self.texts
        ]

    @cached_property
    def words(self) -> list[list[list[str]]]:
        """The normalized words of each sentence of each text."""
        normalize = cache(normalize_words)  # most sentences of a revision are in both texts
        return [
            [normalize(text[start:end]) for start, end in spans]
            for text, spans in zip(self.texts, self.sentences, strict=True)
        ]

    def create_segment(self, indices1: Iterable[int], indices2: Iterable[int]) -> Segment:
        """Return the segment with the sentences at `indices1` and `indices2`."""
        indices = indices1, indices2
        return Segment(
            *map(Excerpt.from_sentences, self.texts, self.sentences, indices, strict=True)
        )

    def get_whole_segment(
        self, max_sentence_count: int, fits_window: WindowPredicate
    ) -> Segment | None:
        """Return both texts as one segment if they need no alignment."""
        counts = list(map(len, self.sentences))
        segment = self.create_segment(*map(range, counts))
        is_short = max(counts) <= max_sentence_count
        return segment if not all(counts) or (is_short and fits_window(*segment.texts)) else None


def split_to_fit(segment: Segment, fits_window: WindowPredicate) -> Iterator[Segment]:
    """Bisect `segment` recursively until each part fits or needs no inference."""
    text1, text2 = segment.texts
    if not text1 or not text2 or segment.is_verbatim or fits_window(text1, text2):
        yield segment
        return
    offset1, offset2 = _find_split_offsets(text1, text2)
    for excerpts in zip(
        segment.first.split_at_offset(offset1), segment.second.split_at_offset(offset2), strict=True
    ):
        yield from split_to_fit(Segment(*excerpts), fits_window)


def _find_split_offsets(text1: str, text2: str) -> tuple[int, int]:
    """Return offsets near the middle that follow a common token, preferably punctuation."""
    spans1, spans2 = find_word_spans(text1), find_word_spans(text2)
    total_length = len(text1) + len(text2)
    candidates = [
        (spans1[block.a + offset][1], spans2[block.b + offset][1])
        for block in LCSseq.opcodes(split_words(text1), split_words(text2)).as_matching_blocks()
        for offset in range(block.size)
    ]

    def compute_cost(offsets: tuple[int, int]) -> float:
        return abs(sum(offsets) / total_length - 0.5) + text1[offsets[0] - 1].isalnum() / 4

    if central := [offsets for offsets in candidates if 0.1 < sum(offsets) / total_length < 0.9]:
        return min(central, key=compute_cost)
    return _find_middle_offset(text1, spans1), _find_middle_offset(text2, spans2)


def _find_middle_offset(text: str, word_spans: list[Span]) -> int:
    """Return the start of the middle word, or the midpoint if `text` is a single word."""
    if len(word_spans) == 1:
        return len(text) // 2
    index = bisect_left(word_spans, (len(text) // 2,))
    return word_spans[min(max(1, index), len(word_spans) - 1)][0]
