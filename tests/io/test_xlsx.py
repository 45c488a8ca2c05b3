import subprocess
import zipfile
from datetime import datetime

import openpyxl
import pytest
from support.processes import COMMAND
from support.row_files import PAIR_COLUMNS, collect_rows

from paratypes import InputError
from paratypes.io import write_rows, xlsx


@pytest.fixture
def save_workbook(tmp_path):
    """Return a function that saves sheets of rows. A cell is a value or (value, number format)."""

    def save_sheets(**sheets):
        workbook = openpyxl.Workbook()
        for name, rows in sheets.items():
            sheet = workbook.create_sheet(name)
            sheet.sheet_state = "hidden" if name == "hidden" else "visible"
            for row_number, row in enumerate(rows, 1):
                for column_number, cell in enumerate(row, 1):
                    value, number_format = cell if isinstance(cell, tuple) else (cell, "General")
                    sheet.cell(row_number, column_number, value).number_format = number_format
        workbook.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return save_sheets


def test_read_xlsx_returns_displayed_cell_text(save_workbook):
    day = datetime(2024, 5, 1), "yyyy-mm-dd"
    rows = [
        ["My pairs"],
        [],
        [None, "ID", "Sentence 1", "SENTENCE2", "price", "day"],
        [None, (7, "000"), (1.5, "0.00"), (0.12, "0%"), (1.256, "0.00"), day],
        [],
        [None, 8, "NA", 1200, None, None, "aside"],
        [None, 9, "a", "#NAME?"],
    ]
    assert collect_rows(save_workbook(pairs=rows)) == [
        {"id": "007", "text1": "1.50", "text2": "12%", "price": 1.256, "day": "2024-05-01"},
        {"id": 8, "text1": "NA", "text2": "1200", "price": "", "day": "", "column_7": "aside"},
        "row 7 of pairs has the error #NAME?",
    ]


def test_read_xlsx_reads_visible_sheets_and_warns_about_missing_columns(save_workbook):
    path = save_workbook(
        notes=[["About"]],
        a=[PAIR_COLUMNS, "ab"],
        hidden=[PAIR_COLUMNS, "xy"],
        b=[PAIR_COLUMNS[::-1], "dc"],
    )
    with pytest.warns(UserWarning, match="book.xlsx: the sheet notes lacks the required columns"):
        assert collect_rows(path) == [{"text1": "a", "text2": "b"}, {"text1": "c", "text2": "d"}]
    with pytest.raises(InputError, match=r"no column text2 among \[text1, other\]"):
        collect_rows(save_workbook(notes=[["About"]], pairs=[["text1", "other"]]))


def test_read_xlsx_reports_formulas_without_saved_value(save_workbook):
    rows = [(*PAIR_COLUMNS, "id"), ("=A9", "=B9"), ((None, "0.00"),), ("a", "b", "=ROW()")]
    with pytest.warns(UserWarning, match="the column id of pairs has a formula"):
        error, row = collect_rows(save_workbook(pairs=rows))
    assert error.startswith("row 2 of pairs has a formula with no saved value")
    assert row == {"text1": "a", "text2": "b", "id": ""}


def test_read_xlsx_unescapes_shared_strings_once(save_workbook, tmp_path):
    """Excel stores texts in a shared table, which openpyxl does not write."""
    content_type = f'<Override PartName="/xl/strings.xml" ContentType="{xlsx.SHARED_STRINGS}"/>'
    with (
        zipfile.ZipFile(save_workbook(pairs=[["text"], [0]])) as source,
        zipfile.ZipFile(path := tmp_path / "shared.xlsx", "w") as target,
    ):
        for name in source.namelist():
            xml = source.read(name).decode().replace("</Types>", f"{content_type}</Types>")
            target.writestr(name, xml.replace('t="n"', 't="s"'))
        strings = f'<sst xmlns="{xlsx.SHEET_MAIN_NS}"><si><t>_x005F_x0041_</t></si></sst>'
        target.writestr("xl/strings.xml", strings)
    assert collect_rows(path, ("text",)) == [{"text": "_x0041_"}]


def test_write_xlsx_stores_no_formulas_and_preserves_characters(tmp_path):
    row = {"=a": "=1+1", "b": "#N/A", "c": "a\x1b\r\nb", "d": 2**60, "e": 0.5, "f": True}
    row["g"] = "_x0041_x0042\r_x005F_"
    write_rows(path := tmp_path / "out.xlsx", [row])
    assert b"<f>" not in zipfile.ZipFile(path).read("xl/worksheets/sheet1.xml")
    assert collect_rows(path, ("b",)) == [row | {"d": str(2**60)}]


def test_write_xlsx_splits_oversized_data_across_cells_and_sheets(tmp_path, monkeypatch):
    monkeypatch.setattr(xlsx, "MAX_SHEET_ROWS", 3)
    texts = ["a" * 40_000 + "z", "b", "c"]
    write_rows(path := tmp_path / "out.xlsx", ({"text": text, "n": 1} for text in texts))
    assert len(openpyxl.load_workbook(path).worksheets) == 2
    assert [row["text"] + row["text (2)"] for row in collect_rows(path, ("text",))] == texts


def test_read_xlsx_rejects_excessive_compression_ratio(save_workbook):
    with zipfile.ZipFile(path := save_workbook(), "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet9.xml", " " * 11_000_000)
    with pytest.raises(InputError, match="100 times its size"):
        collect_rows(path)


def test_read_xlsx_rejects_oversized_row_before_parsing(save_workbook, monkeypatch):
    monkeypatch.setattr(xlsx, "MAX_ROW_CHARACTERS", 1000)
    with pytest.raises(InputError, match="a row is longer than the limit"):
        collect_rows(save_workbook(pairs=[PAIR_COLUMNS, range(1000)]))


@pytest.mark.slow
def test_read_xlsx_warning_for_skipped_sheet_is_printed_once_by_cli(save_workbook):
    path = save_workbook(a=[PAIR_COLUMNS, "ab"], b=[("original", "rewrite"), "cd"])
    process = subprocess.run([*COMMAND, "profile", path], capture_output=True)
    expected = b"warning: book.xlsx: the sheet b lacks the required columns and is skipped\n"
    assert process.stderr == expected
