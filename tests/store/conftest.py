import json
import os
import secrets
import threading
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import local_opensearch
import pytest

from mathgrep import Index


class Server:
    """The real OpenSearch that `make opensearch` started."""

    def __init__(self, url):
        self.url = url
        self.host = url.removeprefix("http://").split(",")[0]

    def ask(self, method, path, body=None):
        with closing(HTTPConnection(self.host, timeout=60)) as link:
            body = json.dumps(body) if isinstance(body, dict) else body
            link.request(method, path, body, {"Content-Type": "application/json"})
            reply = link.getresponse()
            return reply.status, json.load(reply)


@pytest.fixture(autouse=True)
def _no_settings_from_outside(monkeypatch):
    for name in "USER", "PASSWORD", "CA", "MACHINE":
        monkeypatch.delenv(f"MATHGREP_{name}", raising=False)


@pytest.fixture(scope="session")
def server():
    nodes = local_opensearch.noted()
    if not (nodes and nodes.is_running(0)):
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("no OpenSearch is running here; `make opensearch` starts one")
    server = Server(nodes.url)
    server.prefix = f"test-{secrets.token_hex(4)}-"
    yield server
    server.ask("DELETE", f"/{server.prefix}*")


@pytest.fixture
def name(server):
    return server.prefix + secrets.token_hex(4)


@pytest.fixture
def url(server, name):
    return f"{server.url}/{name}"


@pytest.fixture
def remote(url):
    return Index(url, shards=2, replicas=0)


@pytest.fixture
def proxy(server):
    """Starts a front for the real server and gives its host. `meddle` makes each reply."""

    def start(meddle, tls=None):
        class Handler(BaseHTTPRequestHandler):
            def relay(self):
                self.body = self.rfile.read(int(self.headers.get("Content-Length", 0))) or None
                status, reply = meddle(self)
                content = json.dumps(reply).encode()
                self.send_response(status)
                self.send_header("Content-Type", "application/json")
                self.send_header("Content-Length", str(len(content)))
                self.end_headers()
                self.wfile.write(content)

            do_GET = do_PUT = do_POST = do_DELETE = relay  # noqa: N815

            def forward(self):
                return server.ask(self.command, self.path, self.body)

            def log_message(self, *_):
                pass

        front = stack.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), Handler))
        if tls:
            front.socket = tls.wrap_socket(front.socket, server_side=True)
        threading.Thread(target=front.serve_forever, args=[0.01]).start()
        stack.callback(front.shutdown)
        return f"127.0.0.1:{front.server_port}"

    with ExitStack() as stack:
        yield start
