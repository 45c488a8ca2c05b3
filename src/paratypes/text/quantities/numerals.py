"""Parsing of numbers without units: digits, words, fractions, powers and scales."""

import re
import unicodedata
from typing import NamedTuple

from paratypes.text.quantities.numbers import CARDINAL_VALUES, ORDINAL_VALUES, SCALES
from paratypes.text.quantities.tokens import PhraseTable, Tokens, split_words

MAX_DIGIT_COUNT = 15
"""The number of decimal digits that a float represents exactly."""

_SCALES = (
    {**SCALES, "dozen": 12, "lakh": 10**5, "lakhs": 10**5, "crore": 10**7, "crores": 10**7}
    | {"bn": 10**9, "bln": 10**9, "mn": 10**6, "mln": 10**6, "k": 1000}
    | dict.fromkeys(("tn", "tln", "trn"), 10**12)
    | {f"{name}s": scale for name, scale in SCALES.items()}
)
_DENOMINATORS = {"half": 2, "halves": 2, "quarter": 4, "quarters": 4} | {
    word + plural: value
    for word, value in ORDINAL_VALUES.items()
    if 3 <= value <= 10
    for plural in ("", "s")
}
_VULGAR_FRACTIONS = {character: unicodedata.numeric(character) for character in "½⅓⅔¼¾⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"}
_ARTICLES = ("a", "an")
_ORDINAL_SUFFIXES = ("st", "nd", "rd", "th")
_PROPORTIONS = PhraseTable(dict.fromkeys(("in", "in every", "out of", "out of every"), True))
_AFTER_FRACTION = split_words("of a an the to in and or more less , . ; ) than")
_DECIMAL_POINT = re.compile(r"([1-9]\d{0,2}(?:(?:,\d\d)*(?:[,\s]\d{3})+)|\d*)(?:\.(\d+))?")
_DECIMAL_COMMA = re.compile(r"([1-9]\d{0,2}(?:[.\s]\d{3})+|\d+)(?:,(\d+))?")
NUMERAL_WORDS = frozenset(
    (*CARDINAL_VALUES, *ORDINAL_VALUES, *SCALES, *_VULGAR_FRACTIONS, *_ARTICLES, "half", "dozen")
)
"""The words that can start a numeral."""


class Numeral(NamedTuple):
    """A number whose last token precedes the index `end`."""

    end: int
    value: float
    resolution: float = 1
    scale: float = 1
    """The factor of the scale words, which `value` includes."""
    is_ordinal: bool = False
    is_fraction: bool = False

    def apply_scale(self, scale: float, end: int) -> Numeral:
        return Numeral(end, self.value * scale, self.resolution * scale, self.scale * scale)


def parse_numeral(tokens: Tokens, start: int) -> Numeral | None:
    """Parse the longest numeral at `start`."""
    words = tokens.words
    numeral = _parse_fraction(tokens, start) or _parse_simple(tokens, start)
    if not numeral and (words[start] in SCALES or words[start] == "dozen"):
        numeral = Numeral(start, 1)
    elif not numeral and words[start] in _ARTICLES and words[start + 1] in _SCALES:
        numeral = Numeral(start + 1, 1)
    if not numeral or numeral.is_ordinal:
        return numeral
    if numeral.is_fraction:  # "half a million", "a quarter of a million"
        index = numeral.end + (words[numeral.end] == "of")
        index += words[index] in _ARTICLES
        return (
            numeral.apply_scale(_SCALES[words[index]], index + 1)
            if (words[index] in _SCALES)
            else numeral
        )
    return _parse_scales(tokens, add_fraction(tokens, numeral))


def add_fraction(tokens: Tokens, numeral: Numeral) -> Numeral:
    """Extend an integer with the fraction after it: "two and a half", "2 1/2", "2½"."""
    index = numeral.end + (has_conjunction := tokens.words[numeral.end] == "and")
    if has_conjunction == tokens.words[index].isalpha() and numeral.value % 1 == 0:
        fraction = _parse_fraction(tokens, index, is_mixed=True)
        if fraction and fraction.value < 1:
            return Numeral(fraction.end, numeral.value + fraction.value, 0.1)
    return numeral


def parse_proportion(tokens: Tokens, numerator: Numeral) -> Numeral | None:
    """Parse the remainder of "one in five" or "3 out of 4"."""
    is_match, index = _PROPORTIONS.match_forward(tokens.words, numerator.end)
    if not is_match or numerator.value >= 10 or not (total := parse_numeral(tokens, index)):
        return None
    if total.is_ordinal or total.is_fraction or not 0 < numerator.value < total.value <= 1000:
        return None
    return Numeral(total.end, numerator.value / total.value, 0.01, is_fraction=True)


def parse_small_number(words: list[str], start: int) -> Numeral | None:
    """Parse a cardinal or an ordinal below 100 in words."""
    if words[start] in ORDINAL_VALUES:
        return Numeral(start + 1, ORDINAL_VALUES[words[start]], is_ordinal=True)
    if (value := CARDINAL_VALUES.get(words[start])) is None:
        return None
    if value >= 20 and 0 < (ones := CARDINAL_VALUES.get(words[start + 1], 0)) < 10:
        return Numeral(start + 2, value + ones)
    if value >= 20 and 0 < (ones := ORDINAL_VALUES.get(words[start + 1], 0)) < 10:
        is_duration = ones == 2 and value > 20 and words[start - 1] in _ARTICLES
        if not is_duration:  # "a thirty-second delay"
            return Numeral(start + 2, value + ones, is_ordinal=True)
    return Numeral(start + 1, value)


