from support.etpc import build_etpc_row
from support.evaluation import TEXTS, build_change, build_detection, round_values

from paratypes.evaluation.etpc import score_etpc


def build_relation(type_id, scope, preserves_meaning=True, key=()):
    indices = {"scope1": scope, "scope2": scope, "key1": key, "key2": key}
    return {"type": type_id, "preserves_meaning": preserves_meaning} | indices


def test_score_etpc_weights_segments_equally_and_uses_narrowest_change():
    gold = [build_etpc_row(*TEXTS, [29, 6, 6, None])] * 10
    changes = build_change("contextual", 2, 3), build_change("synonym", 2, 7)
    assert round_values(score_etpc(gold, [build_detection(0.9, *changes)] * 10, resamples=0)) == {
        "binary_accuracy": 100.0,
        "type_accuracy": 75.0,  # 100% on the identity segment, 50% on the substitution
        "group_accuracy": 100.0,
        "changed_accuracy": 50.0,
        "macro_f1": 100.0,
        "top10_macro_f1": 10.0,
        "type_f1/contextual": 100.0,
    }


def test_score_etpc_scores_failed_prediction_as_zero_on_identity_segments():
    gold = [build_etpc_row(*TEXTS, [29, 30, 6, 6])]
    no_change_metrics = round_values(score_etpc(gold, [build_detection(0.9)], resamples=0))
    failure_metrics = round_values(score_etpc(gold, [None], resamples=0))
    assert (no_change_metrics["type_accuracy"], no_change_metrics["group_accuracy"]) == (33.3, 66.7)
    assert failure_metrics == dict.fromkeys(no_change_metrics, 0)


def test_score_etpc_matches_each_relation_once_and_punctuation_by_keys():
    relations = [
        build_relation(29, [0]),
        build_relation(7, [1, 2], preserves_meaning=False),
        build_relation(21, [0, 1, 2, 3], key=[3]),
    ]
    row = build_etpc_row(*TEXTS, [29, 7, 7, 21], paraphrase=False, relations=relations)
    half_overlap = build_change("entity", 2, 3, preserves_meaning=False)
    prediction = build_detection(0.1, half_overlap, half_overlap, build_change("punctuation", 6, 7))
    metrics = round_values(score_etpc([row], [prediction], resamples=0))
    assert (metrics["link_f1"], metrics["breaking_f1"]) == (80.0, 66.7)
    assert "type_accuracy" not in metrics
