"""Finds more exercises like some given ones, in an index."""

import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import chain, islice

from mathgrep.display.links import delimited
from mathgrep.exercises.exercise import Exercise
from mathgrep.exercises.kinds import WORD, words_of
from mathgrep.exercises.pieces import exercise_of
from mathgrep.exercises.vocabulary import MARKS
from mathgrep.formula import Formula, Node
from mathgrep.formula.parts import preorder
from mathgrep.index import Index
from mathgrep.matching.algebra.analysis import analyse
from mathgrep.matching.algebra.kinds import KINDS, is_word_problem, kinds_of
from mathgrep.matching.algebra.tasks import asked_task, task_of
from mathgrep.matching.forest import Forest
from mathgrep.search.choices import By
from mathgrep.search.hits import Hit

_MOST_ASKED = 3
"""At most so many members of a family are searched for."""
_SPARE = 4
"""At first, so many more hits are asked for than are wanted, since some will be repeats."""
_SENTENCE = 8
"""An exercise with so many words tells by itself what to do."""
_LEAST_SCORE = 0.2
"""An exercise that scores less has little to do with the query."""
_LISTS = "{", "table", "row", ",", ";"
_WORD_OR_SIGN = re.compile(r"[^\W_]+|[^\w\s$\\.,]")
_TITLE = re.compile(r"\*\*[^*]+\*\*")


def more_like(
    index: Index,
    exercises: Exercise | Sequence[Exercise],
    *,
    without: Iterable[Exercise] = (),
    k: int = 10,
    offset: int = 0,
) -> list[Hit]:
    """The exercises of the index that are solved most like one exercise, or like a family.

    Give a family with its most typical member first, as `Group.occurrences` has it. The next member
    is searched for when one has no more hits. No hit repeats an earlier one, one of `exercises`, or
    one of those that the list has already (`without`).
    """
    family = [exercises] if isinstance(exercises, Exercise) else exercises
    seen = {
        signature
        for one in chain(family, without)
        for signature in _signatures(one.text, one.formula)
    }

    def fresh() -> Iterator[Hit]:
        for member in family[:_MOST_ASKED]:
            for hit in _ranking(index, member, offset + k + _SPARE):
                if seen.isdisjoint(signatures := _signatures(hit.text, hit.formula)):
                    seen.update(signatures)
                    yield hit

    return list(islice(fresh(), offset, offset + k))


def _ranking(index: Index, exercise: Exercise, size: int) -> Iterator[Hit]:
    """The hits for one exercise. If it is told by its formula, they are of its topic."""
    words = _words(exercise)
    # An instruction may be meant only for the exercises before one that has its own.
    if exercise.instruction and not task_of(" ".join(words)) and len(words) < _SENTENCE:
        words = _words(exercise_of(exercise.instruction)) + words
    formulas = [delimited(exercise.latex)] if exercise.latex else []
    query, offset = " ".join([*words, *formulas]), 0
    is_story = is_word_problem(len(words), _size(exercise.formula))
    # A formula is one hit however often it is set, which spares fetching most repeats.
    by: By = "passage" if is_story else "formula"
    while query:
        hits = index.search(query, k=size, offset=offset, kind="exercise", by=by, min=_LEAST_SCORE)
        fitting = hits if is_story else _of_one_topic(exercise, hits)
        yield from fitting
        if len(hits) < size or not fitting:
            return
        offset, size = offset + size, 2 * size


def _words(exercise: Exercise) -> list[str]:
    return WORD.findall(re.sub(MARKS, "", words_of(exercise)).replace("%", " percent "))


def _of_one_topic(exercise: Exercise, hits: Sequence[Hit]) -> list[Hit]:
    """Tasks count if the exercise has one, so a divisor is no hit for "Factor 6x - 9"."""
    compared: list[Exercise | Hit] = [exercise, *hits]
    codes = [one.formula.code if one.formula else b"" for one in compared]
    asked = [asked_task(one.text, one.instruction) for one in compared]
    tasks = [task.name if task else "" for task in asked] if asked[0] else []
    rows = kinds_of(analyse(codes, Forest.decode(codes)).traits, tasks)
    own, *topics = (KINDS[row].topic or KINDS[row].name for row in rows)
    return [hit for hit, topic in zip(hits, topics, strict=True) if topic == own]


def _signatures(text: str, formula: Formula | None) -> list[Hashable]:
    """Two exercises are the same if they have one text or, word problems apart, one formula."""
    signatures: list[Hashable] = [tuple(_WORD_OR_SIGN.findall(_TITLE.sub("", text).lower()))]
    if formula and not is_word_problem(len(WORD.findall(text)), _size(formula)):
        signatures.append(frozenset(_statements(formula.tree)))
    return signatures


def _size(formula: Formula) -> int:
    return sum(1 for _ in preorder(formula.tree)) if formula.code else 0


def _statements(node: Node) -> list[str]:
    """A system is the same in rows as with commas."""
    if node.children and node.label in _LISTS:
        return [code for child in node.children for code in _statements(child)]
    return [node.code]
