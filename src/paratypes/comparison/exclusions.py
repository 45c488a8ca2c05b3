"""Cited quotations and reference lists: the parts of a suspect that are not matched."""

from collections.abc import Iterator
from itertools import pairwise

import regex

from paratypes.comparison.markers import AUTHORS, CITATION, YEAR, YEAR_AND_PAGE
from paratypes.comparison.sentences import normalize_text, strip_span
from paratypes.core.spans import Span
from paratypes.results import Exclusion

MIN_QUOTATION_WORDS = 3
"""Shorter text in quotation marks is usually a term or a title."""
MAX_CITATION_DISTANCE = 200
"""The maximum number of characters between a quotation and a citation in its sentence."""
MAX_FOOTNOTE_DISTANCE = 3_000
MAX_REFERENCE_CHARACTERS = 600
MIN_REFERENCE_TERM_DENSITY = 0.7
"""The minimum fraction of content words in a reference without an author. Prose has about 0.5."""

_IN_PARAGRAPH = r"(?!\n[ \t\r]*\n)"
_INLINE_QUOTATION = regex.compile(
    rf"""
      [“„«] (?:{_IN_PARAGRAPH}[^“”„«»])++ [”“»]
    | (?<![\w.,!?])"(?=\S) (?:{_IN_PARAGRAPH}[^"“])+? (?<=\S)["”](?!\p{{L}})
    | (?<![\w.,!?])['‘](?=\p{{L}}) (?:{_IN_PARAGRAPH}(?!(?<!\w)['‘]\p{{L}}).)+?
        (?<=\S)['’](?!\p{{L}}|(?<=s.)\s\p{{Ll}})                     # not the beavers' dams
    """,
    regex.VERBOSE | regex.DOTALL,
)
_BLOCK_QUOTATION = regex.compile(
    r"""
      (?P<marked>^>.*(?:\n>.*)*)                                     # Markdown
    | :[ \t\r]*\n (?:[ \t\r]*\n)?                                    # a paragraph after a colon
      (?: (?:\t|\ {4})[ \t]*+ \K (?![-*•]|\(?\w{1,3}[.)]) (?P<marked>\S.*(?:\n(?:\t|\ {4}).*)*)
        | (?<=\n[ \t\r]*\n) \K (?![-*•>"“‘']|\(?\w{1,3}[.)]) \S.*(?:\n[ \t]*\S.*)* )
    """,
    regex.VERBOSE | regex.MULTILINE,
)
_NARRATIVE_CITATION = rf"(?<=\p{{Lu}}[\p{{L}}'’-]{{1,40}}\s|\bal\.\s)\({YEAR_AND_PAGE}\)"
_CITATION = regex.compile(
    rf"{CITATION} | {_NARRATIVE_CITATION} | \({AUTHORS},?\s\d{{1,4}}(?:[-–]\d+)?\)(?=[.,;]|\s*$)",
    regex.VERBOSE,
)
# Directly after a quotation, a name, a number or a link is enough: (Reed), (23), ([source](URL)).
_ADJACENT_CITATION = regex.compile(
    rf"""[.,]?\s{{0,4}} (?: {CITATION} | \({AUTHORS}(?:,?\s\d[\d:.–-]*)?\)
        | \((?:{YEAR_AND_PAGE}|\d[\d–-]*)\) | \(?(?:\[[^\]\n]{{1,80}}\]\(|<)?https?://
        | [—–-]{{1,2}}\s?{AUTHORS},?\s\(?{YEAR} )""",
    regex.VERBOSE,
)
_SENTENCE_BREAK = regex.compile(
    r"""(?<!\b(?:\p{L}|al|pp|Dr|Mrs?|Ms|Prof))[.!?]["”’']?\s+(?=["“‘']?\p{Lu})|\n[ \t\r]*\n"""
)
_FINAL_CITATION = regex.compile(rf"[.!?]\s(?=\()(?:{_CITATION.pattern})\s*\Z", regex.VERBOSE)
_FOOTNOTE = regex.compile(
    rf"""(?=(?:{_IN_PARAGRAPH}[\s\S])*?[¹²³⁴-⁹†‡])                   # the paragraph has a marker
    (?:{_IN_PARAGRAPH}[\s\S])*+ \s+ (?P<note>.+)""",
    regex.VERBOSE,
)
_SHORT_FOOTNOTE = regex.compile(
    rf"""Ibid\b.* | {AUTHORS}, (?:\ ["“‘*]?[\p{{Lu}}\d].{{0,80}},["”’*]?)?    # Ito, Owls, 4.
        \ (?:pp?\.\ ?)?\d{{1,4}}(?:[-–]\d+)?\.?\s*""",
    regex.VERBOSE,
)

