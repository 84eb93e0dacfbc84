"""Decides how each kernel runs: from the cache, newly compiled, or through the fallback."""

import logging
import os
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from mathgrep.runtime.compiled import disk
from mathgrep.runtime.compiled.checking import all_kernels
from mathgrep.runtime.compiled.fallback import plain_njit
from mathgrep.runtime.compiled.kernels import Entry, Kernel
from mathgrep.runtime.compiled.keys import attempt_of, symbol_of
from mathgrep.runtime.compiled.linking import link
from mathgrep.runtime.errors import Error, cause_of

_LONGEST_CAUSE = 200

_log = logging.getLogger("mathgrep")
_lock = threading.RLock()
_codes: dict[Kernel, bytes] = {}
"""The checked machine code that this process has read or compiled."""
_has_failed = False
"""Whether this process has given up compiling, and uses the fallback for what is not cached."""


def _reset_lock() -> None:
    """Give a forked process a new lock, because the thread that held the old one is gone."""
    global _lock
    _lock = threading.RLock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_reset_lock)


def load(kernel: Kernel) -> Entry:
    """Return a kernel's entry point, compiling first if its machine code is not cached."""
    with _lock:
        with _falling_back():
            if not _cached_code(kernel):
                compile_missing()
            if kernel in _codes:
                return link(kernel, symbol_of(kernel), _codes[kernel])
        return plain_njit(kernel)


def compile_missing() -> None:
    """Compile, check and cache all the kernels that are not cached, so that there is one wait."""
    with _falling_back():
        kernels = all_kernels()
        with _lock:
            if not _has_failed and (missing := [one for one in kernels if not _cached_code(one)]):
                _build(missing)


def _cached_code(kernel: Kernel) -> bytes | None:
    if kernel not in _codes and (code := next(disk.read(_file_of(kernel)), None)):
        _codes[kernel] = code
    return _codes.get(kernel)


def _file_of(kernel: Kernel) -> str:
    return f"{symbol_of(kernel)}.o"


def _build(kernels: Sequence[Kernel]) -> None:
    from mathgrep.runtime.compiled.building import check_machine_code, compile_kernels

    with _not_repeating_a_failure(attempt_of(kernels)):
        _log.info("compiling for this processor, which happens only once")
        codes = compile_kernels(kernels)
        check_machine_code(_codes | codes)
    _codes.update(codes)
    if not all(disk.write(_file_of(kernel), code) for kernel, code in codes.items()):
        _log.warning(
            "the compiled code cannot be cached, so every start will compile it again: "
            "no cache folder can be written by this user and by no other"
        )


@contextmanager
def _not_repeating_a_failure(attempt: str) -> Iterator[None]:
    """Record an error in this block, and raise it at once if the same attempt is made again today.

    The record expires because the cause may pass, as a lack of memory does.
    """
    name, today = f"{attempt}.failed", time.strftime("%Y-%m-%d ").encode()
    for record in disk.read(name):
        if record.startswith(today):
            raise Error(record.removeprefix(today).decode())
    try:
        yield
    except Exception as problem:
        disk.write(name, today + _summary(problem).encode(errors="replace"))
        raise


@contextmanager
def _falling_back() -> Iterator[None]:
    """Turn any error in this block into one warning, after which the fallback is used."""
    global _has_failed
    try:
        yield
    except Exception as problem:
        if not _has_failed:
            _log.warning(
                "the fast way to compile mathgrep's inner loops failed, so numba will compile "
                "them at every start, which takes some seconds (%s)",
                _summary(problem),
            )
        _has_failed = True


def _summary(problem: Exception) -> str:
    return " ".join(cause_of(problem).split())[:_LONGEST_CAUSE]
