"""Calls a C function many times from one loop of machine code.

A call through ctypes costs fifty times what a small C function does. The loop is not a kernel
because numba cannot call an address, and it is so short that LLVM compiles it in milliseconds.
"""

import ctypes
from functools import cache
from typing import Any

import numpy as np
from llvmlite import binding as llvm
from numpy.typing import NDArray

from mathgrep.runtime.compiled.linking import target_machine

Words = NDArray[np.int64]

_MOST_ARGUMENTS = 6
# In every 64-bit calling convention a function ignores the integers that it does not declare.
_LOOP = """
define void @call_for_each(ptr %function, ptr %rows, ptr %results, i64 %count) {
start:
  br label %call
call:
  %i = phi i64 [0, %start], [%next, %call]
  %row = getelementptr [6 x i64], ptr %rows, i64 %i
  %all = load [6 x i64], ptr %row
  %a = extractvalue [6 x i64] %all, 0
  %b = extractvalue [6 x i64] %all, 1
  %c = extractvalue [6 x i64] %all, 2
  %d = extractvalue [6 x i64] %all, 3
  %e = extractvalue [6 x i64] %all, 4
  %f = extractvalue [6 x i64] %all, 5
  %value = call i64 %function(i64 %a, i64 %b, i64 %c, i64 %d, i64 %e, i64 %f)
  %result = getelementptr i64, ptr %results, i64 %i
  store i64 %value, ptr %result
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %count
  br i1 %more, label %call, label %end
end:
  ret void
}
"""


def call_for_each(function: Any, count: int, *arguments: int | Words) -> Words:
    """Calls a ctypes function `count` times, and returns its results as 64-bit words.

    An argument is an integer or an address: one for all the calls, or an array with one for each.
    If the function returns a C `int`, only the lower half of each result has a meaning.
    """
    rows, results = np.zeros((count, _MOST_ARGUMENTS), np.int64), np.empty(count, np.int64)
    for column, argument in enumerate(arguments):
        rows[:, column] = argument
    if count:
        _loop()[0](function, rows.ctypes.data, results.ctypes.data, count)
    return results


def addresses(array: NDArray[Any]) -> Words:
    """The address of each item or row of an array, at which a C function can write."""
    return array.ctypes.data + np.arange(len(array), dtype=np.int64) * array.strides[0]


@cache
def _loop() -> tuple[Any, Any]:
    """Returns the compiled loop, and the engine that must stay alive for it."""
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(_LOOP), target_machine())
    engine.finalize_object()
    signature = ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * 3, ctypes.c_int64)
    return signature(engine.get_function_address("call_for_each")), engine
