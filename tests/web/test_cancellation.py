"""A disconnect stops the threads of a request."""

from concurrent.futures import CancelledError
from contextlib import closing
from http.client import HTTPConnection
from json import dumps
from queue import SimpleQueue
from threading import Event
from time import sleep

import pytest
from support.web import JSON_HEADERS

from paratypes.detection.model import DetectorModel

SOURCE = "Owls hunt voles by ear in complete darkness."
PAIR = {"text1": SOURCE, "text2": SOURCE.replace("complete", "total")}
BATCH = {"sources": {"a": SOURCE}, "suspects": {"b": SOURCE, "c": PAIR["text2"]}}


@pytest.mark.parametrize(
    ("path", "body"),
    [
        *((path, PAIR) for path in ("/api/detect", "/api/compare", "/api/diff", "/view/diff")),
        *((path, BATCH) for path in ("/api/compare-many", "/view/compare")),
    ],
)
def test_disconnect_interrupts_running_inference(client, monkeypatch, path, body):
    started, errors = Event(), SimpleQueue()
    compute_logits = DetectorModel._compute_logits

    def repeat_inference(model, pair):
        started.set()
        try:
            for _ in range(1000):
                compute_logits(model, pair)
                sleep(0.01)
        except CancelledError as error:
            errors.put(error)
            raise

    monkeypatch.setattr(DetectorModel, "_compute_logits", repeat_inference)
    with closing(HTTPConnection(client.base_url.host, client.base_url.port, 60)) as connection:
        connection.request("POST", path, dumps(body), JSON_HEADERS)
        assert started.wait(60)
        assert errors.empty()
    assert isinstance(errors.get(timeout=60), CancelledError)
