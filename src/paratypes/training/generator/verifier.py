"""Fitting of the verifiers' weights to judged rewrites."""

from collections.abc import Callable, Sequence
from functools import cache

from paratypes.core.concurrency import map_in_order
from paratypes.core.errors import InputError
from paratypes.core.requests import GOALS, RewriteRequest, TypeRequest
from paratypes.core.typology import TYPE_INDEX
from paratypes.corpora.judged import UTTERANCE, JudgedRewrite
from paratypes.detection.detector import Detector
from paratypes.generation import rewrite_verifier
from paratypes.generation.loading import locate_rewriter
from paratypes.generation.proposer import Proposal
from paratypes.generation.verifier import (
    extract_features,
    match_requested_changes,
    to_manifest_keys,
)
from paratypes.runtime.model_directory import locate_model, read_manifest
from paratypes.training.logistic import fit_logistic_regression

type Features = dict[str, float]


def fit_verifiers(rows: Sequence[JudgedRewrite] | None, has_rewrites: bool) -> dict[str, Features]:
    """Return the manifest entries of the verifiers. One without judged rows is the shipped one.

    `has_rewrites` is false for a network that proposes only single edits.
    """
    shipped_directory = locate_model(None, "generator")
    shipped = read_manifest(locate_rewriter(shipped_directory), "generator")
    shipped |= read_manifest(shipped_directory, "generator")
    load_detector = cache(Detector)

    def compute_edit_features(row: JudgedRewrite) -> Features | None:
        prediction = load_detector().predict(row.text, row.rewrite)
        if match_requested_changes(prediction, [TypeRequest(row.request)]) is None:
            return None  # the verifier rejects this rewrite without using its weights
        proposal = Proposal(row.rewrite, row.log_probability, row.source == "rule")
        features = extract_features(row.text, row.request, proposal, prediction)
        return to_manifest_keys(features)

    edit_rows = [row for row in rows or () if row.request in TYPE_INDEX]
    entries = {"verifier": _fit_weights(edit_rows, compute_edit_features) or shipped["verifier"]}
    if not has_rewrites:
        return entries

    def compute_rewrite_features(row: JudgedRewrite) -> Features | None:
        goal = next((goal for goal in GOALS if goal == row.request), None)
        request = RewriteRequest(row.text, goal=goal, is_utterance=row.request == UTTERANCE)
        prediction = load_detector().predict(row.text, row.rewrite)
        if rewrite_verifier.match_allowed_changes(request, prediction) is None:
            return None
        proposal = Proposal(row.rewrite, row.log_probability, row.source == "rule")
        return rewrite_verifier.extract_rewrite_features(request, proposal, prediction)

    free_rows = [row for row in rows or () if row.request not in TYPE_INDEX]
    rows_by_key = {
        rewrite_verifier.WHOLE_MANIFEST_KEY: [row for row in free_rows if row.source == "network"],
        rewrite_verifier.STEP_MANIFEST_KEY: [row for row in free_rows if row.source != "network"],
    }
    return entries | {
        key: _fit_weights(key_rows, compute_rewrite_features) or shipped[key]
        for key, key_rows in rows_by_key.items()
    }


def _fit_weights(
    rows: Sequence[JudgedRewrite], compute_features: Callable[[JudgedRewrite], Features | None]
) -> Features | None:
    labelled_features = [
        (features, row.is_correct)
        for features, row in zip(map_in_order(compute_features, rows), rows, strict=True)
        if features
    ]
    if rows and not labelled_features:
        raise InputError("judged contains no rewrite that passes the detector's checks")
    if not rows:
        return None
    keys = sorted({key for features, _ in labelled_features for key in features} - {"bias"})
    samples = [
        ([features.get(key, 0.0) for key in keys], label)  # other types' indicators are 0
        for features, label in labelled_features
    ]
    weights = fit_logistic_regression(samples, (0.0,) * (len(keys) + 1))
    return dict(zip([*keys, "bias"], weights, strict=True))
