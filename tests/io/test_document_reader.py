import io
import zipfile

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from support.document_files import (
    SOURCE,
    build_docx,
    build_pdf,
    serialize_docx,
)

import paratypes
from paratypes import InputError, read_document
from paratypes.io import document_limits
from paratypes.io import docx as docx_reader
from paratypes.io.pdf import reader as pdf_reader


@pytest.mark.parametrize(
    ("name", "build_content"),
    [
        ("essay.md", lambda: f"# {SOURCE}".encode()),
        ("ESSAY.DOCX", lambda: build_docx(SOURCE)),
        ("essay.pdf", lambda: build_pdf(SOURCE[:601], SOURCE[601:])),
        ("opens-without-password.pdf", lambda: build_pdf(SOURCE, password="")),
    ],
)
def test_read_document_extracts_full_text_from_every_format(detector, name, build_content):
    assert (
        paratypes.compare(SOURCE, read_document(build_content(), name), detector=detector).coverage
        == 1
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text", ["Zoë’s café – “€3”.\r\n", "Plain.", SOURCE * 200 + "Zoë’s."], ids=len
)
def test_read_document_detects_encoding(encoding, text):
    assert read_document(text.encode(encoding), "a.txt").text == text


def test_read_document_includes_docx_tables_and_applies_tracked_changes():
    document = docx.Document()
    document.add_table(1, 1).cell(0, 0).text = "In a table."
    edits = """<w:ins {0}><w:r><w:t>new</w:t></w:r></w:ins>
        <w:del {0}><w:r><w:delText>old</w:delText></w:r></w:del>
        <w:moveFrom {0}><w:r><w:t>moved away</w:t></w:r></w:moveFrom>
        <w:hyperlink {0}><w:r><w:br/><w:t>link</w:t></w:r></w:hyperlink>"""
    paragraph = document.add_paragraph("Kept ")._p
    paragraph.extend(map(parse_xml, edits.format(nsdecls("w")).splitlines()))
    assert read_document(serialize_docx(document), "a.docx").text == "In a table.\n\nKept new\nlink"


@pytest.mark.parametrize(
    ("name", "build_content", "expected_message"),
    [
        ("scan.pdf", lambda: build_pdf(""), "scan.pdf contains no text; if it is scanned"),
        ("locked.pdf", lambda: build_pdf("Hi.", password="secret"), "locked.pdf is encrypted"),
        ("truncated.pdf", lambda: build_pdf("Hi.")[:200], "truncated.pdf is damaged"),
        ("truncated.docx", lambda: build_docx("Hi.")[:200], "truncated.docx is damaged"),
        ("old.doc", lambda: b"\xd0\xcf\x11\xe0" + bytes(50), "encrypted or in an old Office"),
        ("essay.odt", lambda: b"PK", "cannot read .odt files"),
        ("binary.txt", lambda: bytes(range(256)) * 4, "binary.txt is not text"),
        ("empty.txt", bytes, "empty.txt is empty"),
    ],
)
def test_read_document_raises_descriptive_error_for_unreadable_file(
    name, build_content, expected_message
):
    with pytest.raises(InputError, match=expected_message):
        read_document(build_content(), name)


def test_read_document_rejects_docx_over_uncompressed_size_limit(monkeypatch):
    monkeypatch.setattr(docx_reader, "MAX_XML_BYTES", 1000)
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", " " * 1001)
    with pytest.raises(InputError, match="decompresses to over the limit"):
        read_document(buffer.getvalue(), "a.docx")


def test_read_document_enforces_compression_character_and_page_limits(monkeypatch):
    with pytest.raises(InputError, match="100 times its size"):
        read_document(build_docx("a" * 9_000_000 + "\n\n" + "a" * 2_000_000), "a.docx")
    monkeypatch.setattr(document_limits, "MAX_CHARACTERS", 10)
    for data, name in [
        (build_docx(SOURCE), "a.docx"),
        (build_pdf(SOURCE), "a.pdf"),
        (b"a" * 41, "a"),
    ]:
        with pytest.raises(InputError, match="over the limit of 10 characters"):
            read_document(data, name)
    monkeypatch.setattr(pdf_reader, "MAX_PAGES", 1)
    with pytest.raises(InputError, match="has 2 pages; the limit is 1"):
        read_document(build_pdf("a", "b"), "a.pdf")


@pytest.mark.parametrize("encoding", ["cp1252", "mac-roman"])
def test_read_document_notes_guessed_encoding(encoding):
    text = "Zoë’s café serves a “crème brûlée” – for 3 €."
    assert f"a.txt is read as {encoding}" in read_document(text.encode(encoding), "a.txt").note
    assert read_document(text.encode(), "a.txt").note is None
