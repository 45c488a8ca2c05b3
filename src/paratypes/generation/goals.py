"""The conditions of each goal that need no model."""

import regex

from paratypes.core.requests import RewriteRequest
from paratypes.text.tokenization import find_sentence_spans

OMITTING_GOALS = ("shorter", "simpler")
MAX_SHORTER_RATIO = 0.9
_CONTRACTION = regex.compile(
    r"(?i)\w(?:n['’]t|['’](?:re|ve|ll|m|d))\b|\b(?:it|that|there|let)['’]s\b"
)
_SYLLABLE = regex.compile(r"(?i)(?!(?<=[aeiouy][^aeiouy\W]+)(?:es?|(?<![dt])ed)\b)[aeiouy]+|\d")
"""A digit, or a group of vowels other than a silent final "e"."""


def count_contractions(text: str) -> int:
    return len(_CONTRACTION.findall(text))


def meets_goal(request: RewriteRequest, rewrite: str) -> bool:
    if request.goal == "shorter":
        return len(rewrite.split()) <= MAX_SHORTER_RATIO * len(request.text.split())
    if request.goal == "formal":
        frozen_text = " ".join(request.text[slice(*span)] for span in request.frozen_spans)
        return count_contractions(rewrite) <= count_contractions(frozen_text)
    if request.goal == "simpler":
        is_contracted = count_contractions(rewrite) > count_contractions(request.text)
        gain = _measure_complexity(request.text) - _measure_complexity(rewrite)
        return gain > is_contracted  # a contraction alone is not simpler
    return True


def _measure_complexity(text: str) -> float:
    """Return the number of syllables per sentence, as readability formulas use it."""
    return len(_SYLLABLE.findall(text)) / max(1, len(find_sentence_spans(text)))
