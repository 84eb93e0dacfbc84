"""Keeps the kernels' machine code on disk, and loads it."""

import gc
import logging
import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from enum import EnumType
from functools import cache, partial
from hashlib import blake2b
from importlib import import_module
from inspect import unwrap
from pathlib import Path
from typing import Any

from llvmlite import binding as llvm

from mathgrep.runtime.compiled.signatures import parameters_of
from mathgrep.runtime.errors import Error

Kernel = Callable[..., Any]

HOMES = (
    "mathgrep.matching.alignment",
    "mathgrep.matching.patterns",
    "mathgrep.text.descriptions.candidates",
    "mathgrep.matching.overlap",
    "mathgrep.matching.terms",
    "mathgrep.store.embedded.formulas.scanning",
    "mathgrep.matching.forest",
    "mathgrep.text.descriptions.linear",
)
"""The modules that have kernels, the slowest to compile first."""
KERNELS: list[Kernel] = []
"""Those that have been imported."""

_CHECKSUM_BYTES = 16
_lock = threading.RLock()
_CODES: dict[str, bytes] = {}
"""The machine code that this process has read or made, by its name."""


def _after_fork() -> None:
    """The thread that may have held the lock is not in this process."""
    global _lock
    _lock = threading.RLock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)


def address_of(kernel: Kernel) -> int:
    """Of a kernel's machine code, which is compiled if it has not been before."""
    name = _name_of(kernel)
    with _lock:
        if not _engine().get_function_address(name):
            if not _stored(name):
                compile_missing()
            _engine().add_object_file(llvm.ObjectFileRef.from_data(_CODES[name]))
            _engine().finalize_object()
        return int(_engine().get_function_address(name))


def compile_missing() -> None:
    """All of them at once, on every core, so that there is only one wait."""
    from mathgrep.runtime.workers import Workers

    homes = [import_module(home).__name__ for home in HOMES]
    kernels = sorted(KERNELS, key=lambda one: homes.index(one.__module__))
    with _lock:
        missing = {name: one for one in kernels if not _stored(name := _name_of(one))}
        if not missing:
            return
        logging.getLogger("mathgrep").info("compiling for this processor, which happens only once")
        with Workers(in_other_processes=True, prepare=_make_haste) as workers:
            jobs = ((name, partial(_compile, one, name)) for name, one in missing.items())
            for name, code in workers.run(jobs):
                if code is None:
                    raise Error("the process that was compiling died; is there too little memory?")
                _CODES[name] = code
                any(_write(folder / f"{name}.o", code) for folder in _folders())


def _make_haste() -> None:
    """In a process that only compiles, so that a program's own use of numba is left alone."""
    # numba would optimise each step, and again in each caller. Once, at the end, is enough.
    os.environ.update(NUMBA_OPT="0", NUMBA_DISABLE_JIT="0", NUMBA_BOUNDSCHECK="0")
    sys.modules["scipy"] = None  # type: ignore[assignment]  # It would be imported, for nothing.
    gc.disable()
    gc.callbacks.append(lambda *_: gc.freeze())  # The pool collects between jobs all the same.


def _compile(kernel: Kernel, name: str) -> bytes:
    from mathgrep.runtime.compiled.compiler import machine_code

    function = unwrap(kernel)
    return machine_code(function, _steps_of(function), name, _target_machine())


def _steps_of(function: Callable[..., Any]) -> dict[str, Callable[..., Any]]:
    """The steps that a kernel's file defines or imports. An imported one uses no globals."""
    names = function.__globals__.items()
    return {name: one for name, one in names if getattr(one, "is_step", None) is True}


def _name_of(kernel: Kernel) -> str:
    """With a fingerprint of everything that its machine code depends on."""
    function = unwrap(kernel)
    constants: list[object] = [
        list(value.__members__.items()) if isinstance(value, EnumType) else value
        for value in function.__globals__.values()
        if isinstance(value, int | float | EnumType)
    ]
    facts = constants, parameters_of(function), _processor()
    digest = blake2b(repr(facts).encode(), digest_size=10)
    files = {one.__code__.co_filename for one in (function, *_steps_of(function).values())}
    for source in *sorted(files), str(Path(__file__).with_name("compiler.py")):
        digest.update(Path(source).read_bytes())
    return f"{function.__name__.strip('_')}_{digest.hexdigest()}"


def _stored(name: str) -> bytes | None:
    if name not in _CODES:
        codes = (_read(folder / f"{name}.o") for folder in _folders())
        if code := next(filter(None, codes), None):
            _CODES[name] = code
    return _CODES.get(name)


def _folders() -> Iterator[Path]:
    """Beside the package's own compiled files or, where those are read-only, with the user's."""
    yield Path(__file__).with_name("__pycache__")
    import platformdirs

    yield platformdirs.user_cache_path("mathgrep")


def _checksum(code: bytes) -> bytes:
    return blake2b(code, digest_size=_CHECKSUM_BYTES).digest()


def _read(path: Path) -> bytes | None:
    with suppress(OSError):
        content = path.read_bytes()
        if content[:_CHECKSUM_BYTES] == _checksum(content[_CHECKSUM_BYTES:]):
            return content[_CHECKSUM_BYTES:]
    return None


def _write(path: Path, code: bytes) -> bool:
    # A file that is cut short, or that is read while it is written, fails its checksum.
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        return bool(path.write_bytes(_checksum(code) + code))
    return False


@cache
def _processor() -> tuple[str, str, str]:
    features = ""
    with suppress(RuntimeError):  # LLVM cannot ask every processor.
        features = llvm.get_host_cpu_features().flatten()
    return llvm.get_process_triple(), llvm.get_host_cpu_name(), features


def _target_machine() -> Any:
    """With the settings that numba itself uses for code that it loads."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    triple, name, features = _processor()
    target = llvm.Target.from_triple(triple)
    relocation = {"x86": "static", "ppc": "pic"}.get(target.name[:3], "default")
    return target.create_target_machine(name, features, 3, relocation, "jitdefault", jit=True)


@cache
def _engine() -> Any:
    return llvm.create_mcjit_compiler(llvm.parse_assembly(""), _target_machine())
