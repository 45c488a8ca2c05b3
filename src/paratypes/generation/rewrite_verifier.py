"""Score a whole rewrite, or one step of it, for meaning preservation and fluency."""

import math
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from paratypes.core.errors import ModelError
from paratypes.core.logits import logit, sigmoid
from paratypes.core.requests import GOALS, RewriteRequest
from paratypes.core.spans import spans_overlap
from paratypes.detection.detector import Detector
from paratypes.detection.prediction import PairPrediction
from paratypes.generation.goals import OMITTING_GOALS
from paratypes.generation.proposer import Proposal
from paratypes.generation.verifier import match_requested_changes
from paratypes.results import Change
from paratypes.text.distance import compute_word_distance

WHOLE_MANIFEST_KEY, STEP_MANIFEST_KEY = "rewrite_verifier", "step_verifier"
"""Only a generator that is trained on whole sentences has these weights in its manifest."""
FEATURES = (
    *("meaning", "omission", "addition", "flaw", "likelihood", "token_likelihood"),
    *("distance", "length", "lost_words", "new_words", "repeated_words"),
    *("rule", "order", "surface", "utterance", *GOALS, "bias"),
)
_SURFACE_TYPES = {"spelling", "format", "punctuation"}
_MAX_UNREQUESTED_SCORE = 0.6
"""The confidence above which a change of an unrequested type rejects a typed rewrite."""


@dataclass(frozen=True)
class RewriteVerifier:
    """A logistic regression over `FEATURES`. Without `weights`, the score is the detector's."""

    detector: Detector
    weights: Mapping[str, float] | None = None

    def verify_rewrite(
        self, request: RewriteRequest, proposal: Proposal
    ) -> tuple[float, tuple[Change, ...]]:
        """Return the probability that `proposal` is correct, 0 if rejected, and its changes."""
        prediction = self.detector.predict(request.text, proposal.text)
        changes = match_allowed_changes(request, prediction, is_lenient=self.weights is None)
        if changes is None:
            return 0.0, prediction.changes
        if self.weights is None:
            return prediction.score, changes
        features = extract_rewrite_features(request, proposal, prediction)
        return float(
            sigmoid(sum(self.weights[name] * features[name] for name in features))
        ), changes


def match_allowed_changes(
    request: RewriteRequest, prediction: PairPrediction, is_lenient: bool = False
) -> tuple[Change, ...] | None:
    """Return the changes if they have the requested types, and only allowed effects and types."""
    allow_omissions = request.goal in OMITTING_GOALS
    changes = match_requested_changes(
        prediction, request.types, allow_omissions=allow_omissions, is_lenient=is_lenient
    )
    if changes is None or not request.types:
        return changes
    if request.is_free:  # no guard has confined a move to its span
        moved = [span for change in changes if change.type == "order" for span in change.spans1]
        spans = [item.span for item in request.types if item.type == "order" and item.span]
        is_located = all(any(spans_overlap(span, other) for other in moved) for span in spans)
        return changes if is_located else None
    allowed_types = {item.type for item in request.types} | {"punctuation"}
    has_unrequested_change = any(
        change.type not in allowed_types and change.score > _MAX_UNREQUESTED_SCORE
        for change in changes
    )
    return None if has_unrequested_change else changes


def parse_rewrite_weights(manifest: Mapping[str, Any], key: str) -> dict[str, float] | None:
    """Return the weights in a generator's manifest, or `None` if it proposes only single edits."""
    if (weights := manifest.get(key)) is None:
        return None
    try:
        return {name: float(weights[name]) for name in FEATURES}
    except KeyError, TypeError, ValueError:
        raise ModelError(
            f"the generator's manifest has {key}={weights!r}; "
            f"expected a number for each of {', '.join(FEATURES)}"
        ) from None


def extract_rewrite_features(
    request: RewriteRequest, proposal: Proposal, prediction: PairPrediction
) -> dict[str, float]:
    omission, addition = prediction.unmatched_logits
    types = {change.type for change in prediction.changes}
    return {
        "meaning": logit(prediction.score),
        "omission": omission,
        "addition": addition,
        "flaw": prediction.grammar_error_logits[1],
        "likelihood": proposal.log_probability,
        "token_likelihood": proposal.log_probability / len(proposal.text.split()),
        "distance": compute_word_distance(request.text, proposal.text),
        "length": math.log1p(len(request.text.split())),
        **_count_content_words(request.text, proposal.text),
        "rule": float(proposal.is_rule_based),
        "order": float("order" in types),
        "surface": float(types <= _SURFACE_TYPES),
        "utterance": float(request.is_utterance),
        **{goal: float(goal == request.goal) for goal in GOALS},
        "bias": 1.0,
    }


def _count_content_words(text: str, rewrite: str) -> dict[str, float]:
    """Compare the first five letters of the words that have at least four."""
    old, new = (Counter(re.findall(r"\b(\w{4,5})\w*", item.lower())) for item in (text, rewrite))
    return {
        "lost_words": len(old.keys() - new.keys()),
        "new_words": len(new.keys() - old.keys()),
        "repeated_words": sum(count > max(1, old[stem]) for stem, count in new.items()),
    }
