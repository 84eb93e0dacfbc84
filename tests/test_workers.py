import os
from functools import partial

from mathgrep.workers import Workers


def test_a_worker_that_dies_costs_its_own_job_only():
    jobs = [(n, partial(os._exit, 1) if n == 1 else partial(abs, -n)) for n in range(14)]
    with Workers(in_other_processes=True) as workers:
        assert list(workers.run(jobs)) == [(n, None if n == 1 else n) for n in range(14)]
