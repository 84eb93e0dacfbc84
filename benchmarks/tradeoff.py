"""Quality against time beside Approach Zero, on the ARQMath topics and the LaTeX records.

It draws docs/tradeoff.svg, and needs matplotlib. Each point is one number of hits.
"""

import statistics
from functools import partial
from pathlib import Path

from matplotlib import pyplot
from peer import Peer
from shared import (
    arguments,
    indexed,
    latex_records,
    milliseconds,
    print_table,
    read_records,
    run_of,
    scratch,
    write_records,
)
from speed import ids_and_scores

from mathgrep.evaluation.files import read_judgments
from mathgrep.evaluation.measures import measure

DEPTHS = 10, 100, 1000
MEASURES = "nDCG'", "MAP'", "P'@10"
PICTURE = Path(__file__).resolve().parents[1] / "docs" / "tradeoff.svg"


def draw(rows: list[list]) -> None:
    pyplot.rcParams["svg.fonttype"] = "none"
    figure, axes = pyplot.subplots(figsize=(6, 3.6), layout="constrained")
    for engine in dict.fromkeys(row[0] for row in rows):
        points = [row[1:4] for row in rows if row[0] == engine]
        axes.plot(*list(zip(*points, strict=True))[1:], marker="o", label=engine)
        for k, *place in points:
            axes.annotate(f"top {k:,}", place, xytext=(6, -10), textcoords="offset points")
    axes.set(xscale="log", xlabel="Median time of a search, ms", ylabel="nDCG′", ylim=(0, 1))
    axes.xaxis.set_major_formatter("{x:g}")
    axes.margins(x=0.2)
    axes.legend(loc="lower right")
    figure.savefig(PICTURE, metadata={"Date": None, "Creator": None})


def main() -> None:
    parser = arguments(__doc__, index=True)
    parser.add_argument("--peer", type=Path, help="keep the peer and its index here")
    options = parser.parse_args()
    records = latex_records(options.data)
    path = options.data / "formula-search" / "arqmath.topics.jsonl"
    topics = {one["id"]: one["query"] for one in read_records(path)}
    judgments, rows = read_judgments(path.with_name("arqmath.qrels")), []

    def note(engine: str, k: int, times: list[float], run: dict) -> None:
        figures = measure(judgments, run, 2)
        rows.append([engine, k, statistics.median(times), *(figures[one] for one in MEASURES)])

    with scratch() as folder:
        corpus = write_records(folder / f"latex-{len(records)}.jsonl", records)
        peer = Peer(options.data, options.peer or folder)
        peer.index(corpus)
        with indexed([corpus], options.index) as index:
            for k in DEPTHS:
                searches = (partial(ids_and_scores, index, one, k=k) for one in topics.values())
                note("mathgrep", k, list(map(milliseconds, searches)), run_of(index, path, k=k))
        for k in DEPTHS:
            times = peer.times(corpus, [one.strip("$") for one in topics.values()], k)
            note("Approach Zero", k, times, peer.last_run(list(topics)))
    print_table(["", "Hits", "Median, ms", *MEASURES], rows)
    draw(rows)


if __name__ == "__main__":
    main()
