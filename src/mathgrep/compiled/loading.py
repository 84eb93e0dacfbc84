"""Keeps the kernels' machine code on disk, and loads it."""

import logging
from collections.abc import Callable, Iterator
from contextlib import suppress
from enum import EnumType
from functools import cache
from hashlib import blake2b
from pathlib import Path
from typing import Any

from llvmlite import binding as llvm

_CHECKSUM_BYTES = 16


def load(function: Callable[..., Any], types: list[object], arguments: tuple[Any, ...]) -> int:
    """The address of a kernel's machine code, which is compiled if it has not been before."""
    name = f"{function.__name__.strip('_')}_{_fingerprint(function, types)}"
    code = next(filter(None, (_read(folder / f"{name}.o") for folder in _folders())), None)
    if code is None:
        _announce()
        from mathgrep.compiled.compiler import machine_code

        code = machine_code(function, _steps_of(function), arguments, name, _target_machine())
        any(_write(folder / f"{name}.o", code) for folder in _folders())
    _engine().add_object_file(llvm.ObjectFileRef.from_data(code))
    _engine().finalize_object()
    return int(_engine().get_function_address(name))


@cache
def _announce() -> None:
    logging.getLogger("mathgrep").info("compiling for this processor, which happens only once")


def _steps_of(function: Callable[..., Any]) -> dict[str, Callable[..., Any]]:
    """The steps that a kernel's file defines or imports. An imported one uses no globals."""
    names = function.__globals__.items()
    return {name: one for name, one in names if getattr(one, "is_step", None) is True}


def _fingerprint(function: Callable[..., Any], types: list[object]) -> str:
    """Of everything that the machine code depends on."""
    constants: list[object] = [
        list(value.__members__.items()) if isinstance(value, EnumType) else value
        for value in function.__globals__.values()
        if isinstance(value, int | float | EnumType)
    ]
    digest = blake2b(repr([constants, types, _processor()]).encode(), digest_size=10)
    files = {one.__code__.co_filename for one in (function, *_steps_of(function).values())}
    for source in *sorted(files), str(Path(__file__).with_name("compiler.py")):
        digest.update(Path(source).read_bytes())
    return digest.hexdigest()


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
