"""The content of a redline, shared by the terminal and HTML output."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from rapidfuzz.distance import Indel

from paratypes.core.spans import Span, spans_overlap
from paratypes.views.formatting import format_excerpt
from paratypes.views.protocols import DiffLike, EditLike, LocationLike

CONTENT_KINDS = ("altered", "added", "deleted")
"""The kinds of edit that change the content."""
_TOKEN = re.compile(r"(\s*)(\w+(?:[-.,'’]\w+)*|\S)")
_QUOTE_TRANSLATION = str.maketrans("‘’“”", "''\"\"")
_MIN_INLINE_SIMILARITY = 0.4
"""Passages with a smaller fraction of common words are shown whole, one after the other."""
_MAX_INLINE_TOKENS = 10_000
"""So are longer passages, because a word diff needs quadratic memory."""
_MAX_LISTED_RENUMBERINGS = 6


@dataclass(frozen=True)
class Run:
    """Consecutive words with one `operation`, and the whitespace before them."""

    operation: Literal["equal", "delete", "insert"]
    text: str
    space: str = ""
    has_effect: bool = False


@dataclass(frozen=True)
class Row:
    """An edit, the former position of a move (`origin`), or unchanged text (`fold`)."""

    kind: str
    heading: str
    runs: Sequence[Run] = ()


@dataclass(frozen=True)
class _Token:
    space: str
    text: str
    span: Span


def describe_diff(diff: DiffLike) -> str:
    """Return the headline, which says whether the content changed."""
    if edit_count := sum(edit.kind in CONTENT_KINDS for edit in diff.edits):
        verb = "changes" if edit_count == 1 else "change"
        return f"{_format_count(edit_count, 'edit')} {verb} the content."
    return "No change of content was found." if diff.edits else "The texts have the same words."


def build_redline(diff: DiffLike) -> Iterator[Row]:
    """Yield the rows in the new text's order. Renumbered text is part of the folds."""
    items: list[tuple[Span, Row | EditLike | None]] = []
    for edit in diff.edits:
        if edit.former_offset is not None:
            row = _build_origin_row(diff, edit) if edit.spans2 else _build_edit_row(diff, edit)
            items.append(((edit.former_offset, edit.former_offset), row))
        if edit.spans2:
            items.append(
                (edit.spans2[0], edit if edit.kind == "renumbered" else _build_edit_row(diff, edit))
            )
            items += ((span, None) for span in edit.spans2[1:])
    items.sort(key=lambda item: item[0])
    offset, runs, renumbered = 0, list[Run](), list[EditLike]()
    for (start, end), item in [*items, ((len(diff.text2), len(diff.text2)), Row("end", ""))]:
        runs.append(Run("equal", diff.text2[offset:start]))
        offset = max(offset, end)
        if isinstance(item, Row):
            if any(run.text.strip() for run in runs):
                yield Row("fold", _describe_fold(diff, runs, renumbered), _strip_runs(runs))
            if item.kind != "end":
                yield item
            runs, renumbered = [], []
        elif item:
            runs += _diff_words(diff, item)
            renumbered.append(item)


def _build_edit_row(diff: DiffLike, edit: EditLike) -> Row:
    old, new = _describe_location(edit.location1), _describe_location(edit.location2)
    details = [new] if edit.spans2 else [old and f"formerly {old}"]
    if edit.moved:
        details.append(("" if edit.kind == "moved" else "moved ") + f"from {old or 'elsewhere'}")
    return Row(edit.kind, ", ".join(filter(None, details)), _diff_words(diff, edit))


def _build_origin_row(diff: DiffLike, edit: EditLike) -> Row:
    destination = _describe_location(edit.location2) or "another position"
    return Row("origin", f'"{format_excerpt(diff.text1, edit.spans1)}" moved to {destination}')


def _describe_location(location: LocationLike | None) -> str:
    if location is None:
        return ""
    parts = {"clause": location.clause, "page": location.page, "line": location.line}
    first, *others = [f"{name} {value}" for name, value in parts.items() if value] or [""]
    return first + "".join(f" ({other})" for other in others)


