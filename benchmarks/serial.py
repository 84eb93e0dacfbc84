"""The share of indexing's processor time that further cores cannot take over.

Until the commit, two things run side by side and cannot be divided: the main process's Python, and
the busiest of tantivy's threads. The serial share is the longer of the two, and all of the commit.
Python's time is all that is not tantivy's, nor that of the kernels which invert full segments in
other threads, without the GIL.
"""

import threading
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from unittest.mock import patch

import psutil
from footprint import warm_up
from shared import arguments, corpus_files, print_table, scratch, unpack

import mathgrep
from mathgrep.indexing import update
from mathgrep.store.embedded.formulas import postings
from mathgrep.store.embedded.writer import EmbeddedWriter

_AT_START = {one.id for one in psutil.Process().threads()}
"""The threads that libraries have started on import."""


def in_workers() -> float:
    times = psutil.Process().cpu_times()
    return times.children_user + times.children_system


def in_tantivy() -> list[float]:
    """The time so far of each running thread that is not Python's."""
    pythons = {thread.native_id for thread in threading.enumerate()}
    others = (one for one in psutil.Process().threads() if one.id not in pythons | _AT_START)
    return [one.user_time + one.system_time for one in others]


def figures(paths: Sequence[Path], location: Path) -> list[object]:
    commit = EmbeddedWriter._commit
    kernels: list[float] = []
    before_commit: dict[str, float] = {}

    def timed(kernel: Callable, *given: object) -> object:
        start, result = time.thread_time(), kernel(*given)
        if threading.current_thread() is not threading.main_thread():
            kernels.append(time.thread_time() - start)
        return result

    def timed_commit(writer: EmbeddedWriter) -> None:
        threads = in_tantivy()
        before_commit["tantivy"], before_commit["all"] = max(threads), time.process_time()
        before_commit["python"] = before_commit["all"] - start - sum(threads) - sum(kernels)
        commit(writer)

    index = mathgrep.Index(location)
    start, workers = time.process_time(), in_workers()
    with (
        patch.object(update, "terms_of", partial(timed, update.terms_of)),
        patch.object(postings, "encode", partial(timed, postings.encode)),
        patch.object(EmbeddedWriter, "_commit", timed_commit),
    ):
        index.add(*paths)
    end, workers = time.process_time(), in_workers() - workers
    total, tail = end - start + workers, end - before_commit["all"]
    python, tantivy = before_commit["python"], before_commit["tantivy"]
    shares = workers, python, tantivy, tail, max(python, tantivy) + tail
    return [f"{total:.1f}", *(f"{seconds / total:.1%}" for seconds in shares)]


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("paths", type=Path, nargs="*", help="index each of these instead")
    options = parser.parse_args()
    warm_up()
    with scratch() as folder:
        inputs = {path.name: [path] for path in options.paths} or {
            "The corpus": corpus_files(options.data),
            "stacks": [unpack(options.data, "stacks", folder)],
        }
        rows = [
            [name, *figures(paths, folder / f"index-{at}")]
            for at, (name, paths) in enumerate(inputs.items())
        ]
    heading = "Processor time, s", "Workers", "Python", "tantivy", "The commit", "Serial"
    print_table(["", *heading], rows)


if __name__ == "__main__":
    main()
