"""The row reader for all commands. It detects the file format from the content."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from paratypes.core.errors import InputError
from paratypes.io.delimited import read_delimited_rows
from paratypes.io.json_rows import read_json_rows
from paratypes.io.office import ZIP_SIGNATURE, reject_legacy_office_file
from paratypes.io.rows import MARKDOWN_FENCE, ColumnMapper, Row, RowError
from paratypes.io.source import (
    STANDARD_STREAM,
    TextSource,
    get_encoding_warning,
    make_seekable,
    open_binary,
)

_JSON_START = re.compile(rf'\s*({MARKDOWN_FENCE}\s*)?(\{{\s*["}}]|\[\s*[{{\]])')
_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_PARQUET_SIGNATURE, _GZIP_SIGNATURE = b"PAR1\x15", b"\x1f\x8b"


def read_rows(
    path: str | Path,
    columns: tuple[str, ...],
    column_overrides: Mapping[str, str] | None = None,
    optional_columns: tuple[str, ...] = (),
    encoding: str | None = None,
) -> Iterator[Row | RowError]:
    """Stream the rows of a JSON Lines, JSON, CSV, TSV, xlsx or Parquet file.

    Column names are matched case-insensitively and by common aliases, such as `sentence1` for
    `text1`. Other columns keep their names.

    Args:
        path: The file, or `-` for standard input.
        columns: The canonical names of the required columns.
        column_overrides: Maps canonical names to the names in the file. If it is not `None`,
            the error for a missing column suggests `--column`.
        optional_columns: The canonical names of optional columns. `id` is always optional.
        encoding: The encoding of a text file. By default, it is detected.

    Yields:
        A dictionary of JSON values for each valid row, and a `RowError` for each invalid row.

    Raises:
        InputError: The file is unreadable or lacks a required column.
    """
    path = Path(path)
    mapper = ColumnMapper(
        file_name="standard input" if path == STANDARD_STREAM else path.name,
        required=columns,
        optional=(*optional_columns, "id"),
        overrides=column_overrides or {},
        has_column_option=column_overrides is not None,
    )
    with open_binary(path) as binary:  # prefixes the error messages below with the file name
        head = binary.peek()
        reject_legacy_office_file(head, "it", ".xlsx")
        if head.startswith(_GZIP_SIGNATURE):
            raise InputError("it is compressed: decompress it, or pipe it in through zcat")
        if head.startswith(ZIP_SIGNATURE):
            from paratypes.io.xlsx import read_xlsx_rows  # openpyxl is slow to import

            with make_seekable(binary) as file:
                yield from read_xlsx_rows(file, mapper)
        elif head.startswith(_PARQUET_SIGNATURE):
            from paratypes.io.parquet import read_parquet_rows  # pyarrow is slow to import

            with make_seekable(binary) as file:
                yield from read_parquet_rows(file, mapper)
        else:
            source = TextSource.from_binary(binary, encoding)  # must outlive the `with` block
            yield from _read_text_rows(source, path, mapper, encoding)


def _read_text_rows(
    source: TextSource, path: Path, mapper: ColumnMapper, encoding: str | None
) -> Iterator[Row | RowError]:
    if not source.head:
        raise InputError("it is empty")
    if not encoding and (warning := get_encoding_warning(source.file.encoding)):
        hint = ", or set --encoding" if mapper.has_column_option else ""
        mapper.warn_user(f"it {warning}{hint}")
    if _JSON_START.match(source.head) or path.suffix.lower() in _JSON_SUFFIXES:
        yield from read_json_rows(source, mapper)
    else:
        yield from read_delimited_rows(source, mapper)
