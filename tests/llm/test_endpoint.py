import json
import socket

import pytest
from support.chat_server import (
    API_KEY,
    DISCONNECT,
    NO_RESPONSE,
    PAIR,
    VALID_RESPONSE,
    build_completion,
)

from paratypes import InputError, LanguageModel, ModelError
from paratypes.core.errors import RetryableError


def build_error(status, **error):
    return status, {}, json.dumps({"error": error})


@pytest.mark.parametrize(
    ("headers", "expected_delay"),
    [
        ({"Retry-After": "7"}, 7),
        ({"Retry-After": "0.25"}, 0.25),
        ({"Retry-After": "2", "retry-after-ms": "1500"}, 1.5),
        ({"Retry-After": "Fri, 01 Jan 2100 00:00:00 GMT"}, 60),
        ({"Retry-After": "nan", "retry-after-ms": "-1"}, pytest.approx(1.5, abs=0.5)),
    ],
)
def test_endpoint_honors_requested_delay_up_to_maximum(
    start_chat_server, retry_delays, headers, expected_delay
):
    server = start_chat_server((429, headers, ""), VALID_RESPONSE)
    model = LanguageModel("m", endpoint=server.url)
    assert model.detect(*PAIR).changes[0].spans2 == ((5, 13),)
    assert (retry_delays, model.counts) == ([expected_delay], {"prompts": 1, "retries": 1})


@pytest.mark.parametrize("headers", [{}, {"retry-after-ms": "20"}])
def test_endpoint_retries_rate_limit_for_over_a_minute(start_chat_server, retry_delays, headers):
    with pytest.raises(RetryableError, match="rate limited"):
        LanguageModel("m", endpoint=start_chat_server((429, headers, "")).url).detect(*PAIR)
    assert 60 < sum(retry_delays) < 180


def test_endpoint_adapts_fields_to_reasoning_model_once(start_chat_server):
    server = start_chat_server(
        build_error(400, message="Use 'max_completion_tokens' instead.", param="max_tokens"),
        build_error(400, message="'temperature' does not support 0", param="temperature"),
        VALID_RESPONSE,
    )
    model = LanguageModel("m", endpoint=server.url, max_tokens=4000)
    assert model.detect(*PAIR) == model.detect(*PAIR)
    names = {"max_tokens", "max_completion_tokens", "temperature"}
    assert [request.keys() & names for request in server.requests] == [
        {"max_tokens", "temperature"},
        {"max_completion_tokens", "temperature"},
        {"max_completion_tokens"},
        {"max_completion_tokens"},
    ]


def test_endpoint_fails_only_one_prompt_if_control_request_succeeds(start_chat_server):
    server = start_chat_server(build_error(400, message="Invalid prompt."), "OK")
    with pytest.raises(InputError, match=r"refused.*Invalid prompt"):
        LanguageModel("m", endpoint=server.url).detect(*PAIR)
    assert "max_tokens" not in server.requests[0]


@pytest.mark.parametrize(
    ("response", "expected_message"),
    [
        (build_error(402, message="Add credits."), "no credit"),
        (build_error(200, code=402), "no credit"),
        (build_error(429, code="insufficient_quota"), "no credit"),
        (build_error(200, code=502), "an error instead of a completion"),
        ((200, {}, '{"error": "unloaded"}'), "unloaded"),
        (build_error(400, message="temperature must be 1"), "for any text.*must be 1"),
    ],
)
def test_endpoint_raises_model_error_if_every_request_would_fail(
    start_chat_server, response, expected_message
):
    url = start_chat_server(response).url
    with pytest.raises(ModelError, match=expected_message):
        LanguageModel("m", endpoint=url, fields={"temperature": 0.5}).detect(*PAIR)


@pytest.mark.parametrize(
    ("response", "reason", "request_count", "is_retryable"),
    [
        (NO_RESPONSE, "timed out", 3, True),
        (DISCONNECT, "server error", 3, True),
        ((500, {}, "oops"), "server error", 3, True),
        ((429, {}, "slow down"), "rate limited", 3, True),
        ((429, {"Retry-After": "soon"}, ""), "rate limited", 3, True),
        ((400, {}, "too long"), "refused", 1, False),
        (build_completion(VALID_RESPONSE, "content_filter"), "refused", 1, False),
        (build_completion(VALID_RESPONSE, "length"), "cut off", 1, False),
        (build_completion(VALID_RESPONSE, "model_length"), "cut off", 1, False),
        (build_completion(VALID_RESPONSE, "error"), "server error", 3, True),
        ((200, {}, '{"choices": [{"message": {"refusal": "No."}}]}'), "refused", 1, False),
        (build_error(403, message="Your input was flagged"), "refused", 1, False),
        (build_completion(None), "malformed", 1, False),
        ((200, {}, "<html>"), "malformed", 1, False),
        ((200, {}, '{"choices": []}'), "malformed", 1, False),
        ("It is hard to say.", "malformed", 1, False),
    ],
)
def test_endpoint_classifies_and_counts_failure_after_limited_retries(
    start_chat_server, response, reason, request_count, is_retryable
):
    server = start_chat_server(response)
    timeout = 0.3 if response is NO_RESPONSE else 60
    model = LanguageModel("m", endpoint=server.url, retries=2, timeout=timeout)
    with pytest.raises(InputError, match=reason) as exception_info:
        model.detect(*PAIR)
    assert isinstance(exception_info.value, RetryableError) == is_retryable
    assert (model.counts[reason], model.counts.get("retries", 0)) == (1, request_count - 1)
    assert response is NO_RESPONSE or len(server.requests) == request_count


def test_endpoint_sends_api_key_only_if_configured_and_never_to_redirect_target(
    start_chat_server, monkeypatch
):
    monkeypatch.setenv("OPENAI_API_KEY", API_KEY)
    redirect_target = start_chat_server(VALID_RESPONSE)
    redirect = 307, {"Location": f"{redirect_target.url}/chat/completions"}, ""
    server = start_chat_server(VALID_RESPONSE, redirect)
    LanguageModel("m", endpoint=server.url).detect(*PAIR)
    with pytest.raises(ModelError, match="redirects"):
        LanguageModel("m", endpoint=server.url, key_variable="OPENAI_API_KEY").detect(*PAIR)
    assert [request["authorization"] for request in server.requests] == [None, f"Bearer {API_KEY}"]
    assert not redirect_target.requests


@pytest.mark.usefixtures("retry_delays")
def test_endpoint_raises_model_error_when_server_is_unreachable():
    with socket.socket() as reserved_socket:
        reserved_socket.bind(("127.0.0.1", 0))  # bound but not listening
        url = f"http://127.0.0.1:{reserved_socket.getsockname()[1]}"
        with pytest.raises(ModelError, match="cannot reach"):
            LanguageModel("m", endpoint=url).detect(*PAIR)
