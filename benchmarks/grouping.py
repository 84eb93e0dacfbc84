"""How well `group` finds the classes of the exercises, and how long 100,000 formulas take."""

import resource
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain
from math import comb
from random import Random
from statistics import fmean
from unittest.mock import patch

from shared import arguments, corpus_files, print_table, read_records

import mathgrep
from mathgrep.exercises import families

EXERCISES = "openstax-algebra", "trigonometry"
WORKSHEETS, NEAR = 200, 20
MANY = 100_000
ALTERNATIVES = {
    "neighbours": (6, 24),
    "scale_neighbours": (1, 2, 5),
    "min_scale": (0.6, 0.8),
    "merge_threshold": (0.8, 0.825, 0.875, 0.9),
    "unaligned_similarity": (0.6, 0.7, 0.75),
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


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--sweep", action="store_true", help="move each setting; time nothing")
    options = parser.parse_args()
    sets = [read_records(options.data / "exercises" / f"{name}.jsonl") for name in EXERCISES]
    settings = {"as it is": families.SETTINGS}
    for name, values in ALTERNATIVES.items() if options.sweep else ():
        settings |= {f"{name} = {v}": families.SETTINGS._replace(**{name: v}) for v in values}
    rows = []
    for name, setting in settings.items():
        with patch.object(families, "SETTINGS", setting):
            short = fmean(quality(one)[0] for one in worksheets(sets[0]))
            rows.append([name, *(figure for one in sets for figure in quality(one)), short])
    heading = (cell for name in EXERCISES for cell in (f"{name}, ARI", "Groups"))
    print_table(["", *heading, "Worksheets, mean ARI"], rows)
    if options.sweep:
        return

    sample = Random(0).sample(read_records(*corpus_files(options.data)), MANY)
    start = time.process_time()
    groups = mathgrep.group(sample)
    seconds = time.process_time() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    print_table(
        ["Formulas", "Groups", "CPU seconds", "Peak MB"],
        [[MANY, len(groups), round(seconds), peak]],
    )


if __name__ == "__main__":
    main()
