"""Tells each exercise's kind, from its formula and its words."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from mathgrep.exercises.exercise import Exercise
from mathgrep.matching.algebra.analysis import traits_of
from mathgrep.matching.algebra.kinds import KINDS, ExerciseKind, kinds_of
from mathgrep.matching.algebra.tasks import task_of
from mathgrep.matching.algebra.traits import Trait
from mathgrep.matching.forest import Forest

WORD_PROBLEMS = ExerciseKind("Word problems")

_WORD = re.compile(r"[^\W\d_]{2,}")
_STORY = 12
"""With so many words, a formula that states nothing is only one of the problem's data."""
_STATES = Trait.EQUATION | Trait.INEQUALITY | Trait.LIMIT | Trait.INTEGRAL | Trait.MATRIX
_BATCH = 5000


class Classified(NamedTuple):
    kind: ExerciseKind
    task: str
    """The name of what the exercise's words ask for, if they tell."""
    traits: int


def classify(exercises: Sequence[Exercise]) -> list[Classified]:
    batches = (exercises[at : at + _BATCH] for at in range(0, len(exercises), _BATCH))
    return [one for batch in batches for one in _classify(batch)]


def words_of(exercise: Exercise) -> str:
    return " ".join(piece.text for piece in exercise.pieces if piece.kind == "words")


def _classify(exercises: Sequence[Exercise]) -> list[Classified]:
    codes = [one.formula.code for one in exercises]
    traits, words = traits_of(codes, Forest.decode(codes)), list(map(words_of, exercises))
    # An exercise's own words go before those of its group.
    asked = (
        task_of(own) or task_of(one.instruction or "")
        for own, one in zip(words, exercises, strict=True)
    )
    tasks = [task.name if task else "" for task in asked]
    rows = zip(codes, words, kinds_of(traits, tasks).tolist(), tasks, traits.tolist(), strict=True)
    return [
        Classified(KINDS[kind], task, found)
        if code and (found & _STATES or len(_WORD.findall(own)) < _STORY)
        else Classified(WORD_PROBLEMS, "", 0)
        for code, own, kind, task, found in rows
    ]
