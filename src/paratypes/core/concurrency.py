"""Thread pool utilities: an ordered, streaming map and dynamic batching of concurrent calls."""

import os
from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from functools import partial
from threading import Lock

from paratypes.core.job_context import enter_job, get_cancellation_predicate, raise_if_cancelled


def count_cores() -> int:
    """Return the number of CPU cores available to this process."""
    return os.process_cpu_count() or 1


def count_batching_workers() -> int:
    """Return a thread count high enough for a `Batcher` to fill its batches."""
    return min(16 * count_cores(), 128)


def count_device_workers(device: str) -> int:
    """Return the default number of threads that call a detector, which batches only on a GPU."""
    return count_cores() if device == "cpu" else count_batching_workers()


def submit_in_context[Result](
    executor: ThreadPoolExecutor, function: Callable[[], Result]
) -> Future[Result]:
    """Submit `function` as part of the current job. It does not start after a cancellation."""

    def call_unless_cancelled() -> Result:
        raise_if_cancelled()
        return function()

    return executor.submit(copy_context().run, call_unless_cancelled)


def map_in_order[Item, Result](
    function: Callable[[Item], Result], items: Iterable[Item], workers: int | None = None
) -> Iterator[Result]:
    """Apply `function` to `items` on `workers` threads and yield the results in input order.

    At most about `4 * workers` items are in flight, so memory use is constant. Unlike
    `Executor.map(buffersize=...)`, it yields finished results before the buffer is full, and
    before an error from `items`.
    """
    workers = workers or count_cores()
    executor = ThreadPoolExecutor(workers)
    pending: deque[Future[Result]] = deque()
    try:
        for future in _submit_items(executor, function, items):
            pending.append(future)
            while pending and (len(pending) > 4 * workers or pending[0].done()):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        executor.shutdown(wait=False, cancel_futures=True)


def _submit_items[Item, Result](
    executor: ThreadPoolExecutor, function: Callable[[Item], Result], items: Iterable[Item]
) -> Iterator[Future[Result]]:
    """Yield one future per item. An error from iterating `items` becomes a last, failed future."""
    try:
        for item in items:
            yield submit_in_context(executor, partial(function, item))
    except Exception as error:
        failed_future: Future[Result] = Future()
        failed_future.set_exception(error)
        yield failed_future


type _Call[Item] = tuple[Item, Callable[[], bool]]
"""An item, and the cancellation predicate of its caller's job."""


class Batcher[Item, Result]:
    """Groups calls that are queued for a free core into batches. It adds no delay of its own."""

    def __init__(self, process_batch: Callable[[list[Item]], list[Result]]) -> None:
        self._process_batch, self._lock = process_batch, Lock()
        # One thread per core, because every thread that runs a batch retains memory.
        self._executor = ThreadPoolExecutor(count_cores())
        self._open_batches: dict[Hashable, tuple[list[_Call[Item]], Future[list[Result]]]] = {}

    def __call__(self, item: Item, batch_key: Hashable, max_batch_size: int) -> Result:
        """Process `item` in a batch of up to `max_batch_size` items with an equal `batch_key`."""
        with self._lock:
            open_batch = self._open_batches.get(batch_key)
            if open_batch is None or len(open_batch[0]) >= max_batch_size:
                calls: list[_Call[Item]] = []
                open_batch = calls, self._executor.submit(self._run_batch, batch_key, calls)
                self._open_batches[batch_key] = open_batch
            calls, future = open_batch
            index = len(calls)
            calls.append((item, get_cancellation_predicate()))
        return future.result()[index]

    def _run_batch(self, batch_key: Hashable, calls: list[_Call[Item]]) -> list[Result]:
        with self._lock:
            if batch_key in self._open_batches and self._open_batches[batch_key][0] is calls:
                del self._open_batches[batch_key]
        # A batch can serve several jobs, so it stops only if all of them are cancelled.
        with enter_job(lambda: all(is_cancelled() for _, is_cancelled in calls)):
            return self._process_batch([item for item, _ in calls])
