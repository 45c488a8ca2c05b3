"""Extraction of positioned words with PDFium, which decodes the fonts and expands ligatures."""

import ctypes
import math
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from threading import Lock

import pypdfium2
import pypdfium2.raw as pdfium

from paratypes.core.job_context import raise_if_cancelled
from paratypes.io.document_limits import validate_character_count
from paratypes.io.pdf.layout import Page, Word, group_lines
from paratypes.io.superscripts import DIGITS, SUPERSCRIPTS

_PDFIUM_LOCK = Lock()  # PDFium is not thread-safe, even across documents
_LINE_END_HYPHENS = "\x02\ufffe"  # PDFium's replacements for a hyphen and the following line break
_WORD = re.compile(rf"[^\s{_LINE_END_HYPHENS}]+(?:[{_LINE_END_HYPHENS}]|\s{{1,2}}\xad)?")
_MIN_SUPERSCRIPT_RISE = 0.2  # relative to the font size
_ANGLE_STEP = 15  # in degrees; the OCR layer of a scan is slightly skewed


def extract_pages(data: bytes, name: str) -> list[Page]:
    """Return each page's lines in drawing order."""
    pages, character_count = [], 0
    with _PDFIUM_LOCK, closing(pypdfium2.PdfDocument(data)) as document:
        for page in document:
            with closing(page):
                raise_if_cancelled()
                text_page = page.get_textpage()
                character_count += text_page.count_chars()
                validate_character_count(character_count, name)
                pages.append(_create_page(text_page, page.get_bbox()))
    return pages


def _create_page(text_page: pypdfium2.PdfTextPage, box: tuple[float, float, float, float]) -> Page:
    words_by_angle = defaultdict[int, list[Word]](list)
    for angle, word in _extract_words(text_page):
        words_by_angle[angle].append(word)
    angle = max(words_by_angle, key=lambda angle: len(words_by_angle[angle]), default=0)
    lines = group_lines(words_by_angle.pop(angle, []))
    top, bottom = sorted(_rotate_point(*corner, angle)[1] for corner in (box[:2], box[2:]))
    rotated_text = " ".join(word.text for words in words_by_angle.values() for word in words)
    return Page(lines, top, bottom, rotated_text)


def _extract_words(text_page: pypdfium2.PdfTextPage) -> Iterator[tuple[int, Word]]:
    """Yield each word's angle, and the word in coordinates in which it is horizontal."""
    handle, box = text_page.raw, pdfium.FS_RECTF()
    origin_x, origin_y = ctypes.c_double(), ctypes.c_double()
    previous_y, angle, size = math.nan, 0, 1.0
    for match in _WORD.finditer(_get_characters(text_page)):
        text, first, last = match[0], match.start(), match.end() - 1
        pdfium.FPDFText_GetCharOrigin(handle, first, origin_x, origin_y)
        x, y = origin_x.value, origin_y.value
        if y != previous_y:  # saves two calls for most words
            previous_y, (angle, size) = y, _get_angle_and_size(handle, first)
        left, baseline = _rotate_point(x, y, angle)
        pdfium.FPDFText_GetLooseCharBox(handle, last, box)
        right = box.right
        if angle:
            corners = (box.left, box.bottom), (box.right, box.top)
            right = max(_rotate_point(*corner, angle)[0] for corner in corners)
        if not angle and text[-1].isdecimal():
            text = _mark_superscript(text_page, text, first, y + _MIN_SUPERSCRIPT_RISE * size)
        yield angle, Word(_decode_word(text), left, right, baseline, size)


def _get_characters(text_page: pypdfium2.PdfTextPage) -> str:
    """Return a string whose offsets are the character indices of `text_page`."""
    text, count = str(text_page.get_text_range()), text_page.count_chars()
    if len(text) != count:  # the bulk call omits control characters and combines surrogates
        code_points = (pdfium.FPDFText_GetUnicode(text_page.raw, index) for index in range(count))
        text = "".join(chr(min(code_point, sys.maxunicode)) for code_point in code_points)
    return text


def _mark_superscript(text_page: pypdfium2.PdfTextPage, word: str, start: int, min_y: float) -> str:
    """Write the final digits of `word` as superscripts if they lie above `min_y`."""
    end = len(word)
    while end and word[end - 1] in DIGITS and text_page.get_charbox(start + end - 1)[1] > min_y:
        end -= 1
    return word[:end] + word[end:].translate(SUPERSCRIPTS)


def _get_angle_and_size(handle: object, index: int) -> tuple[int, float]:
    matrix = pdfium.FS_MATRIX()
    pdfium.FPDFText_GetMatrix(handle, index, matrix)
    angle = round(math.degrees(math.atan2(matrix.b, matrix.a)) / _ANGLE_STEP) * _ANGLE_STEP
    size = abs(pdfium.FPDFText_GetFontSize(handle, index)) * math.hypot(matrix.c, matrix.d)
    return angle % 360, size or 1


def _decode_word(text: str) -> str:
    """Restore a line-end hyphen, combine surrogate pairs and replace unmapped glyphs."""
    if text.isprintable():
        return text
    text = re.sub(f"[{_LINE_END_HYPHENS}]", "-", "".join(text.split()))
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return re.sub(r"[\x00-\x1f]", "\ufffd", text)


def _rotate_point(x: float, y: float, angle: int) -> tuple[float, float]:
    """Convert PDF coordinates to those of a reader of text that is rotated by `angle` degrees."""
    if not angle:
        return x, -y
    sine, cosine = math.sin(math.radians(angle)), math.cos(math.radians(angle))
    return x * cosine + y * sine, x * sine - y * cosine
