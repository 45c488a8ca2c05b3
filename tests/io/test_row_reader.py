import csv
import io
import json
import subprocess
import sys

import pytest
from support.row_files import PAIR_COLUMNS, SAMPLE_CSV, SAMPLE_ROWS, parse_content

from paratypes import InputError
from paratypes.io import read_rows, write_rows
from paratypes.io.rows import MAX_ROW_CHARACTERS

SAMPLE_JSONL = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in SAMPLE_ROWS)


def format_csv(rows, **options):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]), **options)
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


CONTENT_BY_FORMAT = {
    "csv": SAMPLE_CSV,
    "bom": SAMPLE_CSV.encode("utf-8-sig"),
    "utf-16": SAMPLE_CSV.encode("utf-16"),
    "cr line endings": SAMPLE_CSV.replace("\n", "\r"),
    "semicolons": format_csv(SAMPLE_ROWS, delimiter=";"),
    "tabs": format_csv(SAMPLE_ROWS, delimiter="\t"),
    "tabs, all quoted": format_csv(SAMPLE_ROWS, delimiter="\t", quoting=csv.QUOTE_ALL),
    "title": "sep=,\nMy pairs,,\n\n" + SAMPLE_CSV,
    "empty rows": SAMPLE_CSV.replace("\n", "\n\n,,\n  \n"),
    "empty last column": SAMPLE_CSV.replace("\n", ",\n"),
    "header aliases": SAMPLE_CSV.replace("id,text1,text2", "ID,Sentence 1 ,SENTENCE_2"),
    "repeated header": SAMPLE_CSV.replace("\n1.50", "\nid,text1,text2\n1.50"),
    "repeated header, bom": SAMPLE_CSV.replace("\n1.50", "\n\ufeffid,text1,text2\n1.50"),
    "fenced json lines": f"```jsonl\n{SAMPLE_JSONL}```\n",
    "fenced array": f"```json\n{json.dumps(SAMPLE_ROWS, indent=2)}\n```",
    "json lines": SAMPLE_JSONL,
    "json lines, utf-16": SAMPLE_JSONL.encode("utf-16"),
    "json keys capitalized": SAMPLE_JSONL.replace("text", "Text"),
    "json array": json.dumps(SAMPLE_ROWS),
    "indented array": json.dumps(SAMPLE_ROWS, indent=2),
    "indented objects": "\n".join(json.dumps(row, indent=2) for row in SAMPLE_ROWS),
}


@pytest.mark.parametrize("file_format", CONTENT_BY_FORMAT)
def test_read_rows_returns_equal_rows_for_every_text_format(tmp_path, file_format):
    assert (
        parse_content(tmp_path, CONTENT_BY_FORMAT[file_format], file_name="pairs.dat")
        == SAMPLE_ROWS
    )


@pytest.mark.parametrize(
    ("content", "expected_message"),
    [
        ("text1,text2\na,b\nc,d,e\nf,g\n", "the header has 2 cells, but line 3 has 3"),
        ('text1,text2\na,b\n"c,d\nf,g\n', "line 3 has a quote that is never closed"),
        ('{"text1":"a","text2":"b"}\n{"text1\n{"text1":"f","text2":"g"}', "line 2 is not valid"),
        ('{"text1":"a","text2":"b"}\n7\n{"text1":"f","text2":"g"}', "line 2 is not a JSON object"),
        ('[{"text1":"a","text2":"b"},{"text1":"c"},{"text1":"f","text2":"g"}]', "2 has no text2"),
    ],
)
def test_read_rows_yields_error_for_invalid_row_and_continues(tmp_path, content, expected_message):
    first, error, last = parse_content(tmp_path, content)
    assert (first, last) == ({"text1": "a", "text2": "b"}, {"text1": "f", "text2": "g"})
    assert expected_message in error


def test_read_rows_yields_error_for_oversized_row_and_continues(tmp_path):
    error, last = parse_content(tmp_path, f"text1,text2\na,{'b' * MAX_ROW_CHARACTERS}\nc,d\n")
    assert "line 2 is longer than the limit" in error
    assert last == {"text1": "c", "text2": "d"}


