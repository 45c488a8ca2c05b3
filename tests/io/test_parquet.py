from datetime import date
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from support.row_files import collect_rows

from paratypes import InputError
from paratypes.io import parquet, write_rows
from paratypes.io.rows import MAX_ROW_CHARACTERS


def test_read_parquet_converts_values_to_json_values(tmp_path):
    values = {"question1": "NA", "Question2": "007", "idx": 3, "day": date(2024, 5, 1)}
    values |= {"price": Decimal("1.50"), "raw": b"hi", "gap": float("nan"), "tags": ["a"]}
    pq.write_table(pa.Table.from_pylist([values]), path := tmp_path / "pairs.dat")
    assert collect_rows(path) == [
        {"text1": "NA", "text2": "007", "id": 3, "day": "2024-05-01"}
        | {"price": "1.50", "raw": "aGk=", "gap": None, "tags": ["a"]}
    ]


def test_write_parquet_infers_types_from_all_rows(tmp_path, monkeypatch):
    monkeypatch.setattr(parquet, "_WRITE_BATCH_SIZE", 1)
    rows = [
        {"id": 1, "score": 1, "changes": [], "empty": {}},
        {"id": "b", "score": 0.5, "changes": [{"spans": [[0, 2]]}], "error": "\ud800"},
    ]
    write_rows(path := tmp_path / "out.parquet", rows)
    assert pq.read_table(path).to_pydict() == {
        "id": ["1", "b"],
        "score": [1.0, 0.5],
        "changes": [[], [{"spans": [[0, 2]]}]],
        "empty": ["{}", None],
        "error": [None, "?"],
    }


def test_read_parquet_rejects_oversized_rows_and_columns(tmp_path, monkeypatch):
    table = pa.table({"text": ["a" * MAX_ROW_CHARACTERS, "b"]})
    pq.write_table(table, path := tmp_path / "big.parquet")
    error, last = collect_rows(path, ("text",))
    assert (error, last) == (
        "row 1 is longer than the limit of 4,000,000 characters",
        {"text": "b"},
    )
    monkeypatch.setattr(parquet, "MAX_COLUMN_BYTES", MAX_ROW_CHARACTERS)
    with pytest.raises(InputError, match="a column decompresses to over the limit"):
        collect_rows(path, ("text",))
