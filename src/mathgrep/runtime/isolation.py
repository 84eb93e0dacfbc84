"""Runs jobs that may crash or never end, each in a *sandbox*: a disposable process.

A sandbox does one job at a time, so a library in it need not be thread-safe. All threads share
the sandboxes, of which there is at most one for each core. The next job reuses an idle one.
"""

import atexit
import os
import pickle
import subprocess
import threading
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar

from mathgrep.runtime import sandbox
from mathgrep.runtime.cancellation import checkpoint
from mathgrep.runtime.errors import Error
from mathgrep.runtime.processes import child_options, command_for
from mathgrep.runtime.threads import cores

Result = TypeVar("Result")

_IDLE_SECONDS = 10
_POLL_SECONDS = 0.1


def isolated(jobs: Iterable[Callable[[], Result]]) -> Generator[Result, None, None]:
    """Runs picklable jobs side by side, and yields their results in order.

    Any failure is an `Error`. It stops the other jobs, and so does closing the generator.
    """
    pool = _pool(os.getpid())
    calls = [_Call(job, pool) for job in jobs]
    try:
        for future in [pool.threads.submit(call.run) for call in calls]:
            while not wait([future], _POLL_SECONDS).done:
                checkpoint()
            yield future.result()
    finally:
        for call in reversed(calls):
            call.abandon()


class _Sandbox:
    def __init__(self) -> None:
        self.is_used = False
        self.process = subprocess.Popen(
            command_for(sandbox.serve), stderr=subprocess.DEVNULL, **child_options()
        )

    def ask(self, job: Callable[[], Any]) -> tuple[Any, str | None] | None:
        """Returns the job's result and the cause of its failure, or None if the process died."""
        assert self.process.stdin
        assert self.process.stdout
        with suppress(OSError, EOFError, pickle.UnpicklingError):
            pickle.dump(pickle.dumps(job), self.process.stdin)
            self.process.stdin.flush()
            answer: tuple[Any, str | None] = pickle.load(self.process.stdout)
            return answer
        return None

    def end(self) -> int:
        """Ends the process, and returns its exit status."""
        self.process.kill()
        with suppress(OSError), self.process:
            pass
        return self.process.wait()


class _Pool:
    def __init__(self) -> None:
        self.threads = ThreadPoolExecutor(cores(), "mathgrep-sandbox")
        self._idle: dict[_Sandbox, threading.Timer] = {}
        atexit.register(self._retire_all)

    def take(self) -> _Sandbox:
        try:
            one, timer = self._idle.popitem()
        except KeyError:
            return _Sandbox()
        timer.cancel()
        return one

    def give_back(self, one: _Sandbox) -> None:
        timer = threading.Timer(_IDLE_SECONDS, self._retire, [one])
        one.is_used, timer.daemon, self._idle[one] = True, True, timer
        timer.start()

    def _retire_all(self) -> None:
        for one in list(self._idle):
            self._retire(one)

    def _retire(self, one: _Sandbox) -> None:
        if self._idle.pop(one, None):
            one.end()


@cache
def _pool(_process: int) -> _Pool:
    """A forked process cannot share its parent's sandboxes."""
    return _Pool()


class _Call:
    """One job, which a thread of the pool waits for and any other thread may abandon."""

    def __init__(self, job: Callable[[], Any], pool: _Pool) -> None:
        self._job, self._pool, self._lock = job, pool, threading.Lock()
        self._busy: _Sandbox | None = None
        self._is_abandoned = False

    def run(self) -> Any:
        while True:
            with self._lock:
                if self._is_abandoned:
                    return None
                one = self._busy = self._pool.take()
            answer = one.ask(self._job)
            with self._lock:
                self._busy = None
            if answer and not self._is_abandoned:
                self._pool.give_back(one)
                result, failure = answer
                if failure is not None:
                    raise Error(failure)
                return result
            if one.end() == sandbox.OVERDUE:
                raise Error("reading it made no progress, and was stopped")
            if not one.is_used:  # Otherwise an earlier job may be the cause, so try again.
                raise Error("the process that was reading it crashed or ran out of memory")

    def abandon(self) -> None:
        with self._lock:
            self._is_abandoned = True
            if self._busy:
                self._busy.process.kill()
