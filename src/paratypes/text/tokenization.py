"""Word and sentence segmentation. Spans index the original, unnormalized text."""

import regex

from paratypes.core.job_context import raise_if_cancelled
from paratypes.core.spans import Span

_WORD = regex.compile(
    r"""
      (?:https?://|www\.)\S*[\w/]                        # https://example.org/a?b=1
    | \w[\w.+-]{0,63}@\w[\w-]*(?:\.\w[\w-]*)+            # ana@example.org
    | (?:\p{L}\.){2,}                                    # U.S.
    | (?:Mrs?|Ms|Dr|Prof|St|Sen|Rep|Gov|Gen|Lt|Col|Sgt|Jr|Inc|Corp|Co|Ltd|Dept|vs|Fig|approx
        |Jan|Feb|Aug|Sept?|Oct|Nov|Dec)\.(?!\s*$)
    | (?<=\bet\ )al\.(?=\ [(\[])                          # Ito et al. [3]
    | (?<=\w)['’][sS]\b                                  # the 's of Ana's
    | \w+(?:(?:[-&]|['’](?![sS]\b)|(?<=\d)[.,:/](?=\d))\w+)*   # well-known, can't, 3.50
    | \.{2,} | -{2,}
    | (?=\S)\X                                           # punctuation, or an emoji with modifiers
    """,
    regex.VERBOSE,
)
_SENTENCE_TERMINATORS = frozenset(".!?…。")
# Includes footnote markers and zero-width characters, which may also follow a terminator.
_CLOSING_PUNCTUATION = frozenset("\"'”’)]⁰¹²³⁴⁵⁶⁷⁸⁹\u200b\u2060\ufeff")
_BLOCK_BOUNDARY = regex.compile(r"(?>\r\n?|\n)[^\S\r\n]*(?:[\r\n]|[-*•#>]+ |\d+[.)] )")


def find_word_spans(text: str) -> list[Span]:
    """Return the spans of words and punctuation, approximating ETPC's Treebank tokenization."""
    raise_if_cancelled()
    return [match.span() for match in _WORD.finditer(text)]


def split_words(text: str) -> list[str]:
    """Return the text of each span from `find_word_spans`."""
    raise_if_cancelled()
    return [match[0] for match in _WORD.finditer(text)]


def find_sentence_spans(text: str) -> list[Span]:
    """Return sentence spans. Blank lines and list items are boundaries; single newlines are not."""
    sentences: list[Span] = []
    previous_word, follows_terminator = "", False
    for match in _WORD.finditer(text):
        word, (start, end) = match[0], match.span()
        if not sentences or _starts_sentence(text, sentences[-1][1], start, follows_terminator):
            raise_if_cancelled()
            sentences.append((start, end))
        else:
            sentences[-1] = (sentences[-1][0], end)
        # The period after an initial ("J. Smith") or a list number ("1. Install") is no terminator.
        is_initial = len(previous_word) == 1 and previous_word.isupper() and previous_word != "I"
        is_list_number = previous_word.isdigit() and sentences[-1][0] + len(previous_word) == start
        is_terminator = word in _SENTENCE_TERMINATORS and not (is_initial or is_list_number)
        follows_terminator = is_terminator or (follows_terminator and word in _CLOSING_PUNCTUATION)
        previous_word = word
    return sentences


def _starts_sentence(text: str, previous_end: int, start: int, follows_terminator: bool) -> bool:
    if follows_terminator and start > previous_end and not text[start].islower():
        return True
    boundary = _BLOCK_BOUNDARY.search(text, previous_end, start + 8)
    return boundary is not None and boundary.start() < start
