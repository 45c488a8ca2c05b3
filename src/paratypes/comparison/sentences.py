"""Sentence splitting and normalization for document comparison."""

import sys
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import regex
import Stemmer

from paratypes.comparison.markers import mask_markers
from paratypes.core.job_context import raise_if_cancelled
from paratypes.core.spans import Span
from paratypes.results import Document
from paratypes.text.normalization import normalize_typography
from paratypes.text.tokenization import find_sentence_spans

MAX_SENTENCE_CHARACTERS = 500
"""Longer sentences are split, so that text without periods is matched in segments."""
NGRAM_SIZE = 4
"""The number of consecutive shared stems that indicates reuse rather than a shared topic."""
MAX_PHRASE_WORDS = 6
"""A list item of at most this many words is a phrase, even if it is capitalized like a sentence."""
MAX_STEM_LENGTH = 6  # gives "categorise" and "categorization" the same stem

_WORD = regex.compile(
    r"""
      (?<=\])\([^\s()]+\) (*SKIP)(*FAIL)             # the target of a Markdown link
    | (?:(?<![\w.,%])[-−])? \d+(?:[.,]\d+)*          # -3.50
    | [\p{L}\p{M}]+(?:[\p{Cf}'’]+[\p{L}\p{M}]+)*     # can't; also across a soft hyphen
    | (?![=|~−])[%‰/^\p{Sm}\p{Sc}\p{No}]             # symbols that carry meaning
    | (?<!=)!?==?(?!=) | &&                # not the rule under a heading
    | (?<=[\w)])\*(?=[\w(]) | (?<=[\w)]\ )\*(?=\ [\w(])    # a * b, but not *emphasis*
    | (?<=[=<>≤≥]\ ?)[-−](?=[\p{L}(])                # x = -y; any other minus resembles a dash
    """,
    regex.VERBOSE,
)
_IGNORED_CHARACTERS = regex.compile(r"\p{Cf}|(?<=\d),(?=\d{3}\b)")
_MISSED_SENTENCE_START = regex.compile(r"(?<=[\p{Ll}\d)][ \r]{0,3}\n|\p{Ll}{2}[.!?])\p{Lu}\p{Ll}+")
_SPLIT_PATTERNS = tuple(
    map(regex.compile, (r"[.!?。]\s*(?=\D)", r"\n[ \t\r]*\n", r"[;:]\s", r",\s", r"\s"))
)
_TERMINATOR = regex.compile(r"""(?<=[.!?…。][\s"'”’)\]*_]{0,16})""")
_LIST_SEPARATOR = regex.compile(r"(?<=[:,;]|\band|\bor)")
_TRAILING_MARKERS = regex.compile(r"[^\r\n]*\S(?=[ \t]*[\r\n])|[^\r\n]*[.!?]|\S*")
_FUNCTION_WORDS = frozenset(
    """
    a about above after again all also although am among an and another any are as at be because
    been before being below between both but by can cannot could did do does doing down during each
    either else even ever every for from had has have having he hence her here hers herself him
    himself his how however i if in into is it its itself just many may me might more most much must
    my myself neither no nor not of off on once one only onto or other others our ours out over own
    same shall she should since so some still such than that the their theirs them themselves then
    there therefore these they this those though through thus to too under until up upon us very was
    we were what when where whereas whether which while who whom whose why will with within without
    would yet you your yours
    """.split()  # noqa: SIM905
)


@dataclass(frozen=True, slots=True)
class NormalizedText:
    """The words of a text, normalized for case, whitespace, punctuation and typography."""

    words: tuple[str, ...]
    stems: tuple[str, ...]
    terms: frozenset[str]
    """The stems of the content words."""

    @property
    def copy_key(self) -> str:
        """A key that is equal for texts that differ only in line breaks and hyphenation."""
        return "".join(word if word[-1].isalpha() else f"{word} " for word in self.words)

    def generate_ngrams(self) -> Iterator[tuple[str, ...]]:
        return zip(*(self.stems[start:] for start in range(NGRAM_SIZE)), strict=False)


@dataclass(frozen=True, slots=True)
class Sentence:
    """A sentence, or a segment of one that is long or contains an exclusion."""

    document: Document
    masked_text: str
    """The whole document without its markers. `span` indexes it as well as `document.text`."""
    span: Span
    normalized: NormalizedText
    starts_sentence: bool
    ends_sentence: bool
    is_excluded: bool
    """Whether the sentence must not be part of a match."""


def split_sentences(document: Document, excluded_spans: Sequence[Span] = ()) -> list[Sentence]:
    """Split `document` into sentences of at most `MAX_SENTENCE_CHARACTERS` characters.

    Each of `excluded_spans`, which must be sorted and disjoint, becomes one excluded sentence.
    """
    text = mask_markers(document.text)
    whole_spans = _find_whole_sentences(text)
    # The boundary between two long items of a list is not a sentence boundary.
    ends = {end for _, end in whole_spans if not _LIST_SEPARATOR.match(text, end)}
    starts = {start for start, _ in whole_spans[:1]}
    starts |= {start for (_, end), (start, _) in pairwise(whole_spans) if end in ends}
    cuts = sorted(position for span in excluded_spans for position in span)
    segments = _split_at_missed_boundaries(text, whole_spans)
    segments = (part for span in segments for part in _subtract_spans(span, cuts))
    spans = [part for span in segments for part in _split_long_sentence(text, *span)]
    spans = sorted([*(span for span in spans if _WORD.search(text, *span)), *excluded_spans])
    excluded = set(excluded_spans)
    return [
        Sentence(
            document,
            text,
            extended_span,
            normalize_text(text[slice(*span)]),
            starts_sentence=span[0] in starts,
            ends_sentence=span[1] in ends,
            is_excluded=span in excluded,
        )
        for span, extended_span in zip(spans, _extend_to_markers(document.text, spans), strict=True)
    ]


