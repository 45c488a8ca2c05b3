"""Pairs with one synthetic grammar or spelling error in the second text."""

import random
from collections.abc import Callable, Sequence
from dataclasses import replace

from paratypes.core.spans import spans_overlap
from paratypes.corpora.pairs import LabelledPair
from paratypes.text.tokenization import find_word_spans
from paratypes.training.detector.weak_pairs import EQUIVALENT, WeakPair

_WORD_CLASSES = [
    line.split()
    for line in (
        "is are was were be been being has have had does do did",
        "of to in on at by for from with as than",
        "I me he him she her we us they them their his our",
        "that which who whose what where",
        "a an",
    )
]
_FUNCTION_WORDS = [word for words in _WORD_CLASSES for word in words] + ["the", "not", "and", "it"]
_SUFFIXES = ("ing", "ed", "ly", "s", "ion", "ment", "ness", "al", "er")
_LEARNER_ERRORS = {"is": "are", "are": "is", "was": "were", "were": "was", "has": "have"}
_LEARNER_ERRORS |= {"have": "has", "does": "do", "an": "a", "a": "", "the": "", "their": "there"}
_MAX_ATTEMPTS = 20

type Corruption = Callable[[list[str], random.Random], list[str]]


def corrupt_grammar(pair: LabelledPair, rng: random.Random) -> LabelledPair:
    """Add a grammar error typical of generator output. Its effect on the meaning is unknown."""
    return _corrupt_pair(pair, _GRAMMAR_CORRUPTIONS, rng) or pair


def corrupt_fluency(pair: LabelledPair, rng: random.Random) -> LabelledPair:
    """Add a spelling or agreement error to an equivalent pair, which stays equivalent."""
    if corrupted := _corrupt_pair(pair, _FLUENCY_CORRUPTIONS, rng):
        return replace(corrupted, paraphrase=True, has_verdict=True, mismatch=EQUIVALENT)
    return pair


def _corrupt_pair(
    pair: LabelledPair, corruptions: Sequence[Corruption], rng: random.Random
) -> WeakPair | None:
    """Corrupt two words in or beside a change or, if no change is known, anywhere."""
    text, spans = pair.text2, find_word_spans(pair.text2)
    changed = [(a - 2, b + 2) for change in pair.changes or () for a, b in change.spans2]
    indices = [i for i, word in enumerate(spans) if any(spans_overlap(word, s) for s in changed)]
    for _ in range(_MAX_ATTEMPTS):
        index = rng.choice(indices or range(len(spans)))
        start, end = spans[index][0], spans[index : index + 2][-1][1]
        words = text[start:end].split()
        replacement = " ".join(rng.choice(corruptions)(words, rng))
        corrupted = text[:start] + replacement + text[end:]
        if words[0].isalpha() and replacement and corrupted not in (text, pair.text1):
            return WeakPair(pair.text1, corrupted, flaws2=((start, start + len(replacement)),))
    return None


def _drop_word(words: list[str], _: random.Random) -> list[str]:
    return words[1:] if words[0] in _FUNCTION_WORDS and words[0] not in ("that", "not") else words


def _repeat_words(words: list[str], rng: random.Random) -> list[str]:
    return words[: rng.randint(1, 2)] + words


def _swap_words(words: list[str], _: random.Random) -> list[str]:
    return words[::-1] if all(word.islower() for word in words) else words


def _insert_word(words: list[str], rng: random.Random) -> list[str]:
    return [words[0], rng.choice(_FUNCTION_WORDS), *words[1:]]


def _substitute_word(words: list[str], rng: random.Random) -> list[str]:
    """Another word of the same closed class: was paid / were paid"""
    word_class = next((members for members in _WORD_CLASSES if words[0] in members), words[:1])
    return [rng.choice(word_class), *words[1:]]


def _replace_suffix(words: list[str], rng: random.Random) -> list[str]:
    """decided / deciding, decidment"""
    word = words[0]
    if len(word) < 4:
        return words
    stem = next((word.removesuffix(suffix) for suffix in _SUFFIXES if word.endswith(suffix)), word)
    suffix = rng.choice(("", "ing", "ed", *_SUFFIXES))
    stem = stem.removesuffix("e") if suffix[:1] in ("i", "e", "a") else stem
    return [stem + suffix, *words[1:]]


def _misspell_word(words: list[str], rng: random.Random) -> list[str]:
    """Two letters transposed, or one dropped or doubled: receive / recieve"""
    word = words[0]
    if len(word) < 6 or not word.islower():
        return words
    index = rng.randrange(1, len(word) - 1)
    letters = word[index : index + 2]
    typo = rng.choice((letters[::-1], letters[1], letters[0] + letters))
    return [word[:index] + typo + word[index + 2 :], *words[1:]]


def _apply_learner_error(words: list[str], _: random.Random) -> list[str]:
    """A wrong or missing article, or wrong agreement: they are / they is"""
    return [*filter(None, [_LEARNER_ERRORS.get(words[0], words[0])]), *words[1:]]


_GRAMMAR_CORRUPTIONS: list[Corruption] = [
    *[_drop_word, _substitute_word] * 3,
    *[_replace_suffix] * 3,
    _repeat_words,
    _swap_words,
    _insert_word,
]
_FLUENCY_CORRUPTIONS: list[Corruption] = [
    *[_apply_learner_error] * 8,
    *[_misspell_word] * 4,
    _replace_suffix,
]
