import logging

import pytest

from paratypes.jobs import ray_executor

pytestmark = pytest.mark.slow


def test_split_windows_reads_lazily_and_yields_each_row_once(monkeypatch):
    monkeypatch.setattr(ray_executor, "WINDOW_BYTES", 100)
    windows = ray_executor._split_windows(rows := iter([{"text": "x" * 30}] * 7))
    assert len(next(windows)) == 2
    next(rows)
    assert list(map(len, windows)) == [2, 2]


@pytest.mark.filterwarnings("ignore::DeprecationWarning")  # raised by Ray's own DataContext
def test_open_ray_executor_restores_logger_level_on_exit(caplog):
    ray_executor.configure_ray_environment("local")  # Ray reads the environment on import.
    pytest.importorskip("ray.data")
    caplog.set_level(logging.WARNING, "ray.data")
    with ray_executor.open_ray_executor(job=None, address="local", worker_count=1):
        assert logging.getLogger("ray.data").level == logging.CRITICAL
    assert logging.getLogger("ray.data").level == logging.WARNING
