"""Execute a job on Ray Data. The driver reads and writes the files; workers receive only rows."""

import logging
import math
import pickle
import socket
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from typing import Any

from paratypes.core.errors import ModelError, ParatypesError
from paratypes.io import Row, RowError
from paratypes.jobs.job import Job, RowExecutor, RowHandler, RowResult, Serializable, process_row
from paratypes.jobs.ray_cluster import configure_ray_environment, connect_cluster

WINDOW_BYTES = 32_000_000
"""Rows are sent in windows of this size to bound memory. Workers reload models for each window."""
_ROWS_PER_BLOCK = 64
_MAX_WORKER_START_FAILURES = 5


@contextmanager
def open_ray_executor[Result: Serializable](
    job: Job[Result], address: str, worker_count: int | None
) -> Iterator[RowExecutor[Result]]:
    """Yield an executor that connects to the cluster when it receives its first rows."""
    configure_ray_environment(address)
    import ray.data

    context = ray.data.DataContext.get_current()
    context.execution_options.preserve_order = True
    context.enable_progress_bars = context.print_on_execution_start = False
    context.max_consecutive_actor_init_deaths = _MAX_WORKER_START_FAILURES
    ray_logger = logging.getLogger("ray.data")
    original_level = ray_logger.level
    ray_logger.setLevel(logging.CRITICAL)
    try:
        yield partial(_execute_rows, job, address, worker_count)
    except ray.exceptions.RayError as error:
        raise ParatypesError(f"Ray failed: {str(error).strip().splitlines()[-1]}") from None
    finally:
        ray.shutdown()
        ray_logger.setLevel(original_level)


def _execute_rows[Result: Serializable](
    job: Job[Result], address: str, worker_count: int | None, rows: Iterable[Row | RowError]
) -> Iterator[RowResult[Result]]:
    import ray

    for window in _split_windows(rows):
        if not ray.is_initialized():
            connect_cluster(address, worker_count)
        pool_size, gpu_fraction = _allocate_workers(
            ray.cluster_resources(), job.device, worker_count
        )
        block_count = min(len(window), max(len(window) // _ROWS_PER_BLOCK, 4 * pool_size))
        dataset = ray.data.from_items(window, override_num_blocks=block_count).map(
            _Worker,
            fn_constructor_args=(job, job.compute_fingerprint()),
            compute=ray.data.ActorPoolStrategy(size=min(pool_size, block_count)),
            num_cpus=1,
            num_gpus=gpu_fraction,
        )
        for block in dataset.iter_batches(batch_size=None, batch_format="pyarrow"):
            for row_result in map(pickle.loads, block["result"].to_pylist()):
                if isinstance(row_result, ParatypesError):
                    raise row_result
                yield row_result


def _split_windows(rows: Iterable[Row | RowError]) -> Iterator[list[dict[str, bytes]]]:
    """Pickle the rows and group them. Unpickled, Arrow would coerce each column to one type."""
    window, byte_count = [], 0
    for pickled_row in map(pickle.dumps, rows):
        window.append({"row": pickled_row})
        byte_count += len(pickled_row)
        if byte_count >= WINDOW_BYTES:
            yield window
            window, byte_count = [], 0
    if window:
        yield window


def _allocate_workers(
    resources: dict[str, float], device: str, worker_count: int | None
) -> tuple[int, float]:
    """Return the number of workers, and the fraction of a GPU that each reserves."""
    resource = "GPU" if device == "cuda" else "CPU"
    if not (unit_count := int(resources.get(resource, 0))):
        raise ParatypesError(f"the Ray cluster has no {resource}, which device={device!r} requires")
    pool_size = worker_count or unit_count
    gpu_fraction = 100 // math.ceil(pool_size / unit_count) / 100 if resource == "GPU" else 0
    return pool_size, gpu_fraction


class _Worker:
    def __init__(self, job: Job[Any], driver_fingerprint: str) -> None:
        self._job, self._driver_fingerprint = job, driver_fingerprint

    @cached_property
    def _handler(self) -> RowHandler[Any]:
        if self._job.compute_fingerprint() != self._driver_fingerprint:
            raise ModelError("its model or paratypes version differs from the driver's")
        return self._job.load_handler()

    def __call__(self, item: dict[str, bytes]) -> dict[str, bytes]:
        row_result: RowResult[Any] | ParatypesError
        try:
            row_result = process_row(self._handler, pickle.loads(item["row"]))
        except ParatypesError as error:  # returned as a value: Ray would wrap it in a traceback
            row_result = ModelError(f"on the worker {socket.gethostname()}: {error}")
        return {"result": pickle.dumps(row_result)}
