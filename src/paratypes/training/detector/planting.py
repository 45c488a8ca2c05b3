"""Plant one error, addition or omission in the second text of an equivalent pair."""

import random
from collections.abc import Callable
from typing import NamedTuple

import regex
from simplemma import lemmatize

from paratypes.core.spans import Span
from paratypes.corpora.pairs import LabelledPair
from paratypes.results import Change, Effect
from paratypes.training.detector.lexicon import (
    CONTENT_WORD,
    MODIFIER,
    NAME,
    PREPOSITIONAL_PHRASE,
    Lexicon,
    get_context,
)
from paratypes.training.detector.weak_pairs import EQUIVALENT, Mismatch, WeakPair

_NUMBER_WORDS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "twenty")
_CLOSED_CLASSES = (
    _NUMBER_WORDS,
    ("second", "third", "fourth", "fifth", "sixth", "tenth"),
    ("hundred", "thousand", "million", "billion"),
    ("seconds", "minutes", "hours", "days", "weeks", "months", "years"),
)
_NUMBER = regex.compile(rf"\d+|\b(?:{'|'.join(w for words in _CLOSED_CLASSES for w in words)})\b")
_FEMININE = {"he": "she", "his": "her", "him": "her", "himself": "herself", "man": "woman"}
_FEMININE |= {"men": "women", "father": "mother", "son": "daughter", "husband": "wife"}
_MASCULINE = {feminine: masculine for masculine, feminine in reversed(_FEMININE.items())}
_GENDERED = regex.compile(rf"(?i)\b(?:{'|'.join(_FEMININE | _MASCULINE)})\b")
_AUXILIARY = regex.compile(
    r"\b(?:is|are|was|were|will|would|should|could|must|(?:has|have|had)(?= (?:been|\w+ed)\b))"
    r"(?= (?!not|never|no\b))"
)
_PAST_VERB = regex.compile(r"(?<=\b(?:s?he|they|we|I|who|\p{Lu}\w+) )(?:[a-z]{2,}ed|said)\b(?! by)")
_NEGATION = regex.compile(r" (?:not(?! only)|never|no longer)\b|(?<!ca|wo)n['’]t\b")
_CLAUSE = regex.compile(r", [^,.;\"“”]{10,70}(?=\.$)|, (?:who|which) [^,.]+,| and [\w-]+(?=[,.])")
_BEFORE_NOUN = regex.compile(r"(?<=\b(?:[Tt]he|his|her|their|its|of|with) )(?=[a-z]{4})")
_AFTER_PHRASE = regex.compile(r"(?<=[a-z]{4})(?=[,.](?: |$)| (?:and|in|to|for|on) )")
_MAX_ATTEMPTS = 20
_MAX_DETAIL_CHARACTERS = 45
"""A longer addition is labelled a non-paraphrase; a shorter one gets no verdict."""


class Edit(NamedTuple):
    span: Span
    replacement: str
    effect: Effect = "alters"


type Rule = Callable[[LabelledPair, Lexicon, random.Random], Edit | None]


def plant_edit(pair: LabelledPair, lexicon: Lexicon, rng: random.Random) -> LabelledPair:
    """Return `pair` with one edit whose effect is known, or unchanged if no rule applies."""
    for rule in rng.choices(list(_RULE_WEIGHTS), list(_RULE_WEIGHTS.values()), k=_MAX_ATTEMPTS):
        edit = rule(pair, lexicon, rng)
        if edit and edit.replacement.lower() != pair.text2[slice(*edit.span)].lower():
            return _apply_edit(pair, edit)
    return pair


def replace_span(text: str, span: Span, replacement: str) -> str:
    """Replace `span`, keeping an initial capital."""
    if text[slice(*span)][:1].isupper():
        replacement = replacement[:1].upper() + replacement[1:]
    return text[: span[0]] + replacement + text[span[1] :]


def choose_match(
    pattern: regex.Pattern[str], text: str, rng: random.Random
) -> regex.Match[str] | None:
    matches = list(pattern.finditer(text))
    return rng.choice(matches) if matches else None


def _apply_edit(pair: LabelledPair, edit: Edit) -> WeakPair:
    start, end = edit.span
    removed = regex.escape(pair.text2[start:end].strip(" ,"))
    counterparts = list(regex.finditer(rf"(?i)\b{removed}\b", pair.text1)) if removed else []
    spans1 = (counterparts[0].span(),) if len(counterparts) == 1 else ()
    spans2 = ((start, start + len(edit.replacement)),) if edit.replacement else ()
    is_altered = edit.effect == "alters"
    return WeakPair(
        pair.text1,
        replace_span(pair.text2, edit.span, edit.replacement),
        has_verdict=is_altered or len(edit.replacement) > _MAX_DETAIL_CHARACTERS,
        mismatch=Mismatch(alters=1, unrelated=0)
        if is_altered
        else EQUIVALENT._replace(**{edit.effect: 1}),
        planted=Change("non-paraphrase", spans1, spans2, effect=edit.effect),
    )


