"""Ranking quality on the ARQMath and NTCIR formula topics."""

from pathlib import Path

from shared import arguments, corpus_files, indexed, print_table, run_of

import mathgrep
from mathgrep.evaluation.files import read_judgments
from mathgrep.evaluation.measures import measure


def figures(index: mathgrep.Index, data: Path) -> dict[str, float]:
    def scored(name: str, *grades: int) -> list[dict[str, float]]:
        run = run_of(index, data / "formula-search" / f"{name}.topics.jsonl")
        judgments = read_judgments(data / "formula-search" / f"{name}.qrels")
        return [measure(judgments, run, relevant) for relevant in grades]

    (arqmath,), (partial, full) = scored("arqmath", 2), scored("ntcir", 1, 3)
    return {
        **{f"ARQMath {name}": arqmath[name] for name in ("nDCG'", "MAP'", "P'@10")},
        "NTCIR bpref, partial": partial["bpref"],
        "NTCIR bpref, full": full["bpref"],
    }


if __name__ == "__main__":
    options = arguments(__doc__, index=True).parse_args()
    with indexed(corpus_files(options.data), options.index) as index:
        print_table(["Measure", "mathgrep"], figures(index, options.data).items())
