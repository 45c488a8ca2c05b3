import json
import tracemalloc

from support.row_files import PAIR_COLUMNS, parse_content

from paratypes.io import read_rows


def test_read_json_does_not_use_extra_column_as_alias(tmp_path):
    other_fields = {"text2": "b", "Source": "wikipedia"}
    rows = parse_content(
        tmp_path,
        json.dumps(
            [{"text1": "a"} | other_fields, other_fields, {"sentence1": "c"} | other_fields]
        ),
    )
    assert rows == [
        {"text1": "a"} | other_fields,
        "row 2 has no text1",
        {"text1": "c"} | other_fields,
    ]


def test_read_json_streams_array_with_bounded_memory(tmp_path):
    path = tmp_path / "big.json"
    path.write_text(json.dumps([{"text1": "a" * 5000, "text2": "b"}] * 4000))
    next(read_rows(path, PAIR_COLUMNS))  # warm up the lazy imports
    tracemalloc.start()
    row_count = sum(1 for _ in read_rows(path, PAIR_COLUMNS))
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert row_count == 4000
    assert peak_bytes < path.stat().st_size / 2
