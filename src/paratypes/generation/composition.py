"""Track spans and changes through consecutive edits of one passage."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Self

from paratypes.core.spans import Span, merge_spans
from paratypes.detection.prediction import sort_changes
from paratypes.generation.edits import Edit, apply_edit, compute_edit, compute_word_edits
from paratypes.generation.frozen import find_span_occurrences, map_frozen_spans
from paratypes.generation.guards import get_normalized_words
from paratypes.generation.hypothesis import Hypothesis
from paratypes.results import Change
from paratypes.text.phrases import find_phrase_spans
from paratypes.text.tokenization import split_words


def map_span(span: Span, original: str, rewrite: str) -> Span:
    """Move `span` to the same words in `rewrite`, or else to their replacement."""
    if spans := map_frozen_spans([span], original, rewrite):
        return spans[0]
    start, end = span
    for edit in reversed(compute_word_edits(original, rewrite)):
        start, end = edit.map_span((start, end))
    # Words that both move and change look deleted, and then map to the whole edited region.
    return (start, end) if start < end else compute_edit(original, rewrite).map_span(span)


def keeps_earlier_edits(original: str, edited: str, rewrite: str) -> bool:
    """Check that `rewrite` has every word that `edited` added, and none that it removed."""
    old, current, new = (
        Counter(word for word in split_words(text.lower()) if word not in (",", "a", "an"))
        for text in (original, edited, rewrite)
    )
    return current - old <= new - old and old - current <= old - new


@dataclass(frozen=True)
class MergeableEdit(Edit):
    """An edit that replaces at least one word, by which it is located after other edits."""

    is_move: bool

    @classmethod
    def from_rewrite(cls, original: str, rewrite: str) -> Self:
        edit = compute_edit(original, rewrite)
        start, end = edit.start, edit.end
        if not original[start:end].strip() or not edit.text.strip():
            start = len(re.sub(r"\S*\s*$", "", original[:start]))
            end = len(original) - len(re.sub(r"^\s*\w*", "", original[end:]))
        text = original[start : edit.start] + edit.text + original[edit.end : end]
        is_move = sorted(get_normalized_words(rewrite)) == sorted(get_normalized_words(original))
        # `apply_edit` restores the line breaks.
        return cls(start, end, re.sub(r"\s*\n\s*", " ", text), is_move)


def merge_edits(original: str, edits: Sequence[MergeableEdit]) -> str | None:
    """Apply `edits` to `original`, or return `None` if two conflict.

    Only a move may overlap other edits. It comes first, and they follow their words.
    """
    moves = [edit for edit in edits if edit.is_move]
    replacements = sorted((edit for edit in edits if not edit.is_move), key=lambda e: -e.start)
    if any(earlier.end > later.start for later, earlier in pairwise(replacements)):
        return None
    text = original
    for edit in moves + replacements:
        spans = find_span_occurrences((edit.start, edit.end), original, text)
        is_ambiguous = moves and len(find_phrase_spans(text, original[edit.start : edit.end])) > 1
        if len(spans) != 1 or is_ambiguous:
            return None
        text = apply_edit(text, Edit(*spans[0], edit.text))
    return text


def compose_changes(
    original: str, parent: Hypothesis, rewrite: str, changes: tuple[Change, ...]
) -> tuple[Change, ...]:
    """Return the changes from `original` to `rewrite`, given `changes` from `parent.text`."""

    def map_spans(spans: Iterable[Span], target: str) -> tuple[Span, ...]:
        return tuple(merge_spans(map_span(span, parent.text, target) for span in spans))

    if not parent.changes:
        return changes
    earlier = (replace(item, spans2=map_spans(item.spans2, rewrite)) for item in parent.changes)
    later = (replace(item, spans1=map_spans(item.spans1, original)) for item in changes)
    return sort_changes([*earlier, *later])
