"""Turns a kernel into machine code that runs without numba or Python.

This is the one module that uses numba's internals.
"""

from types import FunctionType
from typing import Any

import numba
import numpy as np
from llvmlite import binding as llvm
from numba.core.datamodel import default_manager

from mathgrep.runtime.compiled.kernels import Kernel
from mathgrep.runtime.compiled.linking import target_machine
from mathgrep.runtime.compiled.signatures import ARRAY_FIELDS, Array, Parameter, fields_of

_OPTIONS = {
    "error_model": "numpy",
    "_nrt": False,
    "no_cpython_wrapper": True,
    "no_cfunc_wrapper": True,
}
"""These leave out the test for division by zero, reference counting, and the Python wrappers."""


def machine_code(kernel: Kernel, symbol: str) -> bytes:
    """Return an object file that defines the kernel as `symbol`, with its steps inlined."""
    dispatcher, signature = kernel.jitted(_jit), tuple(map(_type_of, kernel.parameters))
    dispatcher.compile(signature)
    module = llvm.parse_assembly(dispatcher.inspect_llvm(signature))
    for value in (*module.functions, *module.global_variables):
        if value.name == dispatcher.overloads[signature].fndesc.mangled_name:
            value.name = symbol
        elif not value.is_declaration:
            value.linkage = "internal"
            if value.is_function:
                value.add_function_attribute("alwaysinline")
    machine = target_machine()
    builder = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=3))
    builder.getModulePassManager().run(module, builder)
    needed = [one.name for one in module.functions if one.is_declaration]
    if foreign := [name for name in needed if not name.startswith("llvm.")]:
        raise TypeError(f"{kernel.function.__name__} needs the external functions {foreign}")
    return bytes(machine.emit_object(module))


def _jit(function: FunctionType) -> Any:
    dispatcher = numba.njit(function, **_OPTIONS)
    # numba would otherwise compile a step again for each constant and each width of integer.
    template_for = dispatcher.get_call_template
    dispatcher.get_call_template = lambda types, named: template_for(
        tuple(map(_widened, types)), named
    )
    return dispatcher


def _widened(found: Any) -> Any:
    return numba.int64 if isinstance(found, numba.types.Integer) else numba.types.unliteral(found)


def _type_of(parameter: Parameter) -> Any:
    if parameter is int:
        return numba.int64
    if not isinstance(parameter, Array):
        return numba.types.NamedUniTuple(numba.float64, len(fields_of(parameter)), parameter)
    found = numba.typeof(np.empty((0,) * parameter.dimensions, parameter.dtype))
    model = default_manager[found]
    if tuple(map(model.get_field_position, ARRAY_FIELDS)) != tuple(range(model.field_count)):
        raise TypeError("this version of numba lays out arrays in another way")
    return found
