"""A backend for servers that implement the OpenAI chat completions API."""

import json
import logging
import os
import random
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from threading import Lock
from time import sleep
from typing import Any

import urllib3
from urllib3 import exceptions

from paratypes.core.concurrency import map_in_order
from paratypes.core.errors import InputError, ModelError
from paratypes.llm.chat import (
    Chat,
    RequestCounts,
    ResponseError,
    RetryableResponseError,
    create_truncation_error,
)

logger = logging.getLogger(__name__)

DEFAULT_RETRIES = 3
RATE_LIMIT_WAIT_SECONDS = 120
"""By default, a rate-limited request is retried for this long, to outlast a per-minute quota."""
MAX_RETRY_DELAY_SECONDS = 60
"""Caps both the exponential backoff and the delay that the server requests."""
_RETRYABLE_STATUSES = (408, 429, *range(500, 600))
_MAX_BODY_EXCERPT_CHARACTERS = 200
_PROMPT_REJECTION = re.compile(r"(?i)context.(length|size|window)|too.long|content.filter|flagged")
_CONTROL_MESSAGE = {"role": "user", "content": "Reply with OK."}


@dataclass
class _TransientFailure(Exception):
    """An attempt failed, and may be retried. `error` is raised if no retry remains."""

    error: RetryableResponseError | ModelError
    is_rate_limit: bool = False
    requested_delay: float | None = None


class _RejectedRequest(Exception):
    """The server rejected a request, either for its prompt or for its other fields."""


class Endpoint:
    def __init__(
        self,
        url: str,
        key_variable: str | None,
        fields: Mapping[str, Any],
        timeout: float,
        retries: int | None,
        counts: RequestCounts,
    ) -> None:
        self._url = _build_completions_url(url)
        self._api_key = _read_api_key(key_variable) if key_variable else None
        self._fields = {"temperature": 0, **fields}
        self._has_default_temperature = "temperature" not in fields
        self._fields_lock = Lock()
        self._timeout = timeout
        self._max_retries = DEFAULT_RETRIES if retries is None else retries
        self._rate_limit_wait = RATE_LIMIT_WAIT_SECONDS if retries is None else 0
        self._counts = counts
        self._pool = urllib3.PoolManager(maxsize=64, timeout=timeout, retries=False)

    def complete_chats(self, chats: Sequence[Chat]) -> list[str | ResponseError]:
        return list(map_in_order(self._complete_chat, chats, len(chats)))

    def _complete_chat(self, chat: Chat) -> str | ResponseError:
        fields = self._fields
        try:
            return self._send_with_retries(chat, fields)
        except ResponseError as error:
            return error
        except _RejectedRequest as rejection:
            detail = str(rejection)
        if self._adapt_fields(fields, detail):
            return self._complete_chat(chat)
        # A harmless prompt with the same fields shows whether every request would be rejected.
        try:
            with suppress(ResponseError):
                self._send_with_retries([*chat[:-1], _CONTROL_MESSAGE], fields)
        except _RejectedRequest:
            raise ModelError(
                f"{self._url.netloc} rejects the request for any text: {detail}"
            ) from None
        return ResponseError("refused", detail)

    def _adapt_fields(self, rejected_fields: dict[str, Any], detail: str) -> bool:
        """Replace a field that reasoning models reject. Return whether the fields have changed."""
        with self._fields_lock:
            fields = self._fields
            if fields is not rejected_fields:
                return True  # another thread has replaced them
            if "max_completion_tokens" in detail and (max_tokens := fields.get("max_tokens")):
                self._fields = {"max_completion_tokens": max_tokens, **fields, "max_tokens": None}
            elif "temperature" in detail and self._has_default_temperature:
                self._fields, self._has_default_temperature = fields | {"temperature": None}, False
                logger.warning("the model rejects temperature=0, so its responses may vary")
            return self._fields is not fields

    def _send_with_retries(self, chat: Chat, fields: Mapping[str, Any]) -> str:
        body = {name: value for name, value in fields.items() if value is not None}
        retry_count, total_delay = 0, 0.0
        while True:
            try:
                return self._send_request(body | {"messages": chat})
            except _TransientFailure as failure:
                delay = 2**retry_count + random.random()
                if retry_count < self._max_retries:
                    delay = failure.requested_delay or delay
                elif failure.is_rate_limit and total_delay < self._rate_limit_wait:
                    delay = max(failure.requested_delay or 0, delay)
                else:
                    raise failure.error from None
            sleep(delay := min(delay, MAX_RETRY_DELAY_SECONDS))
            retry_count, total_delay = retry_count + 1, total_delay + delay
            self._counts.increment_count("retries")

    def _send_request(self, body: Mapping[str, Any]) -> str:
        try:
            response = self._pool.request(
                "POST",
                self._url.url,
                json=body,
                headers={"Authorization": f"Bearer {self._api_key}"} if self._api_key else {},
                redirect=False,  # never send the API key or the text to another URL
            )
        except exceptions.HTTPError as error:
            raise _TransientFailure(self._translate_connection_error(error)) from None
        try:
            completion = json.loads(response.data)
        except ValueError, RecursionError:
            completion = None
        if response.status >= 300:
            raise self._create_status_error(response, response.status)
        match completion:  # gateways send the status line before the model's server has responded
            case {"error": {"code": int(status)}} if status >= 400:
                raise self._create_status_error(response, status)
            case {"error": error_value} if error_value:
                raise self._create_status_error(response, 500)
        return _parse_completion(completion, body)

    def _translate_connection_error(
        self, error: exceptions.HTTPError
    ) -> RetryableResponseError | ModelError:
        if isinstance(error, exceptions.ReadTimeoutError):
            detail = f"no data received within timeout={self._timeout:g} s"
            return RetryableResponseError("timed out", detail)
        if isinstance(error, exceptions.ConnectTimeoutError | exceptions.SSLError):
            return ModelError(f"cannot reach {self._url.netloc}: {error.__cause__ or error}")
        detail = f"the connection was aborted or its response is invalid ({type(error).__name__})"
        return RetryableResponseError("server error", detail)

    def _create_status_error(self, response: urllib3.BaseHTTPResponse, status: int) -> Exception:
        """Return a `ModelError` if the cause would apply to every request."""
        host, text = self._url.netloc, response.data.decode(errors="replace")
        detail = f"HTTP {response.status} {self._format_body_excerpt(text)}".strip()
        if status < 400:
            return ModelError(f"{host} redirects (HTTP {status}); set endpoint to the final URL")
        if status in (400, 403, 413, 422) and _PROMPT_REJECTION.search(text):
            return ResponseError("refused", detail)
        if status in (401, 403):  # omit the body, in which services echo part of the API key
            if self._api_key:
                return ModelError(f"{host} rejected the API key (HTTP {status})")
            return ModelError(
                f"{host} requires an API key (HTTP {status}); set key_variable (--key-variable)"
            )
        if status == 402 or "insufficient_quota" in text:  # OpenAI sends the latter with 429
            return ModelError(f"the account at {host} has no credit left: {detail}")
        if status in (404, 405):
            return ModelError(f"{host} has no such model, or no path {self._url.path}: {detail}")
        if status not in _RETRYABLE_STATUSES:
            return _RejectedRequest(detail)
        error = (
            RetryableResponseError("rate limited" if status == 429 else "server error", detail)
            if status == response.status
            else ModelError(f"{host} reports an error instead of a completion: {detail}")
        )
        return _TransientFailure(error, status == 429, _parse_retry_delay(response.headers))

    def _format_body_excerpt(self, text: str) -> str:
        """Return the start of `text` on one line, with the API key redacted."""
        if self._api_key:
            text = text.replace(self._api_key, "[key]")
        text = " ".join(text.split())
        is_truncated = len(text) > _MAX_BODY_EXCERPT_CHARACTERS
        return f"{text[:_MAX_BODY_EXCERPT_CHARACTERS]}..." if is_truncated else text


