import csv
import io
import random

import pytest
from support.row_files import PAIR_COLUMNS, parse_content

from paratypes.io import read_rows, write_rows


def test_read_csv_strips_initial_spaces_only_if_header_has_them(tmp_path):
    assert parse_content(tmp_path, 'text1, text2\na, "b, c"\n') == [{"text1": "a", "text2": "b, c"}]
    assert parse_content(tmp_path, "text1,text2\na, b\n") == [{"text1": "a", "text2": " b"}]


def test_read_tsv_maps_mrpc_columns_and_keeps_literal_quotes(tmp_path):
    texts = [('"It works," she said.', '"Fine."'), ('"An open quote', "b"), ("c", 'closes"')]
    lines = "".join(f"1\t5\t6\t{a}\t{b}\n" for a, b in texts)
    header = "\ufeffQuality\t#1 ID\t#2 ID\t#1 String\t#2 String\n"
    assert parse_content(tmp_path, header + lines, "train.txt", (*PAIR_COLUMNS, "paraphrase")) == [
        {"paraphrase": "1", "#1 ID": "5", "#2 ID": "6", "text1": a, "text2": b} for a, b in texts
    ]


def test_read_tsv_does_not_join_rows_between_stray_quotes(tmp_path):
    assert parse_content(tmp_path, 'text1\ttext2\na\t"b\nc\td"\n') == [
        {"text1": "a", "text2": '"b'},
        {"text1": "c", "text2": 'd"'},
    ]


def test_read_tsv_keeps_every_row_with_random_quotes(tmp_path):
    rng = random.Random(0)
    for _ in range(100):
        cells = ["".join(rng.choices(['"', '"', "a", ","], k=3)) for _ in range(12)]
        lines = "".join(f"{n}\t{cells[n]}\t{cells[n + 6]}\n" for n in range(6))
        assert [row["id"] for row in parse_content(tmp_path, "id\ttext1\ttext2\n" + lines)] == list(
            "012345"
        )


def test_read_csv_keeps_commas_in_single_column(tmp_path):
    rows = parse_content(tmp_path, 'Text\nYes, I do.\n"No, ""never""."\n', columns=("text",))
    assert rows == [{"text": "Yes, I do."}, {"text": 'No, "never".'}]


def test_read_csv_skips_markdown_fences(tmp_path):
    rows = parse_content(
        tmp_path, '```csv\ntext\nHi.\n"Run:\n```\nls\n```"\n"```"\n```\n', columns=("text",)
    )
    assert rows == [{"text": "Hi."}, {"text": "Run:\n```\nls\n```"}, {"text": "```"}]
    assert parse_content(tmp_path, "```\r\ntext1,text2\r\na,b\r\n```") == [
        {"text1": "a", "text2": "b"}
    ]


def test_write_csv_escapes_formulas_and_includes_all_columns(tmp_path):
    write_rows(path := tmp_path / "out.CSV", [{"=a": "=1+1", "b": "-3.5"}, {"b": " @x", "c": [1]}])
    assert path.read_text("utf-8-sig") == "'=a,b,c\n'=1+1,-3.5,\n,' @x,[1]\n"


def test_write_csv_does_not_escape_signed_numbers(tmp_path):
    numbers, formulas = ["-1.2e-05", "-1,5", "+1,200.50", "-3%", "-.5"], ["-1+1", "-e1", "-1\n=2"]
    write_rows(path := tmp_path / "out.csv", ({"a": a, "b": "b"} for a in numbers + formulas))
    cells = [row["a"] for row in csv.DictReader(io.StringIO(path.read_text("utf-8-sig")))]
    assert cells == numbers + [f"'{formula}" for formula in formulas]


def test_read_csv_removes_formula_escape_only_from_own_output(tmp_path):
    rng = random.Random(0)
    rows = [{"id": "".join(rng.choices("'-=@1a ", k=3)), "text": "-x"} for _ in range(200)]
    write_rows(path := tmp_path / "out.csv", rows)
    assert list(read_rows(path, ("text",))) == rows
    assert parse_content(tmp_path, "text1,text2\n'-' is a dash,b\n")[0]["text1"] == "'-' is a dash"


@pytest.mark.parametrize(
    "appended_file",
    ['\ufeff"Text2",id,text1\nd,2,c\n', "sentence1,sentence2,idx\nc,d,2\n"],
)
def test_read_csv_applies_header_of_appended_file(tmp_path, appended_file):
    with pytest.warns(UserWarning, match="line 3 is a different header"):
        rows = parse_content(tmp_path, "id,text1,text2\n1,a,b\n" + appended_file)
    assert rows[1:] == [{"id": "2", "text1": "c", "text2": "d"}]


@pytest.mark.parametrize("texts", [("Source", "target"), ("Text 1", "Text 2")])
def test_read_csv_keeps_row_that_resembles_header(tmp_path, texts):
    (row,) = parse_content(tmp_path, f"text1,text2\n{','.join(texts)}\n")
    assert tuple(row.values()) == texts


def test_read_csv_warns_about_data_rows_above_header(tmp_path):
    with pytest.warns(UserWarning, match="above the header in line 4: 2;"):
        parse_content(tmp_path, "Title\na,b\nc,d\ntext1,text2\ne,f\n")


def test_read_csv_separates_rows_between_stray_quotes_but_keeps_multiline_cell(tmp_path):
    content = 'text1,text2\n"a,b\nc,d\na 12" pipe,e\n"Hi, Al\nBye",f\n"g,h\ni 3",j\n'
    assert parse_content(tmp_path, content) == [
        "line 2 has a quote that is never closed",
        {"text1": "c", "text2": "d"},
        {"text1": 'a 12" pipe', "text2": "e"},
        {"text1": "Hi, Al\nBye", "text2": "f"},
        "line 7 has a quote that is never closed",
        {"text1": 'i 3"', "text2": "j"},
    ]
