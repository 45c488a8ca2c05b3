"""Track frozen spans, whose text may move but not change, from a text to its rewrite."""

import re
from collections.abc import Sequence

from paratypes.core.spans import Span, spans_overlap
from paratypes.generation.edits import compute_edit


def map_frozen_spans(
    frozen_spans: Sequence[Span], original: str, rewrite: str
) -> tuple[Span, ...] | None:
    """Return the span in `rewrite` of each of `frozen_spans`, or `None` if one was changed."""
    mapped: dict[Span, Span] = {}
    for span in sorted(frozen_spans, key=lambda span: (span[0] - span[1], span)):
        taken = [target for source, target in mapped.items() if not spans_overlap(source, span)]
        occurrences = [
            occurrence
            for occurrence in find_span_occurrences(span, original, rewrite)
            if not any(spans_overlap(occurrence, target) for target in taken)
        ]
        if not occurrences:
            return None
        context = _get_adjacent_words(original, span)
        mapped[span] = max(
            occurrences, key=lambda item: len(context & _get_adjacent_words(rewrite, item))
        )
    return tuple(mapped[span] for span in frozen_spans)


def _get_adjacent_words(text: str, span: Span) -> set[tuple[int, str]]:
    """Return the two words on each side of `span`, each with its relative position."""
    preceding, following = text[: span[0]].lower().split(), text[span[1] :].lower().split()
    return {*zip((-1, -2), reversed(preceding), strict=False), *enumerate(following[:2])}


def find_span_occurrences(span: Span, original: str, rewrite: str) -> list[Span]:
    """Return the spans of `rewrite` that may correspond to `span` of `original`.

    If the edit overlaps `span`, these are all occurrences of its text in the edited region, or
    none if the region has fewer occurrences than before.
    """
    edit = compute_edit(original, rewrite)
    start, end = edit.map_span(span)
    if not spans_overlap(span, (edit.start, edit.end)):
        return [(start, end)]
    phrase = re.escape(original[slice(*span)])
    # An end that is a word character must not be part of a longer word.
    pattern = re.compile(rf"(?!(?<=[\w-])\w){phrase}(?!(?<=\w)(?:[\w-]|['’](?!s\b)\w))")
    old_matches = pattern.findall(original, min(span[0], edit.start), max(span[1], edit.end))
    new_spans = [match.span() for match in pattern.finditer(rewrite, start, end)]
    return new_spans if len(new_spans) >= len(old_matches) else []
