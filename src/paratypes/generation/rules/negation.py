"""Move a negation between a verb and its object, adding or removing do-support."""

from collections.abc import Iterator

from paratypes.generation.edits import Edit
from paratypes.generation.rules.lexicon import load_verb_forms
from paratypes.generation.rules.sentence import Sentence

# Each negative quantifier, and the indefinite that replaces it after a negated verb.
_NEGATIVE_INDEFINITE_PAIRS = (
    ("no one", "anyone"),
    ("nobody", "anybody"),
    ("nothing", "anything"),
    ("nowhere", "anywhere"),
    ("none", "any"),
    ("no", "any"),
    ("no", "a"),
    ("no", "an"),
)
# These exclude "no longer", "no doubt", "nothing but", "any of them" and "a lot".
_OBJECT_CONTEXTS = {
    "no": "_ WORD!longer|doubt|matter|sooner|fewer|less|ADV ~but|and|or",
    "none": "_ of",
    "any": "_ WORD!longer|ADV",
    "a": "_ WORD!lot|bit|little|few|couple|single|great|good ~but",
}
_SUBJECT_CONTEXT = "SUBJ|WORD|who|which|that|this!ADV|LINK _"
_AUXILIARY_CONTEXT = "HAVE|BE|will|would|should|must|shall!NOT|having|being|be _"
_IRREGULAR_NEGATIVES = {"won't": "will", "can't": "can", "cannot": "can", "shan't": "shall"}


def propose_negation_edits(sentence: Sentence) -> Iterator[Edit]:
    verbs = load_verb_forms()
    for index, token in enumerate(sentence.tokens):
        if token.text not in verbs or token.text in ("be", "is", "was", "been", "being"):
            continue
        for negative, indefinite in _NEGATIVE_INDEFINITE_PAIRS:
            if indefinite not in ("a", "an") and (stop := _match_object(sentence, index, negative)):
                yield from _move_negation_to_verb(sentence, index, stop, indefinite)
            if stop := _match_object(sentence, index, indefinite, is_partitive=negative == "none"):
                yield from _move_negation_to_object(sentence, index, stop, negative)


def _match_object(
    sentence: Sentence, verb_index: int, phrase: str, *, is_partitive: bool = False
) -> int | None:
    """Return the index after `phrase` if the verb's object starts with it, or else `None`."""
    start = verb_index + 1
    stop = start + len(phrase.split())
    if " ".join(token.text for token in sentence.tokens[start:stop]) != phrase:
        return None
    context_key = "a" if phrase == "an" else phrase
    context = "_ of" if is_partitive else _OBJECT_CONTEXTS.get(context_key, "_ !but")
    return stop if sentence.matches_context(context, start, stop) else None


def _move_negation_to_verb(
    sentence: Sentence, verb_index: int, stop: int, indefinite: str
) -> Iterator[Edit]:
    """saw nobody → did not see anybody; has seen nothing → has not seen anything"""
    word = sentence.tokens[verb_index].text
    verb = load_verb_forms()[word]
    if sentence.matches_context(_AUXILIARY_CONTEXT, verb_index, stop):
        yield sentence.replace_tokens(verb_index, stop, f"not {word} {indefinite}")
    elif sentence.matches_context("can|could _", verb_index, stop):
        modal = "cannot" if "can" in sentence.tokens[verb_index - 1].tags else "could not"
        yield sentence.replace_tokens(verb_index - 1, stop, f"{modal} {word} {indefinite}")
    elif sentence.matches_context(_SUBJECT_CONTEXT, verb_index, stop) and word != verb.gerund:
        auxiliary = {verb.base: "do", verb.third_person: "does", verb.past: "did"}.get(word)
        # "Let it show no fear" is not finite, and "they put" may be past or present.
        is_finite = word != verb.base or sentence.matches_context("!AUX PL|i _", verb_index, stop)
        if auxiliary and is_finite and verb.base != verb.past:
            replacement = f"{auxiliary} not {verb.base} {indefinite}"
            yield sentence.replace_tokens(verb_index, stop, replacement)


def _move_negation_to_object(
    sentence: Sentence, verb_index: int, stop: int, negative: str
) -> Iterator[Edit]:
    """did not see anybody → saw nobody; hasn't seen anything → has seen nothing"""
    tokens = sentence.tokens
    start = verb_index - (2 if tokens[verb_index - 1].text == "not" else 1)
    if start < 2 or "NOT" not in tokens[verb_index - 1].tags or sentence.is_initial_position(start):
        return
    has_article = tokens[stop - 1].text in ("a", "an")
    verb = load_verb_forms()[tokens[verb_index].text]
    if has_article and verb.base not in ("have", "need", "require", "get", "receive", "contain"):
        return
    auxiliary = _IRREGULAR_NEGATIVES.get(tokens[start].text, tokens[start].text.removesuffix("n't"))
    finite_form = {"do": verb.base, "does": verb.third_person, "did": verb.past}.get(auxiliary)
    if "AUX" in tokens[start].tags and sentence.matches_context(
        "!please|,|and|but|so _", start, stop
    ):
        verb_phrase = finite_form or f"{auxiliary} {tokens[verb_index].text}"
        yield sentence.replace_tokens(start, stop, f"{verb_phrase} {negative}")
