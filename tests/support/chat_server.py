"""A mock chat completions server on the loopback interface."""

import json
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

PAIR = "They buy a house.", "They purchase a house."
VALID_RESPONSE = 'Paraphrase: yes\nsynonym: "buy" => "purchase"'
API_KEY = "sk-test-0123456789"
NO_RESPONSE, DISCONNECT = object(), object()


def build_completion(content, finish_reason="stop"):
    body = {"choices": [{"message": {"content": content}, "finish_reason": finish_reason}]}
    return 200, {}, json.dumps(body)


class MockChatHandler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        metadata = {"path": self.path, "authorization": self.headers["Authorization"]}
        server.requests.append(metadata | body)
        response = server.responses[min(len(server.requests), len(server.responses)) - 1]
        if response is NO_RESPONSE:
            server.shutdown_event.wait()
        elif response is not DISCONNECT:
            status, headers, text = (
                build_completion(response) if isinstance(response, str) else response
            )
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


@contextmanager
def run_chat_server(*responses):
    """Serve `responses` in order, repeat the last one, and record each request in `requests`.

    A response is message content, a `(status, headers, body)` tuple, `NO_RESPONSE` or `DISCONNECT`.
    """
    with ThreadingHTTPServer(("127.0.0.1", 0), MockChatHandler) as server:
        server.responses, server.requests, server.shutdown_event = responses, [], Event()
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield server
        finally:
            server.shutdown_event.set()
            server.shutdown()
