"""Error responses from a server on the loopback interface."""

from support.web import PAIR, add_detect_hook, create_client

from paratypes import Generator


def test_internal_error_is_logged_without_user_text(serve, detector, caplog):
    with create_client(serve(add_detect_hook(detector, int), Generator)) as client:
        response = client.post("/api/detect", json=PAIR)
    assert response.status_code == 500
    assert "ValueError" in caplog.text
    assert "house" not in caplog.text + response.text
