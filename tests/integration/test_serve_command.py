"""The `paratypes serve` command."""

import re
import signal
import socket
import subprocess
import sys

import pytest
from support.processes import COMMAND
from support.web import BINARY_HEADERS, PAIR, create_client


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_serve_listens_on_loopback_and_writes_no_files_or_logs(tmp_path):
    command = [*COMMAND, "serve", "--port", "0"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, cwd=tmp_path, text=True, **pipes) as process:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+", process.stderr.readline())[0]
            with create_client(url) as client:
                assert client.post("/api/detect", json=PAIR).json()["paraphrase"]
                assert client.post(
                    "/api/read?name=a", content=b"Hi.", headers=BINARY_HEADERS
                ).is_success
            process.send_signal(signal.SIGINT)
            assert process.communicate(timeout=60) == ("", "")
        finally:
            process.kill()
    assert not list(tmp_path.iterdir())


def test_serve_with_port_in_use_exits_with_error(cli):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        result = cli("serve", "--port", listener.getsockname()[1])
    assert result.exit_code == 1
    assert "cannot listen on 127.0.0.1" in result.stderr
