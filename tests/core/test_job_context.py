from concurrent.futures import CancelledError
from threading import Event

import pytest

from paratypes.core import concurrency
from paratypes.core.concurrency import Batcher, map_in_order
from paratypes.core.job_context import enter_job, raise_if_cancelled, report_progress


def test_report_progress_ignores_nested_loops_on_other_threads():
    def run_inner_loop(_):
        list(report_progress("inner", range(5), 5))

    with enter_job(lambda: False) as job:
        results = report_progress("outer", map_in_order(run_inner_loop, range(3)), 3)
        assert [job.progress for _ in results] == [("outer", index, 3) for index in range(3)]
    assert job.progress is None


@pytest.mark.parametrize("cancelled_flags", [(True, True), (True, False), (False, True)])
def test_batch_stops_only_if_all_its_jobs_are_cancelled(monkeypatch, cancelled_flags):
    monkeypatch.setattr(concurrency, "count_cores", lambda: 1)
    batcher, release = Batcher(lambda items: raise_if_cancelled() or items), Event()
    batcher._executor.submit(release.wait)  # occupies the core until both calls are queued

    def submit_item(is_cancelled):
        with enter_job(lambda: is_cancelled):
            return batcher(is_cancelled, None, 2)

    with concurrency.ThreadPoolExecutor(2) as executor:
        futures = [executor.submit(submit_item, flag) for flag in cancelled_flags]
        while len(batcher._open_batches.get(None, [()])[0]) < 2:
            release.wait(0.001)
        release.set()
    is_stopped = [isinstance(future.exception(), CancelledError) for future in futures]
    assert is_stopped == [all(cancelled_flags)] * 2
