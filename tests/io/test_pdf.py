import random
import textwrap
from itertools import batched

import pypdf
import pytest
from fpdf import FPDF
from support.document_files import SOURCE, build_pdf

from paratypes import InputError, read_document

TEXT = " ".join(SOURCE.split())


def wrap_text(width):
    return textwrap.wrap(TEXT, width, break_on_hyphens=False)


def position_lines(lines, x=72, y=90):
    return [(x, y + 14 * index, line) for index, line in enumerate(lines)]


def read_pages(pages, angle=0):
    """Read a PDF whose pages are lists of (x, y, text) or (x, y, text, font_size)."""
    pdf = FPDF(unit="pt", format=(800, 800))
    for items in pages:
        pdf.add_page()
        with pdf.rotation(angle, 400, 400):
            for x, y, text, *font_size in items:
                pdf.set_font("Times", size=font_size[0] if font_size else 11)
                pdf.text(x, y, text)
    return read_document(bytes(pdf.output()), "a.pdf")


def read_words(pages, angle=0):
    return read_pages(pages, angle).text.split()


@pytest.mark.parametrize("angle", [0, 90])
@pytest.mark.parametrize(
    ("y", "template"),
    [
        (40, "Smith {}"),
        (40, "Journal 12 (2020)"),
        (76, "Smith et al."),
        (760, "- {} -"),
        (700, "Page {} of 99"),
    ],
)
def test_read_pdf_drops_running_heads(y, template, angle):
    pages = [
        [(300, y, template.format(page_number)), *position_lines(lines)]
        for page_number, lines in enumerate(batched(wrap_text(70), 7, strict=False), 17)
    ]
    assert read_words(pages, angle) == TEXT.split()


@pytest.mark.parametrize("seed", range(6))
def test_read_pdf_drops_line_and_page_numbers_and_orders_columns(seed):
    rng = random.Random(seed)
    column_count, step, row_count = seed % 3 + 1, rng.choice([1, 5]), rng.randint(12, 16)
    pages = []
    page_lines = batched(wrap_text(42), column_count * row_count, strict=False)
    for page_number, lines in enumerate(page_lines, 1):
        items = [(400, 760, str(page_number))]
        for row in range(min(row_count, len(lines))):
            y = 90 + 14 * row
            if (row + 1) % step == 0:
                items.append((40, y, str(row + 1)))
            items += [(72 + 230 * i, y, line) for i, line in enumerate(lines[row::row_count])]
        pages.append(items)
    assert read_words(pages) == TEXT.split()


@pytest.mark.parametrize(
    "pages",
    [
        [position_lines(["the same first line", f"and {word}", "450"]) for word in "abc"],
        [position_lines(["we paid", "in total", total], y=720) for total in ("12", "40")],
        [[(72, 90, f"Article {number}", 16), (72, 120, word)] for number, word in enumerate("ab")],
        [[(72, 90, "It is due."), *position_lines([word] * 3, y=115)] for word in "ab"],
        [
            [
                (x, 90 + 14 * row, cell)
                for row in range(5)
                for x, cell in ((72, str(row + 1)), (100, "Parts for the pump"), (300, "20 kg"))
            ]
        ],
        [
            [
                item
                for number, lines in enumerate(batched(wrap_text(70)[:9], 3, strict=True), 1)
                for item in [(40, 42 * number, str(number)), *position_lines(lines, y=42 * number)]
            ]
        ],
    ],
    ids=["repeated-line", "number", "heading", "repeated-paragraph", "table", "clause-numbers"],
)
def test_read_pdf_keeps_body_text_that_repeats_or_is_numeric(pages):
    assert read_words(pages) == [
        word for page in pages for item in page for word in item[2].split()
    ]


def test_read_pdf_completes_sentence_before_footnotes():
    first_page = [
        *position_lines(["The river rose in the night, and then the em-"]),
        (72, 700, "1 See the report.", 8),
    ]
    document = read_pages([first_page, position_lines(["bankment failed. It was rebuilt."])])
    assert document.text.endswith("em-\nbankment failed.\n\n1 See the report.\n\nIt was rebuilt.")
    assert [document.get_page_number(document.text.index(word)) for word in ("See", "It")] == [1, 2]


def test_read_pdf_writes_raised_digits_as_superscripts():
    assert read_words([[(72, 90, "10"), (83, 86, "2", 7), (100, 90, "and 102")]]) == [
        "10²",
        "and",
        "102",
    ]


def test_get_page_number_skips_page_without_text():
    document = read_document(build_pdf("", "Second.", "", "Fourth."), "a.pdf")
    assert [document.get_page_number(document.text.index(word)) for word in "SF"] == [2, 4]
    assert document.note.endswith("which may be scanned: 1, 3")


def test_read_pdf_rejects_page_over_decompression_limit():
    data = build_pdf(SOURCE)
    with (
        pypdf.apply_configuration(zlib_maximum_output_length=100),
        pytest.raises(InputError, match="has a page that is too large"),
    ):
        read_document(data, "a.pdf")
