"""Turns a kernel into machine code that needs nothing of numba or Python to run."""

from collections.abc import Callable
from types import FunctionType
from typing import Any

import numba
import numpy as np
from llvmlite import binding as llvm
from numba.core.datamodel import default_manager

from mathgrep.runtime.compiled.signatures import ARRAY_FIELDS, Array, Parameter, parameters_of

_BARE = {
    "error_model": "numpy",
    "_nrt": False,
    "no_cpython_wrapper": True,
    "no_cfunc_wrapper": True,
}
"""No test for division by zero, no reference counts, and no way in from Python."""


def machine_code(
    function: Callable[..., Any], steps: dict[str, Callable[..., Any]], name: str, machine: Any
) -> bytes:
    """An object file with one function of this name."""
    namespace = dict(function.__globals__)

    def compiled(original: Callable[..., Any]) -> Any:
        dispatcher = numba.njit(FunctionType(original.__code__, namespace), **_BARE)
        # Left alone, it would be compiled anew for each constant and each width of integer.
        template_for = dispatcher.get_call_template
        dispatcher.get_call_template = lambda types, named: template_for(
            tuple(map(_widened, types)), named
        )
        return dispatcher

    namespace.update({name: compiled(step) for name, step in steps.items()})
    whole, signature = compiled(function), tuple(map(_type_of, parameters_of(function)))
    whole.compile(signature)
    module = llvm.parse_assembly(whole.inspect_llvm(signature))
    for symbol in (*module.functions, *module.global_variables):
        if symbol.name == whole.overloads[signature].fndesc.mangled_name:
            symbol.name = name
        elif not symbol.is_declaration:
            symbol.linkage = "internal"
            if symbol.is_function:
                symbol.add_function_attribute("alwaysinline")
    builder = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=3))
    builder.getModulePassManager().run(module, builder)
    needed = [one.name for one in module.functions if one.is_declaration]
    if foreign := [symbol for symbol in needed if not symbol.startswith("llvm.")]:
        raise TypeError(f"{function.__name__} cannot run by itself: it needs {foreign}")
    return bytes(machine.emit_object(module))


def _widened(found: Any) -> Any:
    return numba.int64 if isinstance(found, numba.types.Integer) else numba.types.unliteral(found)


def _type_of(parameter: Parameter) -> Any:
    if parameter is int:
        return numba.int64
    if not isinstance(parameter, Array):
        return numba.types.NamedUniTuple(numba.float64, len(parameter.__annotations__), parameter)
    found = numba.typeof(np.empty((0,) * parameter.dimensions, parameter.dtype))
    model = default_manager[found]
    if tuple(map(model.get_field_position, ARRAY_FIELDS)) != tuple(range(model.field_count)):
        raise TypeError("this version of numba lays out arrays in another way")
    return found
