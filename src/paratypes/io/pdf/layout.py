"""The geometry of a page's text. Coordinates are in points, and y increases downwards."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median, median_low
from typing import NamedTuple


class Word(NamedTuple):
    text: str
    left: float
    right: float
    y: float
    """The baseline."""
    size: float
    """The font size."""


class Line:
    """A non-empty sequence of words with a common baseline."""

    __slots__ = ("left", "right", "size", "text", "words", "y")

    def __init__(self, words: Sequence[Word]) -> None:
        self.words = words
        self.text = " ".join(word.text for word in words)
        self.left = min(word.left for word in words)
        self.right = max(word.right for word in words)
        self.y = median(word.y for word in words)
        self.size = median(word.size for word in words)


@dataclass
class Page:
    lines: list[Line]
    top: float
    bottom: float
    rotated_text: str
    """The text that is not parallel to most of the page's text, such as a watermark."""


class BodyStyle(NamedTuple):
    size: float
    line_spacing: float


def group_lines(words: Iterable[Word]) -> list[Line]:
    """Group consecutive words by baseline, allowing for superscripts and subscripts."""
    groups: list[list[Word]] = []
    for word in words:
        last = groups[-1][-1] if groups else None
        if last and abs(word.y - last.y) < 0.6 * max(word.size, last.size):
            groups[-1].append(word)
        else:
            groups.append([word])
    return [Line(group) for group in groups]


def measure_body_style(pages: Sequence[Page]) -> BodyStyle:
    """Return the median font size of the words, and the median spacing of lines of that size."""
    size = median([word.size for page in pages for line in page.lines for word in line.words])
    spacings = [
        second.y - first.y
        for page in pages
        for first, second in pairwise(page.lines)
        if 0.8 * size < second.y - first.y < 3 * size and abs(first.size - size) < 0.05 * size
    ]
    return BodyStyle(size, median_low(spacings or [1.2 * size]))


def is_prose(lines: Sequence[Line]) -> bool:
    """Whether sentences run across `lines`, unlike across the rows of a table or list."""
    continuation_count = sum(
        len(first.words) >= 3 and second.text.lstrip("0123456789 ")[:1].islower()
        for first, second in pairwise(lines)
    )
    return continuation_count >= max(1, len(lines) / 4)
