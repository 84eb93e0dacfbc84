"""Ctrl-C at chosen moments of the command. Each program sends the signal to itself."""

import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(os.name != "posix", reason="it sends POSIX signals")

START = """
import os, signal, sys, time
signal.signal(signal.SIGINT, signal.default_int_handler)
def ctrl_c(*_):
    os.killpg(0, signal.SIGINT)
def wait():
    time.sleep(30)
"""
AS_THE_COMMAND = """
from mathgrep import cli
from mathgrep.cli import commands
commands.run = run
cli.main()
"""
MOMENTS = {
    "in a finaliser": """
class Garbage:
    def __del__(self):
        ctrl_c()
        wait()
def run():
    Garbage()
    wait()
""",
    "under a library that wraps it": """
def run():
    try:
        ctrl_c()
        wait()
    except BaseException as problem:
        raise RuntimeError from problem
""",
    "in an import that would swallow it": """
open("optional.py", "w").write("import __main__\\ntry: __main__.ctrl_c()\\nexcept: pass")
def run():
    import optional
    wait()
""",
    "as a worker starts": """
from functools import partial
from loky.backend import fork_exec
from mathgrep.runtime.workers import Workers
def start(*arguments, real=fork_exec.fork_exec, **named):
    child = real(*arguments, **named)
    ctrl_c()
    return child
fork_exec.fork_exec = start
def run():
    with Workers(in_other_processes=True, count=1) as workers:
        list(workers.run([(None, partial(time.sleep, 30))]))
""",
}


def outcome(program, folder, *arguments):
    command = [sys.executable, "-c", START + program, *arguments]
    done = subprocess.run(
        command, cwd=folder, capture_output=True, text=True, start_new_session=True, check=False
    )
    return done.returncode, (done.stdout + done.stderr).strip()


@pytest.mark.parametrize("moment", MOMENTS)
def test_ctrl_c_gives_one_line(moment, tmp_path):
    assert outcome(MOMENTS[moment] + AS_THE_COMMAND, tmp_path) == (130, "mathgrep: interrupted")


@pytest.mark.parametrize("module", ["typing", "click", "mathgrep.cli.serving", "numpy"])
def test_ctrl_c_during_the_imports(module, tmp_path):
    program = f"""
sys.modules.pop({module!r}, None)
sys.addaudithook(lambda event, about: event == "import" and about[0] == {module!r} and ctrl_c())
from mathgrep.cli import main
main()
"""
    assert outcome(program, tmp_path, "compare", "x", "y") == (130, "mathgrep: interrupted")


def test_a_second_ctrl_c_does_not_cut_the_clean_up_short(tmp_path):
    program = """
def run():
    try:
        ctrl_c()
        wait()
    finally:
        ctrl_c()
        time.sleep(0.01)
        print("tidied")
"""
    assert outcome(program + AS_THE_COMMAND, tmp_path) == (130, "tidied\nmathgrep: interrupted")


def test_ctrl_c_as_python_exits(tmp_path):
    program = "import atexit\ndef run():\n    atexit.register(lambda: (ctrl_c(), wait()))\n"
    assert outcome(program + AS_THE_COMMAND, tmp_path) == (130, "")
