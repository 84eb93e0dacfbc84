"""An exercise as the teacher wrote it, and the lines of the list that it stood in."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from mathgrep.display.results import JsonResult
from mathgrep.formula import Formula

Role = Literal["exercise", "instruction", "heading"]


class Piece(NamedTuple):
    """A stretch of a text. The texts of all its pieces, joined, are the whole text."""

    kind: Literal["words", "math", "blank"]
    """A "blank" is a gap to fill in among words. A gap in a formula is part of that formula."""
    text: str
    """The stretch as it was written, with any delimiters."""
    formula: Formula | None = None
    """What a piece of mathematics is typeset from."""


@dataclass(frozen=True)
class Exercise(JsonResult):
    """An exercise keeps its text. Its formula is derived from that text, only to sort it by."""

    id: str
    text: str
    """The exercise as it was written, without its number. It may have several lines."""
    instruction: str | None
    """What the list says to do with this exercise and those around it."""
    latex: str | None
    """The formula that it is sorted by, or None if it has only words."""
    heading: str | None = field(repr=False)
    pieces: tuple[Piece, ...] = field(repr=False)
    formula: Formula = field(repr=False)
    """The formula that it is sorted by: its largest, or its system of equations, joined by commas.

    If it has only words, this is the empty formula, whose `code` is empty.
    """

    @property
    def formulas(self) -> list[Formula]:
        """All its formulas, in reading order."""
        return [piece.formula for piece in self.pieces if piece.formula]


class Line(NamedTuple):
    """How a line of a list was read. A line that holds several exercises gives one for each."""

    role: Role
    text: str
    number: str = ""
    """The number, letter or bullet that stood before the text."""
    depth: int = 0
    """It is 1 for the parts a), b) of a question, and for the instruction that only they share."""


class ExerciseList(NamedTuple):
    """A list as it was read. Each line whose role is "exercise" gives one exercise, in order."""

    lines: tuple[Line, ...]
    exercises: tuple[Exercise, ...]
    warnings: tuple[str, ...] = ()
    """What a file held that could not be read, such as an equation that is only a picture."""
