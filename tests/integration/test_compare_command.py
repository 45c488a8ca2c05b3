import csv
import json
import re
from pathlib import Path
from urllib.parse import unquote

import pytest
from support.document_files import (
    DOCUMENTS_DIRECTORY,
    SOURCE,
    build_docx,
    build_pdf,
)


def test_compare_command_searches_directory_and_reports_skipped_content(cli, tmp_path):
    (tmp_path / "books").mkdir()
    (tmp_path / "books" / "dams.pdf").write_bytes(build_pdf(SOURCE, ""))
    (tmp_path / "photo.jpg").write_bytes(b"\xff\xd8")
    (tmp_path / "~$essay.docx").write_bytes(b"lock")
    (tmp_path / "essay.docx").write_bytes(build_docx(SOURCE))
    result = cli("compare", tmp_path, tmp_path / "essay.docx", "--json")
    comparison = json.loads(result.stdout)
    assert (comparison["sources"], comparison["coverage"]) == (["books/dams.pdf"], 1)
    skipped_note, scanned_note = result.stderr.splitlines()
    assert "photo.jpg" in skipped_note
    assert scanned_note.endswith("may be scanned: 2")


def test_compare_command_prints_matches_without_interpreting_markup_or_escapes(cli, tmp_path):
    suspect = tmp_path / "[bold]essay.txt"
    suspect.write_text(SOURCE.replace("1,200", "\x1b[2J 3,400"), "utf-8")
    output = cli("compare", DOCUMENTS_DIRECTORY / "source.txt", suspect).stdout
    assert "altered from source.txt" in output
    assert "of [bold]essay.txt matches source.txt" in output
    assert "\x1b" not in output


def test_compare_command_writes_html_report(cli, tmp_path):
    result = cli(
        "compare",
        DOCUMENTS_DIRECTORY / "source.txt",
        DOCUMENTS_DIRECTORY / "source.txt",
        "--html",
        tmp_path / "r.html",
    )
    assert result.exit_code == 0
    assert "woodpeckers" in (tmp_path / "r.html").read_text("utf-8")


def test_compare_command_ranks_directory_and_names_unreadable_file(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    paragraphs = SOURCE.split("\n\n")
    Path("book.pdf").write_bytes(build_pdf("\n\n".join(paragraphs[:4]), paragraphs[4]))
    Path("essays").mkdir()
    Path("essays/a.txt").write_text("My aunt repairs violins.")
    Path("essays/b #1.txt").write_text(paragraphs[4])
    Path("essays/c.docx").write_bytes(b"damaged")
    result = cli("compare", "book.pdf", "essays", "--html", "reports", "-o", "shares.csv")
    assert result.exit_code == 1
    assert re.search(
        r"b #1.txt +100.0%.*\n  from book.pdf +100.0%\na.txt +0.0%.*\nc.docx +failed", result.stdout
    )
    rows = csv.DictReader(Path("shares.csv").read_text("utf-8-sig").splitlines())
    assert [(row["suspect"], row["from book.pdf"], bool(row["error"])) for row in rows] == [
        ("b #1.txt", "1.0", False),
        ("a.txt", "0.0", False),
        ("c.docx", "", True),
    ]
    index_page = Path("reports/index.html").read_text("utf-8")
    assert "c.docx is damaged" in index_page
    first_url, _ = re.findall(r'href="([^"#]+)"', index_page)
    report = Path("reports", unquote(first_url)).read_text("utf-8")
    assert "book.pdf, p. 2" in report
    assert "hunters" not in report


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "expected_message"),
    [
        (["missing.txt", "a.txt"], "cannot read missing.txt"),
        (["a.txt", "."], "no document to check"),
        (["a.txt", "a.txt", "--peers"], "--peers requires a directory"),
        (["a.txt", ".", "--html", "r.html"], "outside SUSPECT"),
        (["a.txt", "a.txt", "--output", "b.docx"], "a name like results.csv"),
        ([".", "a.txt"], "no source"),
        (["a.txt", "a.txt", "--html", "a.txt"], "a.txt is the input"),
        (["a.txt", "a.txt", "--html", "b.docx"], "a name like report.html"),
        *(
            (["a.txt", "a.txt", "--html", f"b.{suffix}"], "a name like report.html")
            for suffix in ("odt", "XLSX", "jsonl", "markdown")
        ),
        (["missing.txt", "a.txt", "--output", "class.xls"], "cannot write .xls files"),
        (["a.txt", "a.txt", "--html", "missing/r.html"], "directory missing does not exist"),
    ],
)
def test_compare_command_prints_one_line_error_for_invalid_arguments(
    cli, tmp_path, monkeypatch, arguments, expected_message
):
    monkeypatch.chdir(tmp_path)
    Path("a.txt").write_text("Hello.")
    result = cli("compare", *arguments)
    assert (result.exit_code, result.stdout, Path("a.txt").read_text()) == (1, "", "Hello.")
    (line,) = result.stderr.splitlines()
    assert expected_message in line
