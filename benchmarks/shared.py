"""What the benchmarks have in common: their data, their indexes and their clock."""

import argparse
import json
import statistics
import sys
import tarfile
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from unittest.mock import patch

import mathgrep
from mathgrep.documents.readers import records
from mathgrep.evaluation import measures, runs
from mathgrep.evaluation.topics import read_topics
from mathgrep.search import context
from mathgrep.search.tuning import TUNING

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
CORPUS = "judged.jsonl", "stackexchange.jsonl.xz", "wikipedia.jsonl.xz"
RAM_DISK = Path("/dev/shm") if Path("/dev/shm").is_dir() else None


def arguments(description: str | None, *, index: bool = False) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, default=DATA, help="the folder of test collections")
    if index:
        parser.add_argument("--index", type=Path, help="keep the index here, for the next run")
    return parser


def corpus_files(data: Path) -> list[Path]:
    return [data / "formula-search" / name for name in CORPUS]


def read_records(*paths: Path) -> list[dict]:
    return [record for path in paths for _, record in records.objects(path)]


def latex_records(data: Path) -> list[dict]:
    """Those of the corpus that the peer can read."""
    return [one for one in read_records(*corpus_files(data)) if "latex" in one]


def unpack(data: Path, collection: str, folder: Path) -> Path:
    (path,) = (data / "collections").glob(f"{collection}.*")
    with tarfile.open(path) as archive:
        archive.extractall(folder, filter="data")
    return folder / collection


def command_line(*words: object) -> list[str]:
    return [sys.executable, "-m", "mathgrep", *map(str, words)]


def write_records(path: Path, rows: Iterable[dict]) -> Path:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(row) + "\n" for row in rows)
    return path


@contextmanager
def scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(dir=RAM_DISK) as folder:
        yield Path(folder)


@contextmanager
def indexed(paths: Iterable[Path], location: Path | None = None) -> Iterator[mathgrep.Index]:
    with scratch() as folder:
        index = mathgrep.Index(location or folder / "index")
        index.add(*paths)
        yield index


def tuned(group: str, **constants: object) -> AbstractContextManager:
    """While this is entered, searches use other values for some constants of `Tuning`."""
    changed = getattr(TUNING, group)._replace(**constants)
    return patch.object(context, "TUNING", TUNING._replace(**{group: changed}))


def run_of(index: mathgrep.Index, topics: Path, **options) -> measures.Run:
    run: dict[str, dict[str, float]] = {}
    for ranking in runs.run(index, read_topics(topics), **options):
        for line in ranking.lines():
            run.setdefault(line.topic, {})[line.id] = line.score
    return run


def milliseconds(call: Callable[[], object], repeat: int = 3) -> float:
    """The median time of a few calls."""
    times = []
    for _ in range(repeat):
        start = time.perf_counter()
        call()
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times)


def median_and_95th(times: Iterable[float]) -> tuple[float, float]:
    ordered = sorted(times)
    return statistics.median(ordered), ordered[int(0.95 * (len(ordered) - 1))]


def print_table(heading: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    """As Markdown, ready for the docs."""
    heading = list(heading)
    for row in heading, ["---"] * len(heading), *rows:
        cells = (f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row)
        print("| " + " | ".join(cells) + " |")
    print(flush=True)
