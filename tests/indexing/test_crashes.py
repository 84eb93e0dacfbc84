"""Whatever stops an update, the index is the old one or the new one."""

import resource
import shutil
import subprocess
import sys
import time
from random import Random

import inventing
import pytest

from mathgrep import Index

INDEX = [sys.executable, "-m", "mathgrep", "index", "a.jsonl", "--index"]


@pytest.fixture
def states(write):
    """The old index is at `old`; the file has changed since."""
    random, old, new = Random(1), Index("old"), Index("new")
    old.add(write("a.jsonl", inventing.records(inventing.formula(random) for _ in range(300))))
    new.add(write("a.jsonl", inventing.records(inventing.formula(random) for _ in range(2000))))
    return state(old), state(new)


def state(index):
    return index.info(), index.search("x")[0].count


def test_killing_it(states):
    random, start = Random(2), time.perf_counter()
    subprocess.run([*INDEX, shutil.copytree("old", "timed")], check=True, capture_output=True)
    whole = time.perf_counter() - start
    for attempt in range(8):
        folder = shutil.copytree("old", f"killed{attempt}")
        with subprocess.Popen([*INDEX, folder], stdout=subprocess.DEVNULL) as process:
            time.sleep(whole * random.uniform(0.4, 1))
            process.kill()
        index = Index(folder)
        assert state(index) in states
        index.add("a.jsonl")
        assert state(index) == states[1]


def test_running_out_of_room(states):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))

    result = subprocess.run([*INDEX, "old"], preexec_fn=limit, capture_output=True, text=True)
    assert (result.returncode, len(result.stderr.splitlines())) == (2, 1)
    assert "cannot write the index" in result.stderr
    assert state(Index("old")) == states[0]


def test_an_update_that_died_within_its_commit_can_be_run_again(index):
    index.add({"id": n, "latex": f"x^{n}"} for n in range(3))
    twin = Index(shutil.copytree(index.location, "twin"))
    twin.remove("0")
    for file in *twin.location.glob("*/*.del"), *twin.location.glob("*/.managed.json"):
        shutil.copy(file, index.location / file.parent.name)
    assert index.remove("0").removed == 1
