"""Parsing of numbers with their signs, units and rates."""

import re

from paratypes.text.quantities.dates import CLOCK, DATE, YEARS
from paratypes.text.quantities.numerals import (
    MAX_DIGIT_COUNT,
    Numeral,
    add_fraction,
    is_integer,
    parse_numeral,
    parse_proportion,
)
from paratypes.text.quantities.quantity import Composite, Interpretation, Parse, Scalar, Unit
from paratypes.text.quantities.tokens import PhraseTable, Tokens, split_words
from paratypes.text.quantities.units import (
    DAY_SECONDS,
    FRACTION,
    NUMBER,
    ORDINAL,
    YEAR_SECONDS,
    parse_currency_prefix,
    parse_unit,
)

_PERIOD_ADVERBS = {
    "hourly": 3600,
    "daily": DAY_SECONDS,
    "nightly": DAY_SECONDS,
    "weekly": 7 * DAY_SECONDS,
    "fortnightly": 14 * DAY_SECONDS,
    "monthly": YEAR_SECONDS / 12,
    "quarterly": YEAR_SECONDS / 4,
    "yearly": YEAR_SECONDS,
    "annual": YEAR_SECONDS,
    "annually": YEAR_SECONDS,
}
_REPETITIONS = {"once": 1, "twice": 2, "thrice": 3}
_RATE_MARKERS = split_words("per a an each every /")
_MONEY_SCALES = {"m": 1e6, "mm": 1e6, "mil": 1e6, "b": 1e9, "t": 1e12}
_SUBUNIT_DIVISORS = {"foot": 12, "feet": 12, "ft": 12, "h": 60} | dict.fromkeys(
    ("dollar", "euro", "pound"), 100
)
_VAGUE_COUNTS = split_words("few several many couple")
_BELOW_ZERO = PhraseTable(dict.fromkeys(("below zero", "below freezing", "below 0"), True))
_BEFORE_PRONOUN = split_words("no the this that which each any every some another loved")
_AFTER_PRONOUN = split_words("another ' ’ can could should must might may would who")
_UNIT_ADJECTIVES = split_words("more full whole further additional extra consecutive straight")
MEASUREMENT_WORDS = frozenset((*_PERIOD_ADVERBS, *_REPETITIONS, "per", "each", "every"))
"""The words other than numerals that can start a measurement."""


def parse_frequency(tokens: Tokens, start: int) -> Parse | None:
    """Parse "twice daily", "three times a week", "every 8 hours", "weekly" or "twice"."""
    words = tokens.words
    if count := _REPETITIONS.get(words[start]):
        index = start + 1
    elif (numeral := parse_numeral(tokens, start)) and words[numeral.end] in ("time", "times"):
        return _parse_repetition(tokens, start, numeral.value, numeral.end + 1)
    elif words[start] in MEASUREMENT_WORDS:
        return _parse_repetition(tokens, start, 1, start)
    else:
        return None
    if not (frequency := _parse_repetition(tokens, start, count, index)) and count > 1:
        return Parse(start, index, (Scalar(NUMBER, count),), is_idiomatic=True)
    return frequency


def parse_measurement(tokens: Tokens, start: int) -> Parse | None:
    """Parse a numeral with its sign and unit, if it has any."""
    words = tokens.words
    if not (numeral := parse_numeral(tokens, start)):
        return _parse_indefinite(tokens, start) or _parse_digit_groups(tokens, start)
    if numeral.is_ordinal:
        return _parse_ordinal(tokens, start, numeral)
    if words[start - 1] in _VAGUE_COUNTS and numeral.value == numeral.scale > 1:  # "a few hundred"
        return Parse(start, numeral.end, (Composite(Unit("magnitude"), (int(numeral.scale),)),))
    units, first = parse_currency_prefix(tokens, start)
    if not units and (identifier := _parse_identifier(tokens, start, numeral)):
        return identifier
    if words[numeral.end] in _MONEY_SCALES:
        following = units or parse_unit(tokens, numeral.end + 1)[0]
        if following and following[0].dimension == "money":
            numeral = numeral.apply_scale(_MONEY_SCALES[words[numeral.end]], numeral.end + 1)
    end = numeral.end
    if not units:
        units, end = _parse_unit_after(tokens, numeral)
    if units:
        numeral = add_fraction(tokens, numeral._replace(end=end))  # "two hours and a half"
        numeral = _add_subunits(tokens, numeral, units[0])
    elif words[start] == "one" and end == start + 1 and _is_pronoun(words, start):
        return None
    elif proportion := parse_proportion(tokens, numeral):
        return Parse(start, proportion.end, (Scalar(FRACTION, proportion.value, 0.01),))
    is_below_zero, end = _BELOW_ZERO.match_forward(words, numeral.end)
    has_sign = _is_minus_sign(tokens, first - 1)
    number = -numeral.value if has_sign or is_below_zero else numeral.value
    if units:
        units, end = _parse_rate(tokens, units, end)
    interpretations: tuple[Interpretation, ...] = tuple(
        Scalar(unit, number, numeral.resolution)
        for unit in units or ((FRACTION, NUMBER) if numeral.is_fraction else (NUMBER,))
    )
    if re.fullmatch(r"[1-9][0-9]{0,2}\.[0-9]{3}", words[start]):  # A dot as group separator.
        interpretations += (Scalar(interpretations[0].unit, round(number * 1000)),)
    elif not units and not has_sign and end == start + 1:
        interpretations = _add_alternatives(words[start - 1], words[start], interpretations)
    is_idiomatic = words[start] in ("one", "half", "a", "zero") and numeral.value <= 1
    return Parse(first - has_sign, end, interpretations, is_idiomatic)


