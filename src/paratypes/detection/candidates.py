"""Group the words of a pair into candidate changes, by their types and links."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, product

import numpy as np
from numpy.typing import NDArray

from paratypes.core.logits import logit, sigmoid
from paratypes.core.typology import IDENTITY_INDEX, MEANING_ALTERING_TYPES, TYPE_INDEX, TYPES
from paratypes.detection.encoding import EncodedPair
from paratypes.detection.model import DetectorLogits

_MEANING_ALTERING_INDICES = [TYPE_INDEX[slug] for slug in MEANING_ALTERING_TYPES]
_SUBSTITUTION_TYPES = ("synonym", "spelling", "modal")
_ONE_SIDED_TYPES = ("addition-deletion", "punctuation")

IDENTITY_PENALTY = 0.3
"""Subtracted from the identity logit to favour recall of changed words over precision."""
COVER_MARGIN = 1.5
"""A predicted type includes the words whose `cover` logit is within this margin of its maximum."""
MIN_ADJACENT_LINK_LOGIT = -2.5
"""Adjacent words of one type with a lower `links` logit belong to separate runs."""


@dataclass(frozen=True)
class ChangeCandidate:
    """A possible change, before calibration and filtering."""

    type_index: int
    word_indices: list[int]
    """Ascending indices into `EncodedPair.words`."""
    features: tuple[float, ...]
    """The inputs of the logistic regression `Calibration.change`."""


def find_candidates(
    pair: EncodedPair, logits: DetectorLogits, paraphrase: bool, required: NDArray[np.bool_]
) -> list[ChangeCandidate]:
    """Return at least one candidate for two differing texts, and cover the `required` words."""
    allowed_types = np.ones(len(TYPES), bool)
    allowed_types[_MEANING_ALTERING_INDICES] = not paraphrase
    label_logits = np.where(allowed_types, logits.labels, -1e4)
    label_logits[:, IDENTITY_INDEX] -= IDENTITY_PENALTY
    probabilities = np.exp(label_logits - label_logits.max(1, keepdims=True))
    probabilities /= probabilities.sum(1, keepdims=True)
    probabilities = _smooth_probabilities(probabilities, logits)
    allowed_types[IDENTITY_INDEX] = False

    # A word belongs to its most probable type, and to every pair-level type that covers it.
    predicted_types = allowed_types & (logits.types > 0)
    cover_thresholds = np.minimum(0, logits.cover.max(0) - COVER_MARGIN)
    membership = predicted_types & (logits.cover > cover_thresholds)
    membership[np.arange(len(probabilities)), probabilities.argmax(1)] = True
    uncovered = required & ~(membership & allowed_types).any(1)
    membership[uncovered, (probabilities[uncovered] * allowed_types).argmax(1)] = True
    groups = [
        (type_index, indices)
        for type_index in np.flatnonzero(allowed_types & membership.any(0)).tolist()
        for indices in _group_words(pair, logits, type_index, membership[:, type_index])
        if (required | ~pair.unchanged)[indices].any()
        # Of two swapped phrases, the diff may align the one that the network marks.
        or (TYPES[type_index].slug == "order" and pair.has_moved_word)
    ]
    if not groups:
        indices = np.flatnonzero(~pair.unchanged).tolist() or list(range(len(pair.words)))
        groups = [(int((probabilities[indices].sum(0) * allowed_types).argmax()), indices)]
    return [
        ChangeCandidate(
            int(type_index),
            indices,
            (
                logit(probabilities[indices, type_index].mean()),
                logit(sigmoid(logits.cover[indices, type_index]).mean()),
                logit(sigmoid(logits.types[type_index])),
                float(
                    is_one_sided(pair, indices) and TYPES[type_index].slug not in _ONE_SIDED_TYPES
                ),
                float(np.log(len(groups))),  # precision falls with the number of candidates
            ),
        )
        for type_index, indices in groups
    ]


def _smooth_probabilities(
    probabilities: NDArray[np.float64], logits: DetectorLogits
) -> NDArray[np.float64]:
    """Average each word's label distribution with those of the words linked to it."""
    weights = sigmoid(logits.links) ** 2 / 2
    # Cap each row's sum at 2, so that a word's own distribution has a weight of at least 1/3.
    weights /= np.maximum(1, weights.sum(1, keepdims=True) / 2)
    weighted_sum = probabilities + weights @ probabilities
    return np.asarray(weighted_sum / (1 + weights.sum(1, keepdims=True)))


