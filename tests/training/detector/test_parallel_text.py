import json

import pytest

from paratypes import InputError
from paratypes.training.detector.parallel_text import read_parallel_pairs, select_equivalent_pairs


def test_select_equivalent_pairs_drops_other_quantity_gender_or_length(tmp_path):
    versions = ["He got five cats.", "He got six cats.", "She has five cats.", "Five cats."]
    (path := tmp_path / "rows.jsonl").write_text(
        json.dumps({"a": "He has 5 cats now.", "b": versions})
    )
    pairs = select_equivalent_pairs(read_parallel_pairs(path, ("a", "b")))
    assert [(pair.text2, pair.paraphrase) for pair in pairs] == [("He got five cats.", True)]


def test_read_parallel_pairs_rejects_column_without_strings(tmp_path):
    (path := tmp_path / "rows.jsonl").write_text('{"a": "Hi.", "b": 3}')
    with pytest.raises(InputError, match="must contain strings"):
        read_parallel_pairs(path, ("a", "b"))