@pytest.mark.parametrize("encoding", ["cp1252", "mac-roman"])
def test_read_rows_detects_and_reports_legacy_encoding(tmp_path, encoding):
    with pytest.warns(UserWarning, match=f"read as {encoding}"):
        assert parse_content(tmp_path, SAMPLE_CSV.encode(encoding)) == SAMPLE_ROWS


@pytest.mark.parametrize("text", ["“Fine”", "Olé", "5 €"])
@pytest.mark.parametrize("stray_text", ["Don’t", "résumé"])
def test_read_rows_fails_only_windows_row_of_utf8_file(tmp_path, text, stray_text):
    content = f"text1,text2\n{text},a\n".encode() + f"{stray_text},b\n".encode("cp1252")
    row, error = parse_content(tmp_path, content)
    assert (row["text1"], error[:24]) == (text, "line 3 is not utf-8 text")


def test_read_rows_uses_explicit_encoding(tmp_path):
    content = "text1,text2\nŁódź,b\n".encode("cp1250")
    assert parse_content(tmp_path, content, encoding="cp1250")[0]["text1"] == "Łódź"
    assert parse_content(tmp_path, f"\ufeff{SAMPLE_JSONL}", encoding="utf-8") == SAMPLE_ROWS
    with pytest.raises(InputError, match="encoding='base64' is unknown"):
        parse_content(tmp_path, content, encoding="base64")


def test_read_rows_decodes_or_reports_non_ascii_bytes_after_the_head(tmp_path):
    ascii_prefix = f"text1,text2\n{'a' * 1_100_000},b\n".encode()
    assert parse_content(tmp_path, ascii_prefix + "é,c\n".encode())[1]["text1"] == "é"
    assert parse_content(tmp_path, ascii_prefix + "é,c\n".encode("cp1252"))[1].startswith(
        "line 3 is not utf-8 text"
    )


@pytest.mark.parametrize(
    ("content", "expected_message"),
    [
        ("", "it is empty"),
        ("text1,other\na,b\n", r"no column text2 among \[text1, other\]"),
        ('{"text1": "a"}\n', r"no column text2 among \[text1\]"),
        ("a,b\nc,d\n", "no column text1 .* add a header row"),
        ("text1,Text1,text2\n", "2 columns are named text1"),
        ('[{"text1": "a", "text2": "b"},', "row 2 is not valid JSON"),
        (b"PK\x03\x04\x00\x00", "it is damaged, or is an archive"),
        (b"PAR1\x15\x04", "it is not a readable Parquet file"),
        (b"\xd0\xcf\x11\xe0", "it is encrypted or in an old Office format"),
        (b"\x1f\x8b\x08", "it is compressed"),
        (bytes(range(256)) * 4, "it is not text"),
        (SAMPLE_CSV.encode("utf-16")[:-1], "the text is truncated"),
    ],
)
def test_read_rows_raises_with_file_name_and_cause_for_invalid_file(
    tmp_path, content, expected_message
):
    with pytest.raises(InputError, match=f"pairs.csv: {expected_message}"):
        parse_content(tmp_path, content)


def test_read_rows_raises_for_missing_file(tmp_path):
    with pytest.raises(InputError, match=r"cannot read .*none\.csv: No such file"):
        list(read_rows(tmp_path / "none.csv", PAIR_COLUMNS))


@pytest.mark.slow
@pytest.mark.parametrize("suffix", [".xlsx", ".parquet"])
def test_read_rows_reads_binary_format_from_stdin_with_lazy_imports(tmp_path, suffix):
    write_rows(path := tmp_path / f"in{suffix}", [{"text": "Hi."}])
    script = (
        "import sys, paratypes.cli.app, paratypes.io as files\n"
        "print({'openpyxl', 'pyarrow'} & set(sys.modules), *files.read_rows('-', ('text',)))"
    )
    command = [sys.executable, "-c", script]
    process = subprocess.run(command, input=path.read_bytes(), capture_output=True, check=True)
    assert process.stdout == b"set() {'text': 'Hi.'}\n"
