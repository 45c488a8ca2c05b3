"""Rewrite a value in another notation (type `format`) or another unit (type `entity`)."""

import re
from collections.abc import Callable, Iterator, Mapping
from decimal import Decimal
from functools import cache

from paratypes.generation.edits import Edit
from paratypes.generation.rules.lexicon import pluralize_noun, read_table
from paratypes.generation.rules.sentence import Sentence
from paratypes.text.quantities.dates import MONTHS
from paratypes.text.quantities.numbers import (
    CARDINAL,
    DIGITS,
    ORDINAL,
    format_ordinal,
    parse_number,
    spell_cardinal,
    spell_ordinal,
)

type Match = re.Match[str]
type Rewriter = Callable[[Match], list[str]]
"""Returns the replacements for a match."""

_NUMBER = rf"(?P<number>{DIGITS}|(?i:{CARDINAL}))"
_AMOUNT = rf"(?P<number>{DIGITS})(?P<scale> (?:thousand|[mb]illion|trillion)\b)?"
_MONTH = rf"(?P<month>{'|'.join(MONTHS)})"
_DAY = r"(?P<day>3[01]|[12]\d|[1-9])(?P<suffix>st|nd|rd|th)?\b"
_YEAR = r"(?:,? (?P<year>\d{4})\b(?:,(?= (?:and|but)\b))?)?"
_CURRENCY_SYMBOLS = "$€£"
_CURRENCY_NAMES = ("dollar", "euro", "pound")
# These contexts exclude parts of a range, a sum or a longer number: "5 to 10 km", "3 million".
_STANDALONE_CONTEXT = "!NUMBER|CURRENCY|#|+|-|−|–|point _ !NUMBER|%|°|–|-|+|point"
_NON_RANGE_CONTEXT = "!NUMBER|to|and|or|–|-|CURRENCY _ / !NUMBER to|and|or _"
_COUNT_CONTEXT = (
    "!NAME|LABEL|NUMBER|CURRENCY|#|+|-|−|–|.|point _ WORD|of|or|to|more!UNIT|MONTH|point"
)
_FINAL_COUNT_CONTEXT = "PREP|BE|aged|, _ END|who"  # she was twenty-six


def propose_notation_edits(sentence: Sentence) -> Iterator[Edit]:
    """Rewrite dates, times, amounts and counts in an alternative notation."""
    date_edits = [
        *_rewrite_matches(
            sentence,
            rf"(?:[Tt]he )?{_DAY} (?:of )?{_MONTH}{_YEAR}",
            _format_month_first,
            _NON_RANGE_CONTEXT,
        ),
        *_rewrite_matches(
            sentence, rf"{_MONTH} {_DAY}{_YEAR}", _format_day_first, "_ !to|and|or|–|-|through"
        ),
        *_rewrite_matches(sentence, r"(\d{4})-(0[1-9]|1[0-2])-([0-2]\d|3[01])", _spell_iso_date),
        *_rewrite_matches(
            sentence,
            r"(1[0-2]|0?[1-9])(?:[:.]([0-5]\d))? ?([apAP])(?:\.[mM]\.|[mM]\b)",
            _convert_to_24_hour,
        ),
        *_rewrite_matches(
            sentence, r"(0\d|1[3-9]|2[0-3]):([0-5]\d)", _convert_to_12_hour, "TIMED _ !MERIDIEM"
        ),
    ]
    yield from date_edits
    for pattern, rewrite, context in (
        (rf"(?P<number>{DIGITS}) ?%", _spell_percentage, "_"),
        (
            rf"{_NUMBER} per ?cent",
            lambda match: [f"{_convert_to_digits(match['number'])}%"],
            "!NUMBER|point|half _",
        ),
        (rf"(?P<symbol>[$€£]){_AMOUNT}", _spell_currency, "!NAME|a|an _ END|FUNCTION|ADV|PAST"),
        (
            rf"{_NUMBER}(?P<scale> [mb]illion)? (?P<name>dollar|euro)s?",
            _abbreviate_currency,
            _STANDALONE_CONTEXT,
        ),
        (rf"{_NUMBER} ?(?P<unit>{'|'.join(_load_unit_names())})", _spell_unit, "!CURRENCY _"),
        (
            rf"{_NUMBER} (?P<unit>{'|'.join(_load_unit_symbols())})",
            _abbreviate_unit,
            "!NUMBER|point _",
        ),
        # Lowercase only, to exclude "the Thirty Years' War".
        (CARDINAL, _format_count_as_digits, f"{_COUNT_CONTEXT} / {_FINAL_COUNT_CONTEXT}"),
        (r"(?i:one)", lambda match: ["1"], "PREP|just|only|least _ MEASURE / TIMED _ o'clock"),
        (DIGITS, lambda match: _spell_short_number(match[0]), _COUNT_CONTEXT),
        (
            r"([1-9]\d?)(?:st|nd|rd|th)",
            lambda match: [spell_ordinal(int(match[1]))],
            "!MONTH _ !NAME",
        ),
        (ORDINAL, _format_ordinal_as_digits, "DET!a _ WORD!ADV / the _ of MONTH"),
        (r"[1-9]\d{0,2}(?:,\d{3})+", lambda match: [match[0].replace(",", "")], "_"),
        (r"[1-9]\d{3,8}", _add_thousands_separators, "CURRENCY _ / !NAME|LABEL|DET _ PLURAL|UNIT"),
        (
            rf"(?P<number>{DIGITS}) ([mb])illion",
            _expand_scale_word,
            _NON_RANGE_CONTEXT.replace("|CURRENCY", ""),
        ),
        (
            r"[1-9]\d{0,2},\d{2}0,000",
            lambda match: [f"{_format_decimal(parse_number(match[0]) / 10**6)} million"],
            "_",
        ),
    ):
        for edit in _rewrite_matches(sentence, pattern, rewrite, context):
            if not any(date.start < edit.end and edit.start < date.end for date in date_edits):
                yield edit