_HEADING = r"""[ \t#*_]*+(?:\d+\.?\s)?(?i:(?:list\ of\ )?references?(?:\ list|\ cited)?|sources
    |(?:selected\ )?bibliography|(?:works|literature|sources)\ (?:cited|consulted))[ \t\r:*_]*+$"""
_LABEL = r"(?:\[\d+\]|\d{1,3}[.)]|[-*•])[ \t]+"
_SURNAME = r"(?:(?:van|von|de|der)\ )*\p{Lu}[\p{L}\p{M}'’-]+"
_INITIALS_AUTHOR = rf"{_SURNAME},\ \p{{Lu}}\.|{_SURNAME}\ \p{{Lu}}{{1,3}}[.,]"
_ENTRY_START = rf"""{_INITIALS_AUTHOR}
    | {_SURNAME},\ {_SURNAME}(?:\ \p{{Lu}}\w*)?(?:\.|,\ and|,\ et)
    | (?:\p{{Lu}}\.\ ?)+{_SURNAME}(?:,|\ and|\ et)
    | {AUTHORS}\ \({YEAR}[^()]{{0,20}}\)[.,]?\ \P{{Ll}}"""
_ENTRY_BOUNDARY = regex.compile(
    rf"^(?=[ \t]*+(?:\r?$|{_LABEL}|{_ENTRY_START}))|^(?={_HEADING})|(?<=^{_HEADING}\n)",
    regex.VERBOSE | regex.MULTILINE,
)
_REFERENCES_HEADING = regex.compile(_HEADING, regex.VERBOSE)
_AUTHOR_ENTRY = regex.compile(rf"(?:{_LABEL})?(?:{_ENTRY_START})", regex.VERBOSE)
_STRICT_ENTRY = regex.compile(
    rf"{_LABEL}(?:{_INITIALS_AUTHOR})|{_SURNAME},\ \p{{Lu}}\.", regex.VERBOSE
)
_FIELD_SEPARATOR = regex.compile(r"""[.,:)]["”’*]?\s["“‘*(]?[\p{Lu}\d]|://|www\.""")
_PUBLICATION_DATA = regex.compile(rf"\b{YEAR}|https?://|www\.|\bdoi\b")


def find_exclusions(text: str) -> tuple[Exclusion, ...]:
    """Return the cited quotations and reference lists of `text`, in order and without overlap."""
    candidates = [Exclusion("references", span) for span in _find_reference_lists(text)]
    candidates += (Exclusion("quotation", span) for span in _find_cited_quotations(text))
    exclusions: list[Exclusion] = []
    for candidate in sorted(candidates, key=lambda item: (item.span2[0], -item.span2[1])):
        if not exclusions or exclusions[-1].span2[1] <= candidate.span2[0]:
            exclusions.append(candidate)
    return tuple(exclusions)


