"""Compiles and checks kernels in worker processes, so that a crash does not end the program."""

import faulthandler
import gc
import os
import sys
from collections.abc import Iterable, Mapping
from functools import partial

from mathgrep.runtime.compiled.checking import check
from mathgrep.runtime.compiled.kernels import Kernel
from mathgrep.runtime.compiled.keys import symbol_of
from mathgrep.runtime.compiled.linking import link
from mathgrep.runtime.errors import Error
from mathgrep.runtime.workers import Workers

_CHECK_SECONDS = 60
"""The check needs less than a second. After this long, the machine code is taken to be stuck."""
_STDERR = 2


def compile_kernels(kernels: Iterable[Kernel]) -> dict[Kernel, bytes]:
    """Return the machine code of each kernel. The work is spread over all cores."""
    longest_first = sorted(kernels, key=_bytecode_size, reverse=True)
    codes = {}
    with Workers(in_other_processes=True, prepare=_prepare_to_compile) as workers:
        jobs = ((one, partial(_compile, one, symbol_of(one))) for one in longest_first)
        for kernel, code in workers.run(jobs):
            if code is None:
                raise Error("the compiler's process died, perhaps for lack of memory")
            codes[kernel] = code
    return codes


def check_machine_code(codes: Mapping[Kernel, bytes]) -> None:
    """Raise an error unless the machine code gives every known answer.

    The worker is a new one that has not imported numba, like the processes that will load the code.
    """
    objects = [(kernel, symbol_of(kernel), code) for kernel, code in codes.items()]
    prepare = partial(_prepare_to_check, _CHECK_SECONDS)
    with Workers(in_other_processes=True, prepare=prepare, count=1) as worker:
        [(_, finished)] = worker.run([(None, partial(_check, objects))])
    if not finished:
        raise Error("the machine code crashed or hung while it was checked")


def _bytecode_size(kernel: Kernel) -> int:
    """Estimate how long a kernel takes to compile."""
    return sum(len(one.__code__.co_code) for one in (kernel.function, *kernel.steps))


def _compile(kernel: Kernel, symbol: str) -> bytes:
    from mathgrep.runtime.compiled.compiler import machine_code

    return machine_code(kernel, symbol)


def _check(objects: Iterable[tuple[Kernel, str, bytes]]) -> bool:
    check({kernel: link(kernel, symbol, code) for kernel, symbol, code in objects})
    return True


def _prepare_to_compile() -> None:
    """Tune a worker for compiling. A program's own use of numba never sees these settings."""
    _silence()
    # numba would optimise each step, and again in each caller. Once, at the end, is enough.
    os.environ.update(NUMBA_OPT="0", NUMBA_DISABLE_JIT="0", NUMBA_BOUNDSCHECK="0")
    sys.modules["scipy"] = None  # type: ignore[assignment]  # numba would import it for nothing.
    gc.disable()
    gc.callbacks.append(lambda *_: gc.freeze())  # The pool still collects garbage between jobs.


def _prepare_to_check(seconds: float) -> None:
    _silence()
    faulthandler.dump_traceback_later(seconds, file=_STDERR, exit=True)


def _silence() -> None:
    """Discard a worker's crash reports, because the parent reports any failure in one line."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), _STDERR)
