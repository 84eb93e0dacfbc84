"""Describes a kernel's parameters, and converts its arguments for the compiled code."""

import ctypes
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np


class Array(NamedTuple):
    """In an array's annotation, the element type and dimensions that a kernel is compiled for."""

    dtype: Any
    dimensions: int = 1


Parameter = Array | type[int] | type[tuple[float, ...]]


def parameters_of(function: Callable[..., Any]) -> list[Parameter]:
    annotations = (one for name, one in function.__annotations__.items() if name != "return")
    found = (getattr(one, "__metadata__", [one])[-1] for one in annotations)
    return [Array(np.dtype(one[0]), one[1]) if isinstance(one, Array) else one for one in found]


def validated(parameters: Sequence[Parameter], arguments: Sequence[Any]) -> Iterator[Any]:
    """Yield each argument as exactly its parameter's type, because compiled code checks nothing."""
    for parameter, one in zip(parameters, arguments, strict=True):
        if type(parameter) is not Array:
            yield int(one) if parameter is int else parameter(*map(float, one))  # type: ignore
        elif (
            isinstance(one, np.ndarray)
            and (one.dtype, one.ndim) == parameter
            and one.flags.c_contiguous
        ):
            yield one
        else:
            raise TypeError(f"a kernel takes a contiguous {parameter}, and was given another")


def flattened(parameters: Sequence[Parameter], arguments: Sequence[Any]) -> list[Any]:
    """The arguments as the machine code takes them, with each named tuple spread out."""
    flat: list[Any] = []
    for one in validated(parameters, arguments):
        flat += one if isinstance(one, tuple) else (one,)
    return flat


def c_types(parameters: Sequence[Parameter]) -> Iterator[Any]:
    """Yield the C type of each item that `flattened` returns."""
    for parameter in parameters:
        if parameter is int:
            yield ctypes.c_ssize_t
        elif isinstance(parameter, Array):
            yield ctypes.py_object
        else:
            yield from [ctypes.c_double] * len(fields_of(parameter))


def fields_of(parameter: Parameter) -> tuple[str, ...]:
    """Return the field names of a named tuple, and nothing for `int`."""
    return getattr(parameter, "_fields", ())
