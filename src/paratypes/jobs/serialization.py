"""Serialize a job's results as output rows."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

from paratypes.io import STANDARD_STREAM, Row, is_table
from paratypes.jobs.job import RowFailure, RowResult

_RESULT_COLUMNS = ("paraphrase", "score", "changes", "candidates", "reason", "warning", "error")


def build_json_record(row_result: RowResult[Any]) -> Row:
    """Return the result's fields after the row's `id`. A failure always has `id`, possibly null."""
    row, result = row_result
    id_field = {"id": row.get("id")} if "id" in row or isinstance(result, RowFailure) else {}
    fields: Row = result.to_dict()
    return id_field | fields


def build_file_row(
    row_result: RowResult[Any], path: Path, extra_columns: Collection[str] = ()
) -> Row:
    """Return the input columns, then the result columns.

    An input column with a reserved or duplicate name gets the prefix `input_`. `extra_columns`
    are reserved in addition to the columns of every job.
    """
    if path == STANDARD_STREAM:
        return build_json_record(row_result)
    input_columns = {}
    for name, value in row_result.row.items():
        while name in _RESULT_COLUMNS or name in extra_columns or name in input_columns:
            name = f"input_{name}"
        input_columns[name] = value
    result_columns = (
        row_result.result.to_dict() if is_table(path) else build_json_record(row_result)
    )
    return input_columns | result_columns