def _replace_number(pair: LabelledPair, _: Lexicon, rng: random.Random) -> Edit | None:
    """12 / 21; three / five; million / billion"""
    if not (match := choose_match(_NUMBER, pair.text2, rng)):
        return None
    if not match[0].isdecimal():
        return Edit(match.span(), rng.choice(next(c for c in _CLOSED_CLASSES if match[0] in c)))
    index = rng.randrange(len(match[0]))
    other_digit = f"{match[0][:index]}{rng.randint(1, 9)}{match[0][index + 1 :]}"
    other_value = str(rng.randint(2, 10 ** len(match[0])))
    return Edit(match.span(), rng.choice((other_digit, other_value)))


def _replace_name(pair: LabelledPair, lexicon: Lexicon, rng: random.Random) -> Edit | None:
    """in Oslo / in Lima"""
    match = choose_match(NAME, pair.text2, rng)
    if not match or not lexicon.names or not (match.start() or " " in match[0]):
        return None
    return Edit(match.span(), rng.choice(lexicon.names))


def _swap_gender(pair: LabelledPair, _: Lexicon, rng: random.Random) -> Edit | None:
    """he said / she said, if the first text has only the original gender"""
    if not (match := choose_match(_GENDERED, pair.text2, rng)):
        return None
    opposites = _FEMININE if match[0].lower() in _FEMININE else _MASCULINE
    gendered_words = {word.lower() for word in _GENDERED.findall(pair.text1)}
    is_determined = gendered_words and gendered_words <= opposites.keys()
    return Edit(match.span(), opposites[match[0].lower()]) if is_determined else None


def _toggle_negation(pair: LabelledPair, _: Lexicon, rng: random.Random) -> Edit | None:
    """is safe / is not safe; agreed / did not agree"""
    if match := choose_match(_NEGATION, pair.text2, rng):
        return Edit(match.span(), "")
    if rng.random() < 0.4 and (match := choose_match(_PAST_VERB, pair.text2, rng)):
        negation = rng.choice(("did not", "didn't", "failed to"))
        return Edit(match.span(), f"{negation} {lemmatize(match[0], 'en')}")
    match = choose_match(_AUXILIARY, pair.text2, rng)
    negation = rng.choices(("not", "never", "no longer"), (8, 1, 1))[0]
    return Edit((match.end() + 1, match.end() + 1), f"{negation} ") if match else None


def _replace_by_antonym(pair: LabelledPair, lexicon: Lexicon, rng: random.Random) -> Edit | None:
    """rose / fell"""
    matches = [match for match in CONTENT_WORD.finditer(pair.text2) if match[0] in lexicon.antonyms]
    if not matches:
        return None
    match = rng.choice(matches)
    return Edit(match.span(), rng.choice(lexicon.antonyms[match[0]]))


def _replace_word(pair: LabelledPair, lexicon: Lexicon, rng: random.Random) -> Edit | None:
    """the harbour / the budget"""
    match = choose_match(CONTENT_WORD, pair.text2, rng)
    words = match and lexicon.words_by_context.get(get_context(match))
    return Edit(match.span(), rng.choice(words)) if match and words else None


def _omit_detail(pair: LabelledPair, _: Lexicon, rng: random.Random) -> Edit | None:
    """a small boat / a boat; left on Monday / left"""
    pattern = rng.choice((MODIFIER, PREPOSITIONAL_PHRASE, PREPOSITIONAL_PHRASE, _CLAUSE))
    match = choose_match(pattern, pair.text2, rng)
    return Edit(match.span(), "", "omits") if match else None


def _add_detail(pair: LabelledPair, lexicon: Lexicon, rng: random.Random) -> Edit | None:
    """the boat / the small boat; left / left on Monday"""
    pattern, details = rng.choices(
        ((_BEFORE_NOUN, lexicon.modifiers), (_AFTER_PHRASE, lexicon.phrases)), (2, 1)
    )[0]
    match = choose_match(pattern, pair.text2, rng)
    return Edit(match.span(), rng.choice(details), "adds") if match and details else None


def _add_sentence(pair: LabelledPair, lexicon: Lexicon, rng: random.Random) -> Edit:
    sentence, end = rng.choice(lexicon.texts), len(pair.text2)
    return Edit(*rng.choice((((0, 0), f"{sentence} "), ((end, end), f" {sentence}"))), "adds")


_RULE_WEIGHTS: dict[Rule, float] = {
    _replace_number: 3,
    _replace_name: 2,
    _swap_gender: 4,
    _toggle_negation: 1.5,
    _replace_by_antonym: 3,
    _replace_word: 1,
    _omit_detail: 3,
    _add_detail: 2,
    _add_sentence: 0.3,
}
"""A rule that seldom applies has a higher weight."""
