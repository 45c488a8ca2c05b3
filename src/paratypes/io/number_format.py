"""Excel's number formats: padding, grouping, decimals, percentages and currency symbols."""

import re
from decimal import ROUND_HALF_UP, Decimal, localcontext

_AFFIX = re.compile(
    r"""
    "(?P<quoted>[^"]*)" | \\(?P<escaped>.) | \[\$(?P<currency>[^-\]]*)[^\]]*\]
    | \[[A-Za-z]+\d*\] | [_*].  # a colour, or padding
    | (?P<symbol>[-+()%$ ]|[^\0-\x7f])
    """,
    re.VERBOSE,
)
_AFFIXES = rf"(?:{re.sub(r'P<\w+>', ':', _AFFIX.pattern)})*+"
_SECTION = re.compile(
    rf"(?P<prefix>{_AFFIXES}) (?P<integer>[\#0?]+(?:,[\#0?]+)*) (?:\.(?P<fraction>[\#0?]+))?"
    rf"(?P<suffix>{_AFFIXES})",
    re.VERBOSE,
)


def format_number(value: float, number_format: str) -> str:
    """Return `value` as Excel displays it, or as a plain number if the format is unsupported."""
    sections = number_format.split(";")  # positive; negative; zero; text
    has_negative_section = value < 0 and len(sections) > 1
    if not (match := _SECTION.fullmatch(sections[has_negative_section])):
        return f"{value:.15g}"
    prefix, integer_format, fraction_format, suffix = match.groups("")
    is_percentage = any(affix["symbol"] == "%" for affix in _AFFIX.finditer(prefix + suffix))
    number = abs(Decimal(f"{value:.15g}")) * (100 if is_percentage else 1)
    with localcontext(rounding=ROUND_HALF_UP):
        digits = f"{number:{',' * (',' in integer_format)}.{len(fraction_format)}f}"
    integer, _, fraction = digits.partition(".")
    integer = integer.zfill(integer_format.count("0"))
    fraction = fraction.rstrip("0").ljust(fraction_format.count("0"), "0")
    sign = "-" if value < 0 and not has_negative_section else ""
    digits = f"{integer}.{fraction}" if fraction else integer
    return f"{sign}{_format_affixes(prefix)}{digits}{_format_affixes(suffix)}".strip()


def _format_affixes(affixes: str) -> str:
    return _AFFIX.sub(lambda match: "".join(match.groups("")), affixes)
