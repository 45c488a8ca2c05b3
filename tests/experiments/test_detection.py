import pytest

from paratypes.experiments.detection import run_signed_rank_tests


def test_run_signed_rank_tests_on_small_sample_returns_exact_p_value():
    higher = [{"type_accuracy": tenths / 10} for tenths in range(1, 7)] + [{}]
    lower = [{"type_accuracy": 0.0}] * 6 + [{}]
    (row,) = run_signed_rank_tests({"a": higher, "b": lower})
    assert (row["level"], row["lead"], row["p"]) == ("type", pytest.approx(35), 2 / 2**6)