def _find_cited_quotations(text: str) -> Iterator[Span]:
    for match in _INLINE_QUOTATION.finditer(text):
        start, end = match.span()
        if len(match[0].split()) >= MIN_QUOTATION_WORDS and (
            _is_cited_before(text, start)
            or _has_cited_lead_in(text, start)
            or _is_cited_after(text, end)
            or _has_footnote(text, end)
        ):
            yield start, end
    for match in _BLOCK_QUOTATION.finditer(text):
        start, end = strip_span(text, *match.span())
        if match["marked"]:
            is_cited = _CITATION.search(text, max(start, end - MAX_CITATION_DISTANCE // 2), end)
            is_cited = is_cited or _ADJACENT_CITATION.match(text, end)
        else:  # style guides put the citation of a block quotation after its last period
            is_cited = _FINAL_CITATION.search(text, max(start, end - MAX_CITATION_DISTANCE), end)
        if is_cited or (match["marked"] and _has_cited_lead_in(text, start)):
            yield start, end


def _has_cited_lead_in(text: str, position: int) -> bool:
    """Return whether a sentence with a citation and a final colon precedes `position`."""
    end = strip_span(text, max(0, position - MAX_CITATION_DISTANCE), position)[1]
    return text.endswith(":", 0, end) and _is_cited_before(text, end)


def _is_cited_before(text: str, position: int) -> bool:
    """Return whether the sentence has a citation before `position`."""
    start = max(0, position - MAX_CITATION_DISTANCE)
    breaks = _SENTENCE_BREAK.finditer(text, start, position + 2)  # its lookahead reads 2 characters
    boundaries = [match.end() for match in breaks if match.start() < position]
    return bool(_CITATION.search(text, min(position, max(boundaries, default=start)), position))


def _is_cited_after(text: str, position: int) -> bool:
    """Return whether a citation follows the quotation that ends at `position`, in its sentence."""
    end = position + MAX_CITATION_DISTANCE
    citation = _CITATION.search(text, position, end)
    return bool(
        _ADJACENT_CITATION.match(text, position, end)
        or (citation and not _SENTENCE_BREAK.search(text, position - 2, citation.start()))
    )


def _has_footnote(text: str, position: int) -> bool:
    """Return whether the paragraph has a footnote marker after `position`, and a citation next."""
    match = _FOOTNOTE.match(text, position, position + MAX_FOOTNOTE_DISTANCE)
    return bool(match and (_SHORT_FOOTNOTE.fullmatch(match[1]) or _is_reference(match[1])))


def _find_reference_lists(text: str) -> Iterator[Span]:
    """Yield runs of entries that follow a heading, or that begin with two unambiguous entries.

    Each entry is validated, so a heading such as "References" excludes no prose after it.
    """
    boundaries = [0, *(match.start() for match in _ENTRY_BOUNDARY.finditer(text)), len(text)]
    spans = [strip_span(text, *span) for span in pairwise(boundaries)]
    run: list[Span] = []
    miss_count = 2
    for start, end in (*(span for span in spans if span[0] < span[1]), (0, 0)):
        entry, is_in_list = text[start:end], miss_count < 2
        if (is_in_list or _STRICT_ENTRY.match(entry)) and _is_reference(entry):
            run.append((start, end))
            miss_count = 0 if is_in_list or len(run) > 1 else miss_count
            continue
        if is_in_list and run and not _REFERENCES_HEADING.fullmatch(text, *run[-1]):
            yield run[0][0], run[-1][1]
        # A list continues after one other paragraph, such as a subheading or an undated entry.
        run, miss_count = [], miss_count + 1
        if _REFERENCES_HEADING.fullmatch(entry):
            run, miss_count = [(start, end)], 0


def _is_reference(entry: str) -> bool:
    if len(entry) > MAX_REFERENCE_CHARACTERS or not _PUBLICATION_DATA.search(entry):
        return False
    normalized = normalize_text(entry)
    has_few_function_words = len(normalized.terms) >= MIN_REFERENCE_TERM_DENSITY * len(
        set(normalized.stems)
    )
    has_fields = bool(_FIELD_SEPARATOR.search(entry))
    return bool(_AUTHOR_ENTRY.match(entry)) or (has_few_function_words and has_fields)
