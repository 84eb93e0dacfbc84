"""The process in which `isolation` runs jobs. It ends itself when a job oversteps its limits."""

import gc
import math
import os
import pickle
import sys
import threading
import time
from contextlib import suppress

from mathgrep.runtime.errors import cause_of
from mathgrep.runtime.processes import pipe_to_parent

OVERDUE = 75
"""The exit status after a job has used up its time."""
_MOST_MEMORY = 4 << 30
_deadline = [math.inf]


def allow(seconds: float) -> None:
    """Gives the job in a sandbox this much processor time, from now until it asks again.

    Wall time would also run out on a machine that is busy or asleep.
    """
    _deadline[0] = time.process_time() + seconds


def serve() -> None:
    """Answers the jobs on the standard input until it is closed."""
    answers = pipe_to_parent()
    _limit_resources()
    gc.set_threshold(100_000)
    threading.Thread(target=_watch, args=[os.getppid()], daemon=True).start()
    while True:
        answers.write(_answer(pickle.load(sys.stdin.buffer)))
        answers.flush()


def _answer(job: bytes) -> bytes:
    allow(math.inf)
    try:
        return pickle.dumps((pickle.loads(job)(), None))
    except MemoryError:
        return pickle.dumps((None, "reading it needs more memory than is allowed"))
    except Exception as problem:
        return pickle.dumps((None, cause_of(problem)))


def _limit_resources() -> None:
    if sys.platform != "win32":
        import resource

        for limit, most in (resource.RLIMIT_CORE, 0), (resource.RLIMIT_DATA, _MOST_MEMORY):
            with suppress(ValueError, OSError):  # The limit is lower already, or cannot be set.
                resource.setrlimit(limit, (most, most))


def _watch(parent: int) -> None:
    while time.process_time() < _deadline[0] and os.getppid() == parent:
        time.sleep(0.2)
    os._exit(OVERDUE)
