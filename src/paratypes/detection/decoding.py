"""Decode the network's logits into scored, typed changes that agree with a verdict."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from paratypes.core.logits import sigmoid
from paratypes.core.typology import TYPES
from paratypes.detection.candidates import (
    ChangeCandidate,
    compute_link_logit,
    find_candidates,
    is_one_sided,
)
from paratypes.detection.effects import (
    EffectWords,
    attribute_effects,
    locate_effects,
    predict_effects,
)
from paratypes.detection.encoding import EncodedPair
from paratypes.detection.model import ADDS, MIN_LOGIT, OMITS, DetectorLogits
from paratypes.detection.prediction import PairPrediction
from paratypes.results import Change, Effect

MIN_CHANGE_SCORE = 0.2
"""A candidate with a lower probability is a fragment: it is dropped, or joins another change."""
MIN_ONE_SIDED_SCORE = 0.5
"""The same threshold for a substitution that has words in only one text."""
MIN_MERGE_LOGIT = -1.0
"""The mean `links` logit above which a fragment's required words join another change."""
ADJACENCY_BONUS = 3.0
"""Added to that logit if the fragment is next to the change."""

type ScoredCandidate = tuple[ChangeCandidate, float]


@dataclass(frozen=True)
class Calibration:
    """Logistic regression weights that map features to probabilities. The bias is last."""

    verdict: tuple[float, ...] = (1.0, 0.0)
    change: tuple[float, ...] = (0.3, 0.3, 0.3, 0.0, 0.0, 0.0)


def compute_probability(features: ArrayLike, weights: tuple[float, ...]) -> float:
    """Apply a logistic regression. Features that an older model has no weight for are ignored."""
    terms = zip(np.ravel(features).tolist(), weights[:-1], strict=False)
    return float(sigmoid(sum(feature * weight for feature, weight in terms) + weights[-1]))


def compute_paraphrase_score(logits: DetectorLogits, calibration: Calibration) -> float:
    return round(compute_probability(logits.verdict, calibration.verdict), 4)


def decode_prediction(
    pair: EncodedPair,
    logits: DetectorLogits,
    calibration: Calibration,
    paraphrase: bool | None = None,
    effects: Collection[Effect] | None = None,
) -> PairPrediction:
    """Decode one pair. `paraphrase` and `effects` override the pair's own verdict and effects."""
    score = compute_paraphrase_score(logits, calibration)
    paraphrase = score >= 0.5 if paraphrase is None else paraphrase
    effects = predict_effects(logits, paraphrase) if effects is None else effects
    # Only grammar errors within two words of a difference count; other text is on both sides.
    near_difference = np.convolve(~pair.unchanged | pair.after_gap, np.ones(5))[2:-2] > 0
    return PairPrediction(
        score,
        _decode_changes(pair, logits, calibration, paraphrase, effects),
        grammar_error_logits=_pool_by_side(logits.flaws, near_difference, pair.boundary),
        entailment_logits=_pool_by_side(logits.implied, ~pair.unchanged, pair.boundary),
        unmatched_logits=(float(logits.mismatch[OMITS]), float(logits.mismatch[ADDS])),
    )


def _pool_by_side(
    word_logits: NDArray[np.float32], mask: NDArray[np.bool_], boundary: int
) -> tuple[float, float]:
    """Max-pool `word_logits` over each text, with `MIN_LOGIT` for words outside `mask`."""
    masked_logits = np.where(mask, word_logits, MIN_LOGIT)
    return float(masked_logits[:boundary].max()), float(masked_logits[boundary:].max())


