"""Computes the cache keys: fingerprints of everything that a cached file depends on."""

import sys
from collections.abc import Iterable
from enum import EnumType
from functools import cache
from hashlib import blake2b
from importlib.util import find_spec
from pathlib import Path

import llvmlite
import numpy as np

from mathgrep.runtime.compiled.kernels import Kernel
from mathgrep.runtime.compiled.linking import processor
from mathgrep.runtime.compiled.signatures import fields_of

_HERE = Path(__file__).parent
_COMPILER_SOURCES = [_HERE / f"{name}.py" for name in ("compiler", "kernels", "linking")]


@cache
def symbol_of(kernel: Kernel) -> str:
    """Return the name of a kernel's machine code, both in the cache and for the linker."""
    function = kernel.function
    constants: list[object] = [
        list(value.__members__.items()) if isinstance(value, EnumType) else value
        for names in kernel.namespaces.values()
        for value in names.values()
        if isinstance(value, int | float | EnumType)
    ]
    parameters = [(one, fields_of(one)) for one in kernel.parameters]
    sources = {Path(one.__code__.co_filename) for one in (function, *kernel.steps)}
    facts = function.__name__, constants, parameters, processor(), _versions()
    return f"{function.__name__.strip('_')}_{_digest(facts, sorted(sources) + _COMPILER_SOURCES)}"


def attempt_of(kernels: Iterable[Kernel]) -> str:
    """Return a name for the attempt to compile and check these kernels.

    A known answer may run any of mathgrep's code, so a change to any of it gives a new name.
    """
    return _digest(sorted(map(symbol_of, kernels)), sorted(_HERE.parents[1].rglob("*.py")))


def _digest(facts: object, sources: Iterable[Path]) -> str:
    digest = blake2b(repr(facts).encode(), digest_size=10)
    for source in sources:
        digest.update(source.read_bytes())
    return digest.hexdigest()


@cache
def _versions() -> tuple[object, ...]:
    return sys.version_info[:2], _numba_version(), llvmlite.__version__, np.__version__


def _numba_version() -> str:
    """Return text that differs between versions of numba, without importing numba."""
    spec = find_spec("numba")
    if spec and spec.origin and (path := Path(spec.origin).with_name("_version.py")).is_file():
        return path.read_text("utf-8")
    from importlib.metadata import version  # This takes 20 ms, forty times as long as the above.

    return version("numba")
