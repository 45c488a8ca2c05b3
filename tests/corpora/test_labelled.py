import pytest
from support.etpc import build_etpc_row

from paratypes import InputError
from paratypes.corpora.labelled import parse_labelled_row, read_labelled
from paratypes.io import write_rows


def build_detection_row(span):
    change = {"type": "synonym", "spans1": [span], "spans2": [[2, 5]]}
    return {"text1": "- Buy it.", "text2": "- Get it.", "paraphrase": True, "changes": [change]}


@pytest.mark.parametrize(("pair_id", "expected_type_count"), [(900, 1), (1000, 3)])
def test_parse_labelled_row_expands_coarse_etpc_label_by_pair_id(pair_id, expected_type_count):
    pair = parse_labelled_row(build_etpc_row("Big", "Huge", [6], pair_id=pair_id))
    assert len(pair.labels1[0][1]) == expected_type_count


@pytest.mark.parametrize("file_name", ["pairs.csv", "pairs.jsonl"])
def test_read_labelled_preserves_spans_of_written_detection(tmp_path, file_name):
    write_rows(tmp_path / file_name, [build_detection_row([2, 5])])
    (pair,) = read_labelled(tmp_path / file_name)
    assert pair.text1[slice(*pair.changes[0].spans1[0])] == "Buy"


@pytest.mark.parametrize("span", [["2", "5"], [2, 50], [5, 2], [-1, 2]])
def test_read_labelled_rejects_invalid_span(tmp_path, span):
    write_rows(path := tmp_path / "pairs.jsonl", [build_detection_row(span)])
    with pytest.raises(InputError, match=r"row 1: .* span"):
        list(read_labelled(path))


def test_read_labelled_rejects_empty_directory(tmp_path):
    with pytest.raises(InputError, match="contains no labelled pairs"):
        list(read_labelled(tmp_path))
