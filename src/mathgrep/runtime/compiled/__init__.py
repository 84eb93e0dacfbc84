"""Runs the inner loops as machine code.

numba compiles the kernels the first time that one is ever called. From then on the machine code is
loaded from disk without numba, which takes over half a second to start: several times what a
whole search from the shell needs.

A kernel takes contiguous arrays, whole numbers and named tuples of floats, and writes its
results into the arrays. It cannot allocate, and it runs without the GIL.
"""

import ctypes
from collections.abc import Callable
from functools import update_wrapper
from typing import Any, TypeVar, cast

from mathgrep.runtime.compiled.loading import KERNELS, address_of, compile_missing
from mathgrep.runtime.compiled.signatures import Array, parameters_of, scalars_of

__all__ = ["Array", "compile_missing", "kernel", "step"]

Function = TypeVar("Function", bound=Callable[..., Any])

# numba's functions are given room for a result and for an exception, and return a status.
_UNREAD = ctypes.create_string_buffer(16)
_RETURNED = 0, -2


def step(function: Function) -> Function:
    """Mark a function that only kernels call."""
    function.is_step = True  # type: ignore[attr-defined]
    return function


def kernel(function: Function) -> Function:
    """Mark a function that Python calls. Each array's annotation holds an `Array`."""
    parameters, entry = parameters_of(function), None

    def call(*arguments: Any) -> None:
        nonlocal entry
        scalars = scalars_of(parameters, arguments)
        if entry is None:
            types = (ctypes.c_double if type(one) is float else ctypes.c_ssize_t for one in scalars)
            prototype = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p, *types)
            entry = prototype(address_of(call))
        if entry(_UNREAD, _UNREAD, *scalars) not in _RETURNED:
            raise RuntimeError(f"the kernel {function.__name__} raised an exception")

    KERNELS.append(update_wrapper(call, function))
    return cast(Function, call)
