"""Turns tantivy's failures into errors that name the index."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from shutil import disk_usage
from typing import Concatenate, ParamSpec, Protocol, TypeVar

import msgspec

from mathgrep.runtime.errors import Error


class _InFolder(Protocol):
    folder: Path


Owner = TypeVar("Owner", bound=_InFolder)
Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_DAMAGED = "the index at {} is damaged ({}); delete that folder and index the files again"
_SIGNS_OF_DAMAGE = ValueError, OSError, TypeError, IndexError, msgspec.DecodeError
_NEARLY_NOTHING = 1 << 20
UNWRITABLE = "cannot write the index at {} ({}); it is as it was before"


def damaged(folder: Path, cause: str) -> Error:
    return Error(_DAMAGED.format(folder, cause))


def explained(
    template: str = _DAMAGED,
) -> Callable[
    [Callable[Concatenate[Owner, Arguments], Result]],
    Callable[Concatenate[Owner, Arguments], Result],
]:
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
                raise _explain(owner.folder, template, failure) from failure

        return call

    return decorate


def _explain(folder: Path, template: str, failure: BaseException) -> Error:
    cause = " ".join(str(failure).split())
    if "LockBusy" in cause:
        return Error(f"another process is updating the index at {folder}; try again when it ends")
    if any(sign in cause for sign in ("Permission denied", "Read-only file system")):
        return Error(f"no permission to use the index at {folder}")
    # tantivy's writing thread does not pass on why it failed.
    if template == UNWRITABLE and folder.is_dir() and disk_usage(folder).free < _NEARLY_NOTHING:
        cause = "the disk is full"
    return Error(template.format(folder, cause[:160]))
