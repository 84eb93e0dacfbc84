"""Lets one thread stop another's work. The work calls `checkpoint` between its steps.

Every call of a kernel is a checkpoint, and so is the parsing of a formula. A loop needs one of its
own only if it can run for long without either.
"""

import threading
from collections.abc import Callable
from contextvars import ContextVar
from typing import TypeVar

Result = TypeVar("Result")


class Cancelled(BaseException):
    """The work was stopped. As this is no `Exception`, nothing takes it for bad input."""


class Cancellation:
    """A switch that stops some work, in all the threads that `in_parts` spreads it over."""

    def __init__(self) -> None:
        self._cancelled = threading.Event()

    def cancel(self) -> None:
        self._cancelled.set()

    def check(self) -> None:
        """This is called at each of the work's checkpoints."""
        if self._cancelled.is_set():
            raise Cancelled

    def pause(self, seconds: float) -> None:
        """Sleep, but only until the work is cancelled."""
        self._cancelled.wait(seconds)

    def run(self, work: Callable[[], Result]) -> Result:
        """Return the work's whole result, or raise `Cancelled`."""
        before = _CURRENT.set(self)
        try:
            return work()
        finally:
            _CURRENT.reset(before)


_CURRENT: ContextVar[Cancellation | None] = ContextVar("cancellation", default=None)


def checkpoint() -> None:
    """Raise `Cancelled` if the work that this thread is doing has been cancelled."""
    if current := _CURRENT.get():
        current.check()
