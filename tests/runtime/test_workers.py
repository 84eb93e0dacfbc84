import os
import subprocess
import sys
from functools import partial
from unittest.mock import Mock

import pytest

from mathgrep.runtime.workers import Workers


def test_a_worker_that_dies_costs_its_own_job_only():
    jobs = [(n, partial(os._exit, 1) if n == 1 else partial(abs, -n)) for n in range(14)]
    with Workers(in_other_processes=True) as workers:
        assert list(workers.run(jobs)) == [(n, None if n == 1 else n) for n in range(14)]


IN_A_POOL = """
import multiprocessing, sys
import mathgrep

def add(count):
    records = ({"id": n, "text": f"Let $x^{{{n}}}$ be a power of a number."} for n in range(count))
    return mathgrep.Index().add(records).added, multiprocessing.current_process().daemon

if __name__ == "__main__":
    with multiprocessing.get_context(sys.argv[1]).Pool(1) as pool:
        print(*pool.apply(add, [5000]))
"""


@pytest.mark.parametrize("method", ["spawn", "fork"])
def test_a_programs_own_worker_can_index_in_further_processes(write, method):
    command = [sys.executable, write("pool.py", IN_A_POOL), method]
    assert subprocess.check_output(command, text=True, timeout=100) == "5000 True\n"


def test_where_no_pool_can_be_had_this_process_does_the_work(monkeypatch):
    monkeypatch.setattr("loky.ProcessPoolExecutor", Mock(side_effect=OSError(38, "no semaphores")))
    with Workers(in_other_processes=True) as workers:
        assert list(workers.run([("job", os.getpid)])) == [("job", os.getpid())]
