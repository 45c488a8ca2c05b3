"""Extraction of all quantities from a text."""

from paratypes.text.quantities.dates import CALENDAR_WORDS, DATE, parse_clock, parse_date
from paratypes.text.quantities.measurements import (
    MEASUREMENT_WORDS,
    parse_frequency,
    parse_measurement,
)
from paratypes.text.quantities.numerals import NUMERAL_WORDS, is_integer, parse_numeral
from paratypes.text.quantities.qualifiers import qualify_parse
from paratypes.text.quantities.quantity import Composite, Interpretation, Parse, Quantity, Scalar
from paratypes.text.quantities.tokens import Tokens, split_words
from paratypes.text.quantities.units import FRACTION, NUMBER, parse_unit

_START_WORDS = NUMERAL_WORDS | CALENDAR_WORDS | MEASUREMENT_WORDS
_RANGE_CONNECTORS = split_words("- – — ~ / to and or through")
_CURRENCY_HOMONYMS = split_words("buck cad crown crowns rub rs ils nis pp")
"""Unit names that usually have another meaning if there is no amount."""
_PARSERS = (parse_date, parse_clock, parse_frequency, parse_measurement)


def find_quantities(text: str) -> list[Quantity]:
    """Return the quantities of an English text, in text order.

    A span includes the sign and the unit, and excludes the bound and the hedge.
    """
    tokens = Tokens(text)
    return [qualify_parse(tokens, parse) for parse in parse_tokens(tokens)]


def find_bare_denominations(text: str) -> set[str]:
    """Return the `Unit.denomination` of each currency or percent unit that has no amount.

    "The dollar fell" has one, and "It costs 5 dollars" has none.
    """
    tokens = Tokens(text)
    parsed = {index for parse in parse_tokens(tokens) for index in range(parse.start, parse.end)}
    return {
        unit.denomination
        for index in range(len(tokens.matches))
        if index not in parsed and tokens.words[index] not in _CURRENCY_HOMONYMS
        for unit in parse_unit(tokens, index)[0]
        if unit.denomination
    }


def parse_tokens(tokens: Tokens) -> list[Parse]:
    """Return the non-overlapping parses of `tokens`, in text order."""
    parses: list[Parse] = []
    end = 0
    for index, word in enumerate(tokens.words):
        if index < end or not (word in _START_WORDS or word[-1:].isdigit()):
            continue
        is_article = word in ("a", "an") and tokens.words[index + 1] not in _START_WORDS
        for parser in (parse_measurement,) if is_article else _PARSERS:
            if parse := parser(tokens, index):
                parse = parse._replace(start=max(parse.start, end))
                if parses and parse.start == end + 1 and tokens.words[end] in _RANGE_CONNECTORS:
                    parses[-1], parse = _complete_range(tokens, parses[-1], parse)
                parses.append(parse)
                end = parse.end
                break
    return parses


def _complete_range(tokens: Tokens, first: Parse, second: Parse) -> tuple[Parse, Parse]:
    """Give each endpoint the unit, scale or century that only the other endpoint states."""
    lower, upper = first.interpretations[0], second.interpretations[0]
    word = tokens.words[second.end - 1]
    if isinstance(lower, Composite):
        is_short_year = is_integer(word, 2) and len(word) == 2 and tokens.is_attached(second.start)
        if lower.unit == DATE and lower.value[0] and is_short_year:  # "2019-20"
            year = Composite(DATE, (lower.value[0] // 100 * 100 + int(word), None, None))
            second = _prepend_interpretations(second, year)
        return first, second
    if not isinstance(upper, Scalar):
        return first, second
    numerals = (parse_numeral(tokens, index) for index in range(second.start, second.end))
    scale = next((numeral.scale for numeral in numerals if numeral), 1)
    if abs(lower.number) * scale > abs(upper.number):  # "from 500 to 2 million"
        scale = 1
    source = second if lower.unit == NUMBER and upper.unit != FRACTION else first
    units = [other.unit for other in source.interpretations if isinstance(other, Scalar)]
    if (units[0], scale) != (lower.unit, 1):
        scalars = (Scalar(unit, lower.number * scale, lower.resolution * scale) for unit in units)
        first = _prepend_interpretations(first, *scalars)
    if upper.unit == NUMBER and lower.unit.dimension == "money":  # "$5-10"
        second = _prepend_interpretations(second, upper._replace(unit=lower.unit))
    return first, second


def _prepend_interpretations(parse: Parse, *interpretations: Interpretation) -> Parse:
    return parse._replace(interpretations=(*interpretations, *parse.interpretations))
