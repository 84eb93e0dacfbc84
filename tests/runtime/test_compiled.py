import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import mathgrep
from mathgrep.matching import forest
from mathgrep.runtime.compiled import loading

SQUARES = """
from mathgrep.runtime.compiled import kernel, step
from mathgrep.matching.forest import Indices

@step
def square(number):
    return number * number

@kernel
def fill(offset: int, squares: Indices) -> None:
    if offset < 0:
        raise ValueError
    for at in range(len(squares)):
        squares[at] = square(at) + offset
"""
PROGRAM = """
import logging, sys
from pathlib import Path
import numpy as np
import squares
from mathgrep.runtime.compiled import loading

logging.basicConfig(level="INFO", stream=sys.stdout, format="%(message).9s")
loading.HOMES = ("squares", *loading.HOMES)
loading.KERNELS[:] = [squares.fill]
loading.import_module = lambda home: squares
loading._folders = lambda: map(Path, sys.argv[1:])
numbers = np.zeros(4, np.int64)
squares.fill(1, numbers)
print(*numbers, "numba" in sys.modules)
try:
    squares.fill(-1, numbers)
except RuntimeError:
    print("raised")
"""
FILLED = "1 2 5 10 False\nraised\n"


def filled(*folders):
    Path("squares.py").write_text(SQUARES)
    Path("file").touch()
    command = [sys.executable, "-c", PROGRAM, *folders]
    settings = os.environ | {"NUMBA_DISABLE_JIT": "1", "PYTHONSAFEPATH": ""}
    return subprocess.check_output(command, text=True, env=settings)


def test_a_kernel_is_compiled_once_and_again_if_its_file_is_damaged():
    assert filled("file/cache", "cache") == "compiling\n" + FILLED
    assert filled("file/cache", "cache") == FILLED
    (stored,) = Path("cache").iterdir()
    stored.write_bytes(stored.read_bytes()[:-9])
    assert filled("cache") == "compiling\n" + FILLED


def test_it_runs_where_nothing_can_be_written():
    assert filled("file/cache") == "compiling\n" + FILLED


@pytest.mark.parametrize(
    "starts", [np.zeros(2, np.int8), np.zeros((2, 2), np.int64), np.zeros(4, np.int64)[::2]]
)
def test_arrays_of_other_types_are_refused(starts):
    with pytest.raises(TypeError, match="was given another"):
        forest._decode(np.zeros(1, np.uint8), np.zeros(1, forest.NODE), starts)


def test_every_module_with_a_kernel_is_listed():
    source = Path(mathgrep.__file__).parent
    files = (one for one in source.rglob("*.py") if b"\n@kernel\n" in one.read_bytes())
    modules = {".".join(one.relative_to(source.parent).with_suffix("").parts) for one in files}
    assert modules == set(loading.HOMES)
