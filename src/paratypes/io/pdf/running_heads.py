"""Removal of running heads, running feet and page numbers."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise, takewhile

from paratypes.io.pdf.layout import BodyStyle, Line, Page

_MAX_ROWS = 3
_MAX_NUMBERS = 20
# In points. Body text rarely lies within `_PAGE_MARGIN` of the edge.
_POSITION_TOLERANCE = 2
_PAGE_MARGIN = 55
_BROWSER_MARGIN = 28
_BROWSER_FONT_SIZE = 9
_ROMAN_NUMERALS = [
    tens + units
    for tens in ("", "x", "xx", "xxx")
    for units in ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
]
_NUMBER = re.compile(rf"\d{{1,9}}|\b(?:{'|'.join(_ROMAN_NUMERALS[1:])})\b")
_PAGE_LABEL = re.compile(r"\W*(?:(?:page|p\.)\W*)?#(?: ?(?:of|/) ?\d+)?(?:\W*page)?\W*")


@dataclass(frozen=True)
class _Row:
    """The lines with one baseline near the top or bottom edge of a page."""

    page_number: int
    lines: list[Line]
    is_top: bool
    edge_distance: float
    gap: float
    """The widest space between this row and the body, in multiples of the line spacing."""
    interrupts_sentence: bool

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines).lower()

    @property
    def position(self) -> tuple[bool, int]:
        return self.is_top, round(self.edge_distance)


def remove_running_heads(pages: Sequence[Page], style: BodyStyle) -> None:
    """Remove the outermost rows that recur across pages in a margin, and repeated watermarks."""
    edges = [
        (page, _find_edge_rows(page, page_number, is_top, style))
        for page_number, page in enumerate(pages, 1)
        for is_top in (True, False)
    ]
    rows_by_position = defaultdict[tuple[bool, int], list[_Row]](list)
    for _, rows in edges:
        for row in rows:
            rows_by_position[row.position].append(row)
    running_lines = set[Line]()
    for (is_top, distance), rows in rows_by_position.items():
        aligned_rows = [
            row
            for offset in range(-_POSITION_TOLERANCE, _POSITION_TOLERANCE + 1)
            for row in rows_by_position.get((is_top, distance + offset), ())
        ]
        key_counts = Counter(key for row in aligned_rows for key in set(_get_keys(row, style)))
        recurring_rows = [
            row for row in aligned_rows if any(key_counts[key] > 1 for key in _get_keys(row, style))
        ]
        if len(recurring_rows) > len(aligned_rows) / 2:  # otherwise, the body uses this position
            texts = {row.text for row in recurring_rows}
            running_lines.update(line for row in rows if row.text in texts for line in row.lines)
        running_lines.update(
            line for row in rows if _is_evident_head(row, style) for line in row.lines
        )
    watermark_counts = Counter(page.rotated_text for page in pages)
    for page, rows in edges:
        outer_rows = takewhile(lambda row: row.lines[0] in running_lines, rows)
        removed_lines = {line for row in outer_rows for line in row.lines}
        page.lines = [line for line in page.lines if line not in removed_lines]
        if watermark_counts[page.rotated_text] > max(1, len(pages) / 2):
            page.rotated_text = ""


def _find_edge_rows(page: Page, page_number: int, is_top: bool, style: BodyStyle) -> list[_Row]:
    """Return the outermost rows of the top or bottom fifth of `page`, from the edge inwards."""
    edge = page.top if is_top else page.bottom
    groups: list[list[Line]] = []
    for line in sorted(page.lines, key=lambda line: abs(line.y - edge)):
        if groups and abs(line.y - groups[-1][0].y) < line.size / 2:
            groups[-1].append(line)
        else:
            groups.append([line])
    distances = [abs(group[0].y - edge) for group in groups[: _MAX_ROWS + 1]]
    gaps = [(inner - outer) / style.line_spacing for outer, inner in pairwise(distances)]
    return [
        _Row(
            page_number,
            groups[index],
            is_top,
            distance,
            max(gaps[index:], default=0),
            is_top and _interrupts_sentence(groups[index : index + 2]),
        )
        for index, distance in enumerate(distances[:_MAX_ROWS])
        if distance < (page.bottom - page.top) / 5
    ]


def _interrupts_sentence(groups: Sequence[list[Line]]) -> bool:
    """Whether the second row continues a sentence, and the first is too short to be part of it."""
    first, second = groups[0][0], groups[-1][0]
    word = second.words[0]
    is_short = first.right - first.left + word.right - word.left < 0.8 * (
        second.right - second.left
    )
    return (
        is_short
        and not first.text[0].islower()
        and word.text.islower()
        and word.text.isalpha()
        and not first.text.endswith(":")
    )


def _get_keys(row: _Row, style: BodyStyle) -> Iterator[Hashable]:
    """Yield the features that make `row` a running head if another page's row has one too."""
    is_separated = _is_separated(row, style)
    if is_separated:
        yield row.text
    for template, offset in _find_page_templates(row):
        if is_separated or _PAGE_LABEL.fullmatch(template):
            yield template, offset
        # The head may name the current section. At the bottom, this would also match footnotes.
        if is_separated and row.is_top and template.endswith("#"):
            yield "ends with the page number", offset
        if is_separated and row.is_top and template.startswith("# ") and row.gap > 1.8:
            yield "starts with the page number", offset


def _is_separated(row: _Row, style: BodyStyle) -> bool:
    """Whether the size and spacing of `row` differ from those of body text and headings."""
    relative_size = row.lines[0].size / style.size
    if relative_size < 0.92:
        return True
    if relative_size > 1.15:  # a heading, unless it is in the margin
        return row.edge_distance < _PAGE_MARGIN and row.gap > 1.15
    # A sentence needs more than the space between paragraphs.
    return row.interrupts_sentence or row.gap > (2.2 if row.text.endswith((".", ":")) else 1.15)


def _is_evident_head(row: _Row, style: BodyStyle) -> bool:
    """Whether `row` needs no second page as evidence, like "Page 1" or a browser's header."""
    if not _is_separated(row, style):
        return False
    return (row.edge_distance < _BROWSER_MARGIN and row.lines[0].size < _BROWSER_FONT_SIZE) or any(
        (_PAGE_LABEL.fullmatch(template) and (offset == 0 or "page" in template))
        or (
            offset == 0
            and row.edge_distance < _PAGE_MARGIN
            and row.page_number > 1
            and template[-1] == "#"
        )
        for template, offset in _find_page_templates(row)
    )


def _find_page_templates(row: _Row) -> Iterator[tuple[str, int]]:
    """For each number, yield the text with "#" for it, and its offset from the page number."""
    text = row.text
    for match in islice(_NUMBER.finditer(text), _MAX_NUMBERS):
        value = int(match[0]) if match[0].isdecimal() else _ROMAN_NUMERALS.index(match[0])
        yield f"{text[: match.start()]}#{text[match.end() :]}", value - row.page_number
