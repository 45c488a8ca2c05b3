import re

import docx
import pytest
from docx.shared import Inches
from support.document_files import serialize_docx

from paratypes import read_document
from paratypes.comparison.exclusions import find_exclusions


@pytest.mark.parametrize(
    "marked_text",
    [
        'It says {"owls hunt by ear"} (Ito, 2001, p. 4).',
        "It says {‘the owls’ ears don’t match’} (Ito 23).",
        'Ito et al. (2001) say that {"owls hunt by ear."} So it is.',
        "{“Owls hunt by ear,”} writes Ito (2001). {“They nest in barns.”}[2]",
        "It says {“owls hunt by ear.”} So it is.¹\n\nKay Ito, Owls (Leeds: Otter, 2001), 4.",
        "Ito explains:\n\n{Owls hunt by ear. (Ito, 2001, p. 4)}\n\nSo it is.",
        "Ito (2001) explains:\n    {Owls hunt\n    by ear.}\nSo it is.",
        "It says {“owls hunt by ear.”} So it is.¹\n\nIto, Owls, 4.",
        "Ito (2001) explains:\n\n{> Owls hunt by ear.}",
        "Ito (2001) explains:\n\n    {Owls hunt by ear.}",
        'Ito (2001) explains:\n\n{"Owls hunt by ear."}',
        "Ito (2001) makes three points:\n\nOwls hunt by ear.\n\nThey nest in barns.",
        '"Owls hunt by ear."\n\nHowever, Britain doubled prices in 2008.',
        '"Owls hunt by ear." So it is.¹\n\nHowever, prices had doubled by 2008.',
        '"Owls hunt by ear" (Figure 3). "They nest in barns" all year (Table 2).',
        "{> Owls hunt\n> by ear [2].}",
        'He said "owls hunt by ear". They nest in barns [2].',
        'They nest in barns [2]. "Owls hunt by ear."',
        'The "barn owl" hunts by ear [2].',
        "There are two reasons:\n\nOwls hunt by ear [2].",
        "Owls.\n\n{## Works Cited\nIto, Kay. Owls,\n2001.\n[2] Trust. Owls. 2020.}\n\nEnd",
        "Owls.\r\n\r\n{Bibliography\r\nIto, K. (2001). Owls.}\r\n\r\nIn 2004 they were back.",
        "Owls.\n\n{Ito, K. (2001). Owls. Otter.\nMoss, B. (1999). Voles. Otter.}",
        "References\n\nIn 2004 the owls came back to the barn, and they have stayed there.",
        "References\n\nHowever, Britain, like France, has had owls in its barns since 1950.",
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_find_exclusions_returns_exactly_the_braced_spans(marked_text, newline):
    marked_text = marked_text.replace("\r\n", "\n").replace("\n", newline)
    text = re.sub("[{}]", "", marked_text)
    actual = [text[slice(*exclusion.span2)] for exclusion in find_exclusions(text)]
    assert actual == re.findall("{([^}]*)}", marked_text)


@pytest.mark.parametrize(
    ("style", "indent", "expected_count"),
    [("Quote", 0, 1), ("Normal", 0.5, 1), ("Normal", 0, 0), ("List Bullet", 0.5, 0)],
)
def test_find_exclusions_requires_marked_quotation_in_docx(style, indent, expected_count):
    document = docx.Document()
    document.add_paragraph("Ito (2001) explains:")
    document.add_paragraph("Owls hunt by ear.", style).paragraph_format.left_indent = Inches(indent)
    text = read_document(serialize_docx(document), "essay.docx").text
    assert len(find_exclusions(text)) == expected_count
