import pytest

from paratypes.experiments.corpus import estimate_exported_counts


@pytest.mark.parametrize(
    ("type_ids", "expected"),
    [
        ([5, 29], {"synonym": 1, "identity": 1}),
        ([5, 25, 29], {"synonym": 1, "addition-deletion": 1}),
        ([5, 25, 25, 29], {"synonym": 1, "addition-deletion": 1.5}),
    ],
)
def test_estimate_exported_counts_drops_last_types_for_empty_scopes(type_ids, expected):
    assert estimate_exported_counts([{"types": type_ids}]) == expected
