"""A webhook receiver that verifies signatures with the Standard Webhooks library."""

from base64 import b64encode
from collections import deque
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

import pytest
from standardwebhooks.webhooks import Webhook, WebhookVerificationError

SECRET = "whsec_" + b64encode(b"the key of the test receiver").decode()


class WebhookServer(ThreadingHTTPServer):
    """Each request consumes one of `faults`, if any remain.

    | Fault | Batch applied | Response |
    |---|---|---|
    | None | Yes | 204 |
    | A status code | No | That status |
    | "hang" | No | None, and the connection stays open |
    | "lose reply" | Yes | None, and the connection is closed |
    | "apply and hang" | Yes | None, and the connection stays open |
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/hook"
        self.faults = deque()
        self.refused_comment_ids = set()
        self.refusal_status = 422
        self.requests = []
        """The headers and payload of each request with a valid signature."""
        self.applied_actions = []
        self.is_hanging = Event()
        self.is_stopping = Event()

    def list_applied_ids(self):
        return [action["action_id"] for action in self.applied_actions]


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_POST(self):
        server = self.server
        body = self.rfile.read(int(self.headers["content-length"]))
        try:
            payload = Webhook(SECRET).verify(body, dict(self.headers))
        except WebhookVerificationError:
            return self._respond(400)
        server.requests.append((self.headers, payload))
        actions = payload["data"]["actions"]
        fault = server.faults.popleft() if server.faults else None
        if isinstance(fault, int):
            return self._respond(fault)
        if any(action["comment_id"] in server.refused_comment_ids for action in actions):
            return self._respond(server.refusal_status, b"The comment is locked")
        if fault != "hang":
            server.applied_actions += actions
        if fault is None:
            return self._respond(204)
        self.close_connection = True
        if fault != "lose reply":
            server.is_hanging.set()
            server.is_stopping.wait()
        return None

    def _respond(self, status, body=b""):
        # The client may have timed out.
        with suppress(ConnectionError):
            self.send_response(status)
            self.send_header("content-length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@contextmanager
def start_webhook_server():
    with WebhookServer() as server:
        Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield server
        finally:
            server.is_stopping.set()
            server.shutdown()


@pytest.fixture
def webhook_server():
    with start_webhook_server() as server:
        yield server
