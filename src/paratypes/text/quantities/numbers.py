"""English number words: tables, patterns, and conversion from and to numbers."""

import re
from decimal import Decimal
from types import MappingProxyType

_NAMES_BELOW_20_TEXT = """zero one two three four five six seven eight nine ten eleven twelve
    thirteen fourteen fifteen sixteen seventeen eighteen nineteen"""
_NAMES_BELOW_20 = tuple(_NAMES_BELOW_20_TEXT.split())
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_IRREGULAR_ORDINALS = MappingProxyType(
    {"one": "first", "two": "second", "three": "third", "five": "fifth", "eight": "eighth"}
    | {"nine": "ninth", "twelve": "twelfth"}
)
SCALES = MappingProxyType(
    {"trillion": 10**12, "billion": 10**9, "million": 10**6, "thousand": 1000, "hundred": 100}
)


def spell_cardinal(number: int) -> str:
    """Spell a non-negative integer: 105 is "one hundred and five"."""
    for name, scale in SCALES.items():
        if number >= scale:
            count, rest = divmod(number, scale)
            tail = f"{' and' if rest < 100 else ''} {spell_cardinal(rest)}" if rest else ""
            return f"{spell_cardinal(count)} {name}{tail}"
    if number < 20:
        return _NAMES_BELOW_20[number]
    return _TENS[number // 10 - 2] + (f"-{_NAMES_BELOW_20[number % 10]}" if number % 10 else "")


def spell_ordinal(number: int) -> str:
    """Spell a non-negative integer as an ordinal: 21 is "twenty-first"."""
    cardinal = spell_cardinal(number)
    last = cardinal.replace("-", " ").split()[-1]
    regular = f"{last[:-1]}ieth" if last.endswith("y") else f"{last}th"
    return cardinal.removesuffix(last) + _IRREGULAR_ORDINALS.get(last, regular)


def format_ordinal(number: int) -> str:
    """Write a non-negative integer in digits with its ordinal suffix: 21 is "21st"."""
    return f"{number}{spell_ordinal(number)[-2:]}"


_SINGLE_WORD_NUMBERS = (*range(20), *range(20, 100, 10))
CARDINAL_VALUES = MappingProxyType({spell_cardinal(n): n for n in _SINGLE_WORD_NUMBERS})
ORDINAL_VALUES = MappingProxyType({spell_ordinal(n): n for n in _SINGLE_WORD_NUMBERS})

_TEN, _SCALE = "|".join(_TENS), "|".join(SCALES)
_BELOW_10, _BELOW_20 = "|".join(_NAMES_BELOW_20[1:10]), "|".join(_NAMES_BELOW_20)
_BELOW_100 = rf"(?:(?:{_TEN})(?:[- ](?:{_BELOW_10})\b)?|{_BELOW_20})\b"
DIGITS = r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?"
ORDINAL = (
    rf"\b(?:(?:{_TEN})-)?(?:{'|'.join(tuple(ORDINAL_VALUES)[1:10])})\b"
    rf"|\b(?:{'|'.join(tuple(ORDINAL_VALUES)[10:])})\b"
)
# "and" joins "a hundred and five", but not "two hundred and three hundred".
CARDINAL = (
    rf"\b(?:{_BELOW_100}|a(?= (?:{_SCALE})\b))"
    rf"(?:[ -](?:{_SCALE})\b(?: {_BELOW_100}| and (?>{_BELOW_100})(?! hundred))?)*"
)


def parse_number(text: str) -> Decimal:
    """Return the value of a match of `DIGITS`, `CARDINAL` or `ORDINAL`."""
    if text[-1].isdigit():
        return Decimal(text.replace(",", ""))
    terms: list[int] = []
    for word in re.findall(r"\w+", text.lower()):
        if scale := SCALES.get(word):  # Multiplies all smaller terms: [two hundred six] million.
            count = sum(term for term in terms if term < scale)
            terms = [term for term in terms if term >= scale] + [(count or 1) * scale]
        else:
            terms.append(CARDINAL_VALUES.get(word) or ORDINAL_VALUES.get(word, 0))
    return Decimal(sum(terms))