def propose_unit_conversions(sentence: Sentence) -> Iterator[Edit]:
    """Convert a quantity exactly to another unit: 14 days → 2 weeks."""
    units = "|".join(_load_conversion_factors())
    context = "!NUMBER|to|and|or|–|-|CURRENCY|point|a|the|first|last|next _ !and|NUMBER|'"
    yield from _rewrite_matches(sentence, rf"{_NUMBER} (?P<unit>{units})", _convert_unit, context)


def _rewrite_matches(
    sentence: Sentence, pattern: str, rewrite: Rewriter, context: str = "_"
) -> Iterator[Edit]:
    """Rewrite each match of `pattern` that is aligned to token boundaries and matches `context`."""
    start_indices = {token.start: index for index, token in enumerate(sentence.tokens[:-1])}
    stop_indices = {token.end: index + 1 for index, token in enumerate(sentence.tokens[:-1])}
    for match in re.finditer(rf"(?<!\w)(?:{pattern})(?!\w)", sentence.text):
        start, stop = start_indices.get(match.start()), stop_indices.get(match.end())
        if start and stop and sentence.matches_context(context, start, stop):
            yield from (sentence.replace_tokens(start, stop, text) for text in rewrite(match))


@cache
def _load_unit_names() -> Mapping[str, str]:
    """Map each unit symbol to its name."""
    rows = (line.split(" = ") for line in read_table("units"))
    return {symbol: name for symbol, name, *_ in rows if not symbol[0].isdigit()}


@cache
def _load_unit_symbols() -> Mapping[str, str]:
    """Map each unit name (singular and plural, British and American) to its symbol."""
    return {
        spelling: symbol
        for symbol, name in _load_unit_names().items()
        for form in (_inflect_unit(name, "2"), name)
        for spelling in (form, form.replace("eter", "etre").replace("liter", "litre"))
    }


@cache
def _load_conversion_factors() -> Mapping[str, list[tuple[str, Decimal, Decimal]]]:
    """Map each spelling of a unit to its `(target_unit, numerator, denominator)` conversions."""
    factors: dict[str, list[tuple[str, Decimal, Decimal]]] = {}
    for line in read_table("units"):
        if match := re.fullmatch(r"(\d+) (\w+) = 1 (\w+)", line):
            ratio, small_unit, large_unit = Decimal(match[1]), match[2], match[3]
            for unit, conversion in (
                (small_unit, (large_unit, Decimal(1), ratio)),
                (large_unit, (small_unit, ratio, Decimal(1))),
            ):
                for spelling in (
                    {unit} if unit in _load_unit_names() else {unit, pluralize_noun(unit)}
                ):
                    factors.setdefault(spelling, []).append(conversion)
    for name, symbol in _load_unit_symbols().items():  # "kilometres" has the conversions of "km"
        if symbol in factors:
            factors[name] = factors[symbol]
    return factors


def _convert_unit(match: Match) -> list[str]:
    if match[0].lower() == "one day":  # often means "some day"
        return []
    replacements = []
    for unit, numerator, denominator in _load_conversion_factors()[match["unit"]]:
        value = parse_number(match["number"]) * numerator / denominator
        is_symbol = unit in _load_unit_names()
        # "1.5 kg" and "48 hours" are idiomatic; "0.25 weeks" and "720 hours" are not.
        if is_symbol:
            is_idiomatic = 0.5 <= value < 10**4 and value * 100 % 1 == 0
        else:
            is_idiomatic = value in range(1, 10 if unit in ("decade", "century") else 121)
        if is_idiomatic:
            use_digits = is_symbol or match["number"][0].isdigit()
            number = _format_decimal(value) if use_digits else spell_cardinal(int(value))
            replacements.append(
                f"{number} {unit if is_symbol else _inflect_unit(unit, str(value))}"
            )
    return replacements


