"""Reading order for text in columns.

Most programs draw text in reading order, so lines move only where prose stands beside prose.
"""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import groupby, pairwise

from paratypes.io.pdf.layout import Line, is_prose

_MAX_CANDIDATE_EDGES = 4
_MIN_GUTTER_WIDTH = 0.7  # relative to the font size


def order_columns(lines: Sequence[Line], max_column_count: int = 6) -> list[Line]:
    """Split `lines` at each gutter, and put the left column of each block before the right one."""
    for edge in _find_column_edges(lines) if max_column_count > 1 else ():
        ordered, has_columns = [], False
        for is_spanning, group in groupby(lines, partial(_crosses_gutter, edge=edge)):
            block = list(group)
            if not is_spanning and (columns := _split_block(block, edge)):
                has_columns = True
                block = [
                    line
                    for column in columns
                    for line in order_columns(column, max_column_count - 1)
                ]
            ordered += block
        if has_columns:
            return ordered
    return list(lines)


def _find_column_edges(lines: Sequence[Line]) -> list[int]:
    """Return the most frequent positions of words that start a line or follow a wide space."""
    starts = [line.left for line in lines] + [
        second.left
        for line in lines
        for first, second in pairwise(line.words)
        if second.left - first.right > _MIN_GUTTER_WIDTH * line.size
    ]
    counts = Counter(map(round, starts)).most_common(_MAX_CANDIDATE_EDGES)
    return sorted(edge - 1 for edge, count in counts if count > 1)


def _crosses_gutter(line: Line, edge: int) -> bool:
    """Whether `line` lacks a space before `edge` that is clearly wider than its word spaces."""
    spaces = [second.left - first.right for first, second in pairwise(line.words)]
    word_space = min(spaces) if len(spaces) > 1 else 0
    gutter_start = edge + 1 - max(_MIN_GUTTER_WIDTH * line.size, 2.1 * word_space)
    return any(word.left < edge and word.right > gutter_start for word in line.words)


def _split_block(lines: Sequence[Line], edge: int) -> tuple[list[Line], list[Line]] | None:
    """Return the columns before and after `edge`, or `None` if `lines` need no reordering."""
    sides = [
        is_right
        for is_right, _ in groupby(word.left >= edge for line in lines for word in line.words)
    ]
    if len(sides) < len(lines) / 2 and sides != [True, False]:
        return None  # drawn by column or by table cell
    left_words = ([word for word in line.words if word.left < edge] for line in lines)
    if not is_prose(left := [Line(words) for words in left_words if words]):
        return None
    right_words = ([word for word in line.words if word.left >= edge] for line in lines)
    right = [Line(words) for words in right_words if words]
    is_beside = is_prose(right) and right[0].y < left[-1].y and left[0].y < right[-1].y
    return (left, right) if is_beside else None
