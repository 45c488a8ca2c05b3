"""Conversion of a group of links to a match: its spans, its changes and its kind."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Self

import regex

from paratypes.comparison.index import Link, LinkScorer
from paratypes.comparison.sentences import (
    NormalizedText,
    Sentence,
    find_normalized_word_spans,
    normalize_text,
)
from paratypes.core.spans import Span
from paratypes.detection.detector import Detector
from paratypes.results import Detection, Document, Match, MatchKind

MIN_CONTEXT_WORDS = 5
"""If at least this many suspect words surround a copied passage, the match excludes them."""

_UNHYPHENATED_LINE_BREAK = regex.compile(r"(?<![-\u2010\u2011\xad][ \t\r]{0,8})[\r\n]")


@dataclass(frozen=True)
class _Excerpt:
    """One side of a match."""

    document: Document
    masked_document: str
    span: Span
    starts_sentence: bool
    ends_sentence: bool

    @classmethod
    def from_sentences(cls, first: Sentence, last: Sentence) -> Self:
        span = first.span[0], last.span[1]
        return cls(
            first.document, first.masked_text, span, first.starts_sentence, last.ends_sentence
        )

    @property
    def text(self) -> str:
        return self.document.text[slice(*self.span)]

    @property
    def masked_text(self) -> str:
        """The detector's input. It is on one line, so that a list is read as one sentence."""
        return _UNHYPHENATED_LINE_BREAK.sub(" ", self.masked_document[slice(*self.span)])

    @cached_property
    def normalized(self) -> NormalizedText:
        return normalize_text(self.masked_text)

    def find_copy(self, other: _Excerpt) -> Span | None:
        """Return the span of the words of `other` in this excerpt, if it has them all in a row."""
        words, query = self.normalized.words, other.normalized.words
        for first in range(len(words) - len(query) + 1 if query else 0):
            if words[first : first + len(query)] == query:
                word_spans = find_normalized_word_spans(self.masked_text)
                (start, end), last = self.span, first + len(query) - 1
                return (
                    start + word_spans[first][0] if first else start,
                    start + word_spans[last][1] if last < len(words) - 1 else end,
                )
        return None


class MatchBuilder:
    """Runs the detector on the links of one suspect, at most once on any two excerpts."""

    def __init__(self, scorer: LinkScorer, detector: Detector) -> None:
        self._scorer, self._detect = scorer, cache(detector.detect)

    def compute_score(self, link: Link) -> float:
        """Return the probability that the sentences of `link` are paraphrases."""
        return self._classify_pair(*self._locate_links([link]))[1].score

    def build_match(self, links: Sequence[Link]) -> Match:
        source, suspect = self._locate_links(links)
        source = _narrow_source(source, suspect)
        kind, detection = self._classify_pair(source, suspect)
        context_word_count = len(suspect.normalized.words) - len(source.normalized.words)
        is_whole = suspect.starts_sentence and suspect.ends_sentence
        # The context stays if it alters the copy, as in "It is not true that ...".
        if (
            context_word_count >= MIN_CONTEXT_WORDS
            and not (kind == "altered" and is_whole)
            and (span := suspect.find_copy(source))
        ):
            suspect = replace(suspect, span=span)
            kind, detection = self._classify_pair(source, suspect)
        pages = (side.document.get_page_number(side.span[0]) for side in (source, suspect))
        return Match(source.span, suspect.span, kind, detection, source.document.name, *pages)

    def _locate_links(self, links: Sequence[Link]) -> tuple[_Excerpt, _Excerpt]:
        sources, suspects = self._scorer.source_sentences, self._scorer.suspect_sentences
        source_first = min(link.source_first for link in links)
        source_last = max(link.source_last for link in links)
        suspect_first, suspect_last = links[0].suspect_index, links[-1].suspect_index
        return (
            _Excerpt.from_sentences(sources[source_first], sources[source_last]),
            _Excerpt.from_sentences(suspects[suspect_first], suspects[suspect_last]),
        )

    def _classify_pair(self, source: _Excerpt, suspect: _Excerpt) -> tuple[MatchKind, Detection]:
        if (
            source.normalized.copy_key == suspect.normalized.copy_key
            # Whether a number is a marker can depend on the rest of its document.
            or normalize_text(source.text).copy_key == normalize_text(suspect.text).copy_key
        ):
            return "copy", Detection(source.text, suspect.text, True, 1.0, ())
        detection = self._detect(source.masked_text, suspect.masked_text)
        is_altered = any(change.effect == "alters" for change in detection.changes)
        detection = replace(detection, text1=source.text, text2=suspect.text)
        return "altered" if is_altered else "paraphrase", detection


def _narrow_source(source: _Excerpt, suspect: _Excerpt) -> _Excerpt:
    """If `suspect` copies part of `source`, drop the words that only the segmentation added.

    Words up to a sentence boundary of both texts stay, because the suspect omits them.
    """
    if not (span := source.find_copy(suspect)):
        return source
    start = source.span[0] if source.starts_sentence and suspect.starts_sentence else span[0]
    end = source.span[1] if source.ends_sentence and suspect.ends_sentence else span[1]
    return replace(source, span=(start, end))
