"""JSON row reading: JSON Lines, concatenated indented objects, or an array of objects."""

import json
import re
from collections.abc import Iterator
from itertools import chain

from paratypes.core.errors import InputError
from paratypes.io.rows import (
    HEADER_SEARCH_ROWS,
    MARKDOWN_FENCE,
    MAX_ROW_CHARACTERS,
    ColumnMapper,
    Row,
    RowError,
    find_unused_aliases,
)
from paratypes.io.source import TextSource

_CHUNK_CHARACTERS = 1 << 16
_DOCUMENT_START = re.compile(rf"\s*({MARKDOWN_FENCE}\s*)?(\[|\{{\s*[\r\n])")
_ROW_SEPARATOR = re.compile(rf"(?:[\s,\[\]\ufeff]+|{MARKDOWN_FENCE})*+")
JSON_DECODER = json.JSONDecoder(parse_constant=lambda _: None)  # pandas writes NaN for null

type _LocatedValue = tuple[str, object]
"""A location such as "line 3", and the decoded value or an `InputError`."""


def read_json_rows(source: TextSource, mapper: ColumnMapper) -> Iterator[Row | RowError]:
    """Yield the rows of `source`. Raise if none of the first `HEADER_SEARCH_ROWS` is valid."""
    decode_values = _decode_document if _DOCUMENT_START.match(source.head) else _decode_lines
    rows = _build_rows(decode_values(source), mapper)
    leading_rows: list[Row | RowError] = []
    for row in rows:
        leading_rows.append(row)
        if not isinstance(row, RowError) or len(leading_rows) == HEADER_SEARCH_ROWS:
            break
    errors = [row for row in leading_rows if isinstance(row, RowError)]
    if errors and len(errors) == len(leading_rows):
        keys = next((list(error.row) for error in errors if error.row), None)
        raise mapper.create_missing_column_error(keys) if keys else errors[0]
    yield from chain(leading_rows, rows)


def _build_rows(values: Iterator[_LocatedValue], mapper: ColumnMapper) -> Iterator[Row | RowError]:
    """Map keys to canonical names. A key that was an extra column earlier is never an alias."""
    excluded_aliases = set[str]()
    for location, value in values:
        row = _build_row(value, location, mapper, excluded_aliases)
        excluded_aliases |= find_unused_aliases(row.row if isinstance(row, RowError) else row)
        yield row


def _build_row(
    value: object, location: str, mapper: ColumnMapper, excluded_aliases: set[str]
) -> Row | RowError:
    if isinstance(value, InputError):
        return RowError(f"{location} {value}")
    if not isinstance(value, dict):
        return RowError(f"{location} is not a JSON object")
    try:
        row = dict(zip(mapper.rename_columns(value, excluded_aliases), value.values(), strict=True))
    except InputError as error:
        return RowError(f"{location}: {error}")
    if missing_columns := mapper.get_missing_columns(row):
        return RowError(f"{location} has no {missing_columns[0]}", row)
    return row


def _decode_lines(source: TextSource) -> Iterator[_LocatedValue]:
    for line_number, line in enumerate(source.iter_lines(), 1):
        if message := source.get_row_error(line):
            yield f"line {line_number}", InputError(message)
        elif line.strip() and not re.fullmatch(MARKDOWN_FENCE, line.strip()):
            try:
                value = JSON_DECODER.decode(line)
            except (ValueError, RecursionError) as error:
                value = InputError(_format_decode_error(error))
            yield f"line {line_number}", value


def _decode_document(source: TextSource) -> Iterator[_LocatedValue]:
    """Stream values that may span lines. Invalid JSON raises, since the next row is unlocatable."""
    buffer, start, row_number, depth = "", 0, 1, 0
    while True:
        separator = _ROW_SEPARATOR.match(buffer, start)
        assert separator is not None
        start = separator.end()
        depth += separator[0].count("[") - separator[0].count("]")
        try:
            value, end = JSON_DECODER.raw_decode(buffer, start)
        except (ValueError, RecursionError) as error:
            remainder = buffer[start:]
            is_too_long = len(remainder) > MAX_ROW_CHARACTERS
            chunk = "" if is_too_long else source.file.read(max(_CHUNK_CHARACTERS, len(remainder)))
            if chunk:
                buffer, start = remainder + chunk, 0
                continue
            if remainder or depth:
                hint = f", or is over {MAX_ROW_CHARACTERS:,} characters" if is_too_long else ""
                raise InputError(f"row {row_number} {_format_decode_error(error)}{hint}") from None
            return
        message = source.get_row_error(buffer[start:end])
        yield f"row {row_number}", InputError(message) if message else value
        start, row_number = end, row_number + 1


def _format_decode_error(error: Exception) -> str:
    cause = error.msg if isinstance(error, json.JSONDecodeError) else "too large or too deep"
    return f"is not valid JSON ({cause.removesuffix(' at').removesuffix(' starting')})"
