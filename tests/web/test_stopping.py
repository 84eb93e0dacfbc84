"""Requests whose work would never end, against a server in a process of its own."""

import http.client
import json
import os
import re
import signal
import subprocess
import sys
from contextlib import ExitStack, closing

import pytest

from mathgrep.web.scheduler import MAX_THREADS

PROGRAM = """
import os, signal, time
from mathgrep import cli
from mathgrep.runtime.cancellation import checkpoint
from mathgrep.web import application

def endless(_index, _given):
    os.write(1, b"started\\n")
    try:
        while True:
            checkpoint()
            time.sleep(0.01)
    finally:
        os.write(1, b"stopped\\n")

signal.signal(signal.SIGINT, signal.default_int_handler)
application._HANDLERS["/api/search"] = endless
cli.main()
"""


class Endless:
    def __init__(self, stack, index, *options):
        command = [sys.executable, "-c", PROGRAM, "serve", "--index", index.location, "--port", "0"]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        self.process = stack.enter_context(
            subprocess.Popen([*command, *options], text=True, **pipes)
        )
        stack.callback(self.process.kill)
        addresses = (re.search(r":(\d+)/", line) for line in self.process.stderr)
        self._stack, self._port = stack, int(next(filter(None, addresses))[1])

    def ask(self, url, method="GET", body=None):
        connection = http.client.HTTPConnection("127.0.0.1", self._port, timeout=60)
        self._stack.enter_context(closing(connection)).request(method, url, body)
        return connection

    def says(self):
        return self.process.stdout.readline().strip()


@pytest.fixture
def endless(index):
    index.add({"id": "a", "latex": "x"})
    with ExitStack() as stack:
        yield lambda *options: Endless(stack, index, *options)


def answer_to(connection):
    response = connection.getresponse()
    return response.status, json.load(response)


def test_info_answers_while_every_thread_is_busy_and_work_stops_when_clients_leave(endless):
    server = endless("--timeout", "3600")
    clients = [server.ask("/api/search", *how) for how in [(), ("POST", "{}")] * MAX_THREADS]
    assert [server.says() for _ in range(MAX_THREADS)] == ["started"] * MAX_THREADS
    assert answer_to(server.ask("/api/info"))[1]["documents"] == 1
    for client in clients:
        client.close()
    running = MAX_THREADS
    while running:
        running += {"started": 1, "stopped": -1}[server.says()]
    assert answer_to(server.ask("/api/compare?a=x&b=x"))[1]["identical"]


def test_work_stops_when_its_time_is_up(endless):
    server = endless("--timeout", "1")
    status, body = answer_to(server.ask("/api/search"))
    assert (status, list(body)) == (503, ["error"])
    assert "time limit of 1 s" in body["error"]
    assert (server.says(), server.says()) == ("started", "stopped")


@pytest.mark.skipif(os.name != "posix", reason="it sends a POSIX signal")
def test_ctrl_c_stops_running_requests_and_prints_nothing(endless):
    server = endless()
    client = server.ask("/api/search")
    assert server.says() == "started"
    server.process.send_signal(signal.SIGINT)
    status, body = answer_to(client)
    assert status == 503
    assert "shuts down" in body["error"]
    assert (server.process.stderr.read(), server.process.wait()) == ("", 0)
