"""Reads a pasted list of exercises, one to a line."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mathgrep import formula
from mathgrep.display.links import delimited
from mathgrep.documents.readers.delimiters import formulas_in
from mathgrep.formula import Formula
from mathgrep.runtime.errors import Error
from mathgrep.search.bare import runs
from mathgrep.search.query import read_query

MAX_EXERCISES = 1000

_NUMBERING = re.compile(r"\s*(?:\(?(?:\d{1,4}|[a-z])[.)]|[•*])\s+(?![+=<>*/^])")
_INSTRUCTION = re.compile(r"[^\W\d_]{3,}(?:[^:=]*:|(?:\s+[^\W\d_]{2,})*)\s+")
"""Matches an instruction before a formula, such as `Solve` or `Find x:`."""
_WORD = re.compile(r"[^\W\d_]{2}")


class Exercise(NamedTuple):
    """One exercise: its formulas, and the words around them."""

    parts: list[str | Formula]

    @property
    def formula(self) -> Formula:
        """The largest formula, by which the exercise is sorted into a family."""
        formulas = (part for part in self.parts if isinstance(part, Formula))
        return max(formulas, key=lambda one: len(one.code))

    @property
    def line(self) -> str:
        """A line of text that `read_exercises` reads back as this exercise."""
        return "".join(one if isinstance(one, str) else delimited(one.latex) for one in self.parts)


def read_exercises(text: str) -> tuple[list[Exercise], list[str]]:
    """The exercises, and the lines that have no formula."""
    exercises, others = list[Exercise](), []
    for line in filter(str.strip, text.splitlines()):
        numbering = _NUMBERING.match(line)
        parts = list(_parts_of(line[numbering.end() if numbering else 0 :].strip()))
        formulas = [part for part in parts if isinstance(part, Formula) and part.code]
        has_words = any(isinstance(part, str) and _WORD.search(part) for part in parts)
        if not formulas:
            others.append(line)
        elif has_words or len(formulas) == 1:
            exercises.append(Exercise(parts))
        else:
            exercises += (Exercise([one]) for one in formulas)
        if len(exercises) > MAX_EXERCISES:
            raise Error(f"the list has more than {MAX_EXERCISES:,} exercises")
    return exercises, others


def _parts_of(line: str) -> Iterator[str | Formula]:
    done = 0
    for span in formulas_in(line):
        yield line[done : span.start]
        yield formula.parse(span.source, span.notation)
        done = span.end
    if done:
        yield line[done:]
    elif any(map(str.isalnum, line)) and read_query(line).formulas:
        yield from _bare_parts(line)


def _bare_parts(line: str) -> Iterator[str | Formula]:
    words = _INSTRUCTION.match(line)
    before = words[0] if words and not any(map(formula.is_known_name, words[0].split())) else ""
    parts = runs(line[len(before) :])
    if not any(is_formula for _, is_formula in parts):
        # A formula such as `2x` has no operator to recognise it by.
        parts = [(line[len(before) :], True)]
    yield before
    for at, (part, is_formula) in enumerate(parts):
        source = part.rstrip(",.;?") if is_formula else ""
        yield " " * bool(at)
        if source:
            yield formula.read(source)
        yield part[len(source) :]
