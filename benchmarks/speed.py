"""Indexing and searching, side by side with Approach Zero on the corpus's LaTeX records."""

import random
from functools import partial
from pathlib import Path

from footprint import footprint, megabytes_on_disk, warm_up
from peer import Peer
from shared import (
    arguments,
    latex_records,
    median_and_95th,
    milliseconds,
    print_table,
    read_records,
    scratch,
    write_records,
)

import mathgrep

SEED = 1
SAMPLES = 100
LONG = 80
"""Characters. Half the sampled formulas are shorter and half are longer."""


def queries_for(data: Path, records: list[dict]) -> list[str]:
    """The ARQMath topics, and a seeded sample of the corpus, as bare LaTeX."""
    topics = read_records(data / "formula-search" / "arqmath.topics.jsonl")
    formulas = [" ".join(record["latex"].split()) for record in records]
    usable = [latex for latex in formulas if "$" not in latex and any(map(str.isalnum, latex))]
    sample = random.Random(SEED).sample
    return [
        *(topic["query"].strip("$") for topic in topics),
        *sample([latex for latex in usable if len(latex) < LONG], SAMPLES),
        *sample([latex for latex in usable if len(latex) >= LONG], SAMPLES),
    ]


def ids_and_scores(index: mathgrep.Index, query: str, **options) -> list[tuple[str, float]]:
    return [(hit.id, hit.score) for hit in index.search(query, **options)]


def as_shown(index: mathgrep.Index, query: str, **options) -> list[tuple]:
    hits = index.search(query, **options)
    return [(hit.id, hit.score, hit.latex, hit.path, hit.line) for hit in hits]


def every_field(index: mathgrep.Index, query: str, **options) -> dict:
    return index.search(query, **options).as_json()


SHOWN = {"ids and scores": ids_and_scores, "as shown": as_shown, "every field": every_field}


def row(name: str, ours: float, theirs: float) -> list[str]:
    return [name, f"{ours:,.2f}", f"{theirs:,.2f}", f"{theirs / ours:.1f}×"]


def main() -> None:
    parser = arguments(__doc__, index=True)
    parser.add_argument("--peer", type=Path, help="keep the peer and its index here")
    parser.add_argument("--records", type=int, help="use only the first so many")
    options = parser.parse_args()
    records = latex_records(options.data)
    records = records[: options.records]
    queries = queries_for(options.data, records)
    with scratch() as folder:
        corpus = write_records(folder / f"latex-{len(records)}.jsonl", records)
        del records
        peer = Peer(options.data, options.peer or folder)
        theirs = peer.index(corpus)
        location = options.index or folder / "index"
        warm_up()
        seconds, memory = footprint("index", corpus, "--index", location)
        rows = [
            row("Indexing, s", seconds, theirs["seconds"]),
            row("Peak memory, MB", memory, theirs["peak_rss_mb"]),
            row("Size, MB", megabytes_on_disk(location), theirs["apparent_mb"]),
        ]
        index = mathgrep.Index(location)
        for k in 10, 1000:
            peer_times = median_and_95th(peer.times(corpus, queries, k))
            for what, search in SHOWN.items():
                searches = [partial(search, index, rf"\[ {one} \]", k=k) for one in queries]
                searches[0]()
                times = median_and_95th(map(milliseconds, searches))
                for name, *pair in zip(("median", "95th"), times, peer_times, strict=True):
                    rows.append(row(f"Top {k:,}, {what}, {name}, ms", *pair))
    print_table([f"{len(queries)} queries", "mathgrep", "Approach Zero", "Ratio"], rows)


if __name__ == "__main__":
    main()
