from threading import Event

import pytest

from paratypes.core import concurrency
from paratypes.core.concurrency import Batcher, map_in_order


@pytest.fixture
def single_core(monkeypatch):
    monkeypatch.setattr(concurrency, "count_cores", lambda: 1)


def test_batcher_groups_queued_calls_by_key_and_returns_individual_results(single_core):
    batches, all_submitted = [], Event()

    def double_numbers(numbers):
        all_submitted.wait()
        batches.append(numbers)
        return [2 * number for number in numbers]

    def generate_numbers():
        yield from range(40)
        all_submitted.set()

    batcher = Batcher(double_numbers)
    results = map_in_order(
        lambda number: batcher(number, number % 2, max_batch_size=8), generate_numbers(), workers=40
    )
    assert list(results) == list(range(0, 80, 2))
    assert all(len({number % 2 for number in batch}) == 1 for batch in batches)
    assert 1 < max(map(len, batches)) <= 8


def test_batcher_propagates_error_to_all_callers_and_remains_usable(single_core):
    batcher = Batcher(lambda numbers: [1 / number for number in numbers])

    def assert_call_raises(_):
        with pytest.raises(ZeroDivisionError):
            batcher(0, batch_key=None, max_batch_size=8)
        return True

    assert all(map_in_order(assert_call_raises, range(20), workers=20))
    assert batcher(2, batch_key=None, max_batch_size=8) == 0.5


def test_map_in_order_yields_earlier_results_before_input_error():
    def generate_numbers():
        yield from range(50)
        raise ValueError("truncated")

    results = []
    with pytest.raises(ValueError, match="truncated"):
        results.extend(map_in_order(abs, generate_numbers(), workers=16))
    assert results == list(range(50))
