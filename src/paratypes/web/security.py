"""Middleware that rejects cross-site and oversized requests, and adds security headers."""

from asyncio import CancelledError
from collections.abc import Iterable
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from paratypes.web.responses import create_error_response

MAX_BODY_BYTES = 32_000_000
_SECURITY_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class SecurityMiddleware:
    """Validates each request, and converts any unhandled exception to a JSON error response."""

    def __init__(self, app: ASGIApp, host_names: Iterable[str]) -> None:
        self._app = app
        self._host_names = {"localhost", *(name.lower() for name in host_names)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        received_bytes = 0

        async def receive_within_limit() -> Message:
            nonlocal received_bytes
            message = await receive()
            received_bytes += len(message.get("body", b""))
            _validate_body_size(received_bytes)
            return message

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_SECURITY_HEADERS)
            await send(message)

        try:
            self._validate_headers(scope)
            return await self._app(scope, receive_within_limit, send_with_headers)
        except (Exception, CancelledError) as error:
            return await create_error_response(error)(scope, receive, send_with_headers)

    def _validate_headers(self, scope: Scope) -> None:
        headers = Headers(scope=scope)
        host = headers.get("host", "")
        if not self._is_allowed_host(host):
            raise HTTPException(403, f"Host {host!r} is not allowed; add it with --allow-host")
        origin = headers.get("origin")
        if origin not in (None, f"http://{host}", f"https://{host}"):
            raise HTTPException(403, f"Origin {origin!r} does not match Host {host!r}")
        # Cross-origin requests with these types need a CORS preflight, which always fails here.
        expected_type = (
            "application/octet-stream" if scope["path"] == "/api/read" else "application/json"
        )
        actual_type = headers.get("content-type", "").partition(";")[0].strip().lower()
        if scope["method"] == "POST" and actual_type != expected_type:
            raise HTTPException(415, f"Content-Type is {actual_type!r}; expected {expected_type!r}")
        _validate_body_size(int(headers.get("content-length", 0)))

    def _is_allowed_host(self, host: str) -> bool:
        """Allow configured names and IP literals. Other names could be used for DNS rebinding."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
            return name in self._host_names or bool(ip_address(name))
        except ValueError:
            return False


def _validate_body_size(byte_count: int) -> None:
    if byte_count > MAX_BODY_BYTES:
        raise HTTPException(413, f"the request body exceeds the limit of {MAX_BODY_BYTES:,} bytes")
