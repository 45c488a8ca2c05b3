"""Cooperative cancellation and progress reporting, through a context variable.

Long loops call `raise_if_cancelled` or `report_progress`. Both do nothing outside `enter_job`.
"""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import NamedTuple


class Progress(NamedTuple):
    stage: str
    completed: int
    total: int


@dataclass
class JobContext:
    """The state that a job's threads share with its owner."""

    is_cancelled: Callable[[], bool]
    progress: Progress | None = None


_current_job = ContextVar[JobContext | None]("current_job", default=None)


@contextmanager
def enter_job(is_cancelled: Callable[[], bool]) -> Iterator[JobContext]:
    """Run the block as one job. A thread joins it by running in a copy of the current context."""
    job = JobContext(is_cancelled)
    with _current_job.set(job):
        yield job


def get_cancellation_predicate() -> Callable[[], bool]:
    """Return a function that tells, on any thread, whether the current job is cancelled."""
    job = _current_job.get()
    return job.is_cancelled if job else lambda: False


def raise_if_cancelled() -> None:
    if (job := _current_job.get()) and job.is_cancelled():
        raise CancelledError


def report_progress[Item](stage: str, items: Iterable[Item], total: int) -> Iterator[Item]:
    """Yield the `total` `items` until the job is cancelled. Only the outermost loop is reported."""
    job = _current_job.get()
    reported_job = job if job and job.progress is None else JobContext(lambda: False)
    reported_job.progress = Progress(stage, 0, total)
    try:
        for completed, item in enumerate(items, 1):
            raise_if_cancelled()
            yield item
            reported_job.progress = Progress(stage, completed, total)
    finally:
        reported_job.progress = None
