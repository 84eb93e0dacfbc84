"""Tells each exercise's kind, from its formula and its words."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mathgrep.exercises.exercise import Exercise
from mathgrep.matching.algebra.analysis import Analysis, analyse
from mathgrep.matching.algebra.kinds import KINDS, ExerciseKind, is_word_problem, kinds_of
from mathgrep.matching.algebra.tasks import asked_task
from mathgrep.matching.forest import Forest

_BY_WORDS = {
    "Probability": r"probabilit|at random",
    "Statistics": r"the (?:mean|median|mode)\b|standard deviation",
    "Percentages": r"\d ?%|per ?cent",
    "Scientific notation": r"scientific notation|in standard form",
    "Rounding": r"^round\b",
    "Factors and multiples": r"primes?\b|factors of|common (?:factor|multiple|divisor)|hcf|gcd|lcm",
    "Sequences": r"\w*(?:st|nd|rd|th) term|next (?:\w+ )?terms?\b|sequence|progression",
    "Ratios": r"ratio\b",
    "Fractions": r"fractions?\b",
    "Geometry": r"area\b|perimeter|volume|circumference|triangle|angles?\b",
    "Word problems": "",
}
"""An exercise that has no formula to go by is of the first of these kinds that its text has."""

WORD = re.compile(r"[^\W\d_]{2,}")
_BATCH = 5000


class Classified(NamedTuple):
    """Each of these has an entry for each exercise."""

    kinds: list[ExerciseKind]
    tasks: list[str]
    """The name of what the exercise's words ask for, unless that is usual for its kind."""
    analysis: Analysis


def classify(exercises: Sequence[Exercise]) -> Classified:
    """There must be at least one exercise."""
    parts = [_classify(exercises[at : at + _BATCH]) for at in range(0, len(exercises), _BATCH)]
    return Classified(
        [kind for part in parts for kind in part.kinds],
        [task for part in parts for task in part.tasks],
        Analysis(*map(np.concatenate, zip(*(part.analysis for part in parts), strict=True))),
    )


def words_of(exercise: Exercise) -> str:
    return " ".join(piece.text for piece in exercise.pieces if piece.kind == "words")


def _classify(exercises: Sequence[Exercise]) -> Classified:
    codes = [one.formula.code for one in exercises]
    analysis = analyse(codes, forest := Forest.decode(codes))
    words = list(map(words_of, exercises))
    asked = [
        asked_task(one.text if own else "", one.instruction)
        for one, own in zip(exercises, words, strict=True)
    ]
    rows = kinds_of(analysis.traits, [task.name if task else "" for task in asked])
    kinds = [KINDS[row] for row in rows.tolist()]
    tasks = [task.name if task and not task.is_usual else "" for task in asked]
    for at, size in enumerate(forest.sizes.tolist()):
        if is_word_problem(len(WORD.findall(words[at])), size):
            kinds[at], tasks[at] = _by_words(exercises[at].text.lower()), ""
    return Classified(kinds, tasks, analysis)


def _by_words(text: str) -> ExerciseKind:
    names = (
        name for name, words in _BY_WORDS.items() if re.search(rf"(?<![a-z])(?:{words})", text)
    )
    return ExerciseKind(next(names))
