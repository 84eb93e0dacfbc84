"""Runs the inner loops, which are called kernels, as machine code.

numba compiles the kernels the first time that one is ever called. The machine code is checked
against known answers and cached on disk. From then on it is loaded without numba, whose import
takes over half a second: several times what a whole search from the shell needs. If compiling or
the check fails, the same functions run through plain `numba.njit`.

A kernel takes contiguous arrays, integers and named tuples of floats, and writes its results into
the arrays. It cannot allocate memory, and it runs without the GIL.

To add a kernel, mark it with `@kernel`, and call it from a `@known_answer` function in the
`known_answers.py` of its package. A new file of that name is listed in `checking.ANSWER_MODULES`.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

from mathgrep.runtime.cancellation import checkpoint
from mathgrep.runtime.compiled.checking import ON_TRIAL, known_answer
from mathgrep.runtime.compiled.kernels import counts_from_start, register, step
from mathgrep.runtime.compiled.loading import compile_missing, load
from mathgrep.runtime.compiled.signatures import Array

__all__ = ["Array", "compile_missing", "counts_from_start", "kernel", "known_answer", "step"]

Function = TypeVar("Function", bound=Callable[..., None])


def kernel(function: Function) -> Function:
    """Mark a function that Python calls as machine code. Annotate each array with an `Array`."""
    registered, entry = register(function), None

    @wraps(function)
    def call(*arguments: Any) -> None:
        nonlocal entry
        checkpoint()
        if on_trial := ON_TRIAL.get():
            on_trial[registered](arguments)
        else:
            entry = entry or load(registered)
            entry(arguments)

    return cast(Function, call)
