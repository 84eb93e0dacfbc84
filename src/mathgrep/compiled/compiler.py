"""Turns a kernel into machine code that needs nothing of numba or Python to run."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FunctionType
from typing import Any

import numba
from llvmlite import binding as llvm
from numba.core.datamodel import default_manager

_OPTIONS = {"error_model": "numpy", "_nrt": False}  # Neither exceptions nor reference counts.
_ARRAY_FIELDS = "meminfo", "parent", "nitems", "itemsize", "data", "shape", "strides"


@contextmanager
def _in_haste() -> Iterator[None]:
    """numba would optimise each step, and again in each caller. Once, at the end, is enough."""
    level, was_collecting = numba.config.OPT, gc.isenabled()
    numba.config.OPT = type(level)(1)
    gc.disable()
    try:
        yield
    finally:
        numba.config.OPT = level
        if was_collecting:
            gc.enable()


@_in_haste()
def machine_code(
    function: Callable[..., Any],
    steps: dict[str, Callable[..., Any]],
    arguments: tuple[Any, ...],
    name: str,
    machine: Any,
) -> bytes:
    """An object file with one C function, which takes a pointer to all the arguments."""
    namespace = dict(function.__globals__)

    def compiled(original: Callable[..., Any]) -> Any:
        copy = FunctionType(original.__code__, namespace)
        bare = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "forceinline": True}
        dispatcher = numba.njit(copy, **bare, **_OPTIONS)
        # Left alone, it would be compiled anew for each constant and each width of integer.
        template_for = dispatcher.get_call_template
        dispatcher.get_call_template = lambda types, named: template_for(
            tuple(map(_widened, types)), named
        )
        return dispatcher

    namespace.update({name: compiled(step) for name, step in steps.items()})
    body = compiled(function)
    frame = numba.types.CPointer(numba.types.Tuple([_type_of(one) for one in arguments]))
    entry = numba.cfunc(numba.void(frame), **_OPTIONS)(lambda frame: body(*frame[0]))

    module = llvm.parse_assembly(entry.inspect_llvm())
    for symbol in (*module.functions, *module.global_variables):
        if symbol.name == entry.native_name:
            symbol.name = name
        elif not symbol.is_declaration:
            symbol.linkage = "internal"
    builder = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=3))
    builder.getModulePassManager().run(module, builder)
    needed = [one.name for one in module.functions if one.is_declaration]
    if foreign := [symbol for symbol in needed if not symbol.startswith("llvm.")]:
        raise TypeError(f"{function.__name__} may raise or allocate: it needs {foreign}")
    return bytes(machine.emit_object(module))


def _widened(found: Any) -> Any:
    return numba.int64 if isinstance(found, numba.types.Integer) else numba.types.unliteral(found)


def _type_of(argument: Any) -> Any:
    if isinstance(argument, tuple):
        return numba.types.NamedUniTuple(numba.float64, len(argument), type(argument))
    found = numba.typeof(argument)
    if isinstance(found, numba.types.Array):
        model = default_manager[found]
        if tuple(map(model.get_field_position, _ARRAY_FIELDS)) != tuple(range(model.field_count)):
            raise TypeError("this version of numba lays out arrays in another way")
    return found
