"""Jobs for a sandbox, which cannot import a test's own module."""

import os
import threading

from mathgrep.runtime import sandbox


def spin():
    sandbox.allow(0.05)
    while True:
        pass


def sleep_after_writing(path):
    path.write_text(str(os.getpid()))
    threading.Event().wait()
