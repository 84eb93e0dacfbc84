"""Describes a kernel's parameters, and converts its arguments for the compiled code."""

import ctypes
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple


class Array(NamedTuple):
    """In an array's annotation, the element type and dimensions that a kernel is compiled for."""

    dtype: Any
    dimensions: int = 1


Parameter = Array | type[int] | type[tuple[float, ...]]

ARRAY_FIELDS = "meminfo", "parent", "nitems", "itemsize", "data", "shape", "strides"
"""numba's names for the scalars by which an array is passed. The last two have one a dimension."""


def parameters_of(function: Callable[..., Any]) -> list[Parameter]:
    annotations = (one for name, one in function.__annotations__.items() if name != "return")
    return [getattr(one, "__metadata__", [one])[-1] for one in annotations]


def validated(parameters: Sequence[Parameter], arguments: Sequence[Any]) -> Iterator[Any]:
    """Yield each argument as exactly its parameter's type, because compiled code checks nothing."""
    for parameter, one in zip(parameters, arguments, strict=True):
        if parameter is int:
            yield int(one)
        elif not isinstance(parameter, Array):
            yield parameter(*map(float, one))  # type: ignore[arg-type]
        elif (one.dtype, one.ndim) == parameter and one.flags.c_contiguous:
            yield one
        else:
            raise TypeError(f"a kernel takes a contiguous {parameter}, and was given another")


def scalars_of(parameters: Sequence[Parameter], arguments: Sequence[Any]) -> list[float]:
    """Flatten the arguments into the scalars that the machine code takes."""
    scalars: list[float] = []
    for one in validated(parameters, arguments):
        if type(one) is int:
            scalars.append(one)
        elif isinstance(one, tuple):
            scalars += one
        else:
            scalars += 0, 0, one.size, one.itemsize, one.ctypes.data, *one.shape, *one.strides
    return scalars


def scalar_types(parameters: Sequence[Parameter]) -> Iterator[Any]:
    """Yield the C type of each scalar that `scalars_of` returns."""
    for parameter in parameters:
        if parameter is int:
            yield ctypes.c_ssize_t
        elif isinstance(parameter, Array):
            yield from [ctypes.c_ssize_t] * (len(ARRAY_FIELDS) + 2 * (parameter.dimensions - 1))
        else:
            yield from [ctypes.c_double] * len(fields_of(parameter))


def fields_of(parameter: Parameter) -> tuple[str, ...]:
    """Return the field names of a named tuple, and nothing for `int`."""
    return getattr(parameter, "_fields", ())
