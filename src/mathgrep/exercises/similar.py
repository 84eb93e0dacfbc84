"""Finds more exercises like some given ones, in an index."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import chain, islice, zip_longest

from mathgrep.exercises.exercise import Exercise
from mathgrep.exercises.pieces import exercise_of
from mathgrep.index import Index
from mathgrep.search.hits import Hit

_MOST_ASKED = 2
"""A family is represented by so many of its members."""


def more_like(
    index: Index,
    exercises: Exercise | Sequence[Exercise],
    *,
    without: Iterable[Exercise] = (),
    k: int = 10,
    offset: int = 0,
) -> list[Hit]:
    """The exercises of the index that are solved most like one exercise, or like a family.

    Give a family with its most typical member first, as `Group.occurrences` has it. No hit repeats
    an earlier one, one of `exercises`, or one of those that the list has already (`without`).
    """
    family = [exercises] if isinstance(exercises, Exercise) else exercises
    seen = {_identity(one) for one in chain(family, without)}
    rankings = [_ranking(index, one, offset + k + 2) for one in family[:_MOST_ASKED]]

    def fresh() -> Iterator[Hit]:
        for hit in filter(None, chain.from_iterable(zip_longest(*rankings))):
            if (identity := _identity(exercise_of(hit.text))) not in seen:
                seen.add(identity)
                yield hit

    return list(islice(fresh(), offset, offset + k))


def _ranking(index: Index, exercise: Exercise, size: int) -> Iterator[Hit]:
    words = (piece.text for piece in exercise.pieces if piece.kind == "words")
    query = " ".join([exercise.instruction or "", *words]).replace("$", " ")
    query += f" ${exercise.latex}$" if exercise.latex else ""
    offset = 0
    while hits := index.search(query, k=size, offset=offset, kind="exercise", by="passage"):
        yield from hits
        offset, size = offset + size, 2 * size


def _identity(exercise: Exercise) -> Hashable:
    return exercise.formula.code or exercise.text
