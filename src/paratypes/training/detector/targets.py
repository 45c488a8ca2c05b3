"""Training targets for each output of the detector, as far as a pair's labels determine them."""

from collections import Counter
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from paratypes.core.spans import spans_overlap
from paratypes.core.typology import IDENTITY_INDEX, TYPE_INDEX, TYPES
from paratypes.corpora.pairs import LabelledPair
from paratypes.detection.encoding import EncodedPair
from paratypes.detection.model import ALTERED, UNMATCHED, DetectorLogits, FloatArray
from paratypes.results import Change
from paratypes.training.detector.weak_pairs import EQUIVALENT, Mismatch, WeakPair

UNKNOWN = -1.0


@dataclass
class DetectorTargets(DetectorLogits):
    """Each value is a probability or `UNKNOWN`. In `labels`, a word may allow several types."""

    weights: FloatArray
    """Per word: its weight in the label loss."""


def build_targets(pair: LabelledPair, encoded: EncodedPair) -> DetectorTargets:
    word_count, type_count = len(encoded.words), len(TYPES)

    def create_unknown_targets(*shape: int) -> FloatArray:
        return np.full(shape, UNKNOWN, np.float32)

    targets = DetectorTargets(
        verdict=create_unknown_targets(),
        types=create_unknown_targets(type_count),
        labels=np.ones((word_count, type_count), np.float32),
        cover=create_unknown_targets(word_count, type_count),
        breaks=create_unknown_targets(word_count),
        flaws=create_unknown_targets(word_count),
        implied=create_unknown_targets(word_count),
        links=create_unknown_targets(word_count, word_count),
        effects=create_unknown_targets(word_count, 2),
        mismatch=create_unknown_targets(len(EQUIVALENT)),
        weights=np.zeros(word_count, np.float32),
    )
    if pair.flaws1 or pair.flaws2:
        targets.flaws[:] = 0
        targets.flaws[encoded.find_words(pair.flaws1, pair.flaws2)] = 1
    elif pair.types is not None or pair.changes is not None:
        targets.flaws[:] = 0  # typed corpora are edited prose; the others are not
    if not isinstance(pair, WeakPair) or pair.has_verdict:
        targets.verdict[...] = pair.paraphrase
        if pair.paraphrase:
            targets.breaks[:] = targets.effects[:, ALTERED] = 0
            _set_mismatch(targets, Mismatch(alters=0, unrelated=0))
    if pair.types is not None:
        _set_type_list(targets, pair.types)
    if pair.changes is not None:
        _set_changes(targets, pair.changes, encoded)
        _set_effects(targets, pair, encoded)
    if pair.implied:
        sides = 1 + (np.arange(word_count) >= encoded.boundary)
        targets.implied[:] = np.where(encoded.unchanged, UNKNOWN, sides == pair.implied)
    if pair.labels1 or pair.labels2:
        _set_word_labels(targets, pair, encoded)
    if isinstance(pair, WeakPair):
        _set_weak_labels(targets, pair, encoded)
    targets.types[IDENTITY_INDEX] = targets.cover[:, IDENTITY_INDEX] = UNKNOWN
    if pair.types is not None or pair.changes is not None:
        targets.weights = _compute_word_weights(targets.labels, encoded.boundary)
    return targets


def _set_mismatch(targets: DetectorTargets, mismatch: Mismatch) -> None:
    for index, probability in enumerate(mismatch):
        if probability is not None:
            targets.mismatch[index] = probability


def _set_type_list(targets: DetectorTargets, types: tuple[frozenset[str], ...]) -> None:
    targets.types[:] = 0
    for options in sorted(types, key=len, reverse=True):
        targets.types[[TYPE_INDEX[slug] for slug in options]] = 1 if len(options) == 1 else UNKNOWN
    absent = targets.types == 0
    absent[IDENTITY_INDEX] = False
    targets.labels[:, absent] = targets.cover[:, absent] = 0


