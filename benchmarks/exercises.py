"""How well an exercise finds the others of its class, with cross-fold validation by class."""

from collections import defaultdict
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from itertools import islice
from pathlib import Path
from random import Random
from statistics import median
from unittest.mock import patch

import numpy as np
from shared import (
    arguments,
    indexed,
    milliseconds,
    print_table,
    read_records,
    scratch,
    tuned,
    unpack,
)

import mathgrep
from mathgrep.exercises.pieces import exercise_of
from mathgrep.exercises.similar import more_like
from mathgrep.formula import parse
from mathgrep.matching.overlap import Measure
from mathgrep.search.context import SearchContext
from mathgrep.search.tuning import TUNING

EXERCISES = "trigonometry", "openstax-algebra"
DEPTH = 100
FOLDS = 4
COVERAGES = 0.6, 0.9
"""Beside the one in use, the values of `Shape.coverage` that the training folds choose from."""
DISTANCES = 0.5, 1.5
"""The same for the exercise ranking: factors on all the weights of its distance."""
TIMED = 200


def figures(index: mathgrep.Index, records: list[dict], rank: str = "default") -> np.ndarray:
    """For each exercise as the query, its average precision and its precision at 1.

    The third column is the precision at 1 if repeats of the query's very formula are left out.
    """
    classes = defaultdict(set)
    for record in records:
        classes[record["class"]].add(record["id"])
    rows = []
    for record in records:
        query, own = record.get("mathml") or f"${record['latex']}$", record["id"]
        hits = index.search(query, k=DEPTH + 1, rank=rank, by="formula")
        listed = [hit.ids(DEPTH + 1) for hit in hits]
        others = (id for ids in listed for id in ids if id != own)
        wanted = classes[record["class"]] - {own}
        ranks = [at for at, id in enumerate(islice(others, DEPTH), 1) if id in wanted]
        precisions = (found / at for found, at in enumerate(ranks, 1))
        fresh = next((ids[0] for ids in listed if own not in ids), None)
        rows.append((sum(precisions) / max(1, len(wanted)), 1 in ranks, fresh in wanted))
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
    now = TUNING.exercise.distance
    scaled = [tuned("exercise", distance=now._make(by * one for one in now)) for by in DISTANCES]
    return {
        "Exercise ranking": ("exercise", [nullcontext(), *scaled]),
        "Default ranking": ("default", [nullcontext(), *tunings]),
        "The paper's algorithm": ("overlap", [nullcontext()]),
        "The base algorithm": ("overlap", [patch.object(SearchContext, "measure", Measure.BASE)]),
    }


def on_the_book(data: Path) -> None:
    """Asks the whole book for exercises like some of its own, and times that."""
    records = Random(0).sample(read_records(data / "exercises" / "openstax-algebra.jsonl"), TIMED)
    formulas = [f"${parse(one['mathml'], 'mathml').latex}$" for one in records]
    instructions = [one["instruction"] for one in records]
    exercises = [exercise_of(f, "", i) for f, i in zip(formulas, instructions, strict=True)]
    asked = {
        "A formula": (formulas, list(map(exercise_of, formulas))),
        "With its instruction": (list(map("{} {}".format, instructions, formulas)), exercises),
    }
    with (
        scratch() as folder,
        indexed([unpack(data, "openstax-algebra", folder)]) as index,
    ):
        calls = (
            lambda query, _: index.search(query).as_json(),
            lambda query, _: index.search(query, kind="exercise").as_json(),
            lambda _, exercise: [hit.as_json() for hit in more_like(index, exercise)],
        )
        rows = []
        for name, lists in asked.items():
            pairs = list(zip(*lists, strict=True))
            times = ([milliseconds(partial(call, *pair)) for pair in pairs] for call in calls)
            rows.append([name, *map(median, times)])
    print_table(["Median ms, with JSON", "Plain search", "--kind exercise", "More like this"], rows)


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--time", action="store_true", help="only time searches of the whole book")
    parser.add_argument("--rank", help="measure only this ranking")
    options = parser.parse_args()
    data = options.data
    if options.time:
        on_the_book(data)
        return
    for name in EXERCISES:
        path = data / "exercises" / f"{name}.jsonl"
        records, rows = read_records(path), []
        with indexed([path]) as index:
            for system, (rank, settings) in systems().items():
                if options.rank not in (None, rank):
                    continue
                choices = []
                for one in settings:
                    with one:
                        choices.append(figures(index, records, rank))
                whole = choices[0].mean(axis=0)
                rows.append([system, *whole, *validated(choices, folds_of(records))])
        measures = f"MAP@{DEPTH}", "P@1", "P@1 without repeats"
        print_table([name, *measures, *(f"{one}, held out" for one in measures)], rows)


if __name__ == "__main__":
    main()
