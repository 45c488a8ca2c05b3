"""CSV and TSV reading and writing. Cells stay strings, and a stray quote affects only its row."""

import codecs
import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import IO

from paratypes.io.rows import (
    HEADER_SEARCH_ROWS,
    MARKDOWN_FENCE,
    MAX_ROW_CHARACTERS,
    ColumnMapper,
    Row,
    RowError,
    format_cell,
    looks_like_formula,
)
from paratypes.io.source import TextSource
from paratypes.io.spool import RowSpool

_DELIMITERS = "\t,;|"
_MARKDOWN_FENCE = re.compile(rf"\s*{MARKDOWN_FENCE}\s*")
_PROSE_PUNCTUATION = re.compile(r"[,;|] |(?<=\d),(?=\d{3}\b)")
_QUOTED_TSV_CELL = re.compile(r'(?<![^\t\r\n])"(?:[^"]++|"")*+"(?![^\t\r\n])')


@dataclass
class _Dialect:
    delimiter: str
    header: list[str]
    """The most recent header. Concatenated files have several."""
    skip_initial_space: bool
    """Whether a space follows each delimiter."""
    uses_quoting: bool
    """Whether quotes enclose cells. In the TSV files of MRPC, QQP and PAWS they are literal."""

    def matches_width(self, cells: list[str]) -> bool:
        """Return whether `cells` matches the header, ignoring empty trailing cells and columns."""
        width = min(len(cells), len(self.header))
        return not "".join(cells[width:] + self.header[width:]).strip()

    def is_complete_row(self, line: str) -> bool:
        """Return whether `line` would be a row of several cells if its quotes were literal."""
        if self.delimiter == "\t":
            return "\t" in line and self.matches_width(line.split("\t"))
        if not self.skip_initial_space:
            line = _PROSE_PUNCTUATION.sub("", line)
        cells = line.split(self.delimiter)
        return self.matches_width(cells) and sum(any(map(str.isalnum, cell)) for cell in cells) > 1


def read_delimited_rows(source: TextSource, mapper: ColumnMapper) -> Iterator[Row | RowError]:
    """Detect the header and the dialect of `source`, and yield its rows."""
    csv.field_size_limit(max(MAX_ROW_CHARACTERS, csv.field_size_limit()))
    lines = source.iter_lines()
    line_number, dialect = _detect_dialect(lines, source.head, mapper)
    column_names = mapper.rename_columns(dialect.header)
    # `write_delimited` writes a byte order mark, and spans in `changes` exclude the escape.
    has_escapes = source.has_utf8_bom or "changes" in column_names
    for cells, record_lines in _parse_records(lines, dialect):
        location, record_text = f"line {line_number + 1}", "".join(record_lines)
        line_number += len(record_lines)
        if cells and has_escapes:
            cells = list(map(_unescape_cell, cells))
        if message := source.get_row_error(record_text):
            yield RowError(f"{location} {message}")
        elif cells is None:
            yield RowError(f"{location} has a quote that is never closed")
        elif not "".join(cells).strip() or _MARKDOWN_FENCE.fullmatch(record_text):
            continue
        elif mapper.is_later_header(cells, dialect.header, location):
            dialect.header, column_names = cells, mapper.rename_columns(cells)
        elif dialect.matches_width(cells):
            fields = zip(column_names, dialect.header, cells, strict=False)
            yield {name: cell for name, header_cell, cell in fields if header_cell.strip() or cell}
        else:
            # Only the first cell is reliable, because later cells may be misaligned.
            partial_row = {"id": cells[0]} if column_names[0] == "id" else {}
            message = f"the header has {len(column_names)} cells, but {location} has {len(cells)}"
            yield RowError(message, partial_row)


