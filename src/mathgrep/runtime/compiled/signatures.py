"""What a kernel takes, and how that is handed to its machine code."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple


class Array(NamedTuple):
    """The part of an array's annotation that a kernel is compiled for."""

    dtype: Any
    dimensions: int = 1


Parameter = Array | type[int] | type[tuple[float, ...]]

ARRAY_FIELDS = "meminfo", "parent", "nitems", "itemsize", "data", "shape", "strides"
"""numba's names for what `scalars_of` gives of an array."""


def parameters_of(function: Callable[..., Any]) -> list[Parameter]:
    annotations = (one for name, one in function.__annotations__.items() if name != "return")
    return [getattr(one, "__metadata__", [one])[-1] for one in annotations]


def scalars_of(parameters: Sequence[Parameter], arguments: Sequence[Any]) -> list[float]:
    """Machine code checks nothing, so an array of another type must never reach it."""
    scalars: list[float] = []
    for parameter, one in zip(parameters, arguments, strict=True):
        if parameter is int:
            scalars.append(int(one))
        elif type(parameter) is not Array:
            scalars += map(float, one)
        elif (one.dtype, one.ndim) == parameter and one.flags.c_contiguous:
            scalars += 0, 0, one.size, one.itemsize, one.ctypes.data, *one.shape, *one.strides
        else:
            raise TypeError(f"a kernel takes a contiguous {parameter}, and was given another")
    return scalars
