"""JSON responses, and the mapping from exceptions to `{"error": "..."}` with an HTTP status."""

import json
import logging
import traceback
from asyncio import CancelledError
from collections.abc import Mapping
from typing import Any, override

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.responses import JSONResponse, Response, StreamingResponse

from paratypes.core.errors import InputError, ModelError

logger = logging.getLogger(__name__)


class AsciiJsonResponse(JSONResponse):
    """Escapes non-ASCII characters, because UTF-8 cannot encode a lone surrogate in the input."""

    @override
    def render(self, content: Any) -> bytes:
        return json.dumps(content).encode()


class JsonLinesResponse(StreamingResponse):
    media_type = "application/jsonl"


def create_error_response(error: BaseException) -> Response:
    """Convert `error` to a response. An unexpected exception is logged and gets status 500."""
    match error:
        case HTTPException():
            return _create_response(error.status_code, error.detail, error.headers)
        case InputError():
            return _create_response(422, str(error))
        case ModelError():
            return _create_response(503, str(error))
        case CancelledError():
            return _create_response(503, "the server is shutting down")
        case ClientDisconnect():
            return _create_response(400, "the client disconnected")
    # The message may contain a user's text, so only the class and the stack frames are logged.
    frames = "".join(traceback.format_tb(error.__traceback__))
    logger.error("%s while handling a request\n%s", type(error).__name__, frames)
    return _create_response(500, "internal server error; see the server log for the traceback")


def _create_response(
    status_code: int, message: str, headers: Mapping[str, str] | None = None
) -> Response:
    return AsciiJsonResponse({"error": message}, status_code, headers)
