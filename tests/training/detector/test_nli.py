import json

import pytest

from paratypes.training.detector.nli import add_nli_labels
from paratypes.training.detector.parallel_text import read_parallel_pairs
from paratypes.training.detector.weak_pairs import is_equivalent


@pytest.mark.slow
@pytest.mark.network
def test_add_nli_labels_separates_equivalence_omission_and_conflict(tmp_path):
    versions = [
        ("The man bought a car.", "The man purchased a car."),
        ("The man bought a red car in Paris last week.", "The man bought a car."),
        ("The shop is open.", "The shop is closed."),
    ]
    path = tmp_path / "versions.jsonl"
    path.write_text("\n".join(json.dumps({"a": one, "b": [two]}) for one, two in versions))
    pairs = read_parallel_pairs(path, ("a", "b"))
    same, shorter, conflict = add_nli_labels(pairs, "cross-encoder/nli-deberta-v3-xsmall", tmp_path)
    assert is_equivalent(same)
    assert shorter.mismatch.omits > 0.5 > shorter.mismatch.adds
    assert (conflict.has_verdict, conflict.paraphrase) == (True, False)
    assert len(list(tmp_path.glob("nli-*.npy"))) == 1
