"""Runs each request's work in a thread, so that a slow request does not hold up the others.

Threads that run side by side only compete for the GIL, and all finish later. So one thread works
through the queue. When a job outlasts its time slice, that thread is left to finish it, and a new
one takes over the queue.
"""

import asyncio
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from queue import SimpleQueue
from typing import Any, TypeVar

from mathgrep.runtime.cancellation import Cancellation, checkpoint
from mathgrep.web.pacing import Paced

Result = TypeVar("Result")
Job = tuple[Callable[[], Any], Future[Any]]

TIME_SLICE = 0.05
"""The seconds that a job may run before another thread takes over the queue."""
MAX_THREADS = 32
SWITCH_INTERVAL = 0.0002
"""A search releases the GIL about a hundred times. While a slow search runs, it waits this many
seconds to get the GIL back each time. Python's default of 5 ms would add up to half a second."""


class Scheduler:
    def __init__(self, most_threads: int = MAX_THREADS) -> None:
        self._most_threads = most_threads
        self._queue: SimpleQueue[Job] = SimpleQueue()
        self._lock = threading.Lock()
        self._threads: list[threading.Thread] = []
        """The running threads. The last one owns the queue."""
        self._busy_since: float | None = None
        self._has_jobs = threading.Event()
        self._take_over()
        threading.Thread(target=self._watch, daemon=True).start()

    def submit(self, work: Callable[[], Result]) -> tuple[Future[Result], Cancellation]:
        """Once it is cancelled, the work never starts, or stops at its next checkpoint."""

        def unless_cancelled() -> Result:
            checkpoint()
            return work()

        result: Future[Result] = Future()
        cancellation = Paced(lambda: len(self._threads) - 1)
        self._queue.put((partial(cancellation.run, unless_cancelled), result))
        self._has_jobs.set()
        return result, cancellation

    async def run(self, work: Callable[[], Result]) -> Result:
        """Cancelling the caller cancels the work."""
        result, cancellation = self.submit(work)
        try:
            return await asyncio.wrap_future(result)
        finally:
            cancellation.cancel()

    def _watch(self) -> None:
        """Checks for a slow job at intervals, for as long as any job is waiting."""
        while self._has_jobs.wait():
            time.sleep(TIME_SLICE / 2)
            self._has_jobs.clear()
            if self._queue.empty():
                continue
            self._has_jobs.set()
            with self._lock:
                since = self._busy_since
                is_slow = since is not None and time.monotonic() - since > TIME_SLICE
                if is_slow and len(self._threads) < self._most_threads:
                    self._take_over()

    def _take_over(self) -> None:
        self._busy_since = None
        self._threads.append(threading.Thread(target=self._work, daemon=True))
        self._threads[-1].start()

    def _work(self) -> None:
        while True:
            job = self._queue.get()
            self._busy_since = time.monotonic()
            _run(*job)
            del job  # This frees a result that may be large, as the next job may not come soon.
            with self._lock:
                if self._threads[-1] is not threading.current_thread():
                    return self._threads.remove(threading.current_thread())
                self._busy_since = None


def _run(work: Callable[[], Result], result: Future[Result]) -> None:
    if result.set_running_or_notify_cancel():
        try:
            result.set_result(work())
        except BaseException as problem:  # A panic in a Rust library is not an `Exception`.
            result.set_exception(problem)
