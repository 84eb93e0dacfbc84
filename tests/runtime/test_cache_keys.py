from collections import namedtuple
from importlib.metadata import version
from unittest.mock import Mock

import pytest

from mathgrep.runtime.compiled import keys
from mathgrep.runtime.compiled.kernels import Kernel


def nothing():
    pass


def symbol(*parameters):
    keys._versions.cache_clear()
    try:
        return keys.symbol_of(Kernel(nothing, list(parameters)))
    finally:
        keys._versions.cache_clear()


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("numpy.__version__", "99"),
        ("llvmlite.__version__", "99"),
        (f"{keys.__name__}._numba_version", lambda: "99"),
        (f"{keys.__name__}.processor", lambda: ("another", "", "")),
    ],
)
def test_the_key_changes_with_the_libraries_and_the_processor(monkeypatch, name, value):
    before = symbol()
    assert symbol() == before
    monkeypatch.setattr(name, value)
    assert symbol() != before


def test_the_key_changes_with_the_order_of_a_tuples_fields():
    assert symbol(namedtuple("Pair", "a b")) != symbol(namedtuple("Pair", "b a"))


def test_numbas_version_is_found_with_or_without_its_version_file(monkeypatch):
    assert version("numba") in keys._numba_version()
    monkeypatch.setattr(keys, "find_spec", lambda _: Mock(origin="elsewhere/__init__.py"))
    assert keys._numba_version() == version("numba")
