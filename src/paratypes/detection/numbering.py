"""Separate clause numbers from content, so that renumbering is not a change of meaning."""

import unicodedata
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cached_property
from operator import itemgetter
from typing import NamedTuple

import regex

from paratypes.core.spans import Span
from paratypes.detection.segments import Excerpt, Segment
from paratypes.results import Change

NOT_A_VALUE = r"""
    (?<!\b(?i:approx|ca|est|max|min|nos?)\.[^\S\r\n]{1,80})                    # max. 3.
    (?!(?<=\([^()\n]{1,80})\d+\))                                              # (rooms: 3)
    (?:(?<!:["'”’)*]{0,4}[^\S\r\n]{1,80}(?:\*\*)?)|(?=\(?\w+\)))               # Rooms: 3.
    (?!(?<=:[ \t\r]{0,8}\n)(?!1\.)\d+\.\s)                                     # the same, wrapped
"""
"""A verbose, zero-width pattern that fails before a value that is written like a list number."""
NOTE_NUMBERS = r"[1-9]\d{0,2}(?:\s?[-–,;]\s?[1-9]\d{0,2}){0,20}"
LOCATOR = r"(?:(?:pp?|paras?|ch)\.?|pages?)\s*\d+(?:\s?[-–]\s?\d+)?"
NOTE_MARKER = rf"""
      \[(?<!(?:range|interval|[=∈\p{{Sc}}])\s?\[|\b\p{{L}}\[)        # not x[1] or the range [1, 5]
        \^?{NOTE_NUMBERS}(?:,\s*{LOCATOR})? \]                       # [1], [2-4], [^5]
        (?!\(|\s?(?:%|(?:\w+\s)?(?:hour|day|week|month|year)s?\b))   # not within [30] days
    | (?<=\p{{L}}{{3}}|[.,;:!?"”’)]) [¹²³⁴-⁹][⁰¹²³⁴-⁹˒⁻]*             # a note¹, but not km²
"""
"""A verbose pattern for a numbered citation or a footnote marker."""

_NOTE_MARKER = regex.compile(NOTE_MARKER, regex.VERBOSE)
_PRECEDING_VALUE_CUE = regex.compile(r"(?<=(?::|\b(?:is|are|be|of|to|at|for))\s{1,8})")
_MAX_NUMBER_GAP = 3
"""The maximum difference between adjacent clause numbers, which allows for deleted clauses."""
_KEYWORD = r"(?i:article|clause|paragraph|section)"
_NUMBER = r"\d{1,3}(?:\.\d{1,3}){0,4}"
_BOUNDARY = r"""(?:\A\s*|\n[^\S\n]*\n\s*|[.:;]["'”’)*]*\s+|;\s+(?:and|or)\s+)"""
_NUMERIC_LABEL = regex.compile(
    rf"""(?<!\S)(?=[\d(\#*§ACPS])
    (?<=(?P<boundary>{_BOUNDARY})|\n[^\S\n]*) (?<!\b(?:{_KEYWORD}s?|No\.|pp?\.)\s+)
    {NOT_A_VALUE}
    (?:\#+\ |\*\*)?
    (?: \(?(?P<number>\d{{1,3}})[.)] (?:\*\*)? (?=\s+\D)                       # 3. or (3)
      | (?: (?:{_KEYWORD}|§)\s(?P<number>{_NUMBER})[.:]?(?:\ [-–—])?           # Section 3:
          | (?=\d+\.\d)(?P<number>{_NUMBER})\.?                                # 3.1
        ) (?:\*\*)? (?=\s+[\p{{Lu}}"“(*])
    )""",
    regex.VERBOSE,
)
_LETTER_LABEL = regex.compile(rf"(?=\()(?<={_BOUNDARY})\((?:[a-z]|[ivx]{{2,5}})\)(?=\s+\S)")
_NEWLINE_BEFORE_NUMBER = regex.compile(r"(?=[\r\n])(?<=\S[ \t]*)\r?\n(?=[ \t]*\d+[.)] )")
_LABEL_GAP = regex.compile(r"\n\n\s*")
_REFERENCE = regex.compile(
    rf"""(?:\b{_KEYWORD}s?\s+|§+\s*) (?:(?P<number>(?>{_NUMBER}))\b (?:,\s+|\s+(?:and|or|to)\s+)?)++
    (?!(?:\(\w+\))*\s+of\s+(?!this\b))  # "section 5 of the Act" refers to another document""",
    regex.VERBOSE,
)


