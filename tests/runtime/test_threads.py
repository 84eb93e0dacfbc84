import subprocess
import sys

import pytest

from mathgrep.runtime import threads

AFTER_THE_MAIN_THREAD = """
import threading
from mathgrep.runtime import threads

def late():
    threading.main_thread().join()
    print(sum(threads.in_parts(sum, range(10), 4)))

threads.cores = lambda: 4
threads.in_parts(sum, range(10), 4)
threading.Thread(target=late).start()
"""


@pytest.mark.parametrize(
    ("count", "most_parts", "parts"), [(0, 3, 1), (2, 3, 2), (9, 0, 1), (9, 9, 4)]
)
def test_the_parts_hold_every_item_in_order(monkeypatch, count, most_parts, parts):
    monkeypatch.setattr(threads, "cores", lambda: 4)
    results = threads.in_parts(list, range(count), most_parts)
    assert (len(results), [one for part in results for one in part]) == (parts, list(range(count)))


def test_it_works_in_a_thread_that_outlasts_the_main_one():
    assert subprocess.check_output([sys.executable, "-c", AFTER_THE_MAIN_THREAD]).split() == [b"45"]
