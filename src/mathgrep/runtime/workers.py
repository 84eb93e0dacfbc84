"""Runs jobs in a pool of worker processes."""

import gc
import logging
import multiprocessing
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from itertools import starmap
from multiprocessing import resource_tracker
from typing import Any, Self, TypeVar, cast

from mathgrep.runtime.cancellation import Cancellation
from mathgrep.runtime.interrupts import interrupts_held
from mathgrep.runtime.threads import cores

Tag = TypeVar("Tag")
Result = TypeVar("Result")

_JOBS_PER_WORKER = 4
_MOST_WORKERS = 12
"""More workers than this would only wait for the one process that writes the index."""


class Waiting(partial[Result]):
    """A job that only waits for processes of its own, so that a thread is enough to run it."""


class Workers:
    """Runs jobs in other processes or, when there is little to do, in this one.

    loky starts fresh interpreters that do not import the caller's main module, so this works
    alike from a notebook, from a script with no `__main__` guard, and on every system.
    """

    def __init__(
        self,
        *,
        in_other_processes: bool,
        prepare: Callable[[], None] | None = None,
        count: int | None = None,
    ) -> None:
        """Start `count` workers, or one for each core. Each of them calls `prepare` first."""
        self._new_pool, self._pool = partial(_new_pool, prepare, count=count), None
        self._threads, self._waiting = ThreadPoolExecutor(cores() + 1), Cancellation()
        if in_other_processes:
            with suppress(OSError, NotImplementedError):  # Some hosts have no semaphores.
                self._pool = self._new_pool()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        self._waiting.cancel()
        self._threads.shutdown(cancel_futures=True)
        if self._pool:
            self._pool.shutdown(kill_workers=failure is not None)

    def run(
        self, jobs: Iterable[tuple[Tag, Callable[[], Result]]]
    ) -> Iterator[tuple[Tag, Result | None]]:
        """Yield each job's tag and result, in order. A job that kills its worker gives None."""
        ahead = _JOBS_PER_WORKER * (_worker_count() if self._pool else cores())
        running: deque[tuple[Tag, Callable[[], Result], Future[Result] | None]] = deque()
        for tag, job in jobs:
            running.append((tag, job, self._submit(job)))
            while running and (len(running) > ahead or running[0][2] is None):
                yield self._outcome(*running.popleft())
        yield from starmap(self._outcome, running)

    def _outcome(
        self, tag: Tag, job: Callable[[], Result], future: Future[Result] | None
    ) -> tuple[Tag, Result | None]:
        if future is None:
            return tag, job()
        with suppress(BrokenExecutor):
            return tag, future.result()
        # A worker's death fails every job in the pool. Running this one alone shows if it was why.
        with suppress(BrokenExecutor), self._new_pool(count=1) as pool:
            return tag, _submit_to(pool, job).result()
        return tag, None

    def _submit(self, job: Callable[[], Result]) -> Future[Result] | None:
        """Returns None for a job that this thread must do itself."""
        if isinstance(job, Waiting):
            return self._threads.submit(self._waiting.run, job)
        if self._pool is None:
            return None
        try:
            return _submit_to(self._pool, job)
        except BrokenExecutor:
            self._pool = self._new_pool()
            return _submit_to(self._pool, job)


def _submit_to(pool: Any, job: Callable[[], Result]) -> Future[Result]:
    """This may start workers. Ctrl-C must neither reach them nor leave one half started."""
    if os.name == "posix":
        with interrupts_held():
            resource_tracker.ensure_running()  # Starting it unblocks the signal, so it goes first.
    with interrupts_held(), _children_allowed():
        return cast(Future[Result], pool.submit(job))


@contextmanager
def _children_allowed() -> Iterator[None]:
    """Let a daemon process, such as a program's own pool worker, start workers.

    multiprocessing forbids this because they could outlive it, but ours exit with their parent.
    """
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


def _new_pool(prepare: Callable[[], None] | None, count: int | None = None) -> Any:
    import loky

    # numpy would otherwise start a thread for every core in every worker.
    quiet = {"OPENBLAS_NUM_THREADS": "1"}
    with interrupts_held():  # A half-made pool would leave semaphores behind, and a warning.
        return loky.ProcessPoolExecutor(
            count or _worker_count(),
            initializer=_initialise_worker,
            initargs=[os.getpid(), prepare],
            env=quiet,
        )


def _initialise_worker(parent: int, prepare: Callable[[], None] | None) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent handles Ctrl-C and ends the pool.
    gc.set_threshold(100_000)  # Formula trees have no reference cycles to collect.
    # The parent has already logged any warning about the kernels, and workers would repeat it.
    logging.getLogger("mathgrep").addHandler(logging.NullHandler())
    threading.Thread(target=_exit_with_parent, args=[parent], daemon=True).start()
    if prepare:
        prepare()


def _exit_with_parent(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(1)
