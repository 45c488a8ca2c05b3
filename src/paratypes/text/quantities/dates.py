"""Parsing of dates, weekdays, decades and clock times."""

import re

from paratypes.text.quantities.numbers import CARDINAL_VALUES
from paratypes.text.quantities.numerals import is_integer, parse_integer, parse_small_number
from paratypes.text.quantities.quantity import Composite, Parse, Unit
from paratypes.text.quantities.tokens import PhraseTable, Tokens, split_words
from paratypes.text.quantities.units import parse_unit

_MONTH_NAMES = """January February March April May June July August September October November
    December"""
MONTHS = tuple(_MONTH_NAMES.split())
DATE, DECADE, CLOCK = Unit("date"), Unit("decade"), Unit("clock")
YEARS = range(1000, 2200)

_MONTH_NUMBERS = {"sept": 9} | {
    name.lower(): number for number, month in enumerate(MONTHS, 1) for name in (month, month[:3])
}
_WEEKDAYS = {
    f"{stem}day{plural}": number
    for number, stem in enumerate(("mon", "tues", "wednes", "thurs", "fri", "satur", "sun"), 1)
    for plural in ("", "s")
}
_DECADES = {f"{word[:-1]}ies": value for word, value in CARDINAL_VALUES.items() if value >= 20}
_NAMED_HOURS = {"noon": 12, "midday": 12, "midnight": 0}
_BEFORE_MONTH = split_words("in of since until till by from to last next this early late mid and")
_MERIDIEMS = PhraseTable(
    dict.fromkeys(("am", "a.m", "a.m.", "in the morning", "midnight"), 0)
    | dict.fromkeys(("pm", "p.m", "p.m.", "in the afternoon", "in the evening", "noon"), 12)
)
_MINUTE_SIGNS = {"past": 1, "after": 1, "to": -1, "before": -1}
_NUMERIC_DATE = re.compile(r"([0-9]{1,4})([-/.])([0-9]{1,2})\2([0-9]{1,4})(?![0-9]|[-/.][0-9])")
_DOTTED_TIME = re.compile(r"([0-9]{1,2})\.([0-5][0-9])")
CALENDAR_WORDS = frozenset((*_MONTH_NUMBERS, *_WEEKDAYS, *_DECADES, *_NAMED_HOURS, "quarter"))
"""The words other than numerals that can start a date or a time."""


def parse_date(tokens: Tokens, start: int) -> Parse | None:
    """Parse a weekday, a decade, or a date that has a month."""
    word = tokens.words[start]
    if word in _WEEKDAYS:
        return Parse(start, start + 1, (Composite(Unit("weekday"), (_WEEKDAYS[word],)),))
    return (
        _parse_decade(tokens, start)
        or _parse_numeric_date(tokens, start)
        or _parse_named_date(tokens, start)
    )


def parse_clock(tokens: Tokens, start: int) -> Parse | None:
    """Parse a time of day. "3:00" has two interpretations, 12 hours apart."""
    words = tokens.words
    minute, index = _parse_minute_offset(tokens, start)
    is_clock = index > start and (words[index - 1] == "past" or words[index - 2] == "quarter")
    if words[index] in _NAMED_HOURS:
        return _create_clock(start, index + 1, [_NAMED_HOURS[words[index]]], minute)
    if dotted := _DOTTED_TIME.fullmatch(words[index]):
        hour, minute, end = int(dotted[1]), int(dotted[2]), index + 1
    elif (numeral := parse_integer(tokens, index)) and not numeral.is_ordinal:
        hour, end = int(numeral.value), numeral.end
        if words[end] == ":" and re.fullmatch("[0-5][0-9]", words[end + 1]):
            if tokens.is_attached(end + 1):
                minute, end, is_clock = int(words[end + 1]), end + 2, True
        elif (minutes := parse_small_number(words, end)) and 10 <= minutes.value < 60:
            minute, end = int(minutes.value), minutes.end  # "seven thirty"
    else:
        return None
    if words[end] in ("o'clock", "o’clock"):
        end, is_clock = end + 1, True
    meridiem, end = _MERIDIEMS.match_forward(words, end)
    if hour > 24 or (meridiem is None and not is_clock):
        return None
    if hour > 12 or words[index].startswith("0"):
        return _create_clock(start, end, [hour], minute)
    offsets = (0, 12) if meridiem is None else (meridiem,)
    return _create_clock(start, end, [hour % 12 + offset for offset in offsets], minute)


