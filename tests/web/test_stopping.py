"""Requests whose work would never end, against a server in a process of its own."""

import http.client
import json
import os
import pickle
import re
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, closing
from pathlib import Path

import psutil
import pytest

from mathgrep.web.application import _HANDLERS, _QUICK
from mathgrep.web.scheduler import MAX_THREADS

PROGRAM = f"""
import signal, sys
sys.path.append({str(Path(__file__).parents[1])!r})
import served
from mathgrep import cli
from mathgrep.web import application, pool, server

signal.signal(signal.SIGINT, signal.default_int_handler)
application._HANDLERS["/api/search"] = served.as_asked
pool._CROWDED_SECONDS = 0
cores = int(sys.argv.pop(1))
server.all_cores = lambda: cores
cli.main()
"""


class Endless:
    def __init__(self, stack, index, *options, cores=1):
        command = [sys.executable, "-c", PROGRAM, str(cores), "serve", "--index", index.location]
        self.process = stack.enter_context(
            subprocess.Popen([*command, "--port", "0", *options], text=True, stderr=subprocess.PIPE)
        )
        stack.callback(self.process.kill)
        addresses = (re.search(r":(\d+)/", line) for line in self.process.stderr)
        self._stack, self._port = stack, int(next(filter(None, addresses))[1])

    def ask(self, url, method="GET", body=None):
        connection = http.client.HTTPConnection("127.0.0.1", self._port, timeout=60)
        self._stack.enter_context(closing(connection)).request(method, url, body)
        return connection

    def says(self):
        return self.process.stderr.readline().strip()

    def with_workers(self):
        """Keeps the server's own process busy, and returns the first worker that answers."""
        self.ask("/api/search")
        assert self.says() == "started"
        return self.answering_worker()

    def answering_worker(self):
        """A worker that was killed a moment ago may still be given a request, which then fails."""
        while True:
            with closing(self.ask("/api/search?q=process")) as connection:
                response = connection.getresponse()
                if response.status == 200 and (process := int(response.read())) != self.process.pid:
                    return psutil.Process(process)
            time.sleep(0.05)


@pytest.fixture
def endless(index):
    index.add({"id": "a", "latex": "x"})
    with ExitStack() as stack:
        yield lambda *options, **how: Endless(stack, index, *options, **how)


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


def test_a_worker_answers_as_the_server_would_and_stops_when_the_client_leaves(endless):
    server = endless("--timeout", "3600", cores=2)
    server.with_workers()
    assert answer_to(server.ask("/api/compare?a=x&b=x"))[1]["identical"]
    assert answer_to(server.ask("/api/search?q=refuse")) == (418, {"error": "refused"})
    assert server.says() == "mathgrep: the reason"
    client = server.ask("/api/search")
    assert server.says() == "started"
    client.close()
    assert server.says() == "stopped"
    assert answer_to(server.ask("/api/search?q=fail"))[0] == 500
    assert "ZeroDivisionError" in iter(server.says, None)


def test_the_server_outlives_its_workers_and_they_do_not_outlive_it(endless):
    server = endless("--timeout", "3600", cores=2)
    server.with_workers()
    client = server.ask("/api/search")
    assert server.says() == "started"
    for worker in (workers := psutil.Process(server.process.pid).children()):
        worker.kill()
    assert answer_to(client)[0] == 503
    psutil.wait_procs(workers, timeout=60)
    server.answering_worker()
    server.ask("/api/search")
    assert server.says() == "started"
    server.process.kill()
    assert server.process.stderr.read() == ""  # The pipe stays open while any worker lives.


def test_every_handler_can_be_sent_to_a_worker():
    handlers = [handler for url, handler in _HANDLERS.items() if url not in _QUICK]
    assert len(pickle.loads(pickle.dumps(handlers))) == len(handlers)


@pytest.mark.skipif(os.name != "posix", reason="it sends a POSIX signal")
def test_ctrl_c_stops_running_requests_and_prints_nothing(endless):
    server = endless(cores=2)
    worker = server.with_workers()
    client = server.ask("/api/search")
    assert server.says() == "started"
    server.process.send_signal(signal.SIGINT)
    status, body = answer_to(client)
    assert status == 503
    assert "shuts down" in body["error"]
    assert set(server.process.stderr.read().split()) <= {"stopped"}
    assert (server.process.wait(), worker.is_running()) == (0, False)
