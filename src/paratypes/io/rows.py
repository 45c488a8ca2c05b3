"""The row type, and the mapping from a file's column names to canonical names."""

import json
import re
import warnings
from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from paratypes.core.errors import InputError

Row = dict[str, Any]
MAX_ROW_CHARACTERS = 4_000_000
ROW_TOO_LONG_MESSAGE = f"is longer than the limit of {MAX_ROW_CHARACTERS:,} characters"
HEADER_SEARCH_ROWS = 50
"""The number of leading rows that are searched for a header."""
MARKDOWN_FENCE = r"`{3,}\w*"

# Normalized aliases in order of precedence. For example, "1string" matches MRPC's "#1 String".
_COLUMN_ALIASES = {
    "text1": ("sentence1", "question1", "1string", "sent1", "texta", "sentencea", "source"),
    "text2": ("sentence2", "question2", "2string", "sent2", "textb", "sentenceb", "target"),
    "text": ("sentence", "question", "text1", "sentence1", "question1", "1string", "source"),
    "paraphrase": ("isparaphrase", "isduplicate", "label", "quality"),
    "types": ("type",),
    "id": ("pairid", "idx"),
}
_ALL_ALIASES = frozenset(alias for aliases in _COLUMN_ALIASES.values() for alias in aliases)
_TEXT_NAMES = ("text", "sentence", "question", "sent")
_AMBIGUOUS_ALIASES = frozenset({"source", "target"})
"""These may also name a provenance or a label, or be ordinary text."""
_SIGNED_NUMBER = re.compile(r"[+-][.,]?\d[\d.,]*(?:[eE][+-]?\d+)?%?")


class RowError(InputError):
    """Yielded instead of an invalid row. `row` contains the fields that could be parsed."""

    def __init__(self, message: str, row: Row | None = None) -> None:
        super().__init__(message)
        self.row = row or {}


