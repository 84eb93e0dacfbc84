"""Turns a kernel into machine code that runs without numba or Python.

This is the one module that uses numba's internals.
"""

from collections.abc import Sequence
from contextlib import nullcontext
from types import FunctionType
from typing import Any
from unittest.mock import patch

import numba
import numpy as np
from llvmlite import binding as llvm
from numba.core.datamodel import default_manager
from numba.np import arrayobj

from mathgrep.runtime.compiled.kernels import Kernel
from mathgrep.runtime.compiled.linking import target_machine
from mathgrep.runtime.compiled.signatures import Array, Parameter, fields_of

_OPTIONS = {
    "error_model": "numpy",
    "_nrt": False,
    "no_cpython_wrapper": True,
    "no_cfunc_wrapper": True,
}
"""These leave out the test for division by zero, reference counting, and the Python wrappers."""
_ARRAY_FIELDS = "meminfo", "parent", "nitems", "itemsize", "data", "shape", "strides"
"""numba's names for the scalars by which an array is passed. The last two are per dimension."""
_DATA, _SHAPE = object.__basicsize__, object.__basicsize__ + 16
"""Where a NumPy array holds these two addresses, which is a part of NumPy's binary interface."""


def machine_code(kernel: Kernel, symbol: str) -> bytes:
    """Return an object file that defines the kernel as `symbol`, with its steps inlined."""
    dispatcher, signature = kernel.jitted(_jit), tuple(map(_type_of, kernel.parameters))
    is_unsigned = getattr(kernel.function, "counts_from_start", False)
    with patch.object(arrayobj, "fix_integer_index", _no_wrap) if is_unsigned else nullcontext():
        dispatcher.compile(signature)
    entry = _entry(symbol, dispatcher.overloads[signature].fndesc.mangled_name, kernel.parameters)
    module = llvm.parse_assembly(dispatcher.inspect_llvm(signature) + entry)
    for value in (*module.functions, *module.global_variables):
        if value.name != symbol and not value.is_declaration:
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


def _entry(symbol: str, name: str, parameters: Sequence[Parameter]) -> str:
    """The LLVM IR of a wrapper that unpacks NumPy arrays and calls numba's function.

    Unpacking the arrays in Python would cost more than most calls of a kernel do.
    """
    # numba's function first takes the addresses at which to put its result and its exception.
    taken, passed = list[str](), ["ptr %result", "ptr %exception"]
    lines = ["%result = alloca ptr", "%exception = alloca ptr"]
    for at, parameter in enumerate(parameters):
        one = f"%p{at}"
        if not isinstance(parameter, Array):
            scalars = [f"double {one}.{field}" for field in fields_of(parameter)] or [f"i64 {one}"]
            taken, passed = taken + scalars, passed + scalars
            continue
        for field, offset in ("data", _DATA), ("shape", _SHAPE):
            lines.append(f"{one}.{field}.at = getelementptr i8, ptr {one}, i64 {offset}")
            lines.append(f"{one}.{field} = load ptr, ptr {one}.{field}.at")
        size, axes = parameter.dtype.itemsize, range(parameter.dimensions)
        lines.append(f"{one}.items{len(axes)} = add i64 0, 1")
        for axis in reversed(axes):
            length, inner = f"{one}.length{axis}", f"{one}.items{axis + 1}"
            lines.append(f"{length}.at = getelementptr i64, ptr {one}.shape, i64 {axis}")
            lines.append(f"{length} = load i64, ptr {length}.at")
            lines.append(f"{one}.items{axis} = mul i64 {inner}, {length}")
            lines.append(f"{one}.stride{axis} = mul i64 {inner}, {size}")
        taken.append(f"ptr {one}")
        passed += "ptr null", "ptr null", f"i64 {one}.items0", f"i64 {size}", f"ptr {one}.data"
        passed += [f"i64 {one}.{field}{axis}" for field in ("length", "stride") for axis in axes]
    lines += f'%status = call i32 @"{name}"({", ".join(passed)})', "ret i32 %status"
    return "\n".join([f'define i32 @"{symbol}"({", ".join(taken)}) {{', *lines, "}"])


def _no_wrap(context: Any, builder: Any, index_type: Any, index: Any, _length: Any) -> Any:
    return context.cast(builder, index, index_type, numba.intp)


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
    if tuple(map(model.get_field_position, _ARRAY_FIELDS)) != tuple(range(model.field_count)):
        raise TypeError("this version of numba lays out arrays in another way")
    return found
