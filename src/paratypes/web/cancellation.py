"""Cancel a request's jobs when its client disconnects."""

import asyncio
from collections.abc import Awaitable
from threading import Event
from typing import Any

from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Receive, Scope, Send

from paratypes.core.job_context import enter_job


class CancellationMiddleware:
    """Runs each request as a job, `request.state.job`, which is cancelled when the request ends."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        has_ended = Event()
        with enter_job(has_ended.is_set) as job:
            scope.setdefault("state", {})["job"] = job
            try:
                await self._app(scope, receive, send)
            finally:
                has_ended.set()


async def cancel_on_disconnect[Result](request: Request, job: Awaitable[Result]) -> Result:
    """Await `job`, or cancel it and raise `ClientDisconnect` if the client disconnects first.

    The request body must already have been read, so that the next ASGI message is the disconnect.
    """
    job_task = asyncio.ensure_future(job)
    tasks: list[asyncio.Future[Any]] = [job_task, asyncio.ensure_future(request.receive())]
    try:
        await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        if not job_task.done():
            raise ClientDisconnect
        return job_task.result()
    finally:
        for task in tasks:
            task.cancel()
