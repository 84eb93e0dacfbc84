"""What `--semantic` gains on the answers, the named formulas and the needs, and what it costs.

Encoding the collections takes long, so give `--index` to keep them for the next run.
"""

import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from unittest.mock import patch

import answers
import named
import needs
import numpy as np
from shared import arguments, indexed, print_table, read_records, scratch, unpack
from speed import ids_and_scores

import mathgrep
from mathgrep.search import semantic


def without_encoder() -> AbstractContextManager:
    return patch.object(semantic, "_model_of", lambda _: None)


@contextmanager
def encoded(path: Path, location: Path) -> Iterator[mathgrep.Index]:
    with indexed([path], location) as index:
        index.update(semantic=True)
        yield index


def added_milliseconds(index: mathgrep.Index, query: str, **options) -> np.ndarray:
    """The time and the processor time that the encoder adds to a search for ten hits."""

    def once() -> np.ndarray:
        start = np.array([time.perf_counter(), time.process_time()])
        ids_and_scores(index, query, **options)
        return 1000 * ([time.perf_counter(), time.process_time()] - start)

    with without_encoder():
        usual = np.minimum(once(), once())
    return np.minimum(once(), once()) - usual


def row(task: str, figures: list[list[float]], times: list[np.ndarray]) -> list[str]:
    qualities = ("; ".join(f"{one:.3f}" for one in some) for some in figures)
    return [task, *qualities, *(f"{one:.1f}" for one in np.median(times, axis=0))]


def row_of_ranks(task: str, trials: list[tuple]) -> list[str]:
    *ranks, times = map(list, zip(*trials, strict=True))
    figures = [needs.figures(some)[1:] for some in ranks]
    return row(f"{len(trials)} {task}: MRR@10; in the first ten", figures, times)


def trial(reciprocal_rank, index: mathgrep.Index, query: str, *wanted) -> tuple:
    with without_encoder():
        usual = reciprocal_rank(index, *wanted)
    return usual, reciprocal_rank(index, *wanted), added_milliseconds(index, query)


def answer_rows(data: Path, home: Path) -> Iterator[list[str]]:
    folder = data / "answer-search"
    with encoded(folder / "answers.jsonl.xz", home / "answers") as index:
        for name in answers.TOPICS:
            with without_encoder():
                usual = answers.scored(index, data, name, k=10)[0]
            both = usual, answers.scored(index, data, name, k=10)[0]
            topics = read_records(folder / f"{name}.topics.jsonl")
            times = [added_milliseconds(index, one["query"], by="document") for one in topics]
            yield row(f"Answers by {name}: nDCG@10", [[one["nDCG@10"]] for one in both], times)


def named_row(book: Path, home: Path) -> list[str]:
    topics = named.prepare(book, home / "named" / "book")
    with encoded(home / "named" / "book", home / "named" / "index") as index:
        trials = [trial(named.reciprocal_rank, index, one[0], *one) for one in topics.items()]
    return row_of_ranks("named formulas", trials)


def needs_row(data: Path, collections: list[Path], home: Path) -> list[str]:
    trials = []
    for path in collections:
        with encoded(path, home / path.name) as index:
            for need in read_records(data / "needs" / f"{path.name}.jsonl"):
                if need["kind"] != "formula":
                    trials.append(trial(needs.reciprocal_rank, index, need["query"], need))
    return row_of_ranks("needs that are names or questions", trials)


def main() -> None:
    parser = arguments(__doc__, index=True)
    parser.add_argument("collections", nargs="*", help="try only these collections' needs")
    parser.add_argument("--unpacked", type=Path, help="a folder that has the collections unpacked")
    parser.add_argument("--only", choices=["answers", "named", "needs"])
    options = parser.parse_args()
    data, unpacked, rows = options.data, options.unpacked, []
    with scratch() as folder:
        home = options.index or folder

        def source(name: str) -> Path:
            return unpacked / name if unpacked else unpack(data, name, folder)

        if options.only in (None, "answers"):
            rows += answer_rows(data, home)
        if options.only in (None, "named"):
            rows.append(named_row(source(named.BOOK), home))
        if options.only in (None, "needs"):
            names = options.collections or sorted(one.stem for one in data.glob("needs/*.jsonl"))
            rows.append(needs_row(data, list(map(source, names)), home))
    print_table(["Task", "Without", "With", "Added ms", "Added processor ms"], rows)


if __name__ == "__main__":
    main()
