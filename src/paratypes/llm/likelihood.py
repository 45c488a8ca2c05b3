"""Detect by comparing the likelihoods of well-formed responses, so that none can be malformed.

A word diff provides the spans. The model selects the verdict, and then each change's type.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import batched
from math import exp, log
from typing import Protocol, runtime_checkable

from paratypes.core.spans import Span
from paratypes.core.typology import MEANING_ALTERING_TYPES, TYPES
from paratypes.corpora.pairs import LabelledPair
from paratypes.detection.word_diff import detect_by_word_diff
from paratypes.llm.chat import Backend, Chat, RequestCounts, ResponseError
from paratypes.llm.effects import infer_effect
from paratypes.llm.prompts import PromptStyle, build_detection_chat, format_detection_response
from paratypes.llm.responses import ANSWER_HEADER
from paratypes.results import Change, Detection
from paratypes.text.tokenization import split_words

_ONE_SIDED_TYPES = (
    *("addition-deletion", "order", "punctuation", "negation", "ellipsis"),
    *("coordination", "subordination", "discourse", *MEANING_ALTERING_TYPES),
)
"""The types of an insertion or deletion."""
_TWO_SIDED_TYPES = tuple(
    paraphrase_type.slug
    for paraphrase_type in TYPES
    if paraphrase_type.slug not in ("identity", "addition-deletion")
)

type _ChangeScorer = Callable[[Sequence[Change]], list[float]]


@runtime_checkable
class ResponseScorer(Backend, Protocol):
    def score_responses(self, chat: Chat, responses: Sequence[str]) -> list[float]:
        """Return the log-probability that the response to `chat` starts with each of `responses`.

        The responses must start with the same word. The result omits their common prefix.

        Raises:
            ResponseError: If the prompt or a response exceeds the context length.
        """


def detect_by_likelihood(
    scorer: ResponseScorer,
    style: PromptStyle,
    text1: str,
    text2: str,
    typed: bool,
    counts: RequestCounts,
) -> Detection:
    """Return the most likely verdict and, if `typed`, the most likely type of each difference."""
    chat = build_detection_chat(style, text1, text2, typed)
    reasoning = _generate_reasoning(scorer, chat, counts) if style == "chain-of-thought" else ""

    def format_response(paraphrase: bool, *changes: Change) -> str:
        pair = LabelledPair(text1, text2, paraphrase)
        return reasoning + format_detection_response(pair, changes)

    verdict_scores = scorer.score_responses(chat, [format_response(True), format_response(False)])
    score = _compute_probabilities(verdict_scores)[0]
    paraphrase = score >= 0.5

    def score_changes(options: Sequence[Change]) -> list[float]:
        return scorer.score_responses(chat, [format_response(paraphrase, c) for c in options])

    differences = list(_find_differences(text1, text2)) if typed else []
    changes = _select_types(differences, paraphrase, score_changes) if differences else []
    if not paraphrase:
        changes = _mark_altering_changes(changes, score_changes)
    effects = tuple(infer_effect(change, text1, text2) for change in changes)
    return Detection(text1, text2, paraphrase, score, effects)


def _generate_reasoning(backend: Backend, chat: Chat, counts: RequestCounts) -> str:
    """Return the model's text before its answer, and the answer header."""
    (response,) = backend.complete_chats([chat])
    if isinstance(response, ResponseError):
        counts.increment_count("unusable reasoning")
        response = ""
    return f"{response.partition(ANSWER_HEADER)[0].strip()}\n{ANSWER_HEADER}\n".lstrip()


def _find_differences(text1: str, text2: str) -> Iterator[Change]:
    """Yield the word diff, with a deletion and an insertion of the same words as one change."""

    def get_words(text: str, spans: Sequence[Span]) -> list[str]:
        words = [word.lower() for start, end in spans for word in split_words(text[start:end])]
        return [word for word in words if word[0].isalnum()] or words

    changes = detect_by_word_diff(text1, text2).changes
    insertions = [(c, get_words(text2, c.spans2)) for c in changes if not c.spans1]
    for change in (change for change in changes if change.spans1):
        deleted_words = None if change.spans2 else get_words(text1, change.spans1)
        if match := next((item for item in insertions if item[1] == deleted_words), None):
            insertions.remove(match)
            yield replace(change, spans2=match[0].spans2)
        else:
            yield change
    yield from (insertion for insertion, _ in insertions)


def _select_types(
    differences: Sequence[Change], paraphrase: bool, score_changes: _ChangeScorer
) -> list[Change]:
    option_groups = [
        [
            replace(change, type=slug)
            for slug in (_TWO_SIDED_TYPES if change.spans1 and change.spans2 else _ONE_SIDED_TYPES)
            if not (paraphrase and slug in MEANING_ALTERING_TYPES)
        ]
        for change in differences
    ]
    scores = iter(score_changes([option for options in option_groups for option in options]))
    changes = []
    for options in option_groups:
        probabilities = _compute_probabilities([next(scores) for _ in options])
        probability = max(probabilities)
        changes.append(replace(options[probabilities.index(probability)], score=probability))
    return changes


def _mark_altering_changes(changes: list[Change], score_changes: _ChangeScorer) -> list[Change]:
    """Mark each change whose line is likely to continue with the suffix, and at least one."""
    if not changes:
        return [Change("non-paraphrase", (), (), preserves_meaning=False)]
    variants = [(change, replace(change, preserves_meaning=False)) for change in changes]
    scores = batched(score_changes([c for variant in variants for c in variant]), 2, strict=True)
    suffix_scores = [
        0.0 if change.type in MEANING_ALTERING_TYPES else with_suffix - without_suffix
        for change, (without_suffix, with_suffix) in zip(changes, scores, strict=True)
    ]
    threshold = min(log(0.5), max(suffix_scores))
    return [
        altering if suffix_score >= threshold else preserving
        for (preserving, altering), suffix_score in zip(variants, suffix_scores, strict=True)
    ]


def _compute_probabilities(log_probabilities: Sequence[float]) -> list[float]:
    weights = [exp(value - max(log_probabilities)) for value in log_probabilities]
    return [round(weight / sum(weights), 4) for weight in weights]