def _set_changes(
    targets: DetectorTargets, changes: tuple[Change, ...], encoded: EncodedPair
) -> None:
    targets.types[:] = targets.cover[:] = targets.breaks[:] = targets.labels[:] = 0
    targets.labels[:, IDENTITY_INDEX] = 1
    members = [(encoded.find_words(change.spans1, change.spans2), change) for change in changes]
    changed = [index for words, _ in members for index in words]
    targets.links[changed, :] = targets.links[:, changed] = 0
    for words, change in sorted(members, key=lambda member: -len(member[0])):
        index = TYPE_INDEX[change.type]
        targets.labels[words] = 0
        targets.types[index] = targets.labels[words, index] = targets.cover[words, index] = 1
        targets.breaks[words] = np.maximum(targets.breaks[words], not change.preserves_meaning)
        targets.links[np.ix_(words, words)] = 1


def _set_effects(targets: DetectorTargets, pair: LabelledPair, encoded: EncodedPair) -> None:
    changes, is_etpc = pair.changes or (), pair.types is not None
    targets.effects[:] = 0
    if is_etpc:  # it does not distinguish a minor detail from a rewording
        targets.effects[~encoded.unchanged, UNMATCHED] = UNKNOWN
    for change in changes:
        _mark_effect(targets, change, encoded)
    effects = {change.effect for change in changes}
    absent = None if is_etpc or "alters" in effects else 0
    omits, adds = (1 if effect in effects else absent for effect in ("omits", "adds"))
    _set_mismatch(targets, Mismatch(omits, adds, "alters" in effects, 0))


def _mark_effect(targets: DetectorTargets, change: Change, encoded: EncodedPair) -> None:
    if change.effect == "alters":
        targets.effects[encoded.find_words(change.spans1, change.spans2), ALTERED] = 1
    elif change.effect == "omits":
        targets.effects[encoded.find_words(change.spans1, ()), UNMATCHED] = 1
    elif change.effect == "adds":
        targets.effects[encoded.find_words((), change.spans2), UNMATCHED] = 1


def _set_weak_labels(targets: DetectorTargets, pair: WeakPair, encoded: EncodedPair) -> None:
    _set_mismatch(targets, pair.mismatch)
    if pair.mismatch == EQUIVALENT:
        targets.effects[:] = 0
    if not (change := pair.planted):
        return
    targets.effects[:] = 0
    _mark_effect(targets, change, encoded)
    in_second = np.arange(len(encoded.words)) >= encoded.boundary
    for spans, side, effect in (
        (change.spans1, ~in_second, "omits"),
        (change.spans2, in_second, "adds"),
    ):
        if not spans and change.effect in ("alters", effect):  # some changed word has the effect
            targets.effects[side & ~encoded.unchanged] = UNKNOWN
    if change.effect == "alters":
        targets.breaks[:] = targets.effects[:, ALTERED]


def _set_word_labels(targets: DetectorTargets, pair: LabelledPair, encoded: EncodedPair) -> None:
    groups: dict[frozenset[str], list[int]] = {}
    for index, word in enumerate(encoded.words):
        labels = pair.labels1 if index < encoded.boundary else pair.labels2
        if options := next((types for span, types in labels if spans_overlap(span, word)), None):
            groups.setdefault(options, []).append(index)
    for options, words in groups.items():
        targets.labels[words] = [paraphrase_type.slug in options for paraphrase_type in TYPES]
    if pair.changes is not None:
        return
    # Without exact scopes, the words of a type that is listed once form one change.
    counts = Counter(pair.types or ())
    for options, words in groups.items():
        if options.isdisjoint(("addition-deletion", "contextual", "semantic", "entailment")):
            targets.effects[words, UNMATCHED] = 0
        if options == {"identity"}:
            targets.cover[words] = 0
            continue
        if len(options) == 1:
            targets.cover[words, TYPE_INDEX[min(options)]] = 1
        others = [
            index for types, indices in groups.items() if types != options for index in indices
        ]
        targets.links[np.ix_(words, others)] = 0
        if counts[options] == 1:
            targets.links[np.ix_(words, words)] = 1


def _compute_word_weights(labels: FloatArray, boundary: int) -> FloatArray:
    """Weight short runs of one label more, so that long unchanged runs do not dominate the loss."""
    weights: list[float] = []
    for side in (labels[:boundary], labels[boundary:]):
        for _, run in groupby(side, key=lambda row: row.tobytes()):
            length = len(list(run))
            weights += [length**-0.7] * length
    return np.array(weights, np.float32)
