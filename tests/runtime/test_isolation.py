"""A job in a sandbox can fail in any way without harm to its caller or to other jobs."""

import ctypes
import os
import sys
import threading
from functools import partial

import psutil
import pytest
from sandboxed import sleep_after_writing, spin

from mathgrep import Error
from mathgrep.runtime.cancellation import Cancellation, Cancelled
from mathgrep.runtime.isolation import isolated


@pytest.mark.parametrize(
    ("job", "cause"),
    [
        (partial(ctypes.string_at, 0), "crashed|access violation"),
        (os.abort, "crashed"),
        (spin, "no progress"),
        (partial(int, "x"), "ValueError"),
    ],
)
def test_a_failure_is_an_error_and_the_next_job_runs(job, cause):
    with pytest.raises(Error, match=cause):
        list(isolated([job]))
    assert list(isolated(partial(abs, -n) for n in range(5))) == [0, 1, 2, 3, 4]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux keeps to the limit")
def test_memory_is_limited():
    with pytest.raises(Error, match="memory"):
        list(isolated([partial(bytes, 5 << 30)]))


def test_what_a_job_prints_is_not_taken_for_its_result():
    assert list(isolated([partial(os.write, 1, b"noise")])) == [5]


def test_a_sandbox_is_reused_and_replaced_once_it_has_died():
    (first,), (second,) = isolated([os.getpid]), isolated([os.getpid])
    assert first == second != os.getpid()
    psutil.Process(first).kill()
    assert list(isolated([os.getpid])) != [first]


def test_cancelling_ends_the_sandbox(tmp_path):
    path = tmp_path / "process"

    class OnceStarted(Cancellation):
        def check(self):
            if path.exists() and path.read_text():
                self.process = psutil.Process(int(path.read_text()))
                raise Cancelled

    cancellation = OnceStarted()
    with pytest.raises(Cancelled):
        cancellation.run(lambda: list(isolated([partial(sleep_after_writing, path)])))
    while cancellation.process.is_running():
        threading.Event().wait(0.01)
