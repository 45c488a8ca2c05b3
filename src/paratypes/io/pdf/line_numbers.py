"""Removal of the line numbers in the margins of manuscripts, bills and pleadings."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from operator import attrgetter

from paratypes.io.pdf.layout import Line, Page, Word, is_prose

_MAX_DIGITS = 5
_MAX_COLUMNS = 4


@dataclass
class _NumberColumn:
    """Integers of one page that all cover the horizontal range from `left` to `right`."""

    numbers: list[Word]
    left: float
    right: float


def remove_line_numbers(pages: Sequence[Page]) -> None:
    """Remove each margin's numbers if they count the lines on at least one page."""
    columns_by_page = [_find_margin_columns(page.lines) for page in pages]
    margins = {
        (round(column.left), round(column.right))
        for page, columns in zip(pages, columns_by_page, strict=True)
        for column in columns
        if _is_line_count(column, page.lines)
    }
    for page, columns in zip(pages, columns_by_page, strict=True):
        if numbers := {
            number
            for column in columns
            if any(column.left < right and left < column.right for left, right in margins)
            for number in column.numbers
        }:
            remainders = (
                [word for word in line.words if word not in numbers] for line in page.lines
            )
            page.lines = [Line(words) for words in remainders if words]


def _find_margin_columns(lines: Sequence[Line]) -> list[_NumberColumn]:
    """Return the longest columns of numbers that no text crosses, except a running head."""
    numbers = (word for line in lines for word in line.words if _is_integer(word))
    columns: list[_NumberColumn] = []
    for number in sorted(numbers, key=attrgetter("left")):
        if columns and number.left < columns[-1].right:
            columns[-1].numbers.append(number)
            columns[-1].left, columns[-1].right = number.left, min(number.right, columns[-1].right)
        else:
            columns.append(_NumberColumn([number], number.left, number.right))
    columns.sort(key=lambda column: -len(column.numbers))
    return [column for column in columns[:_MAX_COLUMNS] if _is_in_margin(column, lines)]


def _is_in_margin(column: _NumberColumn, lines: Sequence[Line]) -> bool:
    top, bottom = min(line.y for line in lines), max(line.y for line in lines)
    numbered_baselines = {number.y for number in column.numbers}
    return not any(
        word.left < column.right and column.left < word.right and not _is_integer(word)
        for line in lines
        if line.y in numbered_baselines or top + 2 * line.size < line.y < bottom - 2 * line.size
        for word in line.words
    )


def _is_line_count(column: _NumberColumn, lines: Sequence[Line]) -> bool:
    """Whether the numbers increase with the adjacent lines, unlike those of clauses or rows."""
    numbers = sorted(column.numbers, key=attrgetter("y"))
    if len(numbers) < 2:
        return False
    distance = 7 * numbers[0].size
    adjacent_lines = max(
        (
            [line for line in lines if line.left < x < line.right]
            for x in (column.right + distance, column.left - distance)
        ),
        key=len,
    )
    tops = sorted(line.y - line.size / 2 for line in adjacent_lines)
    steps = []
    for first, second in pairwise(numbers):
        step = int(second.text) - int(first.text)
        line_count = bisect_right(tops, second.y) - bisect_right(tops, first.y)
        if step in (1, 2, 3, 5, 10) and step // 2 <= line_count <= step:
            steps.append(step)
    return len(steps) >= 0.7 * (len(numbers) - 1) and (
        min(steps) >= 5 or (len(steps) >= 2 and is_prose(adjacent_lines))
    )


def _is_integer(word: Word) -> bool:
    return word.text.isdecimal() and len(word.text) <= _MAX_DIGITS
