"""Read lines that hold several versions of one text, separated by ` || `."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from paratypes.core.spans import Span
from paratypes.io import parse_lines

_SEPARATOR = " || "
_SLOT = re.compile(r"\[([^][]+)\]")


class GoalVersions(NamedTuple):
    """A text, a rewrite in the same register, and a rewrite for each goal, which may be empty."""

    original: str
    rewrite: str
    simpler: str
    formal: str
    shorter: str


class SlottedText(NamedTuple):
    text: str
    slot_spans: tuple[Span, ...]


def read_goal_versions(path: Path) -> Iterator[GoalVersions]:
    """Read the fields of `GoalVersions` from a file or a directory. `-` is an empty field."""
    for file in _list_files(path):
        yield from parse_lines(file, _parse_goal_versions)


def read_variants(path: Path) -> Iterator[list[SlottedText]]:
    """Read equivalent texts, with slot values in square brackets, from a file or a directory."""
    for file in _list_files(path):
        yield from parse_lines(file, lambda line: list(map(_parse_slots, line.split(_SEPARATOR))))


def _list_files(path: Path) -> list[Path]:
    return sorted(path.glob("*.txt")) if path.is_dir() else [path]


def _parse_goal_versions(line: str) -> GoalVersions:
    fields = [field.strip() for field in line.split(_SEPARATOR)]
    if len(fields) != len(GoalVersions._fields):
        raise ValueError(f"expected {_SEPARATOR.join(GoalVersions._fields)}")
    return GoalVersions(*("" if field == "-" else field for field in fields))


def _parse_slots(marked_text: str) -> SlottedText:
    marked_text = marked_text.strip()
    spans = tuple(
        (match.start() - 2 * index, match.end() - 2 * index - 2)
        for index, match in enumerate(_SLOT.finditer(marked_text))
    )
    return SlottedText(_SLOT.sub(r"\1", marked_text), spans)
