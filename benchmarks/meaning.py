"""What context, descriptions and the graph add to finding formulas by words, and their cost."""

import math
import statistics
import time
from collections import defaultdict
from contextlib import ExitStack
from pathlib import Path
from unittest.mock import patch

from shared import (
    arguments,
    indexed,
    print_table,
    read_records,
    scratch,
    tuned,
    unpack,
)

import mathgrep
from mathgrep import formula
from mathgrep.indexing import analyser, pipeline
from mathgrep.text import context

SETTINGS = {
    "Context alone": {"descriptions": 0, "inherited": 0},
    "With descriptions": {"inherited": 0},
    "With inherited descriptions too (the default)": {},
}


def finding(data: Path) -> list[list[object]]:
    """Each labelled description is a query, for the formulas that it was linked to."""
    path = data / "descriptions" / "dev.jsonl"
    wanted = defaultdict(set)
    for record in read_records(path):
        for link in record["links"]:
            description, source = (record["text"][slice(*link[x])] for x in ("description", "math"))
            if description.replace(" ", "").isalpha():
                wanted[description.lower()].add(formula.read(source).code)
    rows = []
    with indexed([path]) as index:
        for name, changes in SETTINGS.items():
            with tuned("text", **changes):
                ranks = [_rank(index, query, codes) for query, codes in wanted.items()]
            rows.append(
                [name, statistics.fmean(1 / rank for rank in ranks), ranks.count(1) / len(ranks)]
            )
    return rows


def _rank(index: mathgrep.Index, query: str, codes: set[bytes]) -> float:
    hits = enumerate(index.search(query, by="formula"), 1)
    return next((n for n, hit in hits if formula.parse(hit.latex).code in codes), math.inf)


def cost(data: Path) -> list[list[object]]:
    """In one process, so that the features can be switched off; seconds of all its threads."""
    seconds = {}
    with scratch() as folder:
        unpack(data, "stacks", folder)
        mathgrep.Index(":memory:").add(folder / "stacks" / "sets.tex")
        for name in "Without", "With":
            with ExitStack() as changes:
                changes.enter_context(patch.object(pipeline, "_WORTH_A_POOL", math.inf))
                if name == "Without":
                    no_meanings = lambda _, formulas, __: [context.Meaning((), [])] * len(formulas)  # noqa: E731
                    no_text = lambda _, formulas, *__: [None] * len(formulas)  # noqa: E731
                    changes.enter_context(patch.object(context, "meanings", no_meanings))
                    changes.enter_context(patch.object(analyser, "_occurrence_tokens", no_text))
                start = time.process_time()
                mathgrep.Index(folder / name).add(folder / "stacks")
                seconds[name] = time.process_time() - start
    return [[name, f"{s:.1f}", f"{s / seconds['Without']:.2f}×"] for name, s in seconds.items()]


if __name__ == "__main__":
    data = arguments(__doc__).parse_args().data
    print_table(["By formula", "MRR@10", "P@1"], finding(data))
    print_table(["Context, descriptions and graph on stacks", "CPU seconds", "Ratio"], cost(data))
