"""How soon a search with default options meets a need: a formula, a name or a question.

The needs are model-labelled. Each gives the ranges of lines that answer it.
"""

from collections import defaultdict
from pathlib import Path
from statistics import mean

from shared import arguments, indexed, print_table, read_records, scratch, unpack

import mathgrep

DEPTH = 10


def is_answer(hit, answers: list[dict]) -> bool:
    """Whether the hit, or one of its occurrences, lies in the range of an answer."""
    return any(
        place.path
        and Path(place.path).match(answer["path"])
        and answer["first"] <= (place.line or 0) <= answer["last"]
        for place in (hit, *hit.occurrences)
        for answer in answers
    )


def reciprocal_rank(index: mathgrep.Index, need: dict, **options) -> float:
    hits = enumerate(index.search(need["query"], k=DEPTH, **options), 1)
    return next((1 / rank for rank, hit in hits if is_answer(hit, need["answers"])), 0.0)


def figures(ranks: list[float]) -> list[int | float]:
    return [len(ranks), mean(ranks), mean(float(rank > 0) for rank in ranks)]


def main() -> None:
    parser = arguments(__doc__, index=True)
    parser.add_argument("collections", nargs="*", help="the names of some of the collections")
    parser.add_argument("--unpacked", type=Path, help="a folder that has the collections unpacked")
    parser.add_argument("--kind", action="append", help="try only the needs of this kind")
    parser.add_argument("--misses", action="store_true", help="list the needs not met first")
    options = parser.parse_args()
    files = {path.stem: path for path in sorted((options.data / "needs").glob("*.jsonl"))}
    ranks, misses = defaultdict(list), []
    for name in options.collections or files:
        needs = read_records(files[name])
        needs = [one for one in needs if not options.kind or one["kind"] in options.kind]
        with scratch() as folder:
            unpacked = options.unpacked
            collection = unpacked / name if unpacked else unpack(options.data, name, folder)
            with indexed([collection], options.index and options.index / name) as index:
                for need in needs:
                    rank = reciprocal_rank(index, need)
                    ranks[need["kind"], name].append(rank)
                    ranks[need["kind"], "All"].append(rank)
                    if rank < 1:
                        misses.append([need["id"], round(1 / rank) if rank else "", need["query"]])
    rows = ([*group, *figures(some)] for group, some in sorted(ranks.items()))
    print_table(["Kind", "Collection", "Needs", "MRR@10", "In the first ten"], rows)
    if options.misses:
        print_table(["Need", "Rank", "Query"], misses)


if __name__ == "__main__":
    main()
