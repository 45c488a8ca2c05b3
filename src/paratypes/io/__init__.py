"""Streaming row readers and writers for JSON Lines, JSON, CSV, TSV, xlsx and Parquet."""

from paratypes.io.row_reader import read_rows
from paratypes.io.row_writer import is_table, validate_output_path, write_rows, write_text
from paratypes.io.rows import Row, RowError
from paratypes.io.source import STANDARD_STREAM, open_source
from paratypes.io.strict import parse_lines, read_lines, require_valid_row

__all__ = [
    "STANDARD_STREAM",
    "Row",
    "RowError",
    "is_table",
    "open_source",
    "parse_lines",
    "read_lines",
    "read_rows",
    "require_valid_row",
    "validate_output_path",
    "write_rows",
    "write_text",
]
