"""Read pairs with planted errors: rows with `text1`, `text2`, `kind` and `span2`."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from paratypes.core.errors import InputError
from paratypes.core.spans import Span
from paratypes.corpora.labelled import parse_labelled_row
from paratypes.corpora.pairs import LabelledPair, validate_spans
from paratypes.io import Row, read_rows, require_valid_row
from paratypes.results import Change

PARAPHRASE_KINDS = ("same", "same-passage")
_TEXT_COLUMNS = ("text1", "text2")


@dataclass(frozen=True)
class PlantedPair:
    """A pair whose second text is correct or has one planted error, addition or omission."""

    pair: LabelledPair
    kind: str
    """`same`, `added`, `omitted`, `same-passage`, `faulty-passage`, or an error class."""
    span2: Span | None
    """The planted words in the second text, if known."""


def has_planted_rows(path: Path) -> bool:
    """Return whether `path` is a regular file whose first row has `kind` and `span2`."""
    if not path.is_file():  # a pipe can be read only once
        return False
    try:
        row = next(read_rows(path, _TEXT_COLUMNS), None)
    except InputError:  # another format, such as marked text
        return False
    return isinstance(row, dict) and row.keys() >= {"kind", "span2"}


def read_planted_pairs(path: Path) -> Iterator[PlantedPair]:
    """Read the rows of `path` lazily. An invalid row raises `InputError`."""
    for row_number, row in enumerate(read_rows(path, _TEXT_COLUMNS), 1):
        with require_valid_row(path, row_number, row) as valid_row:
            yield parse_planted_row(valid_row)


def parse_planted_row(row: Row) -> PlantedPair:
    """Parse a row. `paraphrase` defaults to whether `kind` is in `PARAPHRASE_KINDS`."""
    kind = row["kind"]
    if not (isinstance(kind, str) and kind.strip()):
        raise InputError(f"kind={kind!r} is empty or not a string")
    pair = parse_labelled_row({"paraphrase": kind in PARAPHRASE_KINDS} | row)
    return PlantedPair(pair, kind, _parse_span(row.get("span2"), pair))


def _parse_span(value: Any, pair: LabelledPair) -> Span | None:
    if isinstance(value, str) and value.startswith("["):  # a CSV cell
        value = json.loads(value)
    match value:
        case None | "":
            return None
        case [start, end]:
            validate_spans(pair.text1, pair.text2, [Change("non-paraphrase", (), ((start, end),))])
            return start, end
    raise InputError(f"span2={value!r} is neither null nor [start, end]")
