import os
import signal
from contextlib import ExitStack

import pytest
from support.chat_server import run_chat_server

from paratypes import Detector, Generator

FIXTURE_MARKERS = {"browser": "browser", "generator": "network"}


def pytest_configure():
    os.environ.setdefault("OMP_NUM_THREADS", "1")  # the test processes run in parallel
    # A shell background job ignores SIGINT, and test subprocesses would inherit that disposition.
    signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_itemcollected(item):
    for fixture_name in FIXTURE_MARKERS.keys() & item.fixturenames:
        item.add_marker(FIXTURE_MARKERS[fixture_name])


@pytest.fixture(scope="session")
def detector():
    return Detector()


@pytest.fixture(scope="session")
def generator(detector):
    return Generator(detector=detector)


@pytest.fixture
def cli():
    """Return a function that runs the command in-process and propagates unexpected exceptions."""
    from typer.testing import CliRunner

    from paratypes.cli.app import app

    return lambda *args: CliRunner().invoke(app, list(map(str, args)), catch_exceptions=False)


@pytest.fixture(scope="session")
def serve():
    """Return a function that serves `ModelRegistry(*models)` on a free port; it returns the URL."""
    from threading import Thread

    from paratypes.web import server
    from paratypes.web.models import ModelRegistry

    threads_by_server = {}

    def start_server(*models, host_names=()):
        listener = server.create_listener("127.0.0.1", 0)
        web_server = server.create_server(server.create_app(ModelRegistry(*models), host_names))
        threads_by_server[web_server] = Thread(target=web_server.run, args=([listener],))
        threads_by_server[web_server].start()
        return server.get_url(listener)

    yield start_server
    for web_server in threads_by_server:
        web_server.should_exit = True
    for thread in threads_by_server.values():
        thread.join()


@pytest.fixture(scope="session")
def site(serve, detector):
    """The URL of a server whose generator cannot be loaded."""
    return serve(detector, lambda: Generator("no such directory"))


@pytest.fixture
def retry_delays(monkeypatch):
    """Record the delays before retries instead of sleeping."""
    delays = []
    monkeypatch.setattr("paratypes.llm.endpoint.sleep", delays.append)
    return delays


@pytest.fixture
def start_chat_server(retry_delays):
    """Return a function that starts a chat server with the arguments of `run_chat_server`."""
    with ExitStack() as stack:
        yield lambda *responses: stack.enter_context(run_chat_server(*responses))
