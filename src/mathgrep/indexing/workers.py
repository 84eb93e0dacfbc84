"""Spreads work over the processor's cores."""

import gc
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future
from typing import Self, TypeVar

from mathgrep.errors import Error

Tag = TypeVar("Tag")
Result = TypeVar("Result")

_WORTH_A_POOL = 300_000
"""Bytes of input that take about as long to index as the processes take to start."""
_JOBS_PER_WORKER = 4
_MOST_WORKERS = 12
"""More than this would only wait for the one process that writes."""


class Workers:
    """Runs jobs in other processes or, when there is little to do, in this one.

    loky starts fresh interpreters that do not import the caller's main module, so this works
    alike from a notebook, from a script with no `__main__` guard, and on every system.
    """

    def __init__(self, input_bytes: int) -> None:
        self._pool = None
        if input_bytes >= _WORTH_A_POOL:
            import loky

            count = min(loky.cpu_count(), _MOST_WORKERS)
            self._window = count * _JOBS_PER_WORKER
            self._pool = loky.ProcessPoolExecutor(count, initializer=_begin, initargs=[os.getpid()])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        if self._pool:
            self._pool.shutdown(kill_workers=failure is not None)

    def run(self, jobs: Iterable[tuple[Tag, Callable[[], Result]]]) -> Iterator[tuple[Tag, Result]]:
        """Each job's tag and result, in order. Only a few jobs are taken ahead."""
        if self._pool is None:
            yield from ((tag, job()) for tag, job in jobs)
            return
        running: deque[tuple[Tag, Future[Result]]] = deque()
        try:
            for tag, job in jobs:
                running.append((tag, self._pool.submit(job)))
                if len(running) > self._window:
                    tag, future = running.popleft()
                    yield tag, future.result()
            for tag, future in running:
                yield tag, future.result()
        except BrokenExecutor as failure:
            raise Error("a worker process died; the index is as it was before") from failure


def _begin(parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent hears Ctrl-C, and ends the pool.
    gc.set_threshold(100_000)  # Trees hold no cycles.
    threading.Thread(target=_end_with, args=[parent], daemon=True).start()


def _end_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(1)
