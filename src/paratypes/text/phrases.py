"""Phrase search that tolerates differences in whitespace, quotes and Unicode normalization."""

import unicodedata

import regex

from paratypes.core.spans import Span

_QUOTE_GROUPS = ("'‘’", '"“”')


def find_phrase_spans(text: str, *parts: str, ignore_case: bool = False) -> list[Span]:
    """Return the spans of all whole-word occurrences of a phrase in `text`.

    Multiple `parts` form one discontinuous phrase, with any text between them.
    """
    pattern = ".+?".join(r"\s+".join(map(_build_word_pattern, part.split())) for part in parts)
    flags = regex.DOTALL | (regex.IGNORECASE if ignore_case else 0)
    return [match.span() for match in regex.finditer(rf"(?!\B\w){pattern}(?<!\w\B)", text, flags)]


def _build_word_pattern(word: str) -> str:
    return "".join(map(_build_character_pattern, unicodedata.normalize("NFC", word)))


def _build_character_pattern(character: str) -> str:
    """Return a pattern for `character` in NFC or NFD, or for any equivalent quote."""
    equivalents = next((group for group in _QUOTE_GROUPS if character in group), character)
    variants = sorted({*equivalents, unicodedata.normalize("NFD", character)})
    return f"(?:{'|'.join(map(regex.escape, variants))})"
