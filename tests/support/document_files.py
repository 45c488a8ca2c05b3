"""The sample documents, and builders for .docx and .pdf files."""

import io
from pathlib import Path

import docx
from fpdf import FPDF
from pypdf import PdfWriter

DOCUMENTS_DIRECTORY = Path(__file__).parents[1] / "documents"
SOURCE, REWORDED, SAME_TOPIC = (
    (DOCUMENTS_DIRECTORY / f"{name}.txt").read_text("utf-8")
    for name in ("source", "reworded", "same-topic")
)


def serialize_docx(document):
    buffer = io.BytesIO()
    document.save(buffer)
    return buffer.getvalue()


def build_docx(text):
    document = docx.Document()
    for paragraph in text.split("\n\n"):
        document.add_paragraph(paragraph)
    return serialize_docx(document)


def build_pdf(*pages, password=None):
    """Return a PDF with one page per text. An empty text simulates a scan with a drawing."""
    pdf = FPDF()
    pdf.set_font("Helvetica")
    for text in pages:
        pdf.add_page()
        pdf.multi_cell(0, 6, text) if text else pdf.rect(10, 10, 100, 100)
    writer, buffer = PdfWriter(io.BytesIO(pdf.output())), io.BytesIO()
    if password is not None:
        writer.encrypt(password, "owner", algorithm="AES-256")
    writer.write(buffer)
    return buffer.getvalue()
