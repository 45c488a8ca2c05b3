"""Stream the rows of a job as JSON Lines."""

import asyncio
import json
from collections.abc import AsyncIterator, Awaitable, Iterator
from functools import partial
from typing import Any

from starlette.requests import Request

from paratypes.core.job_context import JobContext
from paratypes.web.cancellation import cancel_on_disconnect
from paratypes.web.executor_pools import ExecutorPools
from paratypes.web.requests import RequestBody
from paratypes.web.responses import JsonLinesResponse, create_error_response

_PROGRESS_INTERVAL_SECONDS = 0.25

type JsonObject = dict[str, Any]


async def stream_json_lines(
    request: Request, body: RequestBody, rows: Iterator[JsonObject]
) -> JsonLinesResponse:
    """Advance `rows` in the thread pool of `body`, until the client disconnects.

    An exception before the first row sets the HTTP status. A later one is a last `error` row.
    """

    async def generate_rows(row: JsonObject | None) -> AsyncIterator[JsonObject]:
        while row is not None:
            yield row
            row = await _compute_next_row(request, body, rows)

    first_row = await cancel_on_disconnect(request, _compute_next_row(request, body, rows))
    return JsonLinesResponse(_encode_lines(generate_rows(first_row)))


def stream_with_progress(
    request: Request, body: RequestBody, rows: Iterator[JsonObject]
) -> JsonLinesResponse:
    """Like `stream_json_lines`, but respond at once, and insert a `progress` row on each change."""
    job: JobContext = request.state.job

    async def generate_rows() -> AsyncIterator[JsonObject]:
        last_progress = None
        while True:
            task = asyncio.ensure_future(_compute_next_row(request, body, rows))
            try:
                while not task.done():
                    await asyncio.wait([task], timeout=_PROGRESS_INTERVAL_SECONDS)
                    if (progress := job.progress) and progress != last_progress:
                        yield {"progress": (last_progress := progress)._asdict()}
            finally:
                task.cancel()
            if (row := task.result()) is None:
                return
            yield row

    return JsonLinesResponse(_encode_lines(generate_rows()))


def _compute_next_row(
    request: Request, body: RequestBody, rows: Iterator[JsonObject]
) -> Awaitable[JsonObject | None]:
    pools: ExecutorPools = request.app.state.pools
    return pools.run_job(type(body), body.character_count, partial(next, rows, None), body.batched)


async def _encode_lines(rows: AsyncIterator[JsonObject]) -> AsyncIterator[bytes]:
    try:
        async for row in rows:
            yield json.dumps(row).encode() + b"\n"
    except Exception as error:  # the status has been sent, so the error becomes the last line
        yield bytes(create_error_response(error).body) + b"\n"