def _parse_completion(completion: object, request_body: Mapping[str, Any]) -> str:
    match completion:
        case {"choices": [{"finish_reason": "length"}, *_]}:
            raise create_truncation_error(
                request_body.get("max_tokens") or request_body.get("max_completion_tokens")
            )
        case {"choices": [{"finish_reason": "model_length"}, *_]}:
            raise ResponseError("cut off", "the response reached the model's context length")
        case {"choices": [{"finish_reason": "error" | "abort" as reason}, *_]}:
            detail = f"the response ended with finish_reason={reason!r}"
            raise _TransientFailure(RetryableResponseError("server error", detail))
        case {"choices": [{"finish_reason": "content_filter"}, *_]}:
            raise ResponseError("refused", "the service's content filter blocked the response")
        case {"choices": [{"message": {"refusal": str(refusal)}}, *_]} if refusal:
            raise ResponseError("refused", " ".join(refusal.split()))
        case {"choices": [{"message": {"content": str(content)}}, *_]}:
            return content
    raise ResponseError("malformed", "the response body is not a chat completion")


def _parse_retry_delay(headers: Mapping[str, str]) -> float | None:
    """Return the delay in seconds that the server requests, or `None` if it is not valid."""
    for name, units_per_second in (("retry-after-ms", 1000), ("retry-after", 1)):
        with suppress(KeyError, ValueError):
            if (delay := float(headers[name]) / units_per_second) > 0:
                return delay
    with suppress(KeyError, exceptions.InvalidHeader):
        return urllib3.Retry().parse_retry_after(headers["retry-after"])  # an HTTP date
    return None


def _build_completions_url(base_url: str) -> urllib3.util.Url:
    # Error messages omit `base_url`, which may contain a secret.
    try:
        url = urllib3.util.parse_url(base_url)
    except exceptions.LocationParseError:
        url = urllib3.util.Url()
    if url.scheme not in ("http", "https") or not url.host:
        raise InputError("endpoint must be an HTTP(S) URL such as http://127.0.0.1:8080/v1")
    if url.auth:
        raise InputError("endpoint must not contain credentials; use key_variable (--key-variable)")
    base_path = (url.path or "").rstrip("/").removesuffix("/chat/completions")
    return url._replace(path=f"{base_path}/chat/completions")


def _read_api_key(key_variable: str) -> str:
    # Error messages omit `key_variable`, in case the user passed the API key itself.
    api_key = os.environ.get(key_variable, "").strip()
    if not api_key:
        raise InputError(
            "key_variable names an unset environment variable; "
            "pass the variable's name, not the key"
        )
    if not (api_key.isascii() and api_key.isprintable()):
        raise InputError("the API key contains a line break or a non-ASCII character")
    return api_key
