"""Handles Ctrl-C, which Python would raise wherever the main thread happens to be."""

import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from types import FrameType

_CLEANUP_SECONDS = 2
"""For this long after Ctrl-C another is ignored, so that it does not cut the clean-up short."""
_IMPORT_SYSTEM = "<frozen importlib._bootstrap>"


@contextmanager
def quiet_interrupts(exit_status: int) -> Iterator[None]:
    """Turn Ctrl-C in this block into one `KeyboardInterrupt`, with no traceback from elsewhere.

    The block is the whole of a program. After it, Ctrl-C exits at once with `exit_status`.
    """
    handler = _Handler(exit_status)
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:  # A shell may have set none.
        signal.signal(signal.SIGINT, handler)
    try:
        yield
    except Exception:
        if handler.raised_at is None:
            raise
        raise KeyboardInterrupt from None  # A library has wrapped it in an error of its own.
    finally:
        handler.is_exiting = True


@contextmanager
def until_stopped() -> Iterator[None]:
    """Let Ctrl-C, or a service manager's SIGTERM, be the normal end of a block that never ends."""
    interrupt = signal.getsignal(signal.SIGINT)
    handler = interrupt if callable(interrupt) else signal.default_int_handler
    before = {number: signal.signal(number, handler) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        with suppress(KeyboardInterrupt):
            yield
    finally:
        for number, earlier in before.items():
            signal.signal(number, earlier)


@contextmanager
def interrupts_held() -> Iterator[None]:
    """Hold Ctrl-C back until this block ends. A process started in it never gets the signal."""
    held: list[int] = []
    # The mask covers only this thread. If another takes the signal, Python still calls the handler.
    is_main = threading.current_thread() is threading.main_thread()
    handler = signal.getsignal(signal.SIGINT) if is_main else None
    if callable(handler):
        signal.signal(signal.SIGINT, lambda number, _frame: held.append(number))
    if has_masks := hasattr(signal, "pthread_sigmask"):
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        if has_masks:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        if callable(handler):
            signal.signal(signal.SIGINT, handler)
        if held:
            signal.raise_signal(signal.SIGINT)


class _Handler:
    def __init__(self, exit_status: int) -> None:
        self._exit_status = exit_status
        self._outer_imports = len(_import_frames(sys._getframe()))
        """A program may itself be run by an import, which does not end before it does."""
        self.raised_at: float | None = None
        self.is_exiting = False

    def __call__(self, _number: int, frame: FrameType | None) -> None:
        if self.raised_at is not None and time.monotonic() - self.raised_at < _CLEANUP_SECONDS:
            return
        if self.is_exiting:
            os._exit(self._exit_status)
        if importing := _import_frames(frame)[self._outer_imports :]:
            # An extension module would turn the exception into an `ImportError`, or crash.
            self._raise_after(importing[0])
        else:
            self._raise()

    def _raise(self) -> None:
        self.raised_at = time.monotonic()
        # Libraries' threads may fail as their work is torn down, which the user need not see.
        threading.excepthook = lambda _failure: None
        sys.unraisablehook = self._raise_again_if_lost
        raise KeyboardInterrupt

    def _raise_again_if_lost(self, failure: "sys.UnraisableHookArgs") -> None:
        """Python discards an exception that is raised in a finaliser, and carries on."""
        if failure.exc_type is KeyboardInterrupt:
            self._raise_after(sys._getframe())

    def _raise_after(self, awaited: FrameType) -> None:
        """Raise the interrupt at the first call or return after this frame has returned."""
        has_returned = False

        def watch(frame: FrameType, event: str, _value: object) -> None:
            nonlocal has_returned
            if has_returned:
                sys.setprofile(None)
                self.raised_at = None
                self(signal.SIGINT, frame)
            has_returned = frame is awaited and event == "return"

        sys.setprofile(watch)


def _import_frames(frame: FrameType | None) -> list[FrameType]:
    """The import system's frames on the stack, the outermost first."""
    found = []
    while frame:
        if frame.f_code.co_filename == _IMPORT_SYSTEM:
            found.append(frame)
        frame = frame.f_back
    return found[::-1]
