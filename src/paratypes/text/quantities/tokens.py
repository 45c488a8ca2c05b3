"""Tokenization and phrase lookup for the quantity parsers."""

import re
from collections.abc import Mapping

_TOKEN = re.compile(
    r"""[AaPp]\.\ ?[Mm]\b\.? | [A-Za-zµμÀ-ÖØ-öø-ɏ]++(?:['’](?:t|clock)\b)?
    | [1-9][0-9]{0,2}(?:[\ \xa0\u2009\u202f][0-9]{3}(?![0-9]|,[0-9]{3})){1,4}(?:[.,][0-9]+)?
    | (?:(?<![\w.])\.)?\d++(?:(?:\.|,(?!\d{4}))\d++)*+
    | ⁻?[⁰¹²³⁴-⁹]+ | [<>]= | (?!(?<=\w)[-‐‑][A-Za-z])\S  # A hyphen inside a word is skipped.
    """,
    re.VERBOSE,
)
_PADDING = [""] * 16


class Tokens:
    """The lower-cased tokens of a text.

    `words` ends with empty strings, so a lookahead or a negative index needs no range check.
    """

    def __init__(self, text: str) -> None:
        self.text = text
        self.matches = list(_TOKEN.finditer(text))
        self.words = [match[0].lower() for match in self.matches] + _PADDING

    def get_original(self, index: int) -> str:
        """Return the token at `index` in its original case."""
        return self.matches[index][0] if self.words[index] else ""

    def is_attached(self, index: int) -> bool:
        """Whether the token at `index` starts where the previous token ends."""
        matches = self.matches
        return 0 < index < len(matches) and matches[index - 1].end() == matches[index].start()


class PhraseTable[T]:
    """A longest-match lookup of phrases, whose tokens are separated by spaces."""

    def __init__(self, entries: Mapping[str, T]) -> None:
        self._entries = {tuple(phrase.split()): value for phrase, value in entries.items()}
        self._first_words = {phrase[0] for phrase in self._entries}
        self._last_words = {phrase[-1] for phrase in self._entries}
        self._lengths = range(max(map(len, self._entries)), 0, -1)

    def match_forward(self, words: list[str], start: int) -> tuple[T | None, int]:
        """Return the value and the end index of the phrase at `start`, or `(None, start)`."""
        if words[start] in self._first_words:
            for end in (start + length for length in self._lengths):
                if (phrase := tuple(words[start:end])) in self._entries:
                    return self._entries[phrase], end
        return None, start

    def match_backward(self, words: list[str], end: int) -> tuple[T | None, int]:
        """Return the value and the start index of the phrase before `end`, or `(None, end)`."""
        if words[end - 1] in self._last_words:
            for start in (max(0, end - length) for length in self._lengths):
                if (phrase := tuple(words[start:end])) in self._entries:
                    return self._entries[phrase], start
        return None, end


def split_words(text: str) -> frozenset[str]:
    """Return the set of whitespace-separated words in `text`."""
    return frozenset(text.split())