def _decode_changes(
    pair: EncodedPair,
    logits: DetectorLogits,
    calibration: Calibration,
    paraphrase: bool,
    effects: Collection[Effect],
) -> tuple[Change, ...]:
    effect_words = locate_effects(pair, logits, effects)
    required = np.any([pair.differing, *effect_words.values()], axis=0)
    scored = [
        (candidate, compute_probability(candidate.features, calibration.change))
        for candidate in find_candidates(pair, logits, paraphrase, required)
    ]
    selected = _merge_fragments(_select_candidates(scored, required), pair, logits, effect_words)
    groups = [candidate.word_indices for candidate, _ in selected]
    change_effects = attribute_effects(groups, effect_words)
    # A non-paraphrase has at least one meaning-altering change, and a paraphrase has none.
    break_logits = [
        {"none": -np.inf, "alters": np.inf}.get(effect, logits.breaks[words].mean())
        for words, effect in zip(groups, change_effects, strict=True)
    ]
    threshold = min(0, max(break_logits))
    return tuple(
        Change(
            TYPES[candidate.type_index].slug,
            *pair.get_spans(candidate.word_indices),
            score=round(score, 4),
            preserves_meaning=paraphrase or bool(break_logit < threshold),
            effect=effect,
        )
        for (candidate, score), effect, break_logit in zip(
            selected, change_effects, break_logits, strict=True
        )
    )


def _select_candidates(
    scored: list[ScoredCandidate], required: NDArray[np.bool_]
) -> list[ScoredCandidate]:
    """Keep the best type for each set of words. An `order` change may coexist with it."""
    uncovered = required.copy()
    selected: dict[tuple[tuple[int, ...], bool], ScoredCandidate] = {}
    for candidate, score in sorted(scored, key=lambda item: -item[1]):
        key = tuple(candidate.word_indices), TYPES[candidate.type_index].slug == "order"
        is_needed = not selected or uncovered[candidate.word_indices].any()
        if key not in selected and (score >= MIN_CHANGE_SCORE or is_needed):
            selected[key] = candidate, score
            uncovered[candidate.word_indices] = False
    return list(selected.values())


def _merge_fragments(
    selected: list[ScoredCandidate],
    pair: EncodedPair,
    logits: DetectorLogits,
    effect_words: EffectWords,
) -> list[ScoredCandidate]:
    """Move each fragment's uncovered words into the change that they are most strongly linked to.

    `selected` is in descending order of score. A fragment never gives a change a new effect.
    """

    def get_effects(words: list[int]) -> set[Effect]:
        return {effect for effect, is_affected in effect_words.items() if is_affected[words].any()}

    merged: list[ScoredCandidate] = []
    for candidate, score in selected:
        if not _is_fragment(pair, candidate, score):
            merged.append((candidate, score))
            continue
        covered = {index for change, _ in merged for index in change.word_indices}
        words = sorted(set(candidate.word_indices) - covered) or candidate.word_indices
        targets = [
            (_compute_merge_logit(pair, logits, words, change.word_indices), position)
            for position, (change, _) in enumerate(merged)
            if TYPES[change.type_index].slug != "order"
            and get_effects(words) <= get_effects(change.word_indices)
        ]
        merge_logit, position = max(targets, default=(MIN_MERGE_LOGIT, 0))
        if merge_logit > MIN_MERGE_LOGIT:
            change, change_score = merged[position]
            change = replace(change, word_indices=sorted({*change.word_indices, *words}))
            merged[position] = change, change_score
        else:
            merged.append((candidate, score))
    return merged


def _is_fragment(pair: EncodedPair, candidate: ChangeCandidate, score: float) -> bool:
    """Whether a candidate is improbable, or is a doubtful substitution with only one side."""
    is_substitution = TYPES[candidate.type_index].group == "lexicon"
    is_incomplete = is_substitution and is_one_sided(pair, candidate.word_indices)
    return score < (MIN_ONE_SIDED_SCORE if is_incomplete else MIN_CHANGE_SCORE)


def _compute_merge_logit(
    pair: EncodedPair, logits: DetectorLogits, words1: list[int], words2: list[int]
) -> float:
    is_adjacent = any(
        abs(index1 - index2) == 1 and max(index1, index2) != pair.boundary
        for index1 in words1
        for index2 in words2
    )
    return compute_link_logit(logits, words1, words2) + ADJACENCY_BONUS * is_adjacent
