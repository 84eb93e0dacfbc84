"""What is on a worksheet, and in what order."""

import re
from collections.abc import Iterable
from itertools import groupby
from typing import Literal, NamedTuple, Self

from msgspec import Struct

from mathgrep.display import links
from mathgrep.display.markdown import with_latex
from mathgrep.exercises.exercise import Exercise
from mathgrep.exercises.pieces import pieces_of
from mathgrep.exercises.worksheet.latex import document
from mathgrep.exercises.worksheet.wording import markdown_of
from mathgrep.search.hits import Hit

Room = Literal["none", "some", "more", "most"]

_PATH_STEPS = 4
"""A credit gives so much of the end of a path, which names the book but not the whole machine."""
_BOX_TITLE = re.compile(r"\A\*\*[^*$]{1,40}\.\*\*\s+(?=\S)")
"""Matches a title such as "Try It.", which means nothing outside its book."""


class Problem(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """An exercise on a worksheet. Its texts are Markdown with LaTeX between dollars."""

    text: str
    instruction: str | None = None
    solution: str | None = None
    source: str | None = None
    """The credit for an exercise from a book, as plain text."""

    @classmethod
    def of(cls, one: "Exercise | Hit | Problem") -> "Problem":
        if isinstance(one, Problem):
            return one
        if isinstance(one, Exercise):
            instruction = one.instruction and markdown_of(pieces_of(one.instruction))
            return cls(markdown_of(one.pieces), instruction)
        title, steps = with_latex(one.title or ""), one.document.split("/")[-_PATH_STEPS:]
        place = links.external(one.url) or "/".join(step for step in steps if step.strip("."))
        text, instruction, solution = (
            _BOX_TITLE.sub("", text or "") for text in (one.text, one.instruction, one.solution)
        )
        source = f"{title} ({place})" if title else place
        return cls(text, instruction or None, solution or None, source)


class Numbered(NamedTuple):
    number: int
    problem: Problem


class Section(NamedTuple):
    """Neighbours that share an instruction, which is printed once above them."""

    instruction: str | None
    problems: list[Numbered]


class Worksheet(Struct, frozen=True, forbid_unknown_fields=True):
    """Exercises to print, in this order."""

    problems: tuple[Problem, ...] = ()
    title: str = "Worksheet"
    room: Room = "some"
    """How much room to work there is below each exercise."""
    key: bool = True
    """Whether the solutions are printed, on a page of their own."""

    @classmethod
    def of(
        cls,
        exercises: Iterable[Exercise | Hit | Problem],
        title: str = "Worksheet",
        *,
        room: Room = "some",
        key: bool = True,
    ) -> Self:
        """Makes a worksheet of a list's exercises and a search's hits, less any repeats."""
        return cls(tuple(dict.fromkeys(map(Problem.of, exercises))), title, room, key)

    @property
    def sections(self) -> list[Section]:
        runs = groupby(self._numbered, lambda one: one.problem.instruction)
        return [Section(instruction, list(run)) for instruction, run in runs]

    @property
    def answers(self) -> list[Numbered]:
        """The problems in the answer key."""
        return [one for one in self._numbered if self.key and one.problem.solution]

    @property
    def credits(self) -> list[str]:
        """A line for each source, with the numbers of the exercises that are taken from it."""
        numbers: dict[str, list[str]] = {}
        for number, problem in self._numbered:
            if problem.source:
                numbers.setdefault(problem.source, []).append(str(number))
        return [f"{', '.join(own)}: {source}" for source, own in numbers.items()]

    @property
    def latex(self) -> str:
        """A whole LaTeX document."""
        return document(self)

    @property
    def _numbered(self) -> list[Numbered]:
        return [Numbered(*one) for one in enumerate(self.problems, 1)]