def strip_span(text: str, start: int, end: int) -> Span:
    """Return the span without surrounding whitespace. It is reversed if the text is blank."""
    excerpt = text[start:end]
    return end - len(excerpt.lstrip()), start + len(excerpt.rstrip())


def normalize_text(text: str) -> NormalizedText:
    raise_if_cancelled()
    words = tuple(_normalize_word(word) for word in _WORD.findall(normalize_typography(text).text))
    full_stems = Stemmer.Stemmer("english", 0).stemWords(words)  # stemmers are not thread-safe
    stems = tuple(
        sys.intern(stem[:MAX_STEM_LENGTH] if stem.isalpha() else stem) for stem in full_stems
    )
    terms = frozenset(
        stem for word, stem in zip(words, stems, strict=True) if _is_content_word(word)
    )
    return NormalizedText(words, stems, terms)


def find_normalized_word_spans(text: str) -> list[Span]:
    """Return the span in `text` of each word of `normalize_text(text)`."""
    normalized = normalize_typography(text)
    return [normalized.to_original(match.span()) for match in _WORD.finditer(normalized.text)]


def _normalize_word(word: str) -> str:
    if not (word.isascii() and word.isalpha()):
        word = _IGNORED_CHARACTERS.sub("", unicodedata.normalize("NFKC", word))
        word = word.replace("’", "'").replace("−", "-")
    return sys.intern(word.casefold())


def _is_content_word(word: str) -> bool:
    return word.partition("'")[0] not in _FUNCTION_WORDS and not word.endswith("n't")


def _find_whole_sentences(text: str) -> list[Span]:
    """Return sentence spans, in which a sentence that is set out as a list is one span."""
    spans, is_in_list = list[Span](), False
    for start, end in find_sentence_spans(text):
        if spans and not _TERMINATOR.match(text, spans[-1][1]):
            is_in_list = is_in_list or text[spans[-1][1] - 1] == ":"
            is_phrase = is_in_list and len(text[start:end].split()) <= MAX_PHRASE_WORDS
            if is_phrase or (text[start].islower() and not text[spans[-1][0]].islower()):
                spans[-1] = spans[-1][0], end
                continue
        spans.append((start, end))
        is_in_list = False
    return spans


def _split_at_missed_boundaries(text: str, spans: list[Span]) -> Iterator[Span]:
    """Split `spans` after headings and after periods without a space.

    A capitalized word starts such a sentence only if it is a function word or also occurs in
    lowercase, which excludes proper names.
    """
    common_words = _FUNCTION_WORDS.union(regex.findall(r"\b\p{Ll}+", text))
    for start, end in spans:
        matches = _MISSED_SENTENCE_START.finditer(text, start + 1, end)
        boundaries = (match.start() for match in matches if match[0].lower() in common_words)
        yield from pairwise([start, *boundaries, end])


def _subtract_spans(span: Span, cuts: list[int]) -> list[Span]:
    """Return the parts of `span` outside the spans whose starts and ends alternate in `cuts`."""
    first, last = bisect_right(cuts, span[0]), bisect_right(cuts, span[1])
    return list(pairwise([span[0], *cuts[first:last], span[1]]))[first % 2 :: 2]


def _extend_to_markers(text: str, spans: list[Span]) -> Iterator[Span]:
    """Extend `spans` over the markers and punctuation between them, so that they cover `text`."""
    start = 0
    for (_, end), (next_start, _) in pairwise(spans):
        trailing_markers = _TRAILING_MARKERS.match(text, end, next_start)
        end = trailing_markers.end() if trailing_markers else end
        yield strip_span(text, start, end)
        start = end
    if spans:
        yield strip_span(text, start, len(text))


def _split_long_sentence(text: str, start: int, end: int) -> Iterator[Span]:
    """Split a sentence recursively, near its middle at the highest-priority delimiter."""
    start, end = strip_span(text, start, end)
    if start >= end:
        return
    if end - start <= MAX_SENTENCE_CHARACTERS:
        yield start, end
        return
    margin, middle = (end - start) // 5, (start + end) // 2
    positions_by_pattern = (
        [match.end() for match in pattern.finditer(text, start + margin, end - margin)]
        for pattern in _SPLIT_PATTERNS
    )
    positions = next(filter(None, positions_by_pattern), [middle])
    split_position = min(positions, key=lambda position: abs(position - middle))
    yield from _split_long_sentence(text, start, split_position)
    yield from _split_long_sentence(text, split_position, end)
