import io
from zipfile import ZipFile

import pytest

from paratypes import read_document

TRANSITIONAL = (
    "http://schemas.openxmlformats.org/wordprocessingml/2006/main",
    "http://schemas.openxmlformats.org/officeDocument/2006/relationships",
)
STRICT = (
    "http://purl.oclc.org/ooxml/wordprocessingml/main",
    "http://purl.oclc.org/ooxml/officeDocument/relationships",
)
STYLES = """<w:style w:styleId="Secret"><w:rPr><w:vanish/></w:rPr></w:style>
    <w:style w:styleId="Derived"><w:basedOn w:val="Secret"/></w:style>
    <w:style w:styleId="Cyclic"><w:basedOn w:val="Cyclic"/></w:style>"""
WHITE = '<w:color w:val="FFFFFF"/>'


def build_run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def build_paragraph(text):
    return f"<w:p>{build_run(text)}</w:p>"


def build_text_box(text):
    content = f"<w:txbxContent>{build_paragraph(text)}</w:txbxContent>"
    return f"""<w:r><mc:AlternateContent><mc:Choice>{content}</mc:Choice>
        <mc:Fallback>{content}</mc:Fallback></mc:AlternateContent></w:r>"""


def read_body(body, namespaces=TRANSITIONAL):
    main_namespace, relationship_namespace = namespaces
    parts = {
        "document": f"<w:body>{body}</w:body>",
        "styles": STYLES,
        "footnotes": f'<w:footnote w:id="2">{build_paragraph("Footnote.")}</w:footnote>',
        "endnotes": f'<w:endnote w:id="2">{build_paragraph("Endnote.")}</w:endnote>',
    }
    relationships = {
        "_rels/.rels": {"officeDocument": "/word/document.xml"},
        "word/_rels/document.xml.rels": {tag: f"{tag}.xml" for tag in list(parts)[1:]},
    }
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as archive:
        for tag, content in parts.items():
            declarations = f'xmlns:w="{main_namespace}" xmlns:mc="urn:compatibility"'
            archive.writestr(f"word/{tag}.xml", f"<w:{tag} {declarations}>{content}</w:{tag}>")
        for path, targets in relationships.items():
            elements = "".join(
                f'<Relationship Type="{relationship_namespace}/{tag}" Target="{target}"/>'
                for tag, target in targets.items()
            )
            archive.writestr(path, f"<Relationships>{elements}</Relationships>")
    return read_document(buffer.getvalue(), "a.docx")


@pytest.mark.parametrize("namespaces", [TRANSITIONAL, STRICT], ids=["transitional", "strict"])
@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ('<w:r><w:br w:type="page"/></w:r>', "A\nB"),
        ("<w:r><w:lastRenderedPageBreak/><w:softHyphen/></w:r>", "AB"),
        ("<w:r><w:noBreakHyphen/><w:instrText>PAGE</w:instrText></w:r>", "A-B"),
        ('<w:r><w:footnoteReference w:id="2"/></w:r>', "A¹B\n\nFootnote."),
        ('<w:r><w:endnoteReference w:id="2"/></w:r>', "A¹B\n\nEndnote."),
        ('<w:del><w:r><w:footnoteReference w:id="2"/></w:r></w:del>', "AB"),
        (f"<w:ins>{build_text_box('Box.')}</w:ins>", "AB\n\nBox."),
        (f"<w:del>{build_text_box('Box.')}</w:del>", "AB"),
        (f"<w:moveFrom>{build_text_box('Box.')}</w:moveFrom>", "AB"),
        ("<w:pPr><w:rPr><w:del/></w:rPr></w:pPr></w:p><w:p>", "AB"),
        (build_run("x", '<w:rStyle w:val="Secret"/><w:vanish w:val="0"/>'), "AxB"),
        (build_run("x", '<w:rStyle w:val="Cyclic"/>'), "AxB"),
        (build_run("x", WHITE + '<w:shd w:fill="000000"/>'), "AxB"),
        (build_run("-3", '<w:vertAlign w:val="superscript"/>'), "A⁻³B"),
    ],
    ids=lambda value: value[:30],
)
def test_read_docx_returns_visible_text(namespaces, content, expected):
    document = read_body(f"<w:p>{build_run('A')}{content}{build_run('B')}</w:p>", namespaces)
    assert (document.text, document.note) == (expected, None)
    assert document.get_page_number(0) is None


@pytest.mark.parametrize(
    ("properties", "expected"),
    [
        ("<w:vanish/>", "AB"),
        ('<w:rStyle w:val="Derived"/>', "AB"),
        (WHITE, "A B"),
        ('<w:sz w:val="2"/>', "A B"),
    ],
)
def test_read_docx_drops_hidden_text_with_note(properties, expected):
    runs = build_run("A") + build_run("xyz", properties) + build_run("B")
    document = read_body(f"<w:p>{runs}</w:p>")
    assert document.text == expected
    assert document.note == "a.docx has hidden text, which is ignored (characters: 3)"


def test_read_docx_drops_deleted_row_and_keeps_white_text_in_table():
    cell = f"<w:tc><w:p>{build_run('Header', WHITE)}</w:p></w:tc>"
    rows = f"<w:tr>{cell}</w:tr><w:tr><w:trPr><w:del/></w:trPr>{cell}</w:tr>"
    assert read_body(f"<w:tbl>{rows}</w:tbl>").text == "Header"
