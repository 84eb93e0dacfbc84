"""The process to which `pool` sends requests. It ends as soon as the server closes its input."""

import logging
import os
import pickle
import struct
import sys
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from typing import Any

from starlette.exceptions import HTTPException

import mathgrep
from mathgrep.runtime.cancellation import Cancellation, Cancelled
from mathgrep.runtime.processes import pipe_to_parent
from mathgrep.runtime.threads import keep_to_one_core
from mathgrep.web.scheduler import SWITCH_INTERVAL, Scheduler

Work = Callable[[mathgrep.Index], Any]

LENGTH = struct.Struct("<Q")
LOG = -1
"""The number of a message that carries a log record. Any other is the number of a job."""


def framed(number: int, value: object) -> bytes:
    body = pickle.dumps((number, value), pickle.HIGHEST_PROTOCOL)
    return LENGTH.pack(len(body)) + body


def warm_up(index: mathgrep.Index) -> None:
    """Load what a search needs, so that no visitor has to wait for that."""
    index.search("$x^2$").as_json()


def main() -> None:
    """The first message tells how to open the index. Each later one is a job, or cancels one."""
    try:
        _serve()
    except EOFError:
        os._exit(0)  # This does not wait for the jobs that are running.


def _serve() -> None:
    keep_to_one_core()
    sys.setswitchinterval(SWITCH_INTERVAL)
    sender = _Sender()
    logging.getLogger("mathgrep").addHandler(sender)
    number, (open_index, most_threads) = _receive()
    index, scheduler = open_index(), Scheduler(most_threads)
    running: dict[int, Cancellation] = {}

    def answer(number: int, result: Future[Any]) -> None:
        del running[number]
        if not isinstance(result.exception(), Cancelled):
            sender.send(number, _outcome(result))

    with suppress(mathgrep.Error):  # A request will report it.
        warm_up(index)
    sender.send(number, None)
    while True:
        number, work = _receive()
        if work:
            result, running[number] = scheduler.submit(partial(work, index))
            result.add_done_callback(partial(answer, number))
        elif cancellation := running.get(number):
            cancellation.cancel()


def _receive() -> tuple[int, Any]:
    message: tuple[int, Any] = pickle.loads(_read(*LENGTH.unpack(_read(LENGTH.size))))
    return message


def _read(size: int) -> bytes:
    if len(content := sys.stdin.buffer.read(size)) < size:
        raise EOFError
    return content


def _outcome(result: Future[Any]) -> object:
    """A job's result, or its failure in a form that can be pickled."""
    match result.exception():
        case None:
            return result.result()
        case HTTPException() as refusal:
            return HTTPException(refusal.status_code, refusal.detail, refusal.headers)
        case failure:
            return RuntimeError("".join(traceback.format_exception(failure)))


class _Sender(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self._pipe, self._writing = pipe_to_parent(), threading.Lock()

    def send(self, number: int, value: object) -> None:
        message = framed(number, value)
        with self._writing, suppress(OSError):  # The server has ended, and so will this process.
            self._pipe.write(message)
            self._pipe.flush()

    def emit(self, record: logging.LogRecord) -> None:
        self.send(LOG, (record.levelno, record.getMessage()))
