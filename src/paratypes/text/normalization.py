"""Removal of typographic artifacts, with a mapping back to the original offsets."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from operator import attrgetter, ne
from typing import NamedTuple

from paratypes.core.spans import Span
from paratypes.text.homoglyphs import replace_homoglyphs

_BLANK_LETTERS = "\u2800\u3164\uffa0"  # the blank Braille pattern and the Hangul fillers
_REPLACEMENTS = {
    "\u2010": "-",
    "\u2011": "-",
    **dict(zip("ﬀﬁﬂﬃﬄﬅﬆ", ("ff", "fi", "fl", "ffi", "ffl", "st", "st"), strict=True)),
    **{"Ĳ": "IJ", "ĳ": "ij"},
    **dict.fromkeys(_BLANK_LETTERS, " "),
}
_SELECTORS = r"\u180b-\u180d\ufe00-\ufe0f\U000e0100-\U000e01ef"
_ZERO_WIDTH = r"\u034f\u115f\u1160\u17b4\u17b5\u180e\u200b-\u200d\u2060-\u2064\ufeff"
_TAGS = r"\U000e0000-\U000e007f"
_DIRECTION_MARKS = r"\u061c\u200e\u200f\u202a-\u202e\u2066-\u206f"
_INVISIBLE = rf"\xad{_ZERO_WIDTH}{_TAGS}{_DIRECTION_MARKS}{_SELECTORS}"
# Soft hyphens, byte order marks and the marks around right-to-left text have legitimate uses.
_INVISIBLE_IN_WORD = re.compile(
    rf"""(?<=[ -~])[{_ZERO_WIDTH}{_TAGS}{_BLANK_LETTERS}]++
    | (?<=[a-zA-Z])[{_DIRECTION_MARKS}{_SELECTORS}]++(?=[a-zA-Z])""",
    re.VERBOSE,
)
_EMOJI = r"[\u2190-\u2bff\U0001f000-\U0001faff]"
_CHARACTER = re.compile(f"[{_INVISIBLE}{''.join(_REPLACEMENTS)}]")
_HYPHEN = r"[-\u2010\u2011]"
_LINE_BREAK = r"[ \t]*+(?:\r\n?+|\n)[ \t]*+"
_LINE_END_HYPHEN = re.compile(_HYPHEN + _LINE_BREAK)
_ARTIFACT = re.compile(
    rf"""(?P<emoji_joiner>(?:(?<={_EMOJI})|(?<={_EMOJI}\ufe0f))\u200d(?={_EMOJI})
        | (?<=\U0001f3f4)[{_TAGS}]++)  # Tags select a regional flag.
    | (?<=\w)(?:(?P<hyphen>{_HYPHEN})|\xad){_LINE_BREAK}(?=\w)
      (?!(?:and|or|to)\ \w++-)  # A suspended hyphen: "pre- and post-war".
    | {_CHARACTER.pattern}""",
    re.VERBOSE,
)
_MAX_WORD_LENGTH = 40
_WORD = re.compile(rf"[\w{_INVISIBLE}]{{0,{_MAX_WORD_LENGTH}}}")
_COMPOUND = re.compile(r"\b(\w++)-(?=(\w+))")


class Replacement(NamedTuple):
    """A span of the normalized text, and the span of the original text that it replaces."""

    start: int
    end: int
    original_start: int
    original_end: int


@dataclass(frozen=True, slots=True)
class NormalizedString:
    """A normalized text with the replacements that produced it, in text order."""

    text: str
    replacements: tuple[Replacement, ...] = ()

    def to_original(self, span: Span) -> Span:
        """Map a span of `text` to the smallest original span that contains its characters."""
        start, end = span
        original_start = self._locate_character(start)[0]
        return original_start, self._locate_character(end - 1)[1] if end > start else original_start

    def _locate_character(self, offset: int) -> Span:
        if index := bisect_right(self.replacements, offset, key=attrgetter("start")):
            replacement = self.replacements[index - 1]
            if offset < replacement.end:
                return replacement.original_start, replacement.original_end
            offset += replacement.original_end - replacement.end
        return offset, offset + 1


def normalize_typography(text: str, reference: str = "") -> NormalizedString:
    """Remove invisible characters, replace homoglyphs and ligatures, and join hyphenated words.

    A line-end hyphen is retained if `text` or `reference` contains the hyphenated form, if it is
    adjacent to a digit ("COVID-19"), or if it precedes a capitalized word ("anti-French").
    """
    text = replace_homoglyphs(text)
    has_characters = not text.isascii() and _CHARACTER.search(text)
    has_line_end_hyphen = ("\n" in text or "\r" in text) and _LINE_END_HYPHEN.search(text)
    if not has_characters and not has_line_end_hyphen:
        return NormalizedString(text)
    searched = _fold_text(f"{text} {reference}") if has_line_end_hyphen else ""
    compounds = set(_COMPOUND.findall(searched))
    replacements: list[Replacement] = []

    def replace_artifact(match: re.Match[str]) -> str:
        if match["emoji_joiner"]:
            return match[0]
        if match["hyphen"]:
            substitute = "-" if _is_compound(match, compounds) else ""
        else:
            substitute = _REPLACEMENTS.get(match[0], "")
        shift = replacements[-1].end - replacements[-1].original_end if replacements else 0
        start = match.start() + shift
        replacements.append(Replacement(start, start + len(substitute), *match.span()))
        return substitute

    normalized = _ARTIFACT.sub(replace_artifact, text)
    return NormalizedString(normalized, tuple(replacements))


def get_obfuscation_warning(text: str, name: str) -> str | None:
    """Return a message if the document `name` has homoglyphs or invisible characters in words."""
    if text.isascii():
        return None
    latin_text = replace_homoglyphs(text)
    counts = {
        "look-alike letters from other alphabets": sum(map(ne, text, latin_text, strict=True)),
        "invisible characters": sum(map(len, _INVISIBLE_IN_WORD.findall(latin_text))),
    }
    findings = [f"{label} ({count:,})" for label, count in counts.items() if count]
    if not findings:
        return None
    return f"{name} has {' and '.join(findings)}; the text is compared as it appears"


def _fold_text(text: str) -> str:
    return _CHARACTER.sub(lambda match: _REPLACEMENTS.get(match[0], ""), text).lower()


def _is_compound(hyphen: re.Match[str], compounds: set[tuple[str, str]]) -> bool:
    """Whether a line-end hyphen is part of the spelling of its word."""
    text, (start, end) = hyphen.string, hyphen.span()
    left = _WORD.findall(text[max(0, start - _MAX_WORD_LENGTH) : start][::-1])[0][::-1]
    right = _WORD.findall(text[end : end + _MAX_WORD_LENGTH])[0]
    return (
        (_fold_text(left), _fold_text(right)) in compounds
        or left[-1].isdigit()
        or right[0].isdigit()
        or (right[0].isupper() and not (left + right).isupper())
    )
