"""Makes slow requests pause when there are more of them than cores.

Dozens of busy threads would starve the one that reads requests, and every quick request too. With
pauses, the slow ones together still use all the cores, but few of them compete at any moment.
"""

import threading
import time
from collections.abc import Callable

from mathgrep.runtime.cancellation import Cancellation, Result
from mathgrep.runtime.threads import cores

_TURN = 0.05
"""The seconds of processor time that a request uses between two pauses."""


class Paced(Cancellation):
    def __init__(self, running: Callable[[], int]) -> None:
        """`running` tells how many slow requests there are."""
        super().__init__()
        self._running = running
        self._thread: int | None = None
        self._turn_began = 0.0

    def run(self, work: Callable[[], Result]) -> Result:
        self._thread, self._turn_began = threading.get_ident(), time.thread_time()
        return super().run(work)

    def check(self) -> None:
        # The threads of `in_parts` serve all requests, so they never pause.
        if (excess := self._running() / cores() - 1) > 0 and threading.get_ident() == self._thread:
            used = time.thread_time() - self._turn_began
            if used > _TURN:
                self.pause(min(used, 2 * _TURN) * excess)
                self._turn_began = time.thread_time()
        super().check()
