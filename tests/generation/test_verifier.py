import json
import math

import pytest

from paratypes import Change, Generator, ModelError
from paratypes.core.requests import TypeRequest
from paratypes.core.typology import TYPE_INDEX
from paratypes.detection.prediction import PairPrediction
from paratypes.generation.proposer import Proposal
from paratypes.generation.verifier import (
    FEATURE_MANIFEST_KEYS,
    extract_features,
    match_requested_changes,
    parse_verifier_weights,
    to_manifest_keys,
)
from paratypes.runtime.model_directory import MANIFEST_FILE, locate_model, write_manifest

MODEL_DIRECTORY = locate_model(None, "generator")
STORED_WEIGHTS = json.loads((MODEL_DIRECTORY / MANIFEST_FILE).read_bytes())["verifier"]


def parse_weights(stored_weights):
    return parse_verifier_weights({"verifier": stored_weights}, MODEL_DIRECTORY)


def omit_weight(omitted_key):
    return {key: weight for key, weight in STORED_WEIGHTS.items() if key != omitted_key}


def test_extract_features_maps_to_format_1_manifest_keys():
    proposal = Proposal("They purchase it.", log_probability=-0.25)
    prediction = PairPrediction(0.5, (), grammar_error_logits=(1.0, 2.0))
    features = extract_features("They buy it.", "synonym", proposal, prediction)
    assert features.keys() == {*FEATURE_MANIFEST_KEYS, "synonym"}
    stored_features = to_manifest_keys(features)
    assert stored_features.pop("type") < 0
    assert stored_features == pytest.approx(
        {"bias": 1, "synonym": 1, "meaning": 0, "others": 0, "flaw": 2, "drift": 0}
        | {"length": math.log(4), "commas": 0, "likelihood": -0.25, "rule": 0}
    )


@pytest.mark.parametrize(
    ("effect", "expected"), [("none", True), ("omits", False), ("alters", False)]
)
def test_match_requested_changes_rejects_effect_in_paraphrase(effect, expected):
    changes = Change("synonym", ((0, 1),), ((0, 1),)), Change("modal", ((2, 3),), (), effect=effect)
    matches = match_requested_changes(PairPrediction(0.9, changes), [TypeRequest("synonym")])
    assert (matches is not None) == expected


def test_to_manifest_keys_rejects_unknown_feature():
    with pytest.raises(KeyError, match="fluency"):
        to_manifest_keys({"fluency": 1.0})


def test_parse_verifier_weights_preserves_every_shipped_weight():
    weights = parse_weights(STORED_WEIGHTS)
    assert to_manifest_keys(weights) == dict.fromkeys(TYPE_INDEX, 0.0) | STORED_WEIGHTS


def test_parse_verifier_weights_defaults_missing_type_to_zero():
    assert parse_weights(omit_weight("synonym"))["synonym"] == 0


@pytest.mark.parametrize("key", FEATURE_MANIFEST_KEYS.values())
def test_parse_verifier_weights_rejects_missing_non_type_key(key):
    with pytest.raises(ModelError, match=f"no weights .*'{key}'"):
        parse_weights(omit_weight(key))


@pytest.mark.parametrize("key", ["synonim", "grammar_error_logit"])
def test_parse_verifier_weights_rejects_unknown_key(key):
    with pytest.raises(ModelError, match=f"unknown verifier features.*'{key}'"):
        parse_weights(STORED_WEIGHTS | {key: 1.0})


@pytest.mark.parametrize("weight", ["1", None, True, math.nan])
def test_parse_verifier_weights_rejects_non_numeric_weight(weight):
    with pytest.raises(ModelError, match=f"bias={weight!r}; expected a finite number"):
        parse_weights(STORED_WEIGHTS | {"bias": weight})


@pytest.mark.parametrize(
    ("settings", "message"),
    [({}, "verifier=None"), ({"verifier": STORED_WEIGHTS | {"fluency": 1.0}}, "'fluency'")],
)
def test_generator_rejects_invalid_verifier_before_loading_network(tmp_path, settings, message):
    write_manifest(tmp_path, "generator", [], **settings)
    with pytest.raises(ModelError, match=message):
        Generator(tmp_path)
