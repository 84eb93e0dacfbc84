"""Starts a fresh interpreter that this process talks to through its standard input and output."""

import os
import subprocess
import sys
from collections.abc import Callable
from typing import Any, BinaryIO


def command_for(main: Callable[[], None]) -> list[str]:
    """The command that runs a module's function, with this process's import path."""
    name = main.__name__
    program = f"import sys; sys.path[:] = sys.argv[1:]; from {main.__module__} import {name}"
    return [sys.executable, "-c", f"{program}; {name}()", *map(str, sys.path)]


def child_options(**environment: str) -> dict[str, Any]:
    """The options for `Popen`. They keep Ctrl-C from the child, since its parent handles that."""
    return {
        "stdin": subprocess.PIPE,
        "stdout": subprocess.PIPE,
        "env": {**os.environ, "OPENBLAS_NUM_THREADS": "1", **environment},
        "start_new_session": True,
        "creationflags": getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    }


def pipe_to_parent() -> BinaryIO:
    """Take over the child's standard output, so that what a library prints cannot get into it."""
    pipe = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    return pipe
