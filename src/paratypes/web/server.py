"""Create the ASGI application, its uvicorn server and the listening socket."""

import socket
from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from paratypes.core.errors import InputError
from paratypes.views.html.rendering import ASSETS_DIRECTORY
from paratypes.web import api, pages
from paratypes.web.cancellation import CancellationMiddleware
from paratypes.web.executor_pools import ExecutorPools
from paratypes.web.models import ModelRegistry
from paratypes.web.responses import create_error_response
from paratypes.web.security import MAX_BODY_BYTES, SecurityMiddleware

_DESCRIPTION = (
    "A request body is one row or a list of rows. The response to a list has a result or an error "
    "for each row, in the same order. Spans are `[start, end)` in Unicode code points. "
    f"A request may contain up to {api.MAX_ROWS:,} rows and {MAX_BODY_BYTES:,} bytes."
)


def create_app(models: ModelRegistry, host_names: Iterable[str] = ()) -> FastAPI:
    """Create the application. It accepts IP addresses, `localhost` and `host_names` as Host."""
    app = FastAPI(
        title="paratypes",
        version=version("paratypes"),
        description=_DESCRIPTION,
        docs_url=None,  # FastAPI's default pages load scripts from a CDN
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        exception_handlers={
            HTTPException: _handle_http_exception,
            RequestValidationError: _handle_invalid_body,
        },
    )
    app.state.models = models
    app.state.pools = ExecutorPools()
    app.add_middleware(CancellationMiddleware)
    app.add_middleware(SecurityMiddleware, host_names=host_names)
    app.include_router(api.router)
    app.include_router(pages.router)
    app.mount("/assets", StaticFiles(directory=ASSETS_DIRECTORY))
    app.mount("/static", StaticFiles(directory=Path(__file__).parent / "static"))
    return app


def create_server(app: FastAPI) -> uvicorn.Server:
    """Create the server. The access log is disabled, because URLs can contain file names."""
    config = uvicorn.Config(
        app, log_level="warning", access_log=False, ws="none", timeout_graceful_shutdown=1
    )
    return uvicorn.Server(config)


def create_listener(host: str, port: int) -> socket.socket:
    """Bind a listening TCP socket, or raise `InputError`. Port 0 selects a free port."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0].lower()
        raise InputError(f"cannot listen on {host}, port {port}: {cause}") from None
    # asyncio sets TCP_NODELAY only on sockets it creates. Without it, responses are 40 ms late.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def get_url(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


async def _handle_http_exception(request: Request, error: Exception) -> Response:
    return create_error_response(error)


async def _handle_invalid_body(request: Request, error: RequestValidationError) -> Response:
    """Handle a missing or malformed body. Rows are validated later, by `RequestRow.parse_row`."""
    cause = error.errors()[0].get("ctx", {}).get("error", "it is empty")
    return create_error_response(InputError(f"the body is not a JSON row or list: {cause.lower()}"))