def parse_integer(tokens: Tokens, start: int) -> Numeral | None:
    """Parse an integer or an ordinal of up to four digits, or one below 100 in words."""
    words = tokens.words
    if not is_integer(words[start], 4):
        return parse_small_number(words, start)
    is_ordinal = words[start + 1] in _ORDINAL_SUFFIXES and tokens.is_attached(start + 1)
    return Numeral(start + 1 + is_ordinal, int(words[start]), is_ordinal=is_ordinal)


def is_integer(word: str, max_digit_count: int) -> bool:
    """Whether `word` consists of 1 to `max_digit_count` ASCII digits."""
    return word.isdigit() and word.isascii() and len(word) <= max_digit_count


def _parse_simple(tokens: Tokens, start: int) -> Numeral | None:
    words = tokens.words
    numeral = parse_integer(tokens, start) or _parse_digits(words[start], start + 1)
    if not numeral or numeral.is_ordinal:
        return numeral
    end = numeral.end
    if not words[start].isalpha():
        return _parse_power(tokens, numeral)
    if words[end] == "point":
        digits = ""
        while len(digits) < 9 and (digit := CARDINAL_VALUES.get(words[end + 1], 10)) < 10:
            digits, end = f"{digits}{digit}", end + 1
        if digits:
            return Numeral(end + 1, float(f"{numeral.value}.{digits}"), 10 ** -len(digits))
    year = parse_small_number(words, end)  # "nineteen eighty-four"
    if 17 <= numeral.value <= 20 and year and year.value >= 10 and not year.is_ordinal:
        return Numeral(year.end, numeral.value * 100 + year.value)
    return numeral


def _parse_digits(word: str, end: int) -> Numeral | None:
    if not word[-1:].isdigit() or sum(map(str.isdigit, word)) > MAX_DIGIT_COUNT:
        return None
    if not (match := _DECIMAL_POINT.fullmatch(word) or _DECIMAL_COMMA.fullmatch(word)):
        return None
    integer, decimals = "".join(filter(str.isdigit, match[1])), match[2] or ""
    return Numeral(end, float(f"{integer}.{decimals}"), 10 ** -len(decimals))


def _parse_power(tokens: Tokens, base: Numeral) -> Numeral:
    """Parse the remainder of "10²", "10^2", "3 x 10⁸" or "3e8"."""
    words, end = tokens.words, base.end
    is_scientific = words[end] == "e" and tokens.is_attached(end) and tokens.is_attached(end + 1)
    if has_mantissa := words[end] in ("×", "x", "*") and words[end + 1] == "10":
        end += 2
    if words[end] == "^" or is_scientific:
        length = 2 if words[end + 1] in ("-", "−", "+") else 1
        exponent, end = "".join(words[end + 1 : end + 1 + length]), end + length
    elif tokens.is_attached(end) and words[end][-1] in "⁰¹²³⁴⁵⁶⁷⁸⁹":
        exponent = unicodedata.normalize("NFKC", words[end])
    else:
        return base
    if not re.fullmatch(r"[-−+]?[0-9]{1,2}", exponent):
        return base
    power = int(exponent.replace("−", "-"))
    if has_mantissa or is_scientific:
        return base.apply_scale(10.0**power, end + 1)
    if not 1 <= base.value <= 100:  # A footnote marker after a year is not an exponent.
        return base
    return Numeral(end + 1, base.value**power, min(1, base.value**power))


def _parse_fraction(tokens: Tokens, start: int, is_mixed: bool = False) -> Numeral | None:
    words, word = tokens.words, tokens.words[start]
    if word == "half" or word in _VULGAR_FRACTIONS:
        return Numeral(start + 1, _VULGAR_FRACTIONS.get(word, 0.5), 0.01, is_fraction=True)
    if words[start + 1] in ("/", "⁄") and is_integer(word, 1) and is_integer(words[start + 2], 2):
        numerator, denominator, end = int(word), int(words[start + 2]), start + 3
    elif denominator := _DENOMINATORS.get(words[start + 1], 0):
        numerator, end = 1 if word in _ARTICLES else CARDINAL_VALUES.get(word, 0), start + 2
        is_ordinal = word in _ARTICLES and words[start + 1] in ORDINAL_VALUES
        if is_ordinal and not is_mixed and words[end] and words[end] not in _AFTER_FRACTION:
            return None  # "a third attempt"
    else:
        return None
    if not 0 < numerator < denominator:
        return None
    return Numeral(end, numerator / denominator, 0.01, is_fraction=True)


def _parse_scales(tokens: Tokens, numeral: Numeral) -> Numeral:
    """Parse the scale words and lower-order terms of "two million three hundred and five"."""
    words = tokens.words
    terms = [numeral]
    while (scale := _SCALES.get(words[terms[-1].end])) and terms[-1].scale < scale:
        term = terms.pop()
        while terms and terms[-1].scale < scale:
            term = term._replace(value=term.value + terms.pop().value)
        terms.append(term := term.apply_scale(scale, term.end + 1))
        index = term.end + (has_conjunction := words[term.end] == "and")
        if words[index].isalpha() != words[numeral.end - 1].isalpha() and numeral.value != 1:
            continue
        following = _parse_simple(tokens, index)
        if not following or following.is_ordinal or words[following.end] in _DENOMINATORS:
            continue
        next_scale = _SCALES.get(words[following.end], 1)
        is_term = words[index].isalpha() or (next_scale > 1 and not has_conjunction)
        is_repeated = any(next_scale == previous.scale for previous in terms)
        is_lower_order = following.value < scale and (next_scale < scale or scale == 100)
        if is_term and is_lower_order and not is_repeated:
            terms.append(following)
    if len(terms) == 1:
        return terms[0]
    return terms[-1]._replace(value=sum(term.value for term in terms))