def _parse_repetition(tokens: Tokens, start: int, count: float, index: int) -> Parse | None:
    period, end = _parse_period(tokens, index)
    if not period:
        return None
    frequency = Scalar(Unit("frequency", factor=1 / period), count)
    return Parse(start, end, (frequency,), is_idiomatic=index == start)


def _parse_period(tokens: Tokens, start: int) -> tuple[float, int]:
    """Return the seconds and the end index of "daily" or "every two days", or `(0, start)`."""
    words = tokens.words
    if words[start] in _PERIOD_ADVERBS:
        return _PERIOD_ADVERBS[words[start]], start + 1
    if words[start] in _RATE_MARKERS:
        count, index = 1.0, start + 1
        if words[start] == "every" and words[index] == "other":
            count, index = 2, index + 1
        elif words[start] == "every" and (numeral := parse_numeral(tokens, index)):
            count, index = numeral.value, numeral.end
        units, end = parse_unit(tokens, index)
        if units and units[0].dimension == "time":
            return count * units[0].factor, end
    return 0, start


def _parse_rate(
    tokens: Tokens, units: tuple[Unit, ...], start: int
) -> tuple[tuple[Unit, ...], int]:
    """Divide `units` by the period at `start`, if there is one."""
    period, end = _parse_period(tokens, start)
    if not period or units[0].dimension in ("ratio", "temperature"):
        return units, start
    rates = (
        Unit(
            f"{unit.dimension}/time",
            f"{unit.name}/{period}",
            unit.factor / period,
            0,
            unit.denomination,
        )
        for unit in units
    )
    return tuple(rates), end


def _parse_unit_after(tokens: Tokens, numeral: Numeral) -> tuple[tuple[Unit, ...], int]:
    words, index = tokens.words, numeral.end
    if numeral.is_fraction:  # "a quarter of an hour"
        index += words[index] == "of"
        index += words[index] in ("a", "an")
    units, end = parse_unit(
        tokens, index + (words[index] in _UNIT_ADJECTIVES or words[index] == "+")
    )
    return (units, end) if units else ((), numeral.end)


def _add_subunits(tokens: Tokens, numeral: Numeral, unit: Unit) -> Numeral:
    """Add the terms in smaller units of "1 hour and 30 minutes" or "5 ft 10 inches"."""
    previous_factor = unit.factor
    while term := parse_numeral(tokens, numeral.end + (tokens.words[numeral.end] == "and")):
        subunits, end = parse_unit(tokens, term.end)
        subunits = subunits or _infer_subunit(tokens, unit, numeral.end, term)
        subunit = next((other for other in subunits if other.dimension == unit.dimension), unit)
        if unit.dimension not in ("time", "length", "mass", "money") or not (
            subunit.factor * max(1, term.value) < previous_factor
        ):
            break
        ratio, previous_factor = subunit.factor / unit.factor, subunit.factor
        numeral = Numeral(end, numeral.value + term.value * ratio, term.resolution * ratio)
    return numeral


