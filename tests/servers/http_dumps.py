"""An HTTP server that answers each path in its own way, whatever the query string."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

DUMP = b"id,text\n1,the same comment\n2,the same comment\n"


class DumpHandler(BaseHTTPRequestHandler):
    """Serves /dump.csv, cuts /truncated.csv short, and answers /NNN.csv with the status NNN."""

    def do_HEAD(self):
        name = self.path.partition(".csv")[0].lstrip("/")
        self.send_response(int(name) if name.isdigit() else 200 if ".csv" in self.path else 404)
        self.send_header("Content-Length", str(len(DUMP) + (name == "truncated")))
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(DUMP)


@pytest.fixture(scope="session")
def dump_server_url():
    with ThreadingHTTPServer(("127.0.0.1", 0), DumpHandler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()
