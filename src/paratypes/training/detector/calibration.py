"""Fit the weights that turn the exported model's logits into probabilities."""

from collections.abc import Sequence

import numpy as np

from paratypes.core.concurrency import map_in_order
from paratypes.core.typology import TYPES
from paratypes.corpora.pairs import LabelledPair
from paratypes.detection.candidates import find_candidates
from paratypes.detection.decoding import Calibration
from paratypes.detection.encoding import EncodedPair
from paratypes.detection.model import DetectorLogits, DetectorModel
from paratypes.evaluation.labelled import match_changes
from paratypes.results import Change
from paratypes.training.detector.weak_pairs import WeakPair
from paratypes.training.logistic import LabelledFeatures, fit_logistic_regression
from paratypes.training.recipe import Recipe


def fit_calibration(
    model: DetectorModel,
    sources: Sequence[Sequence[LabelledPair]],
    recipe: Recipe,
    prior: Calibration,
) -> Calibration:
    """Fit on the held-out pairs of each source.

    For changes, each source has the same total weight: natural pairs are scarce and much harder
    than written ones, so an unweighted fit is overconfident on them.
    """
    samples = [_collect_samples(model, pairs, recipe.window) for pairs in sources]
    verdicts = [sample for source_verdicts, _ in samples for sample in source_verdicts]
    changes = [sample for _, source_changes in samples for sample in source_changes]
    counts = [len(source_changes) for _, source_changes in samples if source_changes]
    weights = [len(changes) / len(counts) / count for count in counts for _ in range(count)]
    fitted = np.array(fit_logistic_regression(changes, prior.change, weights))
    fitted *= recipe.change_logit_scale
    fitted[-1] += recipe.change_logit_offset
    return Calibration(
        fit_logistic_regression(verdicts, prior.verdict), tuple(fitted.round(4).tolist())
    )


def _collect_samples(
    model: DetectorModel, pairs: Sequence[LabelledPair], window: int
) -> tuple[list[LabelledFeatures], list[LabelledFeatures]]:
    """Return the verdict and change samples of the pairs that have a verdict and fit `window`."""
    pairs = [
        pair
        for pair in pairs
        if (not isinstance(pair, WeakPair) or pair.has_verdict)
        and len(model.tokenizer.encode(pair.text1, pair.text2)) <= window
    ]
    verdicts: list[LabelledFeatures] = []
    changes: list[LabelledFeatures] = []
    outputs = map_in_order(lambda pair: model(pair.text1, pair.text2), pairs)
    for pair, (encoded, logits) in zip(pairs, outputs, strict=True):
        # The mirrored sample makes the bias 0: held-out pairs lack the planted errors of training.
        verdict_logit = float(logits.verdict)
        verdicts += ([verdict_logit], pair.paraphrase), ([-verdict_logit], not pair.paraphrase)
        if pair.changes is not None:
            changes += _label_candidates(pair.changes, encoded, logits)
    return verdicts, changes


def _label_candidates(
    gold: Sequence[Change], encoded: EncodedPair, logits: DetectorLogits
) -> list[LabelledFeatures]:
    """A candidate is correct if it matches a gold change, as in evaluation."""
    candidates = find_candidates(encoded, logits, bool(logits.verdict > 0), encoded.differing)
    predicted = [
        Change(TYPES[c.type_index].slug, *encoded.get_spans(c.word_indices), score=c.features[0])
        for c in candidates
    ]
    matched = set(match_changes(gold, predicted).values())
    return [(candidate.features, index in matched) for index, candidate in enumerate(candidates)]
