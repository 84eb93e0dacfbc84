"""Reads a pasted list of exercises, one to a line."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mathgrep import formula
from mathgrep.display.links import delimited
from mathgrep.errors import Error
from mathgrep.formula import Formula
from mathgrep.readers.delimiters import formulas_in
from mathgrep.search.query import read_query

MOST_EXERCISES = 1000

_NUMBERING = re.compile(r"\s*(?:\(?(?:\d{1,4}|[a-z])[.)]|[•*])\s+(?![+=<>*/^])")
_INSTRUCTION = re.compile(r"[^\W\d_]{3,}(?:[^:=]*:|(?:\s+[^\W\d_]{2,})*)\s+")
"""Such as `Solve` or `Find x:`."""


class Exercise(NamedTuple):
    """A formula, and the words around it."""

    before: str
    formula: Formula
    after: str = ""

    @property
    def line(self) -> str:
        """What reads back as this exercise."""
        return f"{self.before}{delimited(self.formula.latex)}{self.after}"


def read_exercises(text: str) -> tuple[list[Exercise], list[str]]:
    """The exercises, and the lines that have no formula."""
    exercises, others = list[Exercise](), []
    for line in filter(str.strip, text.splitlines()):
        numbering = _NUMBERING.match(line)
        found = _exercises_in(line[numbering.end() if numbering else 0 :].strip())
        if usable := [one for one in found if one.formula.code]:
            exercises += usable
        else:
            others.append(line)
        if len(exercises) > MOST_EXERCISES:
            raise Error(f"the list has more than {MOST_EXERCISES:,} exercises")
    return exercises, others


def _exercises_in(line: str) -> Iterator[Exercise]:
    spans = list(formulas_in(line))
    for span in spans:
        found = formula.parse(span.source, span.notation)
        before, after = (line[: span.start], line[span.end :]) if len(spans) == 1 else ("", "")
        yield Exercise(before, found, after)
    if not spans and any(map(str.isalnum, line)) and read_query(line).formulas:
        words = _INSTRUCTION.match(line)
        before = words[0] if words and not any(map(formula.is_known_name, words[0].split())) else ""
        yield Exercise(before, formula.read(line[len(before) :]))
