"""The security middleware, tested through a server on the loopback interface."""

from contextlib import closing
from http.client import HTTPConnection

import pytest
from support.web import JSON_HEADERS, PAIR, create_client

from paratypes import Generator
from paratypes.web.security import MAX_BODY_BYTES


def test_oversized_content_length_is_rejected_before_body_is_sent(client):
    with closing(HTTPConnection(client.base_url.host, client.base_url.port, 60)) as connection:
        headers = JSON_HEADERS | {"Content-Length": MAX_BODY_BYTES + 1}
        connection.request("POST", "/api/detect", headers=headers)
        assert connection.getresponse().status == 413


def test_oversized_chunked_body_is_rejected(client):
    chunks = (b" " * (MAX_BODY_BYTES // 8) for _ in range(9))
    response = client.post("/api/detect", content=chunks, headers=JSON_HEADERS)
    assert response.status_code == 413
    assert f"{MAX_BODY_BYTES:,}" in response.json()["error"]


@pytest.mark.parametrize(
    ("headers", "expected_status"),
    [
        ({"Origin": "https://other.invalid"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "rebound.invalid", "Origin": "http://rebound.invalid"}, 403),
        ({"Host": "localhost.invalid"}, 403),
        ({"Content-Type": "text/plain"}, 415),
        ({"Content-Type": "application/x-www-form-urlencoded"}, 415),
        ({"Content-Type": "Application/JSON; charset=utf-8"}, 200),
        ({"Host": "localhost:8000", "Origin": "http://localhost:8000"}, 200),
        ({"Host": "[::1]:8000"}, 200),
    ],
)
def test_middleware_validates_origin_host_and_content_type(client, headers, expected_status):
    response = client.post("/api/detect", json=PAIR, headers=headers)
    assert response.status_code == expected_status
    assert "access-control-allow-origin" not in response.headers
    assert "frame-ancestors 'none'" in response.headers["content-security-policy"]


def test_middleware_accepts_configured_host_name(serve, detector):
    with create_client(serve(detector, Generator, host_names=["Lab.invalid"])) as client:
        assert client.get("/health", headers={"Host": "lab.invalid:80"}).json()["status"] == "ok"