class Label(NamedTuple):
    """The number or letter that introduces a clause or list item."""

    span: Span
    number: str | None
    """The digits, such as `"3.1"`, or `None` for a letter."""


class NumberedText:
    """A text with its labels. In `content`, they are replaced by sentence boundaries."""

    def __init__(self, text: str) -> None:
        letters = (Label(match.span(), None) for match in _LETTER_LABEL.finditer(text))
        self.text, self.labels = (
            text,
            sorted([*_find_numeric_labels(text), *letters], key=itemgetter(0)),
        )
        parts, offset = list[str](), 0
        for (start, end), _ in self.labels:
            parts += text[offset:start], "\n" * (end - start)
            offset = end
        # Any other number at the start of a line continues a wrapped sentence.
        self.content = _NEWLINE_BEFORE_NUMBER.sub(
            lambda match: " " * len(match[0]), "".join(parts) + text[offset:]
        )
        gaps = _LABEL_GAP.finditer(self.content) if self.labels else ()
        gap_ends = [gap.end() for gap in gaps]
        self._content_starts = [gap_ends[bisect_left(gap_ends, end)] for (_, end), _ in self.labels]

    @cached_property
    def note_numbers(self) -> set[int]:
        """The numbers of the note markers that are in a sequence, if the text has a note 1."""
        numbers = {
            number for marker in _NOTE_MARKER.findall(self.text) for number in _parse_note(marker)
        }
        sequence = {number for number in numbers if {number - 1, number + 1} & numbers}
        return {1, *sequence} if 1 in numbers else set()

    def get_labels(self, spans: Sequence[Span]) -> list[Label]:
        """Return the labels of the clauses whose content starts in `spans`."""
        starts = self._content_starts
        return [
            label
            for start, end in spans
            for label in self.labels[bisect_left(starts, start) : bisect_left(starts, end)]
        ]

    def include_labels(self, spans: Sequence[Span]) -> tuple[Span, ...]:
        """Extend each of `spans` to the label that precedes it."""
        return tuple(
            (min([start, *(label.span[0] for label in self.get_labels([(start, start + 1)]))]), end)
            for start, end in spans
        )


def _parse_note(marker: str) -> set[int]:
    """Return the note numbers in `marker`, without those of a page locator."""
    digits = regex.sub(LOCATOR, "", unicodedata.normalize("NFKC", marker))
    return set(map(int, regex.findall(r"\d{1,3}", digits)))


def _find_numeric_labels(text: str) -> Iterator[Label]:
    """Yield the numbers that continue a sequence. Any other number may be a quantity."""
    matches = list(_NUMERIC_LABEL.finditer(text))
    numbers = [(0,), *(tuple(map(int, match["number"].split("."))) for match in matches), (0,)]
    for index, match in enumerate(matches):
        previous, number, following = numbers[index : index + 3]
        # Without a boundary, the number may be the end of a wrapped sentence.
        max_gap = _MAX_NUMBER_GAP if match["boundary"] is not None else 1
        if (
            number == (1,)
            or (index and _is_successor(previous, number, max_gap))
            or _is_successor(number, following, max_gap)
        ):
            yield Label(match.span(), match["number"])