def _detect_dialect(lines: Iterator[str], head: str, mapper: ColumnMapper) -> tuple[int, _Dialect]:
    """Consume `lines` up to and including the header. Return its line number and the dialect."""
    attempts: list[tuple[int, str, str]] = []

    def generate_headers() -> Iterator[list[str]]:
        for line_number, line in enumerate(islice(lines, HEADER_SEARCH_ROWS), 1):
            headers = {
                delimiter: _parse_cells([line], delimiter, delimiter != "\t") or []
                for delimiter in _DELIMITERS
            }
            for delimiter, header in sorted(headers.items(), key=lambda item: -len(item[1])):
                attempts.append((line_number, line, delimiter))
                yield header

    header = mapper.find_header(generate_headers())
    line_number, line, delimiter = attempts[-1]
    skip_initial_space = delimiter != "\t" and f"{delimiter} " in line
    uses_quoting = delimiter != "\t" or '"' in line or not _has_literal_quotes(head)
    leading_lines = {number: text for number, text, _ in attempts if number < line_number}
    leading_rows = (
        _parse_cells([text], delimiter, skip_initial_space) or text.split(delimiter)
        for text in leading_lines.values()
        if not _MARKDOWN_FENCE.fullmatch(text)
    )
    mapper.warn_about_rows_above_header(leading_rows, header, f"line {line_number}")
    return line_number, _Dialect(delimiter, header, skip_initial_space, uses_quoting)


def _has_literal_quotes(tsv: str) -> bool:
    remainder, quoted_cell_count = _QUOTED_TSV_CELL.subn("", tsv)
    return sum('"' in line for line in remainder.splitlines()) >= max(1, quoted_cell_count)


def _parse_records(
    lines: Iterator[str], dialect: _Dialect
) -> Iterator[tuple[list[str] | None, list[str]]]:
    """Yield the cells of each record, or `None` if it is unparsable, and its source lines."""
    pushback: deque[str] = deque()

    def read_line() -> str:
        return pushback.popleft() if pushback else next(lines, "")

    def extend_record(record_lines: list[str]) -> Iterator[str]:
        """Yield the first line, then append and yield further lines on demand."""
        yield record_lines[0]
        character_count = 0
        while character_count <= MAX_ROW_CHARACTERS and (line := read_line()):
            record_lines.append(line)
            character_count += len(line)
            yield line

    while first_line := read_line():
        record_lines, cells = [first_line], None
        if dialect.uses_quoting:
            cells = _parse_cells(
                extend_record(record_lines), dialect.delimiter, dialect.skip_initial_space
            )
        if cells is None or not _is_single_record(cells, record_lines, dialect):
            pushback.extendleft(reversed(record_lines[1:]))
            cells, record_lines = _split_unquoted(first_line, dialect), [first_line]
        yield cells, record_lines


def _is_single_record(cells: list[str], lines: list[str], dialect: _Dialect) -> bool:
    """Return whether `cells` is one record, rather than several joined by stray quotes."""
    if dialect.delimiter == "\t":
        return dialect.matches_width(cells) and sum(map(dialect.is_complete_row, lines)) < 2
    if len(lines) == 1:
        return True
    # Two stray quotes enclose one cell that consists mostly of complete rows.
    return dialect.matches_width(cells) and (
        sum("\n" in cell or "\r" in cell for cell in cells) > 1
        or 2 * sum(map(dialect.is_complete_row, lines)) <= len(lines)
    )


def _split_unquoted(line: str, dialect: _Dialect) -> list[str] | None:
    """Split `line` with quotes as literals. Except in TSV, an unbalanced quote returns `None`."""
    cells = line.rstrip("\r\n").split(dialect.delimiter)
    if dialect.delimiter != "\t" and any(cell.count('"') % 2 for cell in cells):
        return None
    return [cell.lstrip(" ") for cell in cells] if dialect.skip_initial_space else cells


def _parse_cells(
    lines: Iterable[str], delimiter: str, skip_initial_space: bool
) -> list[str] | None:
    with suppress(csv.Error):
        return next(
            csv.reader(lines, delimiter=delimiter, skipinitialspace=skip_initial_space, strict=True)
        )
    return None


def write_delimited(file: IO[bytes], rows: RowSpool, delimiter: str) -> None:
    """Write `rows` as UTF-8 with a byte order mark, which Excel needs to detect the encoding."""
    text_file = codecs.getwriter("utf-8-sig")(file, "replace")
    writer = csv.writer(text_file, delimiter=delimiter)
    writer.writerow(map(_escape_cell, rows.header))
    writer.writerows([_escape_cell(row.get(name)) for name in rows.header] for row in rows)


def _escape_cell(value: object) -> str:
    """Format `value`, and prefix an apostrophe if a spreadsheet could evaluate it."""
    if isinstance(value, str) and looks_like_formula(value.lstrip("'")):
        return f"'{value}"
    return format_cell(value)


def _unescape_cell(cell: str) -> str:
    return cell.removeprefix("'") if looks_like_formula(cell.lstrip("'")) else cell