@dataclass(frozen=True)
class ColumnMapper:
    """Maps the column names of a file to the canonical names in `required` and `optional`."""

    file_name: str
    required: tuple[str, ...]
    optional: tuple[str, ...]
    overrides: Mapping[str, str]
    """The user's explicit mapping from canonical names to names in the file."""
    has_column_option: bool
    """Whether error messages may suggest `--column`."""

    def __post_init__(self) -> None:
        columns = self.required + self.optional
        if unknown_columns := [column for column in self.overrides if column not in columns]:
            raise InputError(f"{unknown_columns[0]} is not one of the columns {', '.join(columns)}")

    def rename_columns(
        self, header: Iterable[str], excluded_aliases: Container[str] = ()
    ) -> list[str]:
        """Return `header` with canonical names. Other empty or duplicate names get a suffix."""
        header = list(header)
        keys, new_names = [_normalize_name(name) for name in header], dict[int, str]()
        for column in dict.fromkeys([*self.overrides, *self.required, *self.optional]):
            for name in self._get_accepted_names(column, keys, excluded_aliases):
                indexes = [
                    index
                    for index, key in enumerate(keys)
                    if key == _normalize_name(name) and index not in new_names
                ]
                if len(indexes) > 1:
                    raise InputError(f"{len(indexes)} columns are named {name}: rename one")
                if indexes:
                    new_names[indexes[0]] = column
                    break
        if len(new_names) < sum(map(bool, keys)):  # another column could be the intended one
            self._warn_about_ambiguous_alias({new_names[index]: keys[index] for index in new_names})
        used_names = {*self.required, *self.optional}
        for index, name in enumerate(header):
            if index not in new_names:
                name = name.strip()
                if not name or name in used_names:
                    name = f"{name or 'column'}_{index + 1}"
                new_names[index] = name
                used_names.add(name)
        return [new_names[index] for index in range(len(header))]

    def get_missing_columns(self, renamed_header: Iterable[str]) -> list[str]:
        """Return the required and overridden columns that are not in `renamed_header`."""
        present_columns = set(renamed_header)
        expected_columns = dict.fromkeys([*self.required, *self.overrides])
        return [column for column in expected_columns if column not in present_columns]

    def matches_header(self, header: list[str]) -> bool:
        """Return whether `header` provides all required and overridden columns."""
        return any(map(str.strip, header)) and not self._count_missing_columns(header)

    def find_header(self, candidates: Iterable[list[str]]) -> list[str]:
        """Return the first matching header, or raise an error about the closest candidate."""
        rejected_headers = []
        for header in candidates:
            if self.matches_header(header):
                return header
            if any(map(str.strip, header)):
                rejected_headers.append(header)
        if not rejected_headers:
            raise InputError("it has no header")
        closest_header = min(rejected_headers, key=self._count_missing_columns)
        error = self.create_missing_column_error(closest_header)
        if self._count_missing_columns(closest_header) == self._count_missing_columns([]):
            raise InputError(f"{error}, or add a header row if there is none")
        raise error

    def is_later_header(self, cells: list[str], header: list[str], location: str) -> bool:
        """Return whether `cells` is the header of a file appended to the one with `header`."""
        if cells == header:
            return True
        known_names = {*self.required, *self.optional, *(_ALL_ALIASES - _AMBIGUOUS_ALIASES)}
        known_names.update(name.strip().casefold() for name in header)
        matching_names = {cell.strip().casefold() for cell in cells} & known_names - {""}
        if len(matching_names) < 2 or not self.matches_header(cells):
            return False
        self.warn_user(f"{location} is a different header, which applies to the rows below it")
        return True

    def warn_about_rows_above_header(
        self, rows: Iterable[list[str]], header: list[str], location: str
    ) -> None:
        """Warn if any of `rows` fills the required columns, which a title does not."""
        column_names = self.rename_columns(header)
        min_cell_count = min(2, sum(bool(name.strip()) for name in header))
        row_count = 0
        for cells in rows:
            filled = {name for name, cell in zip(column_names, cells, strict=False) if cell.strip()}
            row_count += len(filled) >= min_cell_count and filled.issuperset(self.required)
        if row_count:
            self.warn_user(
                f"rows that look like data are skipped above the header in {location}: "
                f"{row_count}; move the header to the top to read them"
            )

    def warn_user(self, message: str) -> None:
        warnings.warn(f"{self.file_name}: {message}", stacklevel=1)

    def create_missing_column_error(self, header: list[str]) -> InputError:
        """Return an error that names the first column missing from `header`."""
        column = self.get_missing_columns(self.rename_columns(header))[0]
        actual_names = ", ".join(name.strip()[:30] for name in header[:12])
        expected_name = self.overrides.get(column, column)
        hint = (
            f"name it with --column {column}=NAME"
            if self.has_column_option
            else "add or rename one"
        )
        return InputError(f"no column {expected_name} among [{actual_names}]; {hint}")

    def _get_accepted_names(
        self, column: str, keys: list[str], excluded_aliases: Container[str]
    ) -> list[str]:
        if column in self.overrides:
            return [self.overrides[column]]
        aliases = list(_COLUMN_ALIASES.get(column, ()))
        if column == "text1":  # `text` next to `text2` takes precedence over `source`
            aliases[-1:-1] = [key for key in keys if f"{key}2" in keys and key in _TEXT_NAMES]
        return [column, *(alias for alias in aliases if alias not in excluded_aliases)]

    def _warn_about_ambiguous_alias(self, key_by_column: Mapping[str, str]) -> None:
        """Warn if only one text of a pair comes from `source` or `target`."""
        pair = key_by_column.keys() & {"text1", "text2"} - self.overrides.keys()
        columns = [column for column in pair if key_by_column[column] in _AMBIGUOUS_ALIASES]
        if len(pair) == 2 and len(columns) == 1:
            (column,) = columns
            self.warn_user(
                f"the column {key_by_column[column]} is read as {column}; "
                f"if that is wrong, name the intended column {column}"
            )

    def _count_missing_columns(self, header: list[str]) -> int:
        return len(self.get_missing_columns(self.rename_columns(header)))


def find_unused_aliases(renamed_header: Iterable[str]) -> frozenset[str]:
    """Return the aliases that remain after renaming, such as `source` next to `text1`."""
    return _ALL_ALIASES.intersection(map(_normalize_name, renamed_header))


def format_cell(value: object) -> str:
    """Format `value` as cell text: a string unchanged, `None` as empty, anything else as JSON."""
    if isinstance(value, str):
        return value
    return "" if value is None else json.dumps(value, ensure_ascii=False)


def looks_like_formula(text: str) -> bool:
    """Return whether a spreadsheet application could evaluate `text` as a formula."""
    return text.lstrip().startswith(("=", "+", "-", "@")) and not _SIGNED_NUMBER.fullmatch(text)


@lru_cache(maxsize=1024)
def _normalize_name(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold())) or name.strip()
