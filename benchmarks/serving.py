"""`mathgrep serve` on the 364,000 formulas: its time beside Python's, and many clients at once."""

import http.client
import re
import statistics
import subprocess
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, nullcontext
from functools import partial
from itertools import cycle
from pathlib import Path
from urllib.parse import urlencode

import psutil
from shared import (
    arguments,
    command_line,
    corpus_files,
    indexed,
    latex_records,
    median_and_95th,
    print_table,
)
from speed import ids_and_scores, queries_for

import mathgrep

CLIENTS = 16
ROUNDS = 3
SLOW_QUERY = {"q": "$x^2 + ?a$", "k": 1000, "offset": 5000}


@contextmanager
def served(location: Path | str, *paths: Path) -> Iterator[tuple[int, psutil.Process]]:
    command = command_line("serve", *paths, "--index", location, "--port", 0)
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    ) as server:
        try:
            yield (
                int(re.search(r":(\d+)/", server.stderr.readline())[1]),
                psutil.Process(server.pid),
            )
        finally:
            server.terminate()


def connect(port: int) -> closing[http.client.HTTPConnection]:
    return closing(http.client.HTTPConnection("127.0.0.1", port, timeout=60))


def get(connection: http.client.HTTPConnection, path: str, q: str, **options: object) -> int:
    connection.request("GET", f"{path}?{urlencode({'q': q, **options})}")
    response = connection.getresponse()
    response.read()
    return response.status


def times_of(call: Callable[[str], object], queries: list[str]) -> list[float]:
    times = []
    for query in queries:
        start = time.perf_counter()
        call(query)
        times.append(1000 * (time.perf_counter() - start))
    return times


def latencies(index: mathgrep.Index, port: int, queries: list[str]) -> None:
    """The calls take turns, so that a busy machine slows them alike. No results are cached."""
    with connect(port) as connection:
        calls = {
            "Python: ids and scores": partial(ids_and_scores, index),
            "Python: `as_json()`": lambda query: index.search(query).as_json(),
            "HTTP: `/api/search`": partial(get, connection, "/api/search"),
            "HTTP: the page": partial(get, connection, "/"),
        }
        rounds: dict[str, list[list[float]]] = {name: [] for name in calls}
        for _ in range(ROUNDS):
            for name, call in calls.items():
                connection.close()  # The server drops one that has lain idle.
                rounds[name].append(times_of(call, queries))
    figures = {
        name: median_and_95th(map(statistics.median, zip(*times, strict=True)))
        for name, times in rounds.items()
    }
    (bare, _), (whole, _), *_ = figures.values()
    print_table(
        [f"Top 10, {len(queries)} queries", "Median, ms", "95th", "× ids", "× `as_json()`"],
        (
            [name, *(f"{one:.2f}" for one in (median, high, median / bare, median / whole))]
            for name, (median, high) in figures.items()
        ),
    )


def client(port: int, queries: list[str], start: float, seconds: float) -> tuple[list[float], int]:
    """The times of its searches, and how many failed."""
    times, errors, endless = [], 0, cycle(queries)
    time.sleep(max(0, start - time.time()))
    with connect(port) as connection:
        while time.time() < start + seconds:
            began = time.perf_counter()
            try:
                errors += get(connection, "/api/search", next(endless)) != 200
            except (OSError, http.client.HTTPException):
                errors += 1
                connection.close()
            times.append(1000 * (time.perf_counter() - began))
    return times, errors


def processor_seconds(server: psutil.Process) -> dict[int, float]:
    return {one.pid: sum(one.cpu_times()[:2]) for one in (server, *server.children())}


def megabytes(server: psutil.Process) -> float:
    """The memory of the server and its workers, in which shared pages count once."""
    return sum(one.memory_full_info().pss for one in (server, *server.children())) / 1e6


def load(port: int, server: psutil.Process, queries: list[str], clients: int, seconds: float):
    start, before = time.time() + 1, processor_seconds(server)
    with ThreadPoolExecutor(clients) as pool:
        offsets = (len(queries) * n // clients for n in range(clients))
        runs = [
            pool.submit(client, port, queries[at:] + queries[:at], start, seconds) for at in offsets
        ]
        memory = []
        for share in 0.1, 0.5, 1:
            time.sleep(max(0, start + share * seconds - time.time()))
            memory.append(f"{megabytes(server):.0f}")
        times, errors = zip(*(run.result() for run in runs), strict=True)
    times = [one for own in times for one in own]
    figures = len(times) / seconds, *median_and_95th(times)
    used = (now - before.get(pid, 0) for pid, now in processor_seconds(server).items())
    each = " + ".join(f"{1000 * one / len(times):.1f}" for one in used)
    return [*(f"{one:.1f}" for one in figures), sum(errors), ", ".join(memory), each]


@contextmanager
def slow_client(port: int) -> Iterator[None]:
    done = threading.Event()

    def ask() -> None:
        with connect(port) as connection:
            while not done.is_set():
                get(connection, "/api/search", **SLOW_QUERY)

    with ThreadPoolExecutor(1) as pool:
        asking = pool.submit(ask)
        try:
            yield
        finally:
            done.set()
        asking.result()


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--index", type=Path, help="an index of the corpus, which is only read")
    parser.add_argument("--seconds", type=float, default=60, help="of each load")
    options = parser.parse_args()
    files = corpus_files(options.data)
    formulas = queries_for(options.data, latex_records(options.data))
    queries = [rf"\[ {one} \]" for one in formulas]
    opened = nullcontext(mathgrep.Index(options.index)) if options.index else indexed(files)
    with opened as index, served(index.location) as (port, server):
        latencies(index, port, queries)
        under = partial(load, port, server, queries)
        rows = [[count, *under(count, options.seconds)] for count in (1, CLIENTS)]
        with slow_client(port):
            rows.append(["1, beside slow queries", *under(1, options.seconds / 6)])
    memory = "MB at 10, 50 and 100% of the time"
    processor = "Processor ms a search: the server + each worker"
    print_table(["Clients", "Searches/s", "Median, ms", "95th", "Errors", memory, processor], rows)


if __name__ == "__main__":
    main()
