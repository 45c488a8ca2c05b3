"""Parquet reading and writing."""

import json
from base64 import b64encode
from collections.abc import Iterator
from itertools import batched
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from paratypes.core.errors import InputError
from paratypes.io.json_rows import JSON_DECODER
from paratypes.io.rows import (
    MAX_ROW_CHARACTERS,
    ROW_TOO_LONG_MESSAGE,
    ColumnMapper,
    Row,
    RowError,
    format_cell,
)
from paratypes.io.spool import RowSpool

MAX_COLUMN_BYTES = 1_000_000_000
"""The limit on the uncompressed size of one column in one row group."""
_READ_BATCH_SIZE, _WRITE_BATCH_SIZE = 64, 2_000


def read_parquet_rows(file: IO[bytes], mapper: ColumnMapper) -> Iterator[Row | RowError]:
    """Yield the rows of `file`, with all values converted to JSON values."""
    try:
        parquet_file = pq.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
        column_names = mapper.rename_columns(mapper.find_header([parquet_file.schema_arrow.names]))
        rows = (
            row
            for batch in _read_batches(parquet_file)
            for row in batch.rename_columns(column_names).to_pylist()
        )
        for row_number, row in enumerate(rows, 1):
            row_json = json.dumps(row, ensure_ascii=False, default=_serialize_value)
            yield (
                RowError(f"row {row_number} {ROW_TOO_LONG_MESSAGE}")
                if len(row_json) > MAX_ROW_CHARACTERS
                else JSON_DECODER.decode(row_json)
            )
    except InputError:
        raise
    except MemoryError:
        raise InputError(
            f"it does not fit in memory; perhaps a row {ROW_TOO_LONG_MESSAGE}"
        ) from None
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        raise InputError(f"it is not a readable Parquet file ({error})") from None


def _read_batches(parquet_file: Any) -> Iterator[Any]:
    """Yield record batches of bounded memory size.

    A dictionary-encoded value can repeat in every row, so larger row groups get smaller batches.
    """
    column_sizes = [
        _get_max_column_size(parquet_file.metadata.row_group(group_index))
        for group_index in range(parquet_file.num_row_groups)
    ]
    if max(column_sizes, default=0) > MAX_COLUMN_BYTES:
        raise InputError(
            f"a column decompresses to over the limit of {MAX_COLUMN_BYTES:,} bytes: "
            "use smaller row groups"
        )
    for group_index, column_size in enumerate(column_sizes):
        batch_size = min(_READ_BATCH_SIZE, MAX_COLUMN_BYTES // max(column_size, 1))
        for batch in parquet_file.iter_batches(batch_size, [group_index], use_threads=False):
            # The error has no row number, because finding it would copy the oversized batch.
            if batch.nbytes > _READ_BATCH_SIZE * MAX_ROW_CHARACTERS:
                raise InputError(f"a row {ROW_TOO_LONG_MESSAGE}")
            yield batch


def _get_max_column_size(row_group: Any) -> int:
    chunks = map(row_group.column, range(row_group.num_columns))
    sizes = (max(chunk.total_uncompressed_size, chunk.num_values) for chunk in chunks)
    return max(sizes, default=0)


def _serialize_value(value: object) -> str:
    """Convert bytes to Base64, and dates, times and decimals to strings."""
    return b64encode(value).decode() if isinstance(value, bytes) else str(value)


def write_parquet(file: IO[bytes], rows: RowSpool) -> None:
    """Write `rows` with inferred column types. Columns without a common type become strings."""
    column_types = dict.fromkeys(rows.header, pa.null())
    for batch in batched(rows, _WRITE_BATCH_SIZE, strict=False):
        for name, column_type in column_types.items():
            if column_type is not None:
                column_types[name] = _unify_type(column_type, [row.get(name) for row in batch])
    string_columns = [
        name
        for name, column_type in column_types.items()
        if column_type is None or not _is_writable_type(column_type)
    ]
    schema = pa.schema(column_types | dict.fromkeys(string_columns, pa.string()))
    with pq.ParquetWriter(file, schema) as writer:
        for batch in batched(rows, _WRITE_BATCH_SIZE, strict=False):
            for row in batch:
                for name in string_columns:
                    if row.get(name) is not None:
                        row[name] = format_cell(row[name])
            writer.write_table(pa.Table.from_pylist(list(batch), schema))


def _unify_type(column_type: Any, values: list[Any]) -> Any:
    """Return an Arrow type that covers both `column_type` and `values`, or `None`."""
    try:
        schemas = [pa.schema({"": column_type}), pa.schema({"": pa.array(values).type})]
        return pa.unify_schemas(schemas, promote_options="permissive").types[0]
    except pa.ArrowException, OverflowError:
        return None


def _is_writable_type(data_type: Any) -> bool:
    """Return whether `data_type` is free of empty structs, which Parquet cannot store."""
    fields = [data_type.field(index) for index in range(data_type.num_fields)]
    return data_type != pa.struct([]) and all(_is_writable_type(field.type) for field in fields)
