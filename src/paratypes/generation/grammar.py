"""Guards against the grammar errors that a model's edits typically introduce."""

import re
from collections import Counter
from collections.abc import Collection
from functools import lru_cache

from paratypes.generation.rules.sentence import Sentence

_ERROR_CONTEXTS = (
    ("PAST", "HAVE ADV* _", "PARTICIPLE"),  # has hid
    ("to", "_ on|at|in|by|during|before|after", ""),  # plan to on Monday buy
)
"""A tag, a context in which it is an error, and a tag that exempts the word."""
_STRANDED_PREPOSITION = re.compile(r"\b(?:before|after|during|until|since|at|of|from)(?=[,.!?]|$)")
_AGENT_BEFORE_VERB = ("by", "_ DET* WORD|me|us|him|her|them ,* and|but|or ADV* PAST|THIRD")


def has_new_grammar_error(paraphrase_types: Collection[str], original: str, rewrite: str) -> bool:
    """Compare the error counts of both texts, since the patterns also match some correct text."""
    types = frozenset(paraphrase_types)
    return bool(_count_errors(types, rewrite) - _count_errors(types, original))


@lru_cache(256)  # every proposal for a passage has the same original
def _count_errors(paraphrase_types: frozenset[str], text: str) -> Counter[str]:
    sentence = Sentence(text)
    counts = Counter(
        context
        for tag, context, exempt_tag in _ERROR_CONTEXTS
        for index in sentence.find_indices(tag, context)
        if exempt_tag not in sentence.tokens[index].tags
    )
    if "order" in paraphrase_types:
        counts["stranded"] = len(_STRANDED_PREPOSITION.findall(text))
    if "diathesis" in paraphrase_types:  # the coordinated verb would get the new subject
        counts["agent"] = len(list(sentence.find_indices(*_AGENT_BEFORE_VERB)))
    if "synonym" in paraphrase_types:  # reserve a reservation
        stems = re.findall(r"\b(\w{6})", text.lower())
        counts["stem"] = len(stems) - len(set(stems))
    if "direct-indirect" in paraphrase_types:
        counts["modal"] = len(re.findall(r"(?i)\b(?:can(?:not)?|could(?:n)?|may|might)\b", text))
    return counts
