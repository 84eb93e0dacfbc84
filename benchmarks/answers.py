"""Words with formulas: the default ranking beside MCAT's four runs, and beside Approach Zero."""

from functools import partial
from pathlib import Path
from unittest.mock import patch

from peer import Peer
from shared import (
    arguments,
    indexed,
    median_and_95th,
    milliseconds,
    print_table,
    read_records,
    run_of,
    scratch,
    tuned,
    write_records,
)
from speed import ids_and_scores

import mathgrep
from mathgrep.evaluation.files import read_judgments
from mathgrep.evaluation.measures import measure
from mathgrep.search.signals import mcat
from mathgrep.store.values import Field

TOPICS = "titles", "questions"
POSTER_MEASURES = "P@5", "P@10", "MAP"


def scored(index: mathgrep.Index, data: Path, topics: str, **options) -> list[dict[str, float]]:
    """With high relevance, and with partial."""
    folder = data / "answer-search"
    run = run_of(index, folder / f"{topics}.topics.jsonl", by="document", **options)
    return [measure(read_judgments(folder / "answers.qrels"), run, grade) for grade in (2, 1)]


def figures(index: mathgrep.Index, data: Path) -> dict[str, float]:
    high = {topics: scored(index, data, topics)[0] for topics in TOPICS}
    return {f"{one}, {name}": high[one][name] for one in TOPICS for name in ("nDCG@10", "MAP")}


def poster_table(index: mathgrep.Index, data: Path) -> None:
    def row(name: str, rank: str) -> list[object]:
        high, partial = scored(index, data, "titles", rank=rank)
        return [name, *(grade[one] for grade in (high, partial) for one in POSTER_MEASURES)]

    rows = [row(f"`{rank}`", rank) for rank in ("default", *mcat.RUNS)]
    ablations = {
        "Paths alone": [],
        "Paths, own descriptions": [Field.DESCRIPTIONS],
        "Paths, context, own descriptions": [Field.CONTEXT, Field.DESCRIPTIONS],
    }
    for name, fields in ablations.items():
        with patch.dict(mcat.RUNS, {"mcat-all-text": mcat.Run(fields)}):
            rows.append(row(name, "mcat-all-text"))
    for share in 0, 1:
        with tuned("mcat", lambda_=share):
            rows.append(row(f"Reranked, λ = {share}", "mcat-dep-rerank"))
    heading = [f"{name}, {grade}" for grade in ("high", "partial") for name in POSTER_MEASURES]
    print_table(["Titles", *heading], rows)


def speed_table(index: mathgrep.Index, data: Path, home: Path | None) -> None:
    folder = data / "answer-search"
    titles, questions = (
        [topic["query"] for topic in read_records(folder / f"{name}.topics.jsonl")]
        for name in TOPICS
    )

    def ours(queries: list[str]) -> list[float]:
        return [milliseconds(partial(ids_and_scores, index, one, by="document")) for one in queries]

    with scratch() as temporary:
        answers = read_records(folder / "answers.jsonl.xz")
        texts = ({"id": one["id"], "text": f"{one['title']}\n{one['text']}"} for one in answers)
        corpus = write_records(temporary / "answers.jsonl", texts)
        peer = Peer(data, home or temporary)
        peer.index(corpus, "--stem")
        times = {
            "Titles, Approach Zero": peer.times(corpus, titles, 10, "--mixed"),
            "Titles": ours(titles),
            "Whole questions": ours(questions),
        }
    rows = ([name, *median_and_95th(some)] for name, some in times.items())
    print_table(["Top 10, ms", "Median", "95th percentile"], rows)


def main() -> None:
    parser = arguments(__doc__, index=True)
    parser.add_argument("--peer", type=Path, help="keep the peer and its index here")
    parser.add_argument("--only", choices=["quality", "speed", "mcat"])
    options = parser.parse_args()
    answers = options.data / "answer-search" / "answers.jsonl.xz"
    with indexed([answers], options.index) as index:
        if options.only in (None, "quality"):
            print_table(["Measure", "mathgrep"], figures(index, options.data).items())
        if options.only in (None, "speed"):
            speed_table(index, options.data, options.peer)
        if options.only in (None, "mcat"):
            index.add(mcat=True)
            poster_table(index, options.data)


if __name__ == "__main__":
    main()