def _create_clock(start: int, end: int, hours: list[int], minute: int) -> Parse:
    times = (divmod((hour * 60 + minute) % (24 * 60), 60) for hour in hours)
    return Parse(start, end, tuple(Composite(CLOCK, time) for time in times))


def _parse_minute_offset(tokens: Tokens, start: int) -> tuple[int, int]:
    """Return the signed minutes of "half past" or "a quarter to", and the index of the hour."""
    words = tokens.words
    index = start + (words[start] == "a")
    if minutes := {"half": 30, "quarter": 15}.get(words[index]):
        if words[index + 1] in _MINUTE_SIGNS:
            return minutes * _MINUTE_SIGNS[words[index + 1]], index + 2
    elif (numeral := parse_integer(tokens, start)) and numeral.value < 30:
        index = numeral.end + (words[numeral.end] == "minutes")
        if words[index] == "past" or (words[index] == "to" and index > numeral.end):
            return int(numeral.value) * _MINUTE_SIGNS[words[index]], index + 1
    return 0, start


def _parse_decade(tokens: Tokens, start: int) -> Parse | None:
    words, word = tokens.words, tokens.words[start]
    if word in _DECADES:
        return Parse(start, start + 1, (Composite(DECADE, (None, _DECADES[word])),))
    index = start + 1 + (words[start + 1] in ("'", "’"))
    if words[index] == "s" and word[-1] == "0" and len(word) in (2, 4) and is_integer(word, 4):
        century, decade = divmod(int(word), 100)
        return Parse(start, index + 1, (Composite(DECADE, (century or None, decade)),))
    return None


def _parse_numeric_date(tokens: Tokens, start: int) -> Parse | None:
    if not (match := _NUMERIC_DATE.match(tokens.text, tokens.matches[start].start())):
        return None
    first, second, third = int(match[1]), int(match[3]), int(match[4])
    if first in YEARS:
        candidates = [(first, second, third)]
    elif third in YEARS or (len(match[4]) == 2 and match[2] == "/"):
        years = (third,) if third in YEARS else (2000 + third, 1900 + third)
        orders = ((first, second), (second, first))
        candidates = [(year, month, day) for year in years for month, day in orders]
    else:
        return None
    dates = [date for date in candidates if 1 <= date[1] <= 12 and 1 <= date[2] <= 31]
    end = start + (1 if match[2] == "." else 5)
    if not dates or not tokens.words[end - 1] or tokens.matches[end - 1].end() != match.end():
        return None
    return Parse(start, end, tuple(Composite(DATE, date) for date in dict.fromkeys(dates)))


def _parse_named_date(tokens: Tokens, start: int) -> Parse | None:
    words = tokens.words
    day, index = _parse_day(tokens, start)
    index += bool(day) and words[index] == "of"
    if not (month := _MONTH_NUMBERS.get(name := words[index])):
        return None
    is_abbreviation = name != MONTHS[month - 1].lower()
    end = index + 1
    following = end + (words[end] == "the" or (is_abbreviation and words[end] == "."))
    if not day:
        day, day_end = _parse_day(tokens, following)
        if day and not parse_unit(tokens, day_end)[0]:
            end = following = day_end
        else:
            day = None
    following += words[following] in (",", "of", "-")
    year = int(words[following]) if is_integer(words[following], 4) else 0
    if year in YEARS:
        end = following + 1
    is_bare = end - start == 1
    if name in ("may", "march", "mar") and tokens.get_original(index).islower():
        return None
    if is_bare and (is_abbreviation or (name == "may" and words[start - 1] not in _BEFORE_MONTH)):
        return None
    return Parse(start, end, (Composite(DATE, (year if year in YEARS else None, month, day)),))


def _parse_day(tokens: Tokens, start: int) -> tuple[int | None, int]:
    numeral = parse_integer(tokens, start)
    if (
        numeral
        and 1 <= numeral.value <= 31
        and (numeral.is_ordinal or tokens.words[start].isdigit())
    ):
        return int(numeral.value), numeral.end
    return None, start
