"""Sorts exercises into named families: by kind, then by task, then by the likeness of trees."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from mathgrep.display.results import Displayable
from mathgrep.exercises.exercise import Exercise
from mathgrep.exercises.families import Shapes, outline, partition
from mathgrep.exercises.generalising import head_of, pattern_of
from mathgrep.exercises.kinds import Classified, classify
from mathgrep.matching.algebra.kinds import OTHER, ExerciseKind
from mathgrep.matching.forest import Indices
from mathgrep.runtime.caches import cached_property

Key = TypeVar("Key", bound=Hashable)


@dataclass(frozen=True)
class Group(Displayable):
    """A family of exercises that are solved alike."""

    name: str
    """What a teacher calls it, as "Quadratic equations". No other family of the list has it."""
    occurrences: tuple[Exercise, ...]
    """The members of the family, the most typical first."""

    @cached_property
    def pattern(self) -> str:
        """A query with wildcards that every member's formula fits. It is empty if there is none."""
        formulas = [member.formula for member in self.occurrences if member.formula.code]
        return pattern_of(formulas) if formulas else ""

    @property
    def members(self) -> list[str]:
        return [member.id for member in self.occurrences]

    @property
    def typical(self) -> str:
        return self.occurrences[0].formula.latex

    def as_json(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("name", "pattern", "members", "typical")}


def sort_exercises(exercises: Sequence[Exercise]) -> list[Group]:
    """Puts each exercise in one family. The largest family comes first."""
    if not exercises:
        return []
    classified = classify(exercises)
    kinds, (labels, typicality) = classified.kinds, _clusters(exercises, classified)
    copies = Counter(one.formula.code for one in exercises)

    def cluster(at: int) -> Hashable:
        # A mix of equations and sums, for example, would fit only a bare wildcard.
        root = kinds[at].name == OTHER.name and head_of(exercises[at].formula.tree)
        return (labels[at], root) if kinds[at].topic else None

    def untypical(at: int) -> tuple[float, int]:
        return -typicality[at], -copies[exercises[at].formula.code]

    named = defaultdict[str, list[list[int]]](list)
    for topic, members in _split(range(len(kinds)), lambda at: _topic(kinds[at])).items():
        for task, asked in _by_task(members, classified.tasks).items():
            for family in _split(asked, cluster).values():
                first, *others = {kinds[at].name for at in family}
                named[(topic if others else first) + (task and f": {task}")].append(family)
    families = [one for name, some in named.items() for one in _numbered(name, some)]
    return [
        Group(name, tuple(exercises[at] for at in sorted(family, key=untypical)))
        for name, family in sorted(families, key=lambda one: (-len(one[1]), one[1][0]))
    ]


def _topic(kind: ExerciseKind) -> str:
    return kind.topic or kind.name


def _by_task(members: list[int], tasks: Sequence[str]) -> dict[str, list[int]]:
    """If only one task is named, the exercises that name none are taken to ask for it too."""
    parts = _split(members, tasks.__getitem__)
    return parts if len(parts.keys() - {""}) > 1 else {"": members}


def _split(members: Iterable[int], key: Callable[[int], Key]) -> dict[Key, list[int]]:
    parts = defaultdict[Key, list[int]](list)
    for member in members:
        parts[key(member)].append(member)
    return parts


def _numbered(name: str, families: Iterable[list[int]]) -> Iterator[tuple[str, list[int]]]:
    """One exercise makes no type of its own, so it joins the largest family that has its name."""
    largest, *others = sorted(families, key=len, reverse=True)
    if not name.startswith(OTHER.name):
        largest = largest + [family[0] for family in others if len(family) == 1]
        others = [family for family in others if len(family) > 1]
    ordered = [largest, *others]
    for number, family in enumerate(ordered, 1):
        yield f"{name}, type {number}" if len(ordered) > 1 else name, family


def _clusters(
    exercises: Sequence[Exercise], classified: Classified
) -> tuple[list[int], list[float]]:
    """Each exercise's cluster by likeness, and a score for how typical it is."""
    trees = {one.formula.code: one.formula.tree for one in exercises}
    outlines = {code: outline(tree) for code, tree in trees.items()}
    own = [outlines[one.formula.code] for one in exercises]
    kinds, analysis = classified.kinds, classified.analysis
    shapes = _numbers(zip(own, analysis.traits.tolist(), kinds, strict=True))
    _, firsts, counts = np.unique(shapes, return_index=True, return_counts=True)
    magnitudes = np.bincount(shapes, analysis.magnitudes) / counts
    labels, typicality = partition(
        Shapes(
            [own[at] for at in firsts],
            analysis.at(firsts)._replace(magnitudes=magnitudes),
            _numbers(kinds[at] for at in firsts),
            _numbers(_topic(kinds[at]) for at in firsts),
            counts,
        )
    )
    return labels[shapes].tolist(), typicality[shapes].round(9).tolist()


def _numbers(values: Iterable[Hashable]) -> Indices:
    """A number for each value, which is the same for equal ones."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(value, len(numbers)) for value in values])