def _is_successor(first: tuple[int, ...], second: tuple[int, ...], max_gap: int) -> bool:
    """Whether `second` can be the next clause number, as 2.4, 2.3.1, 3 and 3.1 are after 2.3."""
    for depth, (component1, component2) in enumerate(zip((*first, 0), second, strict=False)):
        if component1 != component2:
            return 0 < component2 - component1 <= max_gap and set(second[depth + 1 :]) <= {0, 1}
    return False


def separate_renumbering(
    texts: tuple[NumberedText, NumberedText], segments: Sequence[Segment]
) -> list[tuple[Segment, list[Change]]]:
    """Return each segment with the `format` changes to its labels, references and note markers.

    A shifted note marker, or a reference that follows its renumbered clause, is removed from it.
    """
    label_pairs = [
        (texts[0].get_labels(segment.first.spans), texts[1].get_labels(segment.second.spans))
        for segment in segments
    ]
    renumberings = {
        (label1.number, label2.number)
        for labels1, labels2 in label_pairs
        if len(labels1) == len(labels2)
        for label1, label2 in zip(labels1, labels2, strict=True)
        if label1.number != label2.number
    }
    # A label stays with its clause if only the first sentence is removed or new.
    unpaired_numbers = {
        label.number
        for segment, sides in zip(segments, label_pairs, strict=True)
        for label in (*sides[0], *sides[1])
        if not all(segment.texts)
    }
    results = []
    for segment, (labels1, labels2) in zip(segments, label_pairs, strict=True):
        changes: list[Change] = []
        if all(segment.texts):
            if renumberings:
                segment, changes = _remove_changes(segment, _find_references(segment, renumberings))
            if shifted_notes := _find_shifted_notes(texts, segment):
                segment, note_changes = _remove_changes(segment, shifted_notes)
                changes += note_changes
            spans1, spans2 = (tuple(item.span for item in side) for side in (labels1, labels2))
            is_retained = not (labels1 and labels2) and all(
                label.number in unpaired_numbers for label in (*labels1, *labels2)
            )
            old, new = Excerpt(texts[0].text, spans1), Excerpt(texts[1].text, spans2)
            if old.text != new.text and not is_retained:
                changes.append(Change("format", spans1, spans2))
        results.append((segment, changes))
    return results


def _find_shifted_notes(texts: tuple[NumberedText, NumberedText], segment: Segment) -> list[Change]:
    if segment.is_verbatim:
        return []
    markers1, markers2 = (list(_NOTE_MARKER.finditer(text)) for text in segment.texts)
    if len(markers1) != len(markers2):
        return []
    return [
        Change("format", (marker1.span(),), (marker2.span(),))
        for marker1, marker2 in zip(markers1, markers2, strict=True)
        if marker1[0] != marker2[0]
        and regex.findall(LOCATOR, marker1[0]) == regex.findall(LOCATOR, marker2[0])
        and _parse_note(marker1[0]) <= texts[0].note_numbers
        and _parse_note(marker2[0]) <= texts[1].note_numbers
        and not _PRECEDING_VALUE_CUE.match(marker1.string, marker1.start())  # limited to [2]
    ]


def _find_references(
    segment: Segment, renumberings: set[tuple[str | None, str | None]]
) -> list[Change]:
    text1, text2 = segment.texts
    spans1, spans2 = (
        [span for match in _REFERENCE.finditer(text) for span in match.spans("number")]
        for text in (text1, text2)
    )
    return [
        Change("format", (span1,), (span2,))
        for span1, span2 in zip(spans1, spans2, strict=False)
        if (text1[slice(*span1)], text2[slice(*span2)]) in renumberings
    ]


def _remove_changes(segment: Segment, changes: list[Change]) -> tuple[Segment, list[Change]]:
    """Return `segment` without the spans of `changes`, and `changes` mapped to the whole texts."""
    remainder = Segment(
        segment.first.remove_spans([change.spans1[0] for change in changes]),
        segment.second.remove_spans([change.spans2[0] for change in changes]),
    )
    return remainder, list(map(segment.map_change_to_source, changes))
