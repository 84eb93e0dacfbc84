"""Spreads work over the processor's cores."""

import gc
import multiprocessing
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future
from contextlib import contextmanager, suppress
from functools import partial
from itertools import starmap
from multiprocessing import resource_tracker
from typing import Any, Self, TypeVar, cast

Tag = TypeVar("Tag")
Result = TypeVar("Result")

_JOBS_PER_WORKER = 4
_MOST_WORKERS = 12
"""More than this would only wait for the one process that writes."""


class Workers:
    """Runs jobs in other processes or, when there is little to do, in this one.

    loky starts fresh interpreters that do not import the caller's main module, so this works
    alike from a notebook, from a script with no `__main__` guard, and on every system.
    """

    def __init__(
        self, *, in_other_processes: bool, prepare: Callable[[], None] | None = None
    ) -> None:
        """Each other process calls `prepare` first."""
        self._new_pool, self._pool = partial(_new_pool, prepare), None
        if in_other_processes:
            with suppress(OSError, NotImplementedError):  # Some hosts have no semaphores.
                self._pool = self._new_pool()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        if self._pool:
            self._pool.shutdown(kill_workers=failure is not None)

    def run(
        self, jobs: Iterable[tuple[Tag, Callable[[], Result]]]
    ) -> Iterator[tuple[Tag, Result | None]]:
        """Each job's tag and result, in order; None for a job that ends its worker."""
        if self._pool is None:
            yield from ((tag, job()) for tag, job in jobs)
            return
        ahead = _JOBS_PER_WORKER * _worker_count()
        running: deque[tuple[Tag, Callable[[], Result], Future[Result]]] = deque()
        for tag, job in jobs:
            running.append((tag, job, self._submit(job)))
            if len(running) > ahead:
                yield self._outcome(*running.popleft())
        yield from starmap(self._outcome, running)

    def _outcome(
        self, tag: Tag, job: Callable[[], Result], future: Future[Result]
    ) -> tuple[Tag, Result | None]:
        with suppress(BrokenExecutor):
            return tag, future.result()
        # One death fails every job in the pool. By itself, a job shows whether it was the cause.
        with suppress(BrokenExecutor), _as_a_parent(), self._new_pool(1) as pool:
            return tag, pool.submit(job).result()
        return tag, None

    def _submit(self, job: Callable[[], Result]) -> Future[Result]:
        assert self._pool is not None
        with _ctrl_c_held_back(), _as_a_parent():
            try:
                return cast(Future[Result], self._pool.submit(job))
            except BrokenExecutor:
                self._pool = self._new_pool()
                return cast(Future[Result], self._pool.submit(job))


@contextmanager
def _ctrl_c_held_back() -> Iterator[None]:
    """A worker that starts meanwhile inherits this, and so is deaf to Ctrl-C while it imports."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    resource_tracker.ensure_running()  # Started later, it would unblock the signal.
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


@contextmanager
def _as_a_parent() -> Iterator[None]:
    """A program's own worker may start no others, lest they outlive it. These end with it."""
    process = multiprocessing.current_process()
    if not process.daemon:
        yield
        return
    process.daemon = False
    try:
        yield
    finally:
        process.daemon = True


def _worker_count() -> int:
    import loky

    return min(int(loky.cpu_count()), _MOST_WORKERS)


def _new_pool(prepare: Callable[[], None] | None, size: int | None = None) -> Any:
    import loky

    # numpy would otherwise start a thread for every core in every worker.
    quiet = {"OPENBLAS_NUM_THREADS": "1"}
    return loky.ProcessPoolExecutor(
        size or _worker_count(), initializer=_begin, initargs=[os.getpid(), prepare], env=quiet
    )


def _begin(parent: int, prepare: Callable[[], None] | None) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent hears Ctrl-C, and ends the pool.
    gc.set_threshold(100_000)  # Trees hold no cycles.
    threading.Thread(target=_end_with, args=[parent], daemon=True).start()
    if prepare:
        prepare()


def _end_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(1)
