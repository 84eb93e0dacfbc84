"""The time, memory and disk that a command takes."""

import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

import psutil
from shared import command_line, scratch, write_records

_SAMPLING_SECONDS = 0.1


def footprint(*arguments: object) -> tuple[float, float]:
    """Run `mathgrep`: its seconds, and the peak megabytes of all its processes together."""
    ended, peak = threading.Event(), 0

    def watch() -> None:
        nonlocal peak
        while not ended.wait(_SAMPLING_SECONDS):
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))

    start = time.perf_counter()
    process = psutil.Popen(
        command_line(*arguments), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    )
    threading.Thread(target=watch).start()
    _, messages = process.communicate()
    seconds = time.perf_counter() - start
    ended.set()
    if process.returncode:
        sys.exit(messages.decode())
    return seconds, peak / 1e6


def warm_up() -> None:
    """Have the kernels of indexing compiled, which happens once after installing."""
    with scratch() as folder:
        one = write_records(folder / "one.jsonl", [{"id": 1, "text": "Let $x$ be a number."}])
        footprint("index", one, "--index", folder / "index")


def megabytes_on_disk(folder: Path) -> float:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) / 1e6
