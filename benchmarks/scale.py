"""Ten times the corpus, made by putting real formulas' subtrees in place of others'."""

from collections.abc import Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from random import Random

import numpy as np
from footprint import footprint, megabytes_on_disk, warm_up
from recall import DEPTHS, recalls
from shared import (
    arguments,
    corpus_files,
    median_and_95th,
    milliseconds,
    print_table,
    read_records,
    scratch,
    write_records,
)
from speed import ids_and_scores, queries_for

import mathgrep
from mathgrep import formula
from mathgrep.formula.parts import edited, parts_of, preorder, wildcard

SEED = 1
MADE = 3_279_000
"""With the corpus's own, and less those that turn out identical, 3.6 million distinct formulas."""
_HOLE = "hole"
_CHECKED_STEP = 15
"""Scoring every formula is slow, so recall is measured for one query in so many."""


def recombined(records: list[dict], count: int) -> Iterator[dict]:
    """Each formula gives a frame with one subtree left out, and a subtree to fill others'."""
    random, frames, fillings = Random(SEED), set(), set()
    for record in records:
        found = formula.parse(record.get("latex", ""))
        nodes = [node for node in preorder(found.tree) if node.layout][1:]
        if found.parsed and nodes:
            (gap,) = parts_of([random.choice(nodes)])
            frame = edited(found.layout, [(gap, lambda _: wildcard(_HOLE))])
            frames.add(formula.to_latex(frame))
            fillings.add(formula.to_latex(random.choice(nodes).layout))
    frames, fillings, hole = sorted(frames), sorted(fillings), formula.to_latex(wildcard(_HOLE))
    for number in range(count):
        latex = random.choice(frames).replace(hole, f"{{{random.choice(fillings)}}}")
        yield {"id": f"made-{number}", "latex": latex}


def figures(corpus: Path, location: Path, queries: list[str]) -> dict[str, float]:
    seconds, memory = footprint("index", corpus, "--index", location)
    index = mathgrep.Index(location)
    searches = [partial(ids_and_scores, index, rf"\[ {one} \]") for one in queries]
    median, high = median_and_95th(map(milliseconds, searches))
    checked = [rf"\[ {one} \]" for one in queries[::_CHECKED_STEP]]
    shares = np.mean(list(recalls(index, checked)), axis=0)
    return {
        "Input, MB": corpus.stat().st_size / 1e6,
        "Distinct formulas": index.info().distinct,
        "Indexing, s": seconds,
        "Peak memory, MB": memory,
        "Size, MB": megabytes_on_disk(location),
        "Top 10, median, ms": median,
        "Top 10, 95th percentile, ms": high,
        **{f"Recall@{k:,}": share for k, share in zip(DEPTHS, shares, strict=True)},
    }


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--keep", type=Path, help="keep the corpora and their indexes here")
    options = parser.parse_args()
    records = read_records(*corpus_files(options.data))
    queries = queries_for(options.data, [one for one in records if "latex" in one])
    with scratch() as temporary:
        folder = options.keep or temporary
        small, large = folder / "small.jsonl", folder / "large.jsonl"
        if not large.exists():
            write_records(small, records)
            write_records(large, chain(records, recombined(records, MADE)))
        del records
        warm_up()
        one, ten = (figures(corpus, corpus.with_suffix(""), queries) for corpus in (small, large))
    rows = ([name, one[name], ten[name], f"{ten[name] / one[name]:.2f}"] for name in one)
    print_table(["", "The corpus", "Ten times", "Ratio"], rows)


if __name__ == "__main__":
    main()
