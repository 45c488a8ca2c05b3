"""Excel workbook reading and writing."""

import errno
import re
import warnings
from collections.abc import Iterator, Sequence
from datetime import datetime, time
from functools import cached_property
from itertools import chain, islice, zip_longest
from typing import IO, Any
from zipfile import ZipFile

import openpyxl
from lxml.etree import SerialisationError
from openpyxl.cell import WriteOnlyCell
from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.cell.text import Text
from openpyxl.reader.excel import ExcelReader
from openpyxl.utils.escape import unescape
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS
from openpyxl.xml.functions import iterparse

from paratypes.core.errors import InputError
from paratypes.io.number_format import format_number
from paratypes.io.office import validate_uncompressed_size
from paratypes.io.rows import (
    HEADER_SEARCH_ROWS,
    MAX_ROW_CHARACTERS,
    ROW_TOO_LONG_MESSAGE,
    ColumnMapper,
    Row,
    RowError,
    format_cell,
    looks_like_formula,
)
from paratypes.io.spool import RowSpool

MAX_UNCOMPRESSED_BYTES = 400_000_000
"""The limit for the parts other than worksheets, which are mostly the shared strings table."""
# Limits of Excel itself.
MAX_SHEET_ROWS, MAX_CELL_CHARACTERS, _EXACT_NUMBER_LIMIT = 1_048_576, 32_767, 10**15
_WORKSHEET_PREFIX = "xl/worksheets/"
# Workbooks escape, as in _x000D_, the characters that XML forbids or normalizes to a line feed,
# and an underscore that would start such an escape.
_XML_UNSAFE_CHARACTER = re.compile("[\0-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_UNSAVED_FORMULA_MESSAGE = "has a formula with no saved value: open and save the file in Excel"

type _NumberedCells = tuple[int, Sequence[Any]]


class _WorkbookReader(ExcelReader):  # type: ignore[misc]
    def read_strings(self) -> None:
        """Keep escapes intact. openpyxl deletes `x005F_`, so literal text becomes an escape."""
        if part := self.package.find(SHARED_STRINGS):
            with self.archive.open(part.PartName[1:]) as file:
                for _, node in iterparse(file):
                    if node.tag == f"{{{SHEET_MAIN_NS}}}si":
                        self.shared_strings.append(Text.from_tree(node).content)
                        node.clear()


def _load_workbook(file: IO[bytes], *, data_only: bool) -> Any:
    reader = _WorkbookReader(file, read_only=True, data_only=data_only, keep_links=False)
    reader.read()
    return reader.wb


class _FormulaFinder:
    """A second, lazy pass over a workbook: openpyxl reads either formulas or their values."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._sheet_name = ""
        self._rows: Iterator[_NumberedCells] = iter(())
        self._row_number = 0
        self._cells: Sequence[Any] = ()

    @cached_property
    def _workbook(self) -> Any:
        return _load_workbook(self._file, data_only=False)

    def is_unsaved_formula(self, cell: Any, column_name: str) -> bool:
        """Return whether `cell` is a formula without a result. Calls must be in row order."""
        if not isinstance(cell, ReadOnlyCell) or cell.data_type != "n":
            return False
        # XlsxWriter, which pandas uses, stores 0 as a placeholder for every result.
        if cell.value is not None and not (cell.value == 0 and column_name.startswith("text")):
            return False
        if cell.parent.title != self._sheet_name:
            self._sheet_name, self._row_number = cell.parent.title, 0
            self._rows = _enumerate_rows(self._workbook[self._sheet_name])
        while self._row_number < cell.row:
            self._row_number, self._cells = next(self._rows, (cell.row, ()))
        return any(twin.data_type == "f" for twin in self._cells[cell.column - 1 : cell.column])


def read_xlsx_rows(file: IO[bytes], mapper: ColumnMapper) -> Iterator[Row | RowError]:
    """Yield the rows of all visible sheets. Warn about non-empty sheets without the columns."""
    try:
        validate_uncompressed_size(file, "it", MAX_UNCOMPRESSED_BYTES, _WORKSHEET_PREFIX)
        _validate_row_sizes(file)
        # openpyxl warns about styles that it would drop on saving, which is irrelevant here.
        warnings.filterwarnings("ignore", module="openpyxl")
        workbook, formulas = _load_workbook(file, data_only=True), _FormulaFinder(file)
        sheets = [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]
        candidates_by_sheet = [_read_header_candidates(sheet) for sheet in sheets]
        mapper.find_header(chain(*candidates_by_sheet))  # raises if no sheet has the columns
        for sheet, candidates in zip(sheets, candidates_by_sheet, strict=True):
            if header := next(filter(mapper.matches_header, candidates), None):
                index = candidates.index(header)
                location = f"row {index + 1} of {sheet.title}"
                mapper.warn_about_rows_above_header(candidates[:index], header, location)
                data_rows = islice(_enumerate_rows(sheet), index + 1, None)
                yield from _read_sheet_rows(sheet.title, header, data_rows, mapper, formulas)
            elif any(map(str.strip, chain(*candidates))):
                mapper.warn_user(
                    f"the sheet {sheet.title} lacks the required columns and is skipped"
                )
    except InputError, Warning:
        raise
    except MemoryError:
        raise InputError("it does not fit in memory: save it as CSV") from None
    except Exception:  # the zip, XML and Excel parsers have no common exception class
        raise InputError("it is damaged, or is an archive but not an Excel workbook") from None


def _validate_row_sizes(file: IO[bytes]) -> None:
    """Reject rows far over `MAX_ROW_CHARACTERS` before openpyxl loads them into memory."""
    chunk_size = 4 * MAX_ROW_CHARACTERS
    with ZipFile(file) as archive:
        for name in filter(lambda name: name.startswith(_WORKSHEET_PREFIX), archive.namelist()):
            with archive.open(name) as part:
                while len(chunk := part.read(chunk_size)) == chunk_size:
                    if b"row>" not in chunk:
                        raise InputError(f"a row {ROW_TOO_LONG_MESSAGE}")


def _enumerate_rows(sheet: Any) -> Iterator[_NumberedCells]:
    sheet.reset_dimensions()  # some applications write incorrect dimensions
    return enumerate(islice(sheet.rows, MAX_SHEET_ROWS), 1)


def _read_header_candidates(sheet: Any) -> list[list[str]]:
    leading_rows = islice(_enumerate_rows(sheet), HEADER_SEARCH_ROWS)
    return [list(map(_get_display_text, cells)) for _, cells in leading_rows]


def _read_sheet_rows(
    sheet_name: str,
    header: list[str],
    data_rows: Iterator[_NumberedCells],
    mapper: ColumnMapper,
    formulas: _FormulaFinder,
) -> Iterator[Row | RowError]:
    column_names, reported_columns = mapper.rename_columns(header), set[str]()
    for row_number, cells in data_rows:
        location = f"row {row_number} of {sheet_name}"
        texts = [_get_display_text(cell) for cell in cells]
        if mapper.is_later_header(texts, header, location):
            header, column_names = texts, mapper.rename_columns(texts)
            continue
        if len(cells) > len(column_names):
            column_names = mapper.rename_columns(header + [""] * (len(cells) - len(header)))
        row, errors = Row(), []
        for name, cell in zip(column_names, cells, strict=False):
            if not formulas.is_unsaved_formula(cell, name):
                continue
            if name in mapper.required:
                errors.append(f"{location} {_UNSAVED_FORMULA_MESSAGE}")
            elif name not in reported_columns:
                reported_columns.add(name)
                mapper.warn_user(f"the column {name} of {sheet_name} {_UNSAVED_FORMULA_MESSAGE}")
        if not (errors or any(map(str.strip, texts))):
            continue
        for name, header_cell, text, cell in zip_longest(column_names, header, texts, cells):
            if name in mapper.required:
                row[name] = text or ""
                if text and cell.data_type == "e":
                    errors.append(f"{location} has the error {text}")
            elif text or (header_cell and header_cell.strip()):
                row[name] = cell.value if text and _is_numeric_cell(cell) else text or ""
        if sum(map(len, texts)) > MAX_ROW_CHARACTERS:
            yield RowError(f"{location} {ROW_TOO_LONG_MESSAGE}")
        else:
            yield RowError(errors[0], row) if errors else row


def _is_numeric_cell(cell: Any) -> bool:
    """Return whether `cell` is a number or a boolean, excluding zero-padded codes such as 007."""
    return isinstance(cell.value, int | float) and not cell.number_format.startswith("00")


def _get_display_text(cell: Any) -> str:
    """Return the text that Excel displays, including number formats as in 007 and $1.50."""
    match value := cell.value:
        case None:
            return ""
        case str():
            return str(unescape(value))
        case bool():
            return str(value).upper()
        case int() | float():
            return format_number(value, cell.number_format)
        case datetime() if value.time() == time():
            return str(value.date())
    return str(value)


def write_xlsx(file: IO[bytes], rows: RowSpool) -> None:
    """Write `rows`. Data over Excel's limits continues in additional columns and sheets."""
    try:
        _build_workbook(rows).save(file)
    except SerialisationError as error:  # openpyxl raises this when the disk is full
        raise OSError(errno.ENOSPC, f"the temporary directory is full ({error})") from None


def _build_workbook(rows: RowSpool) -> Any:
    cell_counts = dict.fromkeys(rows.header, 1)
    for row in rows:
        for name, value in row.items():
            cell_counts[name] = max(cell_counts[name], len(_split_value(value)))
    workbook = openpyxl.Workbook(write_only=True)
    for row_index, row in enumerate(rows):
        if row_index % (MAX_SHEET_ROWS - 1) == 0:
            sheet = workbook.create_sheet(f"Sheet{len(workbook.worksheets) + 1}")
            sheet.freeze_panes = "A2"
            sheet.append(
                _create_cell(sheet, f"{name} ({index + 1})" if index else name)
                for name, cell_count in cell_counts.items()
                for index in range(cell_count)
            )
        sheet.append(
            _create_cell(sheet, chunk)
            for name, cell_count in cell_counts.items()
            for chunk, _ in zip_longest(_split_value(row.get(name)), range(cell_count))
        )
    return workbook


def _split_value(value: object) -> list[Any]:
    """Split `value` into chunks that each fit in one cell."""
    if isinstance(value, int | float) and abs(value) < _EXACT_NUMBER_LIMIT:
        return [value]
    text = format_cell(value)
    # openpyxl counts an escape as seven characters, and Excel counts an emoji as two.
    max_character_width = (
        7 if _XML_UNSAFE_CHARACTER.search(text) else 2 if max(text or " ") > "\uffff" else 1
    )
    chunk_size = MAX_CELL_CHARACTERS // max_character_width
    return [text[start : start + chunk_size] for start in range(0, len(text), chunk_size)]


def _create_cell(sheet: Any, value: object) -> Any:
    if not isinstance(value, str):
        return value
    escaped_value = _XML_UNSAFE_CHARACTER.sub(lambda match: f"_x{ord(match[0]):04X}_", value)
    cell = WriteOnlyCell(sheet, escaped_value)
    cell.data_type = "s"  # store a string, never a formula or an error value
    if looks_like_formula(value):
        cell.quotePrefix = True  # keep it a string when the user edits the cell
    return cell
