import random
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from paratypes.experiments.common.datasets import split_stratified


@settings(derandomize=True, max_examples=20, deadline=None)
@given(st.integers(0, 10**6))
def test_split_stratified_holds_out_30_percent_of_rare_and_common_types(seed):
    rng, frequencies = random.Random(seed), (0.01, 0.03, 0.1, 0.3, 0.8)
    rows = [
        {"types": [type_id for type_id, p in enumerate(frequencies) if rng.random() < p]}
        for _ in range(900)
    ]
    train, held_out = split_stratified(rows, seed)
    assert sorted(train + held_out) == list(range(900))
    held_out_counts = Counter(type_id for index in held_out for type_id in rows[index]["types"])
    for type_id, count in Counter(type_id for row in rows for type_id in row["types"]).items():
        assert held_out_counts[type_id] == pytest.approx(0.3 * count, abs=1 + type_id)
