"""Thread pools that keep short jobs from queueing behind long ones."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable, Sequence
from concurrent.futures import ThreadPoolExecutor

from paratypes.core.concurrency import count_batching_workers, count_cores, submit_in_context

_MAX_SHORT_JOB_CHARACTERS = 999


class ExecutorPools:
    """One thread pool per job type and order of magnitude of input size.

    A pool has one thread per core. Pools for short `batched` jobs have more, because their
    concurrent model calls are merged into batches, which increases throughput.
    """

    def __init__(self) -> None:
        self._thread_count = max(2, count_cores())
        self._pools: dict[Hashable, ThreadPoolExecutor] = {}

    async def run_job[Result](
        self,
        job_type: Hashable,
        input_size: int,
        job: Callable[[], Result],
        batched: bool = False,
    ) -> Result:
        """Call `job` in the pool for `job_type` and `input_size` (in characters or bytes)."""
        digit_count = len(str(max(input_size, _MAX_SHORT_JOB_CHARACTERS)))
        pool_key = job_type, digit_count
        if pool_key not in self._pools:
            use_batching = batched and input_size <= _MAX_SHORT_JOB_CHARACTERS
            self._pools[pool_key] = ThreadPoolExecutor(
                count_batching_workers() if use_batching else self._thread_count
            )
        return await asyncio.wrap_future(submit_in_context(self._pools[pool_key], job))

    async def map_rows[Row, Result](
        self, process_row: Callable[[Row], Awaitable[Result]], rows: Sequence[Row], batched: bool
    ) -> list[Result]:
        """Process `rows` with bounded concurrency, so that a batch cannot starve other clients."""
        use_batching = batched and all(len(str(row)) <= _MAX_SHORT_JOB_CHARACTERS for row in rows)
        max_concurrency = count_batching_workers() if use_batching else 2 * self._thread_count
        semaphore = asyncio.Semaphore(max_concurrency)

        async def process_with_semaphore(row: Row) -> Result:
            async with semaphore:
                return await process_row(row)

        tasks = [asyncio.create_task(process_with_semaphore(row)) for row in rows]
        try:
            return await asyncio.gather(*tasks)
        finally:
            for task in tasks:
                task.cancel()
