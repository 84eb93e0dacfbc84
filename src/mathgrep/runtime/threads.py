"""Spreads one search's work over the processor's cores. Kernels run without the GIL."""

import os
from collections.abc import Callable, Sequence
from contextvars import copy_context
from functools import cache
from itertools import chain
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from concurrent.futures import ThreadPoolExecutor

Item = TypeVar("Item")
Result = TypeVar("Result")
Other = TypeVar("Other")

_most_threads = 8
"""With more threads, the Python between the kernels would take most of the time."""


def in_parts(
    work: Callable[[Sequence[Item]], Result], items: Sequence[Item], most_parts: int
) -> list[Result]:
    """Cut the items into a part for each core, and return the result of the work on each."""
    count = max(1, min(most_parts, len(items), cores()))
    first, *others = (
        items[n * len(items) // count : (n + 1) * len(items) // count] for n in range(count)
    )
    try:
        # The context tells each thread when the work is cancelled.
        futures = [_pool(os.getpid()).submit(copy_context().run, work, part) for part in others]
    except RuntimeError:  # No thread can be started, as once the program's main thread has ended.
        return [work(items)]
    return [work(first), *(future.result() for future in futures)]


def side_by_side(own: Callable[[], Result], other: Callable[[], Other]) -> tuple[Result, Other]:
    """Do the first job in this thread and, if there is a second core, the other one meanwhile."""
    jobs: list[Callable[[], Any]] = [own, other]
    first, second = chain(*in_parts(lambda part: [job() for job in part], jobs, 2))
    return first, second


def cores() -> int:
    """How many cores one search may use."""
    return min(all_cores(), _most_threads)


@cache
def all_cores() -> int:
    found = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return found or 1


def keep_to_one_core() -> None:
    """Keep each search in one thread, for a process whose siblings use the other cores."""
    global _most_threads
    _most_threads = 1


@cache
def _pool(_process: int) -> "ThreadPoolExecutor":
    """A forked process has none of its parent's threads, so each process gets its own pool."""
    from concurrent.futures import ThreadPoolExecutor

    return ThreadPoolExecutor(cores() - 1, "mathgrep")
