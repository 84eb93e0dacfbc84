"""Links a kernel's machine code into this process, with llvmlite alone."""

import ctypes
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import Any

from llvmlite import binding as llvm

from mathgrep.runtime.compiled.kernels import Entry, Kernel
from mathgrep.runtime.compiled.signatures import c_types, flattened

_SUCCESS = 0, -2
"""In numba's calling convention a function returns a status, and these two mean success."""


def link(kernel: Kernel, symbol: str, code: bytes) -> Entry:
    """Load an object file that defines the kernel as `symbol`, and return its entry point."""
    engine = _engine()
    if not engine.get_function_address(symbol):
        engine.add_object_file(llvm.ObjectFileRef.from_data(code))
        engine.finalize_object()
    types = c_types(kernel.parameters)
    function = ctypes.CFUNCTYPE(ctypes.c_int, *types)(engine.get_function_address(symbol))

    def entry(arguments: Sequence[Any]) -> None:
        if function(*flattened(kernel.parameters, arguments)) not in _SUCCESS:
            raise RuntimeError(f"the kernel {kernel.function.__name__} raised an exception")

    return entry


@cache
def processor() -> tuple[str, str, str]:
    """Return this machine's target triple, and the name and features of its processor."""
    features = ""
    with suppress(RuntimeError):  # LLVM cannot list the features of every processor.
        features = llvm.get_host_cpu_features().flatten()
    return llvm.get_process_triple(), llvm.get_host_cpu_name(), features


def target_machine() -> Any:
    """Describe this machine to LLVM, with the settings that numba uses for its own code."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    triple, name, features = processor()
    target = llvm.Target.from_triple(triple)
    relocation = {"x86": "static", "ppc": "pic"}.get(target.name[:3], "default")
    return target.create_target_machine(name, features, 3, relocation, "jitdefault", jit=True)


@cache
def _engine() -> Any:
    return llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine())