def _group_words(
    pair: EncodedPair, logits: DetectorLogits, type_index: int, word_mask: NDArray[np.bool_]
) -> list[list[int]]:
    """Group the words of one type into changes."""
    groups = _merge_linked_runs(_find_runs(word_mask, pair.boundary, logits), logits)
    if TYPES[type_index].slug in _ONE_SIDED_TYPES:
        return groups
    # A replacement has words in both texts, so pair up one-sided groups even if weakly linked.
    groups1 = [indices for indices in groups if indices[-1] < pair.boundary]
    groups2 = [indices for indices in groups if indices[0] >= pair.boundary]
    for group1, group2 in _match_groups(logits, groups1, groups2):
        groups = [indices for indices in groups if indices not in (group1, group2)]
        groups.append(group1 + group2)
    if TYPES[type_index].slug in _SUBSTITUTION_TYPES:
        return [part for group in groups for part in _split_substitutions(pair, logits, group)]
    return groups


def _split_substitutions(
    pair: EncodedPair, logits: DetectorLogits, group: list[int]
) -> list[list[int]]:
    """Split a group with equally many separate runs in both texts into one change per run."""
    runs = list(_find_runs(np.isin(range(len(pair.words)), group), pair.boundary, logits))
    runs1 = [run for run in runs if run[0] < pair.boundary]
    runs2 = runs[len(runs1) :]
    if len(runs1) != len(runs2):
        return [group]
    return [run1 + run2 for run1, run2 in _match_groups(logits, runs1, runs2)]


def _match_groups(
    logits: DetectorLogits, groups1: list[list[int]], groups2: list[list[int]]
) -> Iterator[tuple[list[int], list[int]]]:
    """Pair the groups of the two texts greedily, in descending order of link logit."""
    matched: list[list[int]] = []
    for group1, group2 in sorted(
        product(groups1, groups2), key=lambda item: -compute_link_logit(logits, *item)
    ):
        if group1 not in matched and group2 not in matched:
            matched += group1, group2
            yield group1, group2


def compute_link_logit(logits: DetectorLogits, group1: list[int], group2: list[int]) -> float:
    return float(logits.links[group1][:, group2].mean())


def _find_runs(
    word_mask: NDArray[np.bool_], boundary: int, logits: DetectorLogits
) -> Iterator[list[int]]:
    """Yield runs of consecutive, linked word indices in `word_mask`, each within one text."""
    run: list[int] = []
    for index in np.flatnonzero(word_mask).tolist():
        if run and (
            index != run[-1] + 1
            or index == boundary
            or logits.links[index - 1, index] < MIN_ADJACENT_LINK_LOGIT
        ):
            yield run
            run = []
        run.append(index)
    yield run


def _merge_linked_runs(runs: Iterator[list[int]], logits: DetectorLogits) -> list[list[int]]:
    """Merge runs agglomeratively, in descending order of mean link logit."""
    groups = list(runs)
    links = [
        (compute_link_logit(logits, run1, run2), index1, index2)
        for (index1, run1), (index2, run2) in combinations(enumerate(groups), 2)
    ]
    group_by_run = list(range(len(groups)))
    for link_logit, index1, index2 in sorted(links, reverse=True):
        if link_logit < 0:
            break
        target, source = group_by_run[index1], group_by_run[index2]
        if target != source and compute_link_logit(logits, groups[target], groups[source]) >= 0:
            groups[target], groups[source] = sorted(groups[target] + groups[source]), []
            group_by_run = [target if group == source else group for group in group_by_run]
    return [group for group in groups if group]


def is_one_sided(pair: EncodedPair, word_indices: list[int]) -> bool:
    return word_indices[-1] < pair.boundary or word_indices[0] >= pair.boundary
