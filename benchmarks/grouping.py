"""How well `group` finds the classes of the exercises, and how long long lists take."""

import resource
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import accumulate, chain
from math import comb
from pathlib import Path
from random import Random
from statistics import fmean
from unittest.mock import patch

import numpy as np
from shared import arguments, corpus_files, milliseconds, print_table, read_records

import mathgrep
from mathgrep.exercises import families, sort_exercises
from mathgrep.exercises.lists import read_list

EXERCISES = "openstax-algebra", "trigonometry"
WORKSHEETS, NEAR = 200, 20
FOLDS = 4
LONG_LIST, MANY = 1000, 100_000
ALTERNATIVES = {
    "neighbours": (6, 24),
    "kind": (0.2, 0.5),
    "trait": (0.03, 0.09),
    "length": (0.2, 0.5),
    "magnitude": (0.05, 0.2),
    "scale_neighbours": (1, 3),
    "max_scale": (1, 2),
    "threshold": (0.15, 0.3),
    "per_kind": (0.04, 0.12),
    "unaligned": (0.02, 0.1),
}


def adjusted_rand_index(labels: list[tuple[object, object]]) -> float:
    """Of two partitions, given as each item's label in both."""
    both, first, second = (
        sum(comb(count, 2) for count in Counter(side).values())
        for side in (labels, *zip(*labels, strict=True))
    )
    expected = first * second / comb(len(labels), 2)
    return (both - expected) / ((first + second) / 2 - expected)


def quality(records: list[dict]) -> tuple[float, int]:
    classes = {record["id"]: record["class"] for record in records}
    groups = mathgrep.group(records)
    labels = [(at, classes[member]) for at, one in enumerate(groups) for member in one.members]
    return adjusted_rand_index(labels), len(groups)


def worksheets(records: list[dict]) -> Iterator[list[dict]]:
    """Short lists: a few exercises from each of a few classes that are near each other."""
    random, by_class = Random(0), defaultdict(list)
    for record in records:
        by_class[record["class"]].append(record)
    classes = list(by_class.values())
    for _ in range(WORKSHEETS):
        start = random.randrange(len(classes) - NEAR)
        chosen = random.sample(classes[start : start + NEAR], random.randint(3, 5))
        counts = (min(len(some), random.randint(2, 4)) for some in chosen)
        yield list(chain.from_iterable(map(random.sample, chosen, counts)))


def formulas_alone(records: list[dict]) -> list[dict]:
    return [{key: one[key] for key in one.keys() - {"instruction"}} for one in records]


def without_headings(path: Path) -> float:
    """The quality on a pasted list whose headings are its families, once they are taken out."""
    lines = path.read_text("utf-8").splitlines()
    headings = accumulate(not line[0].isdigit() for line in lines)
    kept = [(line, at) for line, at in zip(lines, headings, strict=True) if line[0].isdigit()]
    exercises = read_list("\n".join(line for line, _ in kept)).exercises
    classes = {one.id: at for one, (_, at) in zip(exercises, kept, strict=True)}
    groups = enumerate(sort_exercises(exercises))
    return adjusted_rand_index([(at, classes[id]) for at, one in groups for id in one.members])


def held_out(qualities: np.ndarray, sheets: list[list[dict]], records: list[dict]) -> float:
    """The mean over worksheets, each under the setting that does best in the book's other parts.

    `qualities` has a row for each setting. No worksheet that has a class of a part helps to choose.
    """
    classes = list(dict.fromkeys(record["class"] for record in records))
    parts = [[classes.index(one["class"]) * FOLDS // len(classes) for one in s] for s in sheets]
    best = [
        qualities[:, [fold not in own for own in parts]].mean(axis=1).argmax()
        for fold in range(FOLDS)
    ]
    return fmean(qualities[best[own[0]], at] for at, own in enumerate(parts))


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--sweep", action="store_true", help="move each setting; time nothing")
    options = parser.parse_args()
    folder = options.data / "exercises"
    given = [read_records(folder / f"{name}.jsonl") for name in EXERCISES]
    sets = list(map(formulas_alone, given))
    settings = {"as it is": families.SETTINGS}
    for name, values in ALTERNATIVES.items() if options.sweep else ():
        settings |= {f"{name} = {v}": families.SETTINGS._replace(**{name: v}) for v in values}
    rows, sheets, qualities = [], list(worksheets(sets[0])), []
    for name, setting in settings.items():
        with patch.object(families, "SETTINGS", setting):
            qualities.append([quality(one)[0] for one in sheets])
            short = fmean(qualities[-1]), without_headings(folder / "pasted" / "equations.txt")
            rows.append([name, *(figure for one in sets for figure in quality(one)), *short])
    heading = (cell for name in EXERCISES for cell in (f"{name}, ARI", "Groups"))
    print_table(["", *heading, "Worksheets, mean ARI", "equations.txt, ARI"], rows)
    if options.sweep:
        print_table(["Worksheets, held out"], [[held_out(np.array(qualities), sheets, sets[0])]])
        return
    instructed = fmean(quality(one)[0] for one in worksheets(given[0]))
    print_table(["Worksheets with their instructions, mean ARI"], [[instructed]])

    exercises = mathgrep.group(Random(0).sample(given[0], LONG_LIST)).exercises
    took = milliseconds(lambda: [one.as_json() for one in sort_exercises(exercises)])
    print_table(["Exercises", "Milliseconds to sort"], [[len(exercises), round(took)]])

    sample = Random(0).sample(read_records(*corpus_files(options.data)), MANY)
    start = time.process_time()
    groups = [one.as_json() for one in mathgrep.group(sample)]
    seconds = time.process_time() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    print_table(
        ["Formulas", "Groups", "CPU seconds", "Peak MB"],
        [[MANY, len(groups), round(seconds), peak]],
    )


if __name__ == "__main__":
    main()
