import random

import pytest

from paratypes.profiling.deviation import compute_deviations


@pytest.mark.parametrize(
    ("text1", "text2", "position", "lexical"),
    [
        (  # the example and values from Liu and Soh
            "An attempt last month in the Senate to keep the fund open for another year fell flat.",
            "An attempt to keep the fund open for another year fell flat in the Senate last month.",
            0.3097,
            0,
        ),
        ("The children were running.", "the child is RUNNING!", 0, 0),
        ("They buy a house.", "They purchase a house.", 0, 2 / 5),
        ("It isn’t.", "It isn't.", 0, 0),
        ("red blue red", "red green", 1 / 2, 2 / 3),
        ("red green", "red blue red", 1 / 2, 2 / 3),
        ("Yes", "No", 1, 1),
        ("?", "?", 0, 0),
    ],
)
def test_compute_deviations_returns_expected_values(text1, text2, position, lexical):
    expected = {"position_deviation": position, "lexical_deviation": lexical}
    assert compute_deviations(text1, text2) == pytest.approx(expected, abs=5e-5)


def test_compute_deviations_after_shuffle_changes_only_position_deviation():
    rng = random.Random(0)
    for _ in range(200):
        words = rng.choices(["red", "cats", "ran", "of", ",", "7"], k=rng.randint(1, 30))
        shuffled = rng.sample(words, len(words))
        deviations = compute_deviations(" ".join(words), " ".join(shuffled))
        assert deviations["lexical_deviation"] == 0
        assert 0 <= deviations["position_deviation"] <= 1
        assert (deviations["position_deviation"] == 0) == (words == shuffled)
