"""Score a rewrite for the requested type, meaning preservation and grammaticality."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from paratypes.core.errors import ModelError
from paratypes.core.logits import logit, sigmoid
from paratypes.core.requests import TypeRequest
from paratypes.core.spans import spans_overlap
from paratypes.core.typology import MEANING_ALTERING_TYPES, TYPE_INDEX
from paratypes.detection.detector import Detector
from paratypes.detection.prediction import PairPrediction
from paratypes.generation.guards import get_normalized_words
from paratypes.generation.proposer import Proposal
from paratypes.results import Change
from paratypes.runtime.model_directory import MANIFEST_FILE

FEATURE_MANIFEST_KEYS: Mapping[str, str] = {
    "bias": "bias",
    "meaning_logit": "meaning",
    "type_logit": "type",
    "has_other_changes": "others",
    "grammar_error_logit": "flaw",
    "content_word_changes": "drift",
    "log_word_count": "length",
    "changes_only_commas": "commas",
    "log_probability": "likelihood",
    "is_rule_based": "rule",
}
"""The key under which a manifest stores each feature's weight. Every manifest has all of them."""
_KEY_BY_FEATURE = {**FEATURE_MANIFEST_KEYS, **{slug: slug for slug in TYPE_INDEX}}
"""Each paraphrase type has an optional indicator feature."""
_FEATURE_BY_KEY = {key: feature for feature, key in _KEY_BY_FEATURE.items()}

_STRUCTURAL_TYPES = {"inflection", "derivation", "synthetic-analytic", "diathesis", "negation"}
_STRUCTURAL_TYPES |= {"ellipsis", "coordination", "subordination", "direct-indirect", "discourse"}
_RELATED_TYPES = (
    {"synonym", "contextual", "semantic"},
    {"antonym", "contextual-antonym", "negation"},
    {"spelling", "format"},
    {"subordination", "discourse", "coordination"},
)
"""Types whose borders the detector and a language model often draw differently."""
_MAX_FUNCTION_WORD_LENGTH = 4
"""Words up to this length count as function words, which a structural change may add or remove."""
_STEM_LENGTH = 3
_MAX_CONTENT_WORD_CHANGES = 3


@dataclass(frozen=True)
class Verifier:
    """A logistic regression over `extract_features`, fitted to the network's judged edits.

    Without `weights`, as for a language model, the score is the detector's.
    """

    detector: Detector
    weights: Mapping[str, float] | None = None
    """The weight of every feature by name, as returned by `parse_verifier_weights`."""

    def verify_proposal(
        self, text: str, request: TypeRequest, proposal: Proposal
    ) -> tuple[float, tuple[Change, ...]]:
        """Return the probability that `proposal` is correct, 0 if rejected, and its changes."""
        prediction = self.detector.predict(text, proposal.text)
        changes = self.match_changes(prediction, [request])
        if changes is None:
            return 0.0, prediction.changes
        if self.weights is None:
            return max(prediction.score, 1 - prediction.score), changes
        features = extract_features(text, request.type, proposal, prediction)
        score_logit = sum(self.weights[name] * value for name, value in features.items())
        return float(sigmoid(score_logit)), changes

    def match_changes(
        self, prediction: PairPrediction, requests: Collection[TypeRequest]
    ) -> tuple[Change, ...] | None:
        return match_requested_changes(prediction, requests, is_lenient=self.weights is None)


def parse_verifier_weights(manifest: Mapping[str, Any], model_directory: Path) -> dict[str, float]:
    """Return the weight of every feature by name, from a generator's manifest.

    An optional feature without a stored weight gets 0: training stores none for a type that had no
    judged rewrite.

    Raises:
        ModelError: A key is unknown, a required key is missing, or a weight is not a finite number.
    """
    path = model_directory / MANIFEST_FILE
    stored_weights = manifest.get("verifier")
    if not isinstance(stored_weights, Mapping):
        raise ModelError(f"{path} has verifier={stored_weights!r}; expected an object of weights")
    if unknown_keys := sorted(stored_weights.keys() - _FEATURE_BY_KEY.keys()):
        raise ModelError(f"{path} has weights for unknown verifier features: {unknown_keys}")
    if missing_keys := sorted(set(FEATURE_MANIFEST_KEYS.values()) - stored_weights.keys()):
        raise ModelError(f"{path} has no weights for the verifier features {missing_keys}")
    weights = dict.fromkeys(TYPE_INDEX, 0.0)
    for key, weight in stored_weights.items():
        if type(weight) not in (int, float) or not math.isfinite(weight):
            raise ModelError(
                f"{path} has the verifier weight {key}={weight!r}; expected a finite number"
            )
        weights[_FEATURE_BY_KEY[key]] = weight
    return weights


