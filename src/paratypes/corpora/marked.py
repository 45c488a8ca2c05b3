"""Parse and format marked text, the format of the typed corpus and of manual corrections.

    synonym || They [buy] it. || They [purchase] it.
    order, entity! || Go [1|in [2|May]]. || [1|In [2|June]], go.

`[N|...]` encloses a span of the Nth type (by default the first). A type with the suffix `!` alters
the meaning, and one with `~` adds or omits a minor detail. The effect may follow the suffix.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from paratypes.core.errors import InputError
from paratypes.core.spans import Span
from paratypes.core.typology import find_type
from paratypes.corpora.pairs import LabelledPair, build_exact_pair
from paratypes.io import parse_lines
from paratypes.results import EFFECTS, Change

_SPAN_DELIMITER = re.compile(r"(\[(?:[0-9]+\|)?|\])")
_TYPE_LABEL = re.compile(r"(.*?)(?:([!~])[!~]*\s*(adds|omits|alters)?)?", re.DOTALL)
_RESERVED_CHARACTER = re.compile(r"[][|\t\n\r]|&(?=#)")
_CHARACTER_REFERENCE = re.compile(r"&#(9|10|13|38|91|93|124);")
_NO_CHANGES = "identity"


def read_marked_pairs(path: Path) -> Iterator[LabelledPair]:
    return parse_lines(path, parse_marked_pair)


def parse_marked_pair(line: str) -> LabelledPair:
    fields = [field.strip() for field in line.split("||")]
    if len(fields) != 3:
        raise InputError(
            f"expected `types || first text || second text` (3 fields), got {len(fields)}"
        )
    text1, spans1 = _extract_spans(fields[1])
    text2, spans2 = _extract_spans(fields[2])
    change_ids = sorted(spans1.keys() | spans2.keys())
    is_unchanged = fields[0] == _NO_CHANGES and not change_ids
    labels = [] if is_unchanged else [label.strip() for label in fields[0].split(",")]
    expected_ids = list(range(1, len(labels) + 1))
    if change_ids != expected_ids:
        raise InputError(
            f"the spans are numbered {change_ids}; the list of types requires {expected_ids}"
        )
    changes = tuple(
        _create_change(label, tuple(sorted(spans1[change_id])), tuple(sorted(spans2[change_id])))
        for change_id, label in enumerate(labels, 1)
    )
    paraphrase = all(change.preserves_meaning for change in changes)
    return build_exact_pair(text1, text2, paraphrase, changes)


def format_marked_pair(text1: str, text2: str, changes: Sequence[Change]) -> str:
    """Return the line for `parse_marked_pair`. Scores and outer whitespace are not preserved."""
    # Every change needs a span, so one without a location gets an empty span.
    changes = [
        change if change.spans1 or change.spans2 else replace(change, spans1=((0, 0),))
        for change in changes
    ]
    labels = ", ".join(map(_format_label, changes)) or _NO_CHANGES
    spans1 = [change.spans1 for change in changes]
    spans2 = [change.spans2 for change in changes]
    return f"{labels} || {_insert_spans(text1, spans1)} || {_insert_spans(text2, spans2)}"


def _create_change(label: str, spans1: tuple[Span, ...], spans2: tuple[Span, ...]) -> Change:
    match = _TYPE_LABEL.fullmatch(label)
    assert match
    name, suffix, effect = match.groups()
    change = Change(find_type(name).slug, spans1, spans2, preserves_meaning=suffix != "!")
    if suffix == "~" and not effect:
        length1, length2 = (sum(end - start for start, end in spans) for spans in (spans1, spans2))
        effect = "omits" if length1 > length2 else "adds"
    return replace(change, effect=effect) if effect in EFFECTS else change


def _format_label(change: Change) -> str:
    """Return the type and its suffix, and the effect unless the parser would infer it."""
    if change.effect == "none":
        return change.type
    label = change.type + ("~" if change.preserves_meaning else "!")
    is_inferred = _create_change(label, change.spans1, change.spans2).effect == change.effect
    return label if is_inferred else label + change.effect


def _extract_spans(marked_text: str) -> tuple[str, dict[int, list[Span]]]:
    """Return the text without delimiters, and its spans by 1-based change id."""
    text = ""
    spans: dict[int, list[Span]] = defaultdict(list)
    open_spans: list[tuple[int, int]] = []
    for token in _SPAN_DELIMITER.split(marked_text):
        if token.startswith("["):
            open_spans.append((int(token[1:-1] or 1), len(text)))
        elif token != "]":
            text += _CHARACTER_REFERENCE.sub(lambda match: chr(int(match[1])), token)
        elif open_spans:
            change_id, start = open_spans.pop()
            spans[change_id].append((start, len(text)))
        else:
            raise InputError("a `]` has no matching `[`")
    if open_spans:
        raise InputError("a `[` has no matching `]`")
    return text, spans


def _insert_spans(text: str, spans_by_change: Sequence[Sequence[Span]]) -> str:
    """Enclose each span in delimiters. Of two spans that cross, the later one is split."""
    starting_spans = defaultdict[int, list[tuple[int, str]]](list)
    for change_id, spans in enumerate(spans_by_change, 1):
        for start, end in spans:
            starting_spans[start].append((end, f"[{change_id}|" if spans_by_change[1:] else "["))
    escapes = {match.start(): f"&#{ord(match[0])};" for match in _RESERVED_CHARACTER.finditer(text)}
    parts: list[str] = []
    open_ends: list[int] = []
    for index, character in enumerate([*text, ""]):
        while open_ends and open_ends[-1] == index:
            parts.append("]")
            open_ends.pop()
        for end, delimiter in sorted(starting_spans.pop(index, ()), key=lambda span: -span[0]):
            if open_ends and end > open_ends[-1]:
                starting_spans[open_ends[-1]].append((end, delimiter))
                end = open_ends[-1]
            parts.append(delimiter if end > index else f"{delimiter}]")
            open_ends += [end] * (end > index)
        parts.append(escapes.get(index, character))
    return "".join(parts)
