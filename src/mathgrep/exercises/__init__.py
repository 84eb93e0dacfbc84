"""Sorts exercises into families of the same kind, without being told how many there are."""

import warnings
from collections.abc import Callable, Iterable

from mathgrep.display.results import Displayable
from mathgrep.exercises.exercise import Exercise
from mathgrep.exercises.sorting import Group, sort_exercises
from mathgrep.exercises.sources import exercises_of
from mathgrep.indexing.sources import Source

__all__ = ["Exercise", "Group", "group", "sort_exercises"]


class Groups(list[Group], Displayable):
    """The families, the largest first."""

    def __init__(self, groups: Iterable[Group] = (), exercises: Iterable[Exercise] = ()) -> None:
        super().__init__(groups)
        self.exercises = list(exercises)
        """All the exercises, in the order in which they were given."""


def group(
    *sources: Source | Iterable[Source], warn: Callable[[str], None] = warnings.warn
) -> Groups:
    """Sorts the exercises of these files, folders and records into families, the largest first.

    `warn` is called with a message for each thing that could not be read.
    """
    exercises = list(exercises_of(sources, warn))
    return Groups(sort_exercises(exercises), exercises)
