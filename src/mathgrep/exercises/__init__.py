"""Sorts formulas into families of the same kind, without being told how many there are."""

import warnings
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from mathgrep.display.results import Displayable
from mathgrep.exercises.exercise import Exercise
from mathgrep.exercises.families import outline, partition
from mathgrep.exercises.generalising import ANYTHING, head_of, pattern_of
from mathgrep.exercises.kinds import by_kind
from mathgrep.exercises.sources import exercises_of
from mathgrep.indexing.sources import Source

__all__ = ["Exercise", "Group", "group"]


@dataclass(frozen=True)
class Group(Displayable):
    """A family of formulas of the same kind."""

    pattern: str
    """A query with wildcards that every member fits."""
    occurrences: tuple[Exercise, ...]
    """The members of the family, the most typical first."""

    @property
    def members(self) -> list[str]:
        return [member.id for member in self.occurrences]

    @property
    def typical(self) -> str:
        return self.occurrences[0].formula.latex

    def as_json(self) -> dict[str, Any]:
        return {"pattern": self.pattern, "members": self.members, "typical": self.typical}


class Groups(list[Group], Displayable):
    """The families, the largest first."""


def group(
    *sources: Source | Iterable[Source], warn: Callable[[str], None] = warnings.warn
) -> Groups:
    """Sorts the formulas of these files, folders and records into families, the largest first.

    `warn` is called with a message for each thing that could not be read.
    """
    members = [one for one in exercises_of(sources, warn) if one.latex]
    if not members:
        return Groups()
    copies = Counter(member.formula.code for member in members)
    trees = {member.formula.code: member.formula.tree for member in members}
    outlines = {code: outline(tree) for code, tree in trees.items()}
    counts = Counter(outlines[member.formula.code] for member in members)
    labels, typicality = partition(list(counts), np.array(list(counts.values())))
    places = dict(zip(counts, zip(labels.tolist(), typicality.tolist(), strict=True), strict=True))

    def untypical(member: Exercise) -> tuple[float, int]:
        return -places[outlines[member.formula.code]][1], -copies[member.formula.code]

    by_label = defaultdict[int, list[Exercise]](list)
    for member in members:
        by_label[places[outlines[member.formula.code]][0]].append(member)
    families = (sorted(family, key=untypical) for family in by_label.values())
    found = (one for family in families for kind in by_kind(family) for one in _groups(kind))
    return Groups(sorted(found, key=lambda one: len(one.occurrences), reverse=True))


def _groups(family: list[Exercise]) -> list[Group]:
    """Makes a group of a family, or splits the family by root node if it has no pattern.

    A mix of equations and sums, for example, fits only a bare wildcard.
    """
    pattern = pattern_of([member.formula for member in family])
    by_root = defaultdict[Hashable, list[Exercise]](list)
    for member in family if pattern == ANYTHING else ():
        by_root[head_of(member.formula.tree)].append(member)
    if len(by_root) < 2:
        return [Group(pattern, tuple(family))]
    return [one for part in by_root.values() for one in _groups(part)]
