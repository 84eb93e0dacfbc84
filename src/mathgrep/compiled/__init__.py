"""Runs the inner loops as machine code.

numba compiles a kernel the first time that it is ever called. From then on the machine code is
loaded from disk without numba, which takes over half a second to start: several times what a
whole search from the shell needs.

A kernel takes contiguous arrays, whole numbers and named tuples of floats, and writes its
results into the arrays. It cannot allocate or raise, and it runs without the GIL.
"""

import ctypes
import struct
import threading
from collections.abc import Callable
from functools import update_wrapper
from typing import Any, TypeVar, cast

import numpy as np

from mathgrep.compiled.loading import load

Function = TypeVar("Function", bound=Callable[..., Any])

_LOADING = threading.Lock()


def step(function: Function) -> Function:
    """Mark a function that only kernels call."""
    function.is_step = True  # type: ignore[attr-defined]
    return function


def kernel(function: Function) -> Function:
    """Mark a function that Python calls, always with arguments of the same types."""
    loaded: tuple[list[object], struct.Struct, Callable[[bytes], None]] | None = None

    def call(*arguments: Any) -> None:
        nonlocal loaded
        types, values = _frame(arguments)
        if loaded is None:
            with _LOADING:
                layout = struct.Struct("".join("d" if type(v) is float else "n" for v in values))
                entry = ctypes.CFUNCTYPE(None, ctypes.c_char_p)(load(function, types, arguments))
                loaded = types, layout, entry
        if types != loaded[0]:
            raise TypeError(f"{function.__name__} was compiled for {loaded[0]}, not {types}")
        loaded[2](loaded[1].pack(*values))

    return cast(Function, update_wrapper(call, function))


def _frame(arguments: tuple[Any, ...]) -> tuple[list[object], list[float]]:
    """The arguments' types, and their fields in the order in which numba lays them out."""
    types: list[object] = []
    values: list[float] = []
    for one in arguments:
        if isinstance(one, np.ndarray):
            types.append((one.dtype, one.ndim, one.flags.c_contiguous))
            values += 0, 0, one.size, one.itemsize, one.ctypes.data, *one.shape, *one.strides
        else:
            types.append(type(one))
            values += map(float, one) if isinstance(one, tuple) else [one]
    return types, values