def _describe_fold(diff: DiffLike, runs: Sequence[Run], renumbered: Sequence[EditLike]) -> str:
    word_count = len(
        "".join(run.space + run.text for run in runs if run.operation == "equal").split()
    )
    description = _format_count(word_count, "unchanged word")
    numbers = [
        f"{format_excerpt(diff.text1, change.spans1) or 'none'} → "
        f"{format_excerpt(diff.text2, change.spans2) or 'none'}"
        for edit in renumbered
        for change in edit.changes
    ]
    if len(numbers) > _MAX_LISTED_RENUMBERINGS:
        numbers[_MAX_LISTED_RENUMBERINGS - 1 :] = [
            f"and {len(numbers) - _MAX_LISTED_RENUMBERINGS + 1:,} more"
        ]
    return f"{description}; renumbered {', '.join(numbers)}" if numbers else description


def _strip_runs(runs: list[Run]) -> list[Run]:
    """Remove the outer whitespace of a fold, whose first and last runs are unchanged text."""
    runs[0] = Run("equal", runs[0].text.lstrip())
    runs[-1] = Run("equal", runs[-1].text.rstrip())
    return runs


def _diff_words(diff: DiffLike, edit: EditLike) -> list[Run]:
    """Return a literal word diff, so that it shows every difference whatever the model found."""
    tokens1, tokens2 = _tokenize(diff.text1, edit.spans1), _tokenize(diff.text2, edit.spans2)
    words1, words2 = (
        [token.text.translate(_QUOTE_TRANSLATION) for token in tokens]
        for tokens in (tokens1, tokens2)
    )
    blocks = []
    if (
        len(words1) + len(words2) <= _MAX_INLINE_TOKENS
        and Indel.normalized_similarity(words1, words2) >= _MIN_INLINE_SIMILARITY
    ):
        blocks = [
            (block.a, block.b, block.size)
            for block in Indel.opcodes(words1, words2).as_matching_blocks()
        ]
    changes = [change for change in edit.changes if change.effect != "none"]
    effect_spans1 = [span for change in changes for span in change.spans1]
    effect_spans2 = [span for change in changes for span in change.spans2]
    runs, index1, index2 = [], 0, 0
    for start1, start2, size in [*blocks, (len(tokens1), len(tokens2), 0)]:
        deleted, inserted = tokens1[index1:start1], tokens2[index2:start2]
        has_effect = _overlaps_any(deleted, effect_spans1) or _overlaps_any(inserted, effect_spans2)
        equal = tokens2[start2 : start2 + size]
        if deleted and inserted:  # a replacement reads as one unit
            inserted[0] = replace(inserted[0], space="")
        elif deleted and equal and not start2:
            equal[0] = replace(equal[0], space=" ")
        runs += _join_tokens("delete", deleted, has_effect)
        runs += _join_tokens("insert", inserted, has_effect)
        runs += _join_tokens("equal", equal, has_effect=False)
        index1, index2 = start1 + size, start2 + size
    return runs


def _tokenize(text: str, spans: Sequence[Span]) -> list[_Token]:
    """Split `spans` of `text` into tokens, with single spaces in place of line breaks."""
    return [
        _Token(
            " " * (bool(match[1]) or match.start() == start != spans[0][0]), match[2], match.span(2)
        )
        for start, end in spans
        for match in _TOKEN.finditer(text, start, end)
    ]


def _overlaps_any(tokens: Sequence[_Token], spans: Sequence[Span]) -> bool:
    return any(
        spans_overlap((tokens[0].span[0], tokens[-1].span[1]), span) for span in spans if tokens
    )


def _join_tokens(
    operation: Literal["equal", "delete", "insert"], tokens: Sequence[_Token], has_effect: bool
) -> list[Run]:
    text = "".join(token.space + token.text for token in tokens).lstrip()
    return [Run(operation, text, tokens[0].space, has_effect)] if tokens else []


def _format_count(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