def _format_decimal(value: Decimal) -> str:
    return f"{value.normalize():,f}"


def _convert_to_digits(number: str) -> str:
    return number if number[0].isdigit() else _format_decimal(parse_number(number))


def _spell_short_number(digits: str) -> list[str]:
    """Return the number in words if it is below 100 or round, or else an empty list."""
    is_short = re.fullmatch(r"[1-9]\d?|[1-9]00|[1-9]\d?,000", digits)
    return [spell_cardinal(int(parse_number(digits)))] if is_short else []


def _inflect_unit(name: str, number: str) -> str:
    if parse_number(number) == 1:
        return name
    # Pluralize the head noun: "miles per hour", "degrees Celsius", "square meters".
    return re.sub(r"\w+(?= per | [A-Z]|$)", lambda match: pluralize_noun(match[0]), name, count=1)


def _modifies_noun(match: Match) -> bool:
    """Check whether the quantity modifies a noun, which requires the singular: a 5 km run."""
    prefix, suffix = match.string[: match.start()], match.string[match.end() :]
    determiner = re.search(
        r"\b(an?|the|one|each|this|its|his|her|our|your|my|their) $", prefix, re.I
    )
    return bool(determiner and re.match(r" (?!of\b)\w", suffix))


def _spell_unit(match: Match) -> list[str]:
    if re.search(r"\dm$", match[0]):
        return []  # "5m" may be five million
    name = _load_unit_names()[match["unit"]]
    unit = name if _modifies_noun(match) else _inflect_unit(name, match["number"])
    return [f"{match['number']} {unit}"]


def _abbreviate_unit(match: Match) -> list[str]:
    symbol = _load_unit_symbols()[match["unit"]]
    if symbol == "lb":  # "pounds" may be the currency
        return []
    return [_convert_to_digits(match["number"]) + ("" if symbol[0] == "°" else " ") + symbol]


def _spell_percentage(match: Match) -> list[str]:
    return [
        f"{number} percent" for number in (match["number"], *_spell_short_number(match["number"]))
    ]


def _spell_currency(match: Match) -> list[str]:
    name, scale = _CURRENCY_NAMES[_CURRENCY_SYMBOLS.index(match["symbol"])], match["scale"] or ""
    unit = _inflect_unit(name, "2" if scale else match["number"])
    return [
        f"{number}{scale} {unit}"
        for number in (match["number"], *_spell_short_number(match["number"]))
    ]


def _abbreviate_currency(match: Match) -> list[str]:
    return [
        _CURRENCY_SYMBOLS[_CURRENCY_NAMES.index(match["name"])]
        + _convert_to_digits(match["number"])
        + (match["scale"] or "")
    ]


def _format_count_as_digits(match: Match) -> list[str]:
    # "One" is often a pronoun.
    return [] if match[0] in ("one", "zero") else [_convert_to_digits(match[0])]


def _format_ordinal_as_digits(match: Match) -> list[str]:
    return [format_ordinal(int(parse_number(match[0])))]


def _add_thousands_separators(match: Match) -> list[str]:
    return [] if re.fullmatch(r"(1[5-9]|20)\d\d(?<!00)", match[0]) else [f"{int(match[0]):,}"]


def _expand_scale_word(match: Match) -> list[str]:
    return [_format_decimal(parse_number(match["number"]) * 10 ** (6 if match[2] == "m" else 9))]


def _format_month_first(match: Match) -> list[str]:
    if match[0][0] in "Tt" and not match["suffix"]:  # the 3 May meeting
        return []
    year = f", {match['year']}" if match["year"] else ""
    return [f"{match['month']} {match['day']}{match['suffix'] or ''}{year}"]


def _format_day_first(match: Match) -> list[str]:
    year = f" {match['year']}" if match["year"] else ""
    return [f"{match['day']}{match['suffix'] or ''} {match['month']}{year}"]


def _spell_iso_date(match: Match) -> list[str]:
    year, month, day = match[1], MONTHS[int(match[2]) - 1], int(match[3])
    return [f"{day} {month} {year}", f"{month} {day}, {year}"]


def _convert_to_24_hour(match: Match) -> list[str]:
    hour, minute, meridiem = int(match[1]), match[2], match[3].lower()
    if re.search(r"\d ?(to|and|or|-|–) ?$", match.string[: match.start()]):
        return []  # in "2 to 4 pm" the "pm" applies to both hours
    hour_of_day = hour % 12 + (12 if meridiem == "p" else 0)
    return [f"{hour_of_day:02}:{minute or '00'}"] + ([] if minute else [f"{hour}:00 {meridiem}.m."])


def _convert_to_12_hour(match: Match) -> list[str]:
    hour, minutes = int(match[1]), "" if match[2] == "00" else f":{match[2]}"
    return [f"{hour % 12 or 12}{minutes} {'p.m.' if hour > 11 else 'a.m.'}"]
