"""Runs a kernel through numba's public interface, for when our own machine code cannot be had."""

from functools import cache

from mathgrep.runtime.compiled.kernels import Entry, Kernel
from mathgrep.runtime.compiled.signatures import validated
from mathgrep.runtime.errors import Error


@cache
def plain_njit(kernel: Kernel) -> Entry:
    """Return an entry point that numba compiles in this process when it is first called."""
    import numba

    # numba's disk cache stays off: it unpickles and runs files without asking who wrote them.
    dispatcher = kernel.jitted(numba.njit(nogil=True, error_model="numpy", cache=False))
    if not hasattr(dispatcher, "py_func"):
        # The kernels' hashes need integers that wrap around at 64 bits, as Python's do not.
        raise Error("numba's compiler is switched off; unset NUMBA_DISABLE_JIT")
    return lambda arguments: dispatcher(*validated(kernel.parameters, arguments))
