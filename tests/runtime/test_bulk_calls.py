import ctypes

import numpy as np

from mathgrep.runtime.bulk_calls import addresses, call_for_each


def test_each_call_gets_its_own_arguments_and_the_shared_ones():
    function = ctypes.CFUNCTYPE(*[ctypes.c_int64] * 7)(lambda *numbers: sum(numbers) * numbers[5])
    results = call_for_each(function, 3, 1, 2, 3, 4, 2**40, np.array([1, 0, -1]))
    assert results.tolist() == [2**40 + 11, 0, -(2**40) - 9]


def test_a_function_writes_at_the_addresses_of_rows():
    def write(address, number):
        address[1] = number

    signature = ctypes.CFUNCTYPE(None, ctypes.POINTER(ctypes.c_float), ctypes.c_int64)
    table = np.zeros((2, 3), np.float32)
    call_for_each(signature(write), 2, addresses(table), np.array([5, 7]))
    assert table.tolist() == [[0, 5, 0], [0, 7, 0]]
    assert call_for_each(signature(write), 0).tolist() == []