def to_manifest_keys(features: Mapping[str, float]) -> dict[str, float]:
    """Replace feature names with manifest keys. An unknown name raises `KeyError`."""
    return {_KEY_BY_FEATURE[name]: value for name, value in features.items()}


def match_requested_changes(
    prediction: PairPrediction,
    requests: Collection[TypeRequest],
    *,
    allow_omissions: bool = False,
    is_lenient: bool = False,
) -> tuple[Change, ...] | None:
    """Return the predicted changes if they satisfy every request, or else `None`.

    The pair must be predicted as a paraphrase, or as a non-paraphrase if a meaning-altering type
    is requested. A paraphrase must have no effect, other than `omits` if `allow_omissions` is set.
    With `is_lenient`, a change of a closely related type is relabelled as the requested one.
    """
    requested_types = {request.type for request in requests}
    expects_paraphrase = requested_types.isdisjoint(MEANING_ALTERING_TYPES)
    if prediction.paraphrase != expects_paraphrase:
        return None
    allowed_effects = ("none", "omits") if allow_omissions else ("none",)
    if expects_paraphrase and any(c.effect not in allowed_effects for c in prediction.changes):
        return None
    original_logit, rewrite_logit = prediction.entailment_logits
    if "entailment" in requested_types and rewrite_logit <= original_logit:
        return None
    changes = prediction.changes
    if "non-paraphrase" in requested_types:  # any meaning-altering change satisfies this type
        changes = tuple(
            change
            if change.preserves_meaning or change.type == "entailment"
            else replace(change, type="non-paraphrase")
            for change in changes
        )
    for request in requests if is_lenient else ():
        changes = _relabel_related_change(changes, request, requested_types)
    is_satisfied = all(
        any(_satisfies_request(change, request) for change in changes) for request in requests
    )
    return changes if is_satisfied else None


def _relabel_related_change(
    changes: tuple[Change, ...], request: TypeRequest, requested_types: set[str]
) -> tuple[Change, ...]:
    if any(_satisfies_request(change, request) for change in changes):
        return changes
    related_types = set().union(*(types for types in _RELATED_TYPES if request.type in types))
    for index, change in enumerate(changes):
        relabelled = replace(change, type=request.type)
        if change.type in related_types - requested_types and _satisfies_request(
            relabelled, request
        ):
            return (*changes[:index], relabelled, *changes[index + 1 :])
    return changes


def _satisfies_request(change: Change, request: TypeRequest) -> bool:
    if change.type != request.type:
        return False
    # The guards have already confined the edit to the span. An insertion has no source span, and
    # for two swapped phrases the detector may report either one.
    if request.span is None or request.type == "order" or not change.spans1:
        return True
    return any(spans_overlap(request.span, span) for span in change.spans1)


def extract_features(
    text: str, paraphrase_type: str, proposal: Proposal, prediction: PairPrediction
) -> dict[str, float]:
    """Return the features of `FEATURE_MANIFEST_KEYS`, and the indicator of the type."""
    alters_meaning = paraphrase_type in MEANING_ALTERING_TYPES
    requested_changes = [
        change
        for change in prediction.changes
        if change.type == paraphrase_type or (alters_meaning and not change.preserves_meaning)
    ]
    changes_only_commas = text.replace(",", "") == proposal.text.replace(",", "")
    return {
        "bias": 1.0,
        paraphrase_type: 1.0,
        "meaning_logit": logit(1 - prediction.score if alters_meaning else prediction.score),
        "type_logit": logit(max((change.score for change in requested_changes), default=0.0)),
        "has_other_changes": float(len(prediction.changes) > len(requested_changes)),
        "grammar_error_logit": prediction.grammar_error_logits[1],
        "content_word_changes": (
            _count_content_word_changes(text, proposal.text)
            if paraphrase_type in _STRUCTURAL_TYPES
            else 0.0
        ),
        "log_word_count": math.log1p(len(get_normalized_words(text))),
        # Rules are exempt because they change only optional commas.
        "changes_only_commas": float(changes_only_commas and not proposal.is_rule_based),
        "log_probability": proposal.log_probability,
        "is_rule_based": float(proposal.is_rule_based),
    }


def _count_content_word_changes(original: str, rewrite: str) -> int:
    """Count the added and removed content word stems, up to `_MAX_CONTENT_WORD_CHANGES`."""
    old_words, new_words = get_normalized_words(original), get_normalized_words(rewrite)
    count = _count_missing_stems(old_words, new_words) + _count_missing_stems(new_words, old_words)
    return min(_MAX_CONTENT_WORD_CHANGES, count)


def _count_missing_stems(words: list[str], other_words: list[str]) -> int:
    stems = {word[:_STEM_LENGTH] for word in words if len(word) > _MAX_FUNCTION_WORD_LENGTH}
    return len(stems - {word[:_STEM_LENGTH] for word in other_words})