def _infer_subunit(tokens: Tokens, unit: Unit, index: int, term: Numeral) -> tuple[Unit, ...]:
    """Return the omitted unit of `term` at `index`: "5 foot 10", "1h30", "two dollars fifty"."""
    divisor = _SUBUNIT_DIVISORS.get(unit.name, 0)
    is_spoken_price = tokens.words[index].isalpha() and term.value >= 10
    if term.value >= divisor or tokens.words[index] == "and" or term.is_ordinal:
        return ()
    if unit.dimension == "money" and not is_spoken_price:
        return ()
    return (unit._replace(factor=unit.factor / divisor),)


def _parse_indefinite(tokens: Tokens, start: int) -> Parse | None:
    """Parse an article with a unit: "a year", "an hour and a half"."""
    words = tokens.words
    if words[start] not in ("a", "an") or len(words[start + 1]) < 3 or words[start + 1] == "second":
        return None
    units, end = parse_unit(tokens, start + 1)
    if not units or units[0].dimension == "temperature" or words[end - 1].endswith("s"):
        return None
    numeral = _add_subunits(tokens, add_fraction(tokens, Numeral(end, 1)), units[0])
    scalars = [Scalar(unit, numeral.value, numeral.resolution) for unit in units]
    if numeral.end == end and units[0].dimension == "time":  # "two tablets a day"
        scalars.append(Scalar(Unit("frequency", factor=1 / units[0].factor), 1))
    return Parse(start, numeral.end, tuple(scalars), is_idiomatic=numeral.end == end)


def _parse_ordinal(tokens: Tokens, start: int, numeral: Numeral) -> Parse | None:
    if tokens.words[start] == "second" and tokens.words[start - 1] == "a":
        return None  # "wait a second", or "another" in "a second attempt"
    ordinal: tuple[Interpretation, ...] = (Scalar(ORDINAL, numeral.value),)
    is_word = tokens.words[start].isalpha()
    if not is_word and numeral.value <= 31:
        ordinal += (Composite(DATE, (None, None, int(numeral.value))),)
    return Parse(start, numeral.end, ordinal, is_idiomatic=is_word and numeral.value <= 3)


def _parse_identifier(tokens: Tokens, start: int, numeral: Numeral) -> Parse | None:
    """Parse the digits of a name such as "A320" or "COVID-19"."""
    index = start - (tokens.words[start - 1] == "-" and tokens.is_attached(start))
    prefix = tokens.get_original(index - 1)
    if not tokens.is_attached(index) or not prefix.isalpha() or prefix.islower():
        return None
    unit = Unit("identifier", denomination=prefix.lower())
    return Parse(start, numeral.end, (Scalar(unit, numeral.value, 0),))


def _parse_digit_groups(tokens: Tokens, start: int) -> Parse | None:
    """Parse a version such as "3.14.2", or a digit string that is too long for a float."""
    groups = re.findall(f"[0-9]{{1,{MAX_DIGIT_COUNT}}}", tokens.words[start])
    if not groups:
        return None
    return Parse(start, start + 1, (Composite(Unit("digits"), tuple(map(int, groups))),))


def _add_alternatives(
    previous: str, word: str, number: tuple[Interpretation, ...]
) -> tuple[Interpretation, ...]:
    """Add the other meanings of a bare number: a year, or a time such as "15.30"."""
    if is_integer(word, 4) and int(word) in YEARS:
        return (Composite(DATE, (int(word), None, None)), *number)
    if previous in ("'", "’") and is_integer(word, 2):  # "'68"
        years = (Composite(DATE, (century + int(word), None, None)) for century in (1900, 2000))
        return (*years, *number)
    if re.fullmatch(r"(?:[01]?[0-9]|2[0-3])\.[0-5][0-9]", word):
        return (*number, Composite(CLOCK, tuple(map(int, word.split(".")))))
    return number


def _is_pronoun(words: list[str], index: int) -> bool:
    return words[index - 1] in _BEFORE_PRONOUN or words[index + 1] in _AFTER_PRONOUN


def _is_minus_sign(tokens: Tokens, index: int) -> bool:
    """Whether the token at `index` is a sign, as opposed to a dash or a subtraction."""
    word, previous = tokens.words[index], tokens.words[index - 1]
    if word in ("minus", "negative"):
        return previous != "or" and not previous[-1:].isdigit()
    if word not in ("-", "−", "–") or not tokens.is_attached(index + 1):
        return False
    if tokens.is_attached(index):
        return previous in '([=:~<>"“'
    return not previous[-1:].isdigit() and previous != "%"
