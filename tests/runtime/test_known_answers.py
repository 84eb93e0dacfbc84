"""The package's own kernels, against their known answers and through the fallback."""

import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path
from unittest.mock import Mock

import mathgrep
from mathgrep.runtime.compiled import checking, compile_missing, loading

PACKAGE = Path(mathgrep.__file__).parent
TESTS = Path(__file__).parents[1]


def modules_with(decorator):
    for path in PACKAGE.rglob("*.py"):
        if re.search(rf"^@{decorator}\b", path.read_text("utf-8"), re.MULTILINE):
            yield ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts)


def test_every_module_with_known_answers_is_listed():
    assert set(modules_with("known_answer")) == set(checking.ANSWER_MODULES)


def test_the_known_answers_hold_and_exercise_every_kernel():
    for module in modules_with("kernel"):
        import_module(module)
    entries = {kernel: Mock(wraps=loading.load(kernel)) for kernel in checking.all_kernels()}
    checking.check(entries)
    assert [one.function.__name__ for one, entry in entries.items() if not entry.called] == []


def test_the_installed_numba_needs_no_fallback():
    compile_missing()
    assert not loading._has_failed


THROUGH_THE_FALLBACK = """
import sys, pytest
from mathgrep.runtime.compiled import checking, disk, fallback, loading

disk._folders = tuple
loading._has_failed = True
checking.check({one: loading.load(one) for one in checking.all_kernels()})
assert fallback.plain_njit.cache_info().currsize == len(checking.all_kernels())
sys.exit(pytest.main(["-q", "-p", "no:cacheprovider", *sys.argv[1:]]))
"""
KERNEL_TESTS = (
    "matching/test_kernels.py",
    "matching/test_overlap.py",
    "matching/test_patterns.py",
    "text/test_descriptions.py",
    "runtime/test_compiled.py::test_arrays_of_other_types_are_refused",
)


def test_the_tests_of_the_kernels_pass_through_the_fallback():
    tests = [f"{TESTS}/{name}" for name in KERNEL_TESTS]
    command = [sys.executable, "-c", THROUGH_THE_FALLBACK, "--basetemp=inner", *tests]
    done = subprocess.run(command, text=True, capture_output=True)
    assert done.returncode == 0, done.stdout + done.stderr
