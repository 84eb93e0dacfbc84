"""Sorts exercises into named families: by kind, then by task, then by the likeness of trees."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from mathgrep.display.results import Displayable
from mathgrep.exercises.exercise import Exercise
from mathgrep.exercises.families import outline, partition
from mathgrep.exercises.generalising import head_of, pattern_of
from mathgrep.exercises.kinds import WORD_PROBLEMS, classify
from mathgrep.matching.algebra.kinds import OTHER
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
    classified = classify(exercises)
    labels, untypical = _clusters(exercises)

    def cluster(at: int) -> Hashable:
        # A mix of equations and sums, for example, would fit only a bare wildcard.
        is_unnamed = classified[at].kind.name == OTHER.name
        return labels[at], is_unnamed and head_of(exercises[at].formula.tree)

    groups = []
    for kind, members in _split(range(len(exercises)), lambda at: classified[at].kind).items():
        by_task = _split(members, lambda at: classified[at].task)
        if "" in by_task and len(by_task) == 2:  # Those that do not say are taken to agree.
            by_task = {"": members}
        for task, asked in by_task.items():
            name = f"{kind.name}: {task}" if task and len(by_task) > 1 else kind.name
            families = _split(asked, cluster).values() if kind.is_broad else [asked]
            for title, family in _numbered(name, families):
                ordered = family if kind is WORD_PROBLEMS else sorted(family, key=untypical)
                groups.append((-len(family), family[0], title, ordered))
    return [Group(name, tuple(exercises[at] for at in some)) for *_, name, some in sorted(groups)]


def _split(members: Iterable[int], key: Callable[[int], Key]) -> dict[Key, list[int]]:
    parts = defaultdict[Key, list[int]](list)
    for member in members:
        parts[key(member)].append(member)
    return parts


def _numbered(name: str, families: Iterable[list[int]]) -> Iterator[tuple[str, list[int]]]:
    ordered = sorted(families, key=len, reverse=True)
    for number, family in enumerate(ordered, 1):
        yield f"{name}, type {number}" if len(ordered) > 1 else name, family


def _clusters(exercises: Sequence[Exercise]) -> tuple[list[int], Callable[[int], Any]]:
    """Each exercise's cluster by likeness, and a key that puts the typical exercises first."""
    codes = [one.formula.code for one in exercises]
    copies = Counter(codes)
    trees = {one.formula.code: one.formula.tree for one in exercises if one.formula.code}
    outlines = {code: outline(tree) for code, tree in trees.items()}
    counts = Counter(outlines[code] for code in codes if code)
    places = {}
    if counts:
        labels, typicality = partition(list(counts), np.array(list(counts.values())))
        pairs = zip(labels.tolist(), typicality.tolist(), strict=True)
        places = dict(zip(counts, pairs, strict=True))
    found = [places[outlines[code]] if code else (-1, 0.0) for code in codes]
    return [label for label, _ in found], lambda at: (-found[at][1], -copies[codes[at]])
