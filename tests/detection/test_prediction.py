import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from paratypes.detection.prediction import pool_scores


@settings(max_examples=100, derandomize=True)
@given(st.lists(st.floats(0.001, 1), min_size=1, max_size=30))
def test_pool_scores_lies_between_lowest_and_highest_score(scores):
    assert min(scores) - 1e-4 <= pool_scores(scores) <= max(scores) + 1e-4


def test_pool_scores_of_single_segment_equals_its_score():
    assert pool_scores([0.37]) == pytest.approx(0.37)


def test_pool_scores_tolerates_one_doubtful_segment_among_clear_ones():
    assert pool_scores([0.4, 0.98, 0.98, 0.98]) > 0.5


def test_pool_scores_keeps_clear_error_in_text_of_any_length():
    assert pool_scores([0.02, *[0.99] * 2000]) < 0.5
