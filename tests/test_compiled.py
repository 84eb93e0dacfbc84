import numpy as np
import pytest

from mathgrep.compiled import compiler, kernel, loading, step


@step
def _square(number):
    return number * number


def _fill(offset, squares):
    for at in range(len(squares)):
        squares[at] = _square(at) + offset


@pytest.fixture
def cache(tmp_path, monkeypatch):
    unwritable = tmp_path / "file"
    unwritable.touch()
    monkeypatch.setattr(loading, "_folders", lambda: [unwritable / "cache", tmp_path / "cache"])
    return tmp_path / "cache"


def filled():
    squares = np.zeros(4, np.int64)
    kernel(_fill)(1, squares)
    return squares.tolist()


def test_a_kernel_is_compiled_once_and_again_if_its_file_is_damaged(cache, monkeypatch):
    assert filled() == [1, 2, 5, 10]
    (stored,) = cache.iterdir()
    stored.write_bytes(stored.read_bytes()[:-9])
    assert filled() == [1, 2, 5, 10]
    monkeypatch.delattr(compiler, "machine_code")
    assert filled() == [1, 2, 5, 10]


def test_arguments_of_other_types_are_refused(cache):
    fill = kernel(_fill)
    fill(1, np.zeros(4, np.int64))
    with pytest.raises(TypeError, match="was compiled for"):
        fill(1, np.zeros(4, np.int8))


def test_a_kernel_that_may_raise_is_refused(cache):
    def check(numbers):
        if numbers[0]:
            raise ValueError

    with pytest.raises(TypeError, match="may raise"):
        kernel(check)(np.zeros(1))
