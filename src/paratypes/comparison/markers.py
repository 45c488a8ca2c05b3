"""Citations and list, clause and page numbers, which do not count as a passage's wording."""

from collections.abc import Iterator

import regex

from paratypes.core.spans import Span
from paratypes.detection.numbering import LOCATOR, NOT_A_VALUE, NOTE_MARKER, NOTE_NUMBERS

_MONTH = (
    "(?:Jan(?:uary)?|Feb(?:ruary)?|March|April|May|June|July|Aug(?:ust)?"
    "|(?:Sept|Nov|Dec)(?:ember)?|Oct(?:ober)?)"
)
_CURRENCY = (
    "(?:AED|ARS|AUD|BDT|BRL|CAD|CHF|CLP|CNY|COP|CZK|DKK|EGP|EUR|GBP|GHS|HKD|HUF|IDR|ILS|INR|ISK|JPY"
    "|KES|KRW|LKR|MXN|MYR|NGN|NOK|NZD|PHP|PKR|PLN|QAR|RMB|RON|RUB|SAR|SEK|SGD|THB|TRY|TWD|UAH|USD"
    "|VND|ZAR|Rs|Euro|Dollar|Pound)"
)
_NUMBER_PREFIX = (
    "(?i:fig(?:ure)?|table|chart|graph|appendix|annex|exhibit|schedule|chapter|section|clause"
    "|article|part|eq(?:uation)?|step|phase|experiment|item|no|room|suite|unit|flat|model|version"
    "|iso|total|approx|about|max|min|year|fy|ad|spring|summer|autumn|fall|winter|in|since|from"
    "|until|before|after|by|circa|ca?|est|born|died|founded|built|revised|updated)"
)
_NAME = (
    rf"(?!{_MONTH}\b|(?:{_CURRENCY}|{_NUMBER_PREFIX})s?\.?\s+(?:\d|[A-Z]\d*\)|[IVX]+\)))"
    r"(?:(?:van|von|de|der)\ )*\p{Lu}[\p{L}\p{M}'’.-]{0,40}+"
)
_LINE_START = r"(?<=(?:\A|[\r\n])[ \t#*_]{0,16})"
_CLAUSE_START = r"""(?<=(?:\A|\n[ \t\r]{0,8}\n|[.:;!?]["”')]?\s|[;,]\s(?:and|or)\s)[\s#*]{0,16})"""

AUTHORS = rf"{_NAME}(?:,?\s+(?:(?:and|&|of|for)\s+)?{_NAME}){{0,6}}(?:\s+et\s+al\.?)?"
YEAR = r"(?:(?:1[5-9]|20)\d\d[a-z]?\b|n\.\s?d\.)"
YEAR_AND_PAGE = rf"{YEAR}(?:[,:]\s*(?:{LOCATOR}|{NOTE_NUMBERS}\b))?"
CITATION = rf"""
      \( (?:(?:see|also|cf\.|e\.g\.,?)\s+){{0,2}}                    # (Reed, 2015, p. 3; Cho 2019)
         {AUTHORS},?\s+{YEAR_AND_PAGE} (?:[;,]\s*(?:{AUTHORS},?\s+)?{YEAR_AND_PAGE}){{0,20}} \)
    | \( (?:{AUTHORS},?\s+|[Ii]bid\.?,?\s*)?{LOCATOR} \) | \([Ii]bid\.?\)           # (p. 3)
    | {NOTE_MARKER}
    | (?<=\p{{Ll}}{{4}}[.,;!?]|[\p{{L}}.,!?]["”’][.,]?) {NOTE_NUMBERS} (?=\s|\Z)         # a note.1
"""
"""A verbose pattern for the citations that no other text resembles."""

_MARKER = regex.compile(
    rf"""(?=[(\[\d¹²³⁴-⁹>•◦▪‣–*+-]|\b(?:[a-zA-Z]{{1,5}}+[.)]|(?i:page)))       # a fast prefilter
    (?: {CITATION}
    | {_LINE_START} (?: [-+*•◦▪‣–](?=[ \t]) | >++(?!=|\ ?[\d\p{{Sc}}])        # a bullet
        | (?i:page)\ \d+(?:\ of\ \d+)?(?=[ \t\r]*(?:\n|\Z)) )
    | (?<!\S) \((?:[a-z]|[ivx]{{2,5}})\) (?=\s)                               # (a), (iv)
    | {_CLAUSE_START} {NOT_A_VALUE} (?:
          \(?(?:\d{{1,3}}|[a-zA-Z]|[ivx]{{2,5}})\) (?=\s)                     # 1), (2), b)
        | \d{{1,3}}(?:\.\d{{1,3}})*\. (?=[ \t]+\D) )                          # 1., 4.2.
    | {_LINE_START}{_CLAUSE_START} (?:[a-z]|[ivx]{{2,5}}|[IVX]{{2,5}})\. (?=[ \t])
    | (?:{_LINE_START}|{_CLAUSE_START}) {NOT_A_VALUE}
        \d{{1,3}}(?:\.\d{{1,3}})+\.?                                          # 4.2, not 2.4 GHz
        (?=[ \t]+["“*]*\p{{Lu}}(?!\p{{Lu}}\p{{Ll}}|illion))
    | (?=\d) (?<=\b(?i:(?:sub-?)?(?:clause|section|paragraph)|chapter|appendix|annex|page)s?\s
        | \b(?:Article|Schedule|Exhibit|Figure|Table)s?\s | \b(?i:pp?|fig)\.\s? | §\s?)
        (?P<number>\d{{1,3}}(?:\.\d{{1,3}})*+(?:\(\w{{1,4}}\))*+(?![\w%]|,\d))  # clause 4.2(b)
        (?:(?:\s?[-–]\s?|\s(?:and|or|to)\s)(?&number)(?!\s(?:day|week|month|year)))?
    )""",
    regex.VERBOSE,
)
# These are also written like quantities, so they are markers only in an ascending sequence.
_SEQUENCE_MARKERS = tuple(
    regex.compile(pattern, regex.MULTILINE)
    for pattern in (
        r"\((\d{1,3})\)",
        r"^[ \t]*+(\d{1,3})(?:[.)](?=[ \t])|(?=[ \t]+\p{Lu}))",
        r"^[ \t\f]*+(?:- )?(\d{1,4})(?: -)?(?=[ \t\r]*$)",
    )
)
_FOLLOWS_LINE_START = regex.compile(_LINE_START)


def mask_markers(text: str) -> str:
    """Replace each marker with whitespace of the same length, so that spans stay valid.

    A marker that starts a line becomes a blank line, which keeps list items apart. A text that has
    no letters outside its markers is returned unchanged.
    """
    parts, position = list[str](), 0
    for start, end in sorted(_find_markers(text)):
        if (start := max(start, position)) < end:
            starts_item = _FOLLOWS_LINE_START.match(text, start) and text[start] not in "[>"
            parts += text[position:start], ("\n" if starts_item else "").ljust(end - start)
            position = end
    masked_text = "".join(parts) + text[position:]
    return masked_text if any(map(str.isalpha, masked_text)) else text


def _find_markers(text: str) -> Iterator[Span]:
    yield from (match.span() for match in _MARKER.finditer(text))
    for pattern in _SEQUENCE_MARKERS:
        matches = list(pattern.finditer(text))
        offsets = [int(match[1]) - index for index, match in enumerate(matches)]
        for index, match in enumerate(matches):  # consecutive numbers have equal offsets
            if offsets[max(0, index - 1) : index + 2].count(offsets[index]) > 1:
                yield match.span()
