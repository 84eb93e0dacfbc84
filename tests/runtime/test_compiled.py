"""Compiling, caching and falling back, tried on a small kernel in processes of their own."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from mathgrep.matching import forest

SQUARES = """
from typing import Annotated
import numpy as np
from mathgrep.runtime.compiled import Array, checking, kernel, known_answer, step

checking.ANSWER_MODULES = ("squares",)

@step
def square(number):
    return number * number

@kernel
def fill(offset: int, squares: Annotated[np.ndarray, Array(np.int64)]) -> None:
    if offset < 0:
        raise ValueError
    for at in range(len(squares)):
        squares[at] = square(at) + offset

def filled(offset, count):
    numbers = np.zeros(count, np.int64)
    fill(offset, numbers)
    return numbers.tolist()

@known_answer([0, 1, 4])
def three_squares():
    return filled(0, 3)
"""
PROGRAM = """
import dataclasses, logging, sys
from pathlib import Path
from unittest.mock import Mock
import squares
from mathgrep.runtime.compiled import building, disk, keys, loading

def miscompile_as(function):
    def compile(kernel, symbol):
        from mathgrep.runtime.compiled.compiler import machine_code
        return machine_code(dataclasses.replace(kernel, function=function), symbol)
    building._compile = compile

def wrong(offset, squares):
    squares[0] = 7

def crashing(offset, squares):
    squares[1 << 58] = 7

def endless(offset, squares):
    while offset >= 0:
        squares[0] += 1

logging.basicConfig(level="INFO", stream=sys.stdout, format="%(levelname)s %(message)s")
disk._folders = lambda: map(Path, sys.argv[2:])
exec(sys.argv[1])
print(*squares.filled(1, 4), "with numba" if "numba" in sys.modules else "without numba")
"""
COMPILING = "INFO compiling for this processor, which happens only once"
LOADED, THROUGH_NUMBA = "1 2 5 10 without numba", "1 2 5 10 with numba"
NO_WORKERS = "import loky; loky.ProcessPoolExecutor = Mock(side_effect=OSError);"


def start(setup="", folders=("cache",), **environment):
    """Run the program after the statements in `setup`, and return the lines that it prints."""
    Path("squares.py").write_text(SQUARES)
    Path("file").touch()
    done = subprocess.run(
        [sys.executable, "-c", PROGRAM, setup, *folders],
        text=True,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        env=os.environ | {"PYTHONSAFEPATH": ""} | environment,
    )
    return done.stdout.splitlines()


def cached():
    return [path.suffix for path in Path("cache").iterdir()]


def test_a_kernel_is_compiled_once_and_again_if_its_file_is_damaged():
    folders = "file/cache", "cache"
    assert start(folders=folders, NUMBA_DISABLE_JIT="1") == [COMPILING, LOADED]
    assert start(folders=folders) == [LOADED]
    (stored,) = Path("cache").iterdir()
    stored.write_bytes(stored.read_bytes()[:-9])
    assert start() == [COMPILING, LOADED]


def test_an_exception_in_a_kernel_is_raised():
    assert start("squares.filled(-1, 1)")[-1] == "RuntimeError: the kernel fill raised an exception"


def test_it_runs_where_nothing_can_be_written():
    compiling, warning, result = start(folders=["file/cache"])
    assert (compiling, result) == (COMPILING, LOADED)
    assert warning.startswith("WARNING the compiled code cannot be cached")


def test_without_workers_the_code_is_still_checked_and_cached():
    assert "three_squares" in start(NO_WORKERS + "miscompile_as(wrong)", ["other"])[1]
    assert start(NO_WORKERS) == [COMPILING, THROUGH_NUMBA]
    assert start() == [LOADED]


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("building._compile = lambda *_: __import__('numba.gone')", "numba.gone"),
        ("building._compile = lambda *_: __import__('os')._exit(1)", "process died"),
        ("miscompile_as(wrong)", "`three_squares` gave [7, 0, 0], not [0, 1, 4]"),
        ("miscompile_as(crashing)", "crashed or hung"),
    ],
    ids=["compiler raises", "compiler dies", "wrong answer", "crash"],
)
def test_a_failure_falls_back_on_njit_and_is_not_repeated(fault, cause):
    compiling, warning, result = start(fault, NUMBA_CACHE_DIR="numba-cache")
    assert (compiling, result) == (COMPILING, THROUGH_NUMBA)
    assert warning.startswith("WARNING")
    assert cause in warning
    assert cached() == [".failed"]
    assert not Path("numba-cache").exists()
    assert start() == [warning, THROUGH_NUMBA]


def test_code_that_never_returns_falls_back():
    _, warning, result = start("miscompile_as(endless); building._CHECK_SECONDS = 1")
    assert "crashed or hung" in warning
    assert result == THROUGH_NUMBA


@pytest.mark.parametrize(
    "change",
    ["loading.time = Mock(strftime=lambda _: 'tomorrow ')", "keys._numba_version = lambda: 'next'"],
)
def test_a_failure_is_tried_again_on_another_day_or_after_an_upgrade(change):
    assert start("building._compile = lambda *_: 1 / 0")[-1] == THROUGH_NUMBA
    assert start(change) == [COMPILING, LOADED]


def test_a_failure_to_link_falls_back():
    *_, warning, result = start("loading.link = Mock(side_effect=AttributeError('no MCJIT'))")
    assert "no MCJIT" in warning
    assert result == THROUGH_NUMBA


def test_the_fallback_refuses_to_run_kernels_as_python():
    lines = start("building._compile = lambda *_: 1 / 0", NUMBA_DISABLE_JIT="1")
    assert lines[-1].endswith("unset NUMBA_DISABLE_JIT")


@pytest.mark.parametrize(
    "starts", [np.zeros(2, np.int8), np.zeros((2, 2), np.int64), np.zeros(4, np.int64)[::2]]
)
def test_arrays_of_other_types_are_refused(starts):
    with pytest.raises(TypeError, match="was given another"):
        forest._decode(np.zeros(1, np.uint8), np.zeros(1, forest.NODE), starts)
