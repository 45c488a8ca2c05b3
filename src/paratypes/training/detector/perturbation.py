"""Random edits of a pair's second text whose effect is unknown, for a teacher to label."""

import random
from collections.abc import Callable

import regex

from paratypes.core.spans import Span
from paratypes.corpora.pairs import LabelledPair
from paratypes.text.tokenization import find_word_spans
from paratypes.training.detector.lexicon import CONTENT_WORD, FUNCTION_WORDS, NAME, Lexicon
from paratypes.training.detector.planting import choose_match, replace_span
from paratypes.training.detector.weak_pairs import WeakPair

_OPERATOR_CLASSES = (
    "all/most/some/many/few/a few/several/no/every/each/both/any/half of/only",
    "at least/at most/more than/less than/fewer than/up to/over/under/about/nearly/almost/exactly",
    "may/might/must/should/will/can/could/would/has to/have to/needs to/is likely to",
    "if/only if/unless/even if/when/because/although/while/after/before/until/since/once/so that",
    "always/often/usually/sometimes/rarely/never/still/already/also/again/only/just/even/hardly",
    "and/or/but/so",
    "to/from/for/against/with/without/by/in/near/inside/outside/above/below/during",
    "I/we/you/they/he/she",
    "my/our/your/their/his/her",
    "is/was/will be/has been/may be/used to be",
)
_OPERATORS = [
    (regex.compile(rf"(?i)\b(?:{words.replace('/', '|')})\b(?!['’-])"), words.split("/"))
    for words in _OPERATOR_CLASSES
]
_ADVERBS = """only just even almost also still allegedly reportedly probably really actually
    simply partly already apparently indeed"""
_NUMBER = regex.compile(r"\d[\d,.]*\d|\d")
_MAX_ATTEMPTS = 10

type Perturbation = Callable[[str, Lexicon, random.Random], str]


def perturb_pair(pair: LabelledPair, lexicon: Lexicon, rng: random.Random) -> WeakPair:
    """Return an unlabelled copy of `pair` with one random edit, which may keep the meaning."""
    for perturb in rng.choices(list(_WEIGHTS), list(_WEIGHTS.values()), k=_MAX_ATTEMPTS):
        if (text := perturb(pair.text2, lexicon, rng)).strip() and text != pair.text2:
            return WeakPair(pair.text1, text)
    return WeakPair(pair.text1, pair.text2)


def _substitute_phrase(text: str, lexicon: Lexicon, rng: random.Random) -> str:
    """A substitution that occurs in a labelled pair: pays for / covers; accused / convicted"""
    words = find_word_spans(text)
    phrases = {
        (start, end): phrase
        for index, (start, _) in enumerate(words)
        for _, end in words[index : index + 4]
        if (phrase := text[start:end].lower()) in lexicon.substitutions
        and phrase not in FUNCTION_WORDS
    }
    if not phrases:
        return text
    span = rng.choice(list(phrases))
    return replace_span(text, span, rng.choice(lexicon.substitutions[phrases[span]]))


def _substitute_operator(text: str, _: Lexicon, rng: random.Random) -> str:
    """all / most; before / after"""
    pattern, words = rng.choice(_OPERATORS)
    match = choose_match(pattern, text, rng)
    return replace_span(text, match.span(), rng.choice(words)) if match else text


def _swap_phrases(text: str, _: Lexicon, rng: random.Random) -> str:
    """Ana paid Bo / Bo paid Ana"""
    pattern = rng.choice((NAME, NAME, _NUMBER, CONTENT_WORD))
    spans: list[Span] = [match.span() for match in pattern.finditer(text)]
    if len(spans) < 2:
        return text
    first, second = sorted(rng.sample(spans, 2))
    swapped = replace_span(text, second, text[slice(*first)])
    return replace_span(swapped, first, text[slice(*second)])


def _delete_words(text: str, _: Lexicon, rng: random.Random) -> str:
    words = text.split(" ")
    start = rng.randrange(len(words))
    return " ".join(words[:start] + words[start + rng.choice((1, 1, 1, 2, 3, 5)) :])


def _insert_adverb(text: str, _: Lexicon, rng: random.Random) -> str:
    match = choose_match(CONTENT_WORD, text, rng)
    adverb = rng.choice(_ADVERBS.split())
    return replace_span(text, match.span(), f"{adverb} {match[0]}") if match else text


_WEIGHTS: dict[Perturbation, float] = {
    _substitute_phrase: 5,
    _substitute_operator: 8,
    _swap_phrases: 2,
    _delete_words: 1,
    _insert_adverb: 0.5,
}
