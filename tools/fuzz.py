"""Fuzzes one kind of parser or reader, guided by coverage. Needs `pip install atheris`.

Each kind of failure is printed once, with its input, and the run goes on. All times are the
processor's, so that a busy machine neither shortens a run nor makes an input look slow.
"""

import argparse
import os
import signal
import sys
import tempfile
import time
import traceback
from pathlib import Path

import atheris

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))
GUIDING = "formula", "documents", "search.bare", "matching.equivalence"
FLAGS = "-max_len=300", "-len_control=20", "-timeout=86400", "-verbosity=0"
SLOW_SECONDS = 20


def too_slow(*_: object) -> None:
    raise RuntimeError(f"one input took over {SLOW_SECONDS} seconds")


def main() -> None:
    from fuzzing import KINDS, check

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=KINDS)
    parser.add_argument("--seconds", type=int, default=600)
    options = parser.parse_args()
    failures, inputs = set(), 0

    def try_one(data: bytes) -> None:
        nonlocal inputs
        if time.process_time() > options.seconds:
            print(
                f"{options.kind}: {inputs:,} inputs, {len(failures)} kinds of failure", flush=True
            )
            folder.cleanup()
            os._exit(bool(failures))  # The fuzzer would take an exception for a finding.
        inputs += 1
        signal.setitimer(signal.ITIMER_VIRTUAL, SLOW_SECONDS)
        try:
            check(options.kind, data, Path(folder.name))
        except Exception as failure:
            place = traceback.extract_tb(failure.__traceback__)[-1]
            if (key := (type(failure), place.filename, place.lineno)) not in failures:
                failures.add(key)
                print(traceback.format_exc(limit=-6), flush=True)

    signal.signal(signal.SIGVTALRM, too_slow)
    folder = tempfile.TemporaryDirectory()
    atheris.Setup([sys.argv[0], *FLAGS], try_one)
    atheris.Fuzz()


if __name__ == "__main__":
    # Readers are imported when their first file turns up.
    with atheris.instrument_imports(include=[f"mathgrep.{name}" for name in GUIDING]):
        main()
