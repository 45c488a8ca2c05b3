"""Assembly of lines into paragraphs, across columns and pages."""

import re
from collections.abc import Sequence
from itertools import pairwise

from paratypes.io.pdf.layout import BodyStyle, Line, Page

_LIST_MARKER = re.compile(r"(?:[-–*•◦▪●]|\(?(?:\d{1,2}|[a-z]|[ivx]+)[.)]|\[\d+\]|\d+(?:\.\d+)+\.) ")
_SENTENCE_END = re.compile(
    r"""(?<=[^\W\d_]{2}|.[\d)\]"”’])[.!?]["”’)]*[¹²³⁰⁴-⁹]*(?:\s+(?![a-z])|\s*$)"""
)
_HYPHENS = ("-", "\u2010", "\xad")
_FOOTNOTE_START = re.compile(r"[\d¹²³⁴-⁹*†‡]")


def join_pages(pages: Sequence[Page], style: BodyStyle) -> list[str]:
    """Return the text of each page, ending with the whitespace that precedes the next page.

    A sentence that is interrupted by footnotes is completed before them, on its first page.
    """
    sections = [_split_footnotes(page.lines, style) for page in pages]
    separators = iter(_get_separators([line for body, _ in sections for line in body], style))
    texts = ["".join(line.text + next(separators) for line in body) for body, _ in sections]
    for index, (page, (_, footnotes)) in enumerate(zip(pages, sections, strict=True)):
        footnote_text = "".join(
            line.text + separator
            for line, separator in zip(footnotes, _get_separators(footnotes, style), strict=True)
        )
        if not (asides := list(filter(None, (footnote_text.strip(), page.rotated_text)))):
            continue
        text = texts[index]
        is_open = text.endswith((" ", *(f"{hyphen}\n" for hyphen in _HYPHENS)))
        if is_open and index + 1 < len(texts) and (end := _SENTENCE_END.search(texts[index + 1])):
            text += texts[index + 1][: end.end()]
            texts[index + 1] = texts[index + 1][end.end() :]
        texts[index] = "".join(f"{part}\n\n" for part in (text.rstrip(), *asides) if part)
    return texts


def _split_footnotes(lines: Sequence[Line], style: BodyStyle) -> tuple[list[Line], list[Line]]:
    """Separate the small print that starts with a marker and ends a column from the body."""
    body, footnotes, small_lines = list[Line](), list[Line](), list[Line]()
    has_marker = False
    for line in (*lines, None):
        ends_column = line is None or (small_lines and line.y < small_lines[-1].y - style.size)
        if ends_column and body and has_marker:
            footnotes += small_lines
            small_lines, has_marker = [], False
        if line and line.size < 0.93 * style.size:
            small_lines.append(line)
            has_marker |= bool(_FOOTNOTE_START.match(line.text))
        else:
            body += [*small_lines, line] if line else small_lines
            small_lines, has_marker = [], False
    return body, footnotes


def _get_separators(lines: Sequence[Line], style: BodyStyle) -> list[str]:
    """Return the whitespace after each line: a space if it wraps, or one or two newlines."""
    separators = []
    for index, (line, following) in enumerate(pairwise(lines)):
        is_continued = following.text[0].islower() and not _LIST_MARKER.match(following.text)
        is_wrapped = _is_wrapped(line, following, lines[max(0, index - 3) : index + 4])
        size_ratio = following.size / line.size
        spacing = (
            (following.y - line.y) / style.line_spacing * style.size / max(style.size, line.size)
        )
        if line.text.endswith(_HYPHENS) and (is_continued or spacing < 1.25):
            separators.append("\n")  # `normalize_typography` decides whether the hyphen stays
        elif is_continued:
            separators.append(" ")
        elif not 0.87 < size_ratio < 1.15 or (spacing > 1.25 and not is_wrapped):
            separators.append("\n\n")
        else:
            separators.append(" " if is_wrapped else "\n")
    return [*separators, "\n"] if lines else []


def _is_wrapped(line: Line, following: Line, neighbors: Sequence[Line]) -> bool:
    """Whether `line` ends in a sentence because the first word of `following` does not fit."""
    if len(line.words) < 5 or line.text[-1] in ".!?:" or _LIST_MARKER.match(following.text):
        return False
    column_right = max(
        other.right for other in neighbors if other.left <= max(line.left, line.right)
    )
    word = following.words[0]
    return line.right + line.size + word.right - word.left > column_right
