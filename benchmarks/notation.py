"""How much real notation is read, how well its spellings agree, and how fast.

python benchmarks/notation.py
"""

import argparse
import json
import lzma
import random
import time
from pathlib import Path
from typing import Any

from mathgrep.formula import Notation, form, parse, read

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
CORPUS = ("judged.jsonl", "wikipedia.jsonl.xz", "stackexchange.jsonl.xz")
SEED = 1


def records(path: Path) -> list[dict[str, Any]]:
    with lzma.open(path) if path.suffix == ".xz" else path.open("rb") as lines:
        return [json.loads(line) for line in lines]


def report(what: str, outcomes: list[bool]) -> None:
    print(f"{what}: {sum(outcomes) / len(outcomes):.2%} ({sum(outcomes):,} of {len(outcomes):,})")


def corpus(data: Path, sample: int | None) -> None:
    sources: list[tuple[str, Notation]] = [
        (record["latex"], "latex") if "latex" in record else (record["mathml"], "mathml")
        for name in CORPUS
        for record in records(data / "formula-search" / name)
    ]
    if sample:
        sources = random.Random(SEED).sample(sources, min(sample, len(sources)))
    start = time.process_time()
    parsed = [parse(source, notation).parsed for source, notation in sources]
    seconds = time.process_time() - start
    report("Corpus formulas parsed in full", parsed)
    print(f"Formulas a second, on one core: {len(sources) / seconds:,.0f}")


def pairs(data: Path) -> None:
    outcomes = []
    for pair in records(data / "notation" / "pairs.jsonl"):
        a, b = read(pair["a"]), read(pair["b"])
        found = {"identical": a.code == b.code, "same_form": form(a.tree) == form(b.tree)}
        outcomes += [found[relation] == pair[relation] for relation in found if relation in pair]
    report("Labelled relations found", outcomes)


def latexml(data: Path) -> None:
    outcomes = [
        parse(record["latex"]).code == parse(record["mathml"], "mathml").code
        for record in records(data / "notation" / "latexml.jsonl.xz")
    ]
    report("Same tree from LaTeX and from LaTeXML's MathML", outcomes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, default=DATA, help="the folder of the data sets")
    parser.add_argument("--sample", type=int, help="parse only this many formulas of the corpus")
    arguments = parser.parse_args()
    corpus(arguments.data, arguments.sample)
    pairs(arguments.data)
    latexml(arguments.data)


if __name__ == "__main__":
    main()
