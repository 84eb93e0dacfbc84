"""How well an exercise finds the others of its class, with cross-fold validation by class."""

from collections import defaultdict
from contextlib import AbstractContextManager, nullcontext
from itertools import islice
from random import Random
from unittest.mock import patch

import numpy as np
from shared import arguments, indexed, print_table, read_records, tuned

import mathgrep
from mathgrep.matching.overlap import Measure
from mathgrep.search.context import SearchContext

EXERCISES = "trigonometry", "openstax-algebra"
DEPTH = 100
FOLDS = 4
COVERAGES = 0.6, 0.9
"""Beside the one in use, the values of `Shape.coverage` that the training folds choose from."""


def figures(index: mathgrep.Index, records: list[dict], rank: str = "default") -> np.ndarray:
    """For each exercise as the query, its average precision and its precision at 1."""
    classes = defaultdict(set)
    for record in records:
        classes[record["class"]].add(record["id"])
    rows = []
    for record in records:
        query, own = record.get("mathml") or f"${record['latex']}$", record["id"]
        hits = index.search(query, k=DEPTH + 1, rank=rank, by="formula")
        others = (id for hit in hits for id in hit.ids(DEPTH + 1) if id != own)
        wanted = classes[record["class"]] - {own}
        ranks = [at for at, id in enumerate(islice(others, DEPTH), 1) if id in wanted]
        precisions = (found / at for found, at in enumerate(ranks, 1))
        rows.append((sum(precisions) / max(1, len(wanted)), 1 in ranks))
    return np.array(rows)


def folds_of(records: list[dict]) -> np.ndarray:
    classes = sorted({record["class"] for record in records})
    Random(0).shuffle(classes)
    folds = {name: at % FOLDS for at, name in enumerate(classes)}
    return np.array([folds[record["class"]] for record in records])


def validated(choices: list[np.ndarray], folds: np.ndarray) -> list[str]:
    """The mean and deviation over folds, each under the choice that does best on the others."""
    held_out = [
        max(choices, key=lambda rows: rows[folds != fold, 0].mean())[folds == fold].mean(axis=0)
        for fold in range(FOLDS)
    ]
    return [f"{np.mean(one):.3f} ± {np.std(one, ddof=1):.3f}" for one in np.transpose(held_out)]


def systems() -> dict[str, tuple[str, list[AbstractContextManager]]]:
    """Each one's `rank`, and its settings, of which the first is the one in use."""
    tunings = [tuned("shape", coverage=value) for value in COVERAGES]
    return {
        "Default ranking": ("default", [nullcontext(), *tunings]),
        "The paper's algorithm": ("overlap", [nullcontext()]),
        "The base algorithm": ("overlap", [patch.object(SearchContext, "measure", Measure.BASE)]),
    }


def main() -> None:
    data = arguments(__doc__).parse_args().data
    for name in EXERCISES:
        path = data / "exercises" / f"{name}.jsonl"
        records, rows = read_records(path), []
        with indexed([path]) as index:
            for system, (rank, settings) in systems().items():
                choices = []
                for one in settings:
                    with one:
                        choices.append(figures(index, records, rank))
                whole = choices[0].mean(axis=0)
                rows.append([system, *whole, *validated(choices, folds_of(records))])
        print_table([name, f"MAP@{DEPTH}", "P@1", "MAP, held out", "P@1, held out"], rows)


if __name__ == "__main__":
    main()
