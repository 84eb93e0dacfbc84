"""Turns tantivy's failures into errors that name the index."""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import wraps
from pathlib import Path
from shutil import disk_usage
from typing import Concatenate, ParamSpec, Protocol, TypeVar

import msgspec

from mathgrep.runtime.errors import Error
from mathgrep.store.failures import BusyError, DamagedError, UnwritableError


class _InFolder(Protocol):
    folder: Path


Owner = TypeVar("Owner", bound=_InFolder)
Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

NO_PERMISSION, DISK_FULL = "no permission", "the disk is full"
_SIGNS_OF_DAMAGE = ValueError, OSError, TypeError, IndexError, msgspec.DecodeError
_NEARLY_NO_BYTES = 1 << 20


def explained(
    *, writing: bool = False
) -> Callable[
    [Callable[Concatenate[Owner, Arguments], Result]],
    Callable[Concatenate[Owner, Arguments], Result],
]:
    """Report a method's failure as damage or, if it is `writing`, as a failure to write."""

    def decorate(
        method: Callable[Concatenate[Owner, Arguments], Result],
    ) -> Callable[Concatenate[Owner, Arguments], Result]:
        @wraps(method)
        def call(owner: Owner, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
            try:
                return method(owner, *args, **kwargs)
            except BaseException as failure:
                # A Rust panic arrives as a class that cannot be imported.
                expected = isinstance(failure, _SIGNS_OF_DAMAGE)
                if not expected and type(failure).__name__ != "PanicException":
                    raise
                raise _explain(owner.folder, failure, writing=writing) from failure

        return call

    return decorate


@contextmanager
def hushed_panics() -> Iterator[None]:
    """Rust prints a panic itself. This silences the whole process, so the block must be brief."""
    with ExitStack() as stack:
        with suppress(OSError):
            stack.callback(os.close, stderr := os.dup(2))
            stack.callback(os.dup2, stderr, 2)
            os.dup2(stack.enter_context(Path(os.devnull).open("wb")).fileno(), 2)
        yield


def _explain(folder: Path, failure: BaseException, *, writing: bool) -> Error:
    cause = " ".join(str(failure).split())
    if isinstance(failure, FileNotFoundError) and failure.filename:
        cause = f"{Path(failure.filename).name} is missing"
    if "LockBusy" in cause:
        return BusyError(folder)
    if "Permission denied" in cause or "Read-only file system" in cause:
        if writing:
            return UnwritableError(folder, NO_PERMISSION)
        return Error(f"no permission to use the index at {folder}")
    # tantivy's writing thread does not pass on why it failed, so the free space is checked too.
    is_full = writing and folder.is_dir() and disk_usage(folder).free < _NEARLY_NO_BYTES
    if is_full or "No space left" in cause:
        return UnwritableError(folder, DISK_FULL)
    return UnwritableError(folder, cause[:160]) if writing else DamagedError(folder, cause[:160])
