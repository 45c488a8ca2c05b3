"""Infer the effect of a change from its words, because a response does not state it."""

from collections import Counter
from dataclasses import replace

from paratypes.core.spans import Span
from paratypes.results import Change
from paratypes.text.quantities.qualifiers import is_negation
from paratypes.text.tokenization import split_words

_DIRECTIONAL_TYPES = ("addition-deletion", "entailment")
_FILLER_WORDS = frozenset(
    split_words("a an the that which who is are was were to of in order for and then also")
)


def infer_effect(change: Change, text1: str, text2: str) -> Change:
    """Set the effect of an addition, deletion or entailment whose one side extends the other.

    "a man" => "a drunk man" adds, "in order to" => "to" has no effect, and "" => "not" alters.
    Any other change keeps the default effect of `Change`.
    """
    words1, words2 = _count_words(text1, change.spans1), _count_words(text2, change.spans2)
    removed, added = words1 - words2, words2 - words1
    if change.type not in _DIRECTIONAL_TYPES or bool(removed) == bool(added):
        return change
    differing_words = set(removed or added)
    if change.preserves_meaning and differing_words <= _FILLER_WORDS:
        return change
    if not change.preserves_meaning and any(map(is_negation, differing_words)):
        return replace(change, effect="alters")
    return replace(change, effect="omits" if removed else "adds")


def _count_words(text: str, spans: tuple[Span, ...]) -> Counter[str]:
    words = (word for start, end in spans for word in split_words(text[start:end]))
    return Counter(word.lower() for word in words if word[0].isalnum())
