"""Large inputs, inputs past a limit, kills and a full disk. Each runs in a process of its own."""

import gzip
import resource
import shutil
import subprocess
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from random import Random
from string import ascii_lowercase

from footprint import warm_up
from shared import (
    arguments,
    command_line,
    corpus_files,
    print_table,
    read_records,
    scratch,
    write_records,
)

import mathgrep

MEMORY_CAP, SECONDS_CAP = 4 << 30, 120
KILLS = 50
QUIET = subprocess.DEVNULL
RECORDS = 10_000


def matrix(cells: int) -> str:
    side = round(cells**0.5)
    rows = ("&".join(f"a_{{{i},{j}}}" for j in range(side)) for i in range(side))
    return r"$\begin{pmatrix}" + r"\\".join(rows) + r"\end{pmatrix}$"


def long_sum(terms: int) -> str:
    return "$" + "+".join(f"{n}x^{{{n}}}" for n in range(terms)) + "$"


def long_document(formulas: int) -> str:
    return "".join(f"Let $x_{{{n}}}$ be a root of $x^2-{n}$.\n\n" for n in range(formulas // 2))


def wildcards(count: int) -> str:
    return "+".join(f"?{name}" for name in ascii_lowercase[:count])


GROWING: dict[str, tuple[int, Callable[[int], tuple[str, str]]]] = {
    "A matrix, cells": (10_000, lambda n: (matrix(n), matrix(min(n, 4000)))),
    "A sum, terms": (5000, lambda n: (long_sum(n), long_sum(n))),
    "A query, wildcards": (20, lambda n: (" ".join(map(long_sum, range(1, 60))), wildcards(n))),
    "A document, formulas": (100_000, lambda n: (long_document(n), "root $x^2-7$")),
}
"""The size, and for any size a document and a query."""

OUTSIZED = {
    "A formula of 20 million characters": ("a.tex", lambda: "$" + "x+" * 10**7 + "1$"),
    "Braces 100,000 deep": ("a.tex", lambda: "$" + "{" * 10**5 + "x" + "}" * 10**5 + "$"),
    "A macro that doubles for ever": ("a.tex", lambda: r"\def\a{\a\a}" + r"$\a$ " * 1000),
    "Elements 100,000 deep": ("a.xml", lambda: "<p>" * 10**5 + "</p>" * 10**5),
    "A file that unpacks to 1 GB": ("a.tex.gz", lambda: gzip.compress(b" " * 10**7) * 100),
}


def capped(*words: object) -> tuple[float, subprocess.CompletedProcess[str]]:
    def cap() -> None:
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))

    command, start = command_line(*words), time.perf_counter()
    done = subprocess.run(
        command, capture_output=True, text=True, timeout=SECONDS_CAP, preexec_fn=cap
    )
    return time.perf_counter() - start, done


def growth_table(folder: Path) -> None:
    rows = []
    for name, (size, make) in GROWING.items():
        rows.append([f"{name}: {size // 10:,}, then {size:,}"])
        for n in size // 10, size:
            text, query = make(n)
            (folder / "a.md").write_text(text)
            there = "--index", folder / f"index-{len(rows)}-{n}"
            for words in ("index", folder / "a.md"), ("search", query):
                seconds, done = capped(*words, *there)
                assert done.returncode == 0, done.stderr
                rows[-1].append(f"{seconds:.2f}")
    print_table(["Seconds", "`index`", "`search`", "`index`, 10×", "`search`, 10×"], rows)


def limit_table(folder: Path) -> None:
    rows = []
    for name, (file, make) in OUTSIZED.items():
        content, path = make(), folder / file
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        seconds, done = capped("index", path, "--index", folder / f"limit-{len(rows)}")
        told = done.stderr.rpartition(f"{file}: ")[2] or done.stdout.partition(":")[0]
        rows.append([name, f"{seconds:.1f}", told.strip()])
    print_table(["Past a limit", "Seconds", "Outcome"], rows)


def state(location: Path) -> str:
    index = mathgrep.Index(location)
    return repr(
        (index.info(), [(one.id, one.count) for one in index.search("x^2", match="contains")])
    )


def crash_table(title: str, home: Path, words: list[str], small_disk: Path | None) -> None:
    """A command changes copies of the folder `home`, which holds an index and its files."""

    def copied(parent: Path) -> Path:
        shutil.rmtree(parent / "copy", ignore_errors=True)
        # tantivy may put its lock file back while the old copy is being removed.
        return shutil.copytree(home, parent / "copy", dirs_exist_ok=True)

    def start(work: Path) -> subprocess.Popen:
        return subprocess.Popen(command_line(*words), cwd=work, stdout=QUIET, stderr=QUIET)

    def outcome(work: Path) -> str:
        return known.get(state(work / ".mathgrep"), "Neither")

    known = {state(copied(home.parent) / ".mathgrep"): "The index as it was"}
    work, began = copied(home.parent), time.perf_counter()
    assert start(work).wait() == 0
    whole = time.perf_counter() - began
    known.setdefault(state(work / ".mathgrep"), "The new index")
    random, outcomes = Random(1), Counter[str]()
    for _ in range(KILLS):
        with start(work := copied(home.parent)) as process:
            time.sleep(whole * random.uniform(0.1, 1.1))
            process.kill()
        outcomes[f"Killed: {outcome(work)}"] += 1
    for room in range(0, 16 << 20, 1 << 20) if small_disk else ():
        work, filler = copied(small_disk), small_disk / "filler"
        filler.write_bytes(bytes(max(0, shutil.disk_usage(small_disk).free - room)))
        status = start(work).wait()
        filler.unlink()
        outcomes[f"Little room, exit status {status}: {outcome(work)}"] += 1
    print_table([title, "Times"], sorted(outcomes.items()))


def before_an_update(home: Path, records: list[dict]) -> Path:
    """The update will replace half of the records, and add as many."""
    home.mkdir()
    mathgrep.Index(home / ".mathgrep").add(write_records(home / "corpus.jsonl", records[:RECORDS]))
    write_records(home / "corpus.jsonl", records[RECORDS // 2 : 2 * RECORDS])
    return home


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--only", choices=["sizes", "crashes"])
    parser.add_argument("--disk", type=Path, help="an empty file system of 32 MB, to fill")
    parser.add_argument("--outdated", type=Path, help="an index of an earlier format, to upgrade")
    options = parser.parse_args()
    if options.disk and shutil.disk_usage(options.disk).total > 100 << 20:
        parser.error("--disk must be a small file system of its own, such as a tmpfs")
    warm_up()
    with scratch() as folder:
        if options.only != "crashes":
            growth_table(folder)
            limit_table(folder)
        if options.only != "sizes":
            home = before_an_update(folder / "home", read_records(corpus_files(options.data)[1]))
            crash_table("After an update", home, ["index"], options.disk)
        if options.outdated:
            shutil.copytree(options.outdated, folder / "outdated" / ".mathgrep")
            crash_table("After an upgrade", folder / "outdated", ["info"], options.disk)


if __name__ == "__main__":
    main()
