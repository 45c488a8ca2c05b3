"""The document type that file readers return and comparisons consume."""

from bisect import bisect_right
from dataclasses import dataclass


@dataclass(frozen=True)
class Document:
    """A named text.

    Attributes:
        name: The name that results and error messages use, usually the file name.
        text: The plain text.
        note: A warning about parts of the file that are missing or may be misread, or `None`.
        page_offsets: The offset in `text` at which each page starts. A page without text has the
            offset of the next page. Empty for formats without pages.
    """

    name: str
    text: str
    note: str | None = None
    page_offsets: tuple[int, ...] = ()

    def get_page_number(self, offset: int) -> int | None:
        """Return the 1-based page of `text[offset]`, or `None` for formats without pages."""
        return bisect_right(self.page_offsets, offset) or None
