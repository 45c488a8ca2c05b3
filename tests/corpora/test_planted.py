import pytest
from support.evaluation import write_jsonl

from paratypes import InputError
from paratypes.corpora.planted import has_planted_rows, parse_planted_row, read_planted_pairs

ROW = {"kind": "name", "text1": "Ana left.", "text2": "Bo left.", "span2": [0, 2]}


@pytest.mark.parametrize(
    ("overrides", "expected"),
    [
        ({}, False),
        ({"kind": "same"}, True),
        ({"kind": "same-passage"}, True),
        ({"kind": "omitted", "paraphrase": True}, True),
    ],
)
def test_parse_planted_row_derives_missing_verdict_from_kind(overrides, expected):
    assert parse_planted_row(ROW | overrides).pair.paraphrase == expected


def test_read_planted_pairs_parses_csv_spans(tmp_path):
    (path := tmp_path / "gold.csv").write_text(
        'kind,text1,text2,span2\nname,Ana left.,Bo left.,"[0, 2]"\nsame,Ana left.,Ana went.,\n'
    )
    assert has_planted_rows(path)
    assert [planted.span2 for planted in read_planted_pairs(path)] == [(0, 2), None]


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"kind": None}, "kind=None"),
        ({"span2": [0, 99]}, r"\[0, 99\] is outside"),
        ({"span2": [0]}, r"span2=\[0\]"),
        ({"span2": ["0", "2"]}, "not a pair of integers"),
    ],
)
def test_read_planted_pairs_rejects_invalid_row(tmp_path, overrides, message):
    path = write_jsonl(tmp_path / "gold.jsonl", ROW, ROW | overrides)
    with pytest.raises(InputError, match=f"row 2: .*{message}"):
        list(read_planted_pairs(path))


def test_has_planted_rows_is_false_for_other_formats(tmp_path):
    (marked_path := tmp_path / "gold.txt").write_text("synonym || [buy] || [purchase]\n")
    rows_path = write_jsonl(tmp_path / "gold.jsonl", {"kind": "news", "text1": "a", "text2": "b"})
    assert not any(map(has_planted_rows, (tmp_path, marked_path, rows_path)))
