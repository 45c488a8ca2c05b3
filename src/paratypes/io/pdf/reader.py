"""The PDF pipeline: validate, extract words, remove the margins' text, order and join lines."""

import io
import logging
from itertools import accumulate

import pypdf
from pypdf.generic import DictionaryObject, NullObject, StreamObject

from paratypes.core.documents import Document
from paratypes.core.errors import InputError
from paratypes.io.pdf.columns import order_columns
from paratypes.io.pdf.extraction import extract_pages
from paratypes.io.pdf.layout import measure_body_style
from paratypes.io.pdf.line_numbers import remove_line_numbers
from paratypes.io.pdf.paragraphs import join_pages
from paratypes.io.pdf.running_heads import remove_running_heads

MAX_PAGES = 2_000

_NULL_HANDLER = logging.NullHandler()


def read_pdf(data: bytes, name: str) -> Document:
    """Read the body text, and report pages without text and undecodable glyphs in `note`."""
    try:
        _validate_pdf(data, name)
        pages = extract_pages(data, name)
    except InputError:
        raise
    except pypdf.errors.LimitReachedError:
        raise InputError(f"{name} has a page that is too large to read") from None
    except pypdf.errors.FileNotDecryptedError:
        raise InputError(f"{name} is encrypted: save a copy without its password") from None
    except Exception:  # a damaged file can fail anywhere in the parser
        raise InputError(f"{name} is damaged, or is not a PDF") from None
    texts = []
    if any(page.lines for page in pages):
        remove_line_numbers(pages)
        style = measure_body_style(pages)
        remove_running_heads(pages, style)
        for page in pages:
            page.lines = order_columns(page.lines)
        texts = join_pages(pages, style)
    if not (text := "".join(texts).rstrip()):
        raise InputError(f"{name} contains no text; if it is scanned, run it through OCR first")
    notes = []
    if blank_pages := [str(number) for number, page in enumerate(pages, 1) if not page.lines]:
        page_list = ", ".join(blank_pages)
        notes.append(f"{name} has no text on these pages, which may be scanned: {page_list}")
    if text.count("\ufffd") > len(text) / 100:
        notes.append(f"{name} has a font without a Unicode mapping: run it through OCR first")
    page_offsets = tuple(accumulate(map(len, texts[:-1]), initial=0))
    return Document(name, text, "; ".join(notes) or None, page_offsets)


def _validate_pdf(data: bytes, name: str) -> None:
    """Check the page count, and decompress the pages under pypdf's limits, which PDFium lacks."""
    # pypdf logs a warning for every defect that it repairs. Keep those off stderr by default.
    logging.getLogger("pypdf").addHandler(_NULL_HANDLER)
    pages = pypdf.PdfReader(io.BytesIO(data)).pages  # tries the empty password if encrypted
    if len(pages) > MAX_PAGES:
        raise InputError(f"{name} has {len(pages):,} pages; the limit is {MAX_PAGES:,}")
    visited_ids = set[int]()
    for page in pages:
        page.get_contents()
        _decompress_forms(page, visited_ids)


def _decompress_forms(parent: DictionaryObject, visited_ids: set[int]) -> None:
    """Decompress the form XObjects of `parent`, which are nested content streams."""
    for reference in _get_dictionary(_get_dictionary(parent, "/Resources"), "/XObject").values():
        form = reference.get_object()
        is_form = isinstance(form, StreamObject) and form.get("/Subtype") == "/Form"
        if is_form and id(form) not in visited_ids:
            visited_ids.add(id(form))
            form.get_data()
            _decompress_forms(form, visited_ids)


def _get_dictionary(parent: DictionaryObject, key: str) -> DictionaryObject:
    value = parent.get(key, NullObject()).get_object()
    return value if isinstance(value, DictionaryObject) else DictionaryObject()
