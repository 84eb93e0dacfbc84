"""The teacher's views: a list sorted into families, more exercises of a kind, and the worksheet.

The server keeps nothing. The browser holds the corrections, moves and picks, and sends them along.
"""

from collections.abc import Mapping
from typing import NamedTuple

from starlette.responses import Response

import mathgrep
from mathgrep.exercises import lists, sort_exercises
from mathgrep.exercises.exercise import Exercise, Line
from mathgrep.exercises.pieces import exercise_of, pieces_of
from mathgrep.exercises.similar import more_like
from mathgrep.exercises.worksheet import Problem, Worksheet
from mathgrep.exercises.worksheet.wording import markdown_of
from mathgrep.web.api import Given, as_json
from mathgrep.web.pages import page
from mathgrep.web.parameters import MOST_SIMILAR, Exercises, Sheet, Similar, Upload, checked


class Reading(NamedTuple):
    """How a line was read, after any correction."""

    place: int
    key: str
    """The line before its correction."""
    line: Line
    wording: str


class Entry(NamedTuple):
    """An exercise in its family."""

    exercise: Exercise
    family: str
    """The family that it was sorted into."""
    rank: int
    """How many of that family's members are more typical."""
    reading: Reading
    problem: Problem

    @property
    def key(self) -> str:
        return f"{self.exercise.instruction or ''}\n{self.exercise.text}"


def families(_index: mathgrep.Index, given: Given) -> Response:
    asked = checked(Exercises, given)
    lines = lists.read_list(asked.list).lines if asked.lines is None else asked.lines
    corrected = [asked.corrections.get(_key(line), line) for line in lines]
    exercises = lists.from_lines(line for line in corrected if line.text).exercises
    readings = [
        Reading(place, _key(given), line, markdown_of(pieces_of(line.text)))
        for place, (given, line) in enumerate(zip(lines, corrected, strict=True), 1)
    ]
    own = (one for one in readings if one.line.text and one.line.role == "exercise")
    places = {exercise.id: reading for exercise, reading in zip(exercises, own, strict=True)}
    entries = [
        Entry(exercise, group.name, rank, places[exercise.id], Problem.of(exercise))
        for group in sort_exercises(exercises)
        for rank, exercise in enumerate(group.occurrences)
    ]
    shown = {"list": asked.list}
    return page("families", shown, readings=readings, families=_moved(entries, asked.moves))


def _key(line: Line) -> str:
    return f"{line.number}\n{line.text}"


def _moved(entries: list[Entry], moves: Mapping[str, str]) -> dict[str, list[Entry]]:
    """The entries of each family by its name, all in the order of the list."""
    entries = sorted(entries, key=lambda entry: entry.reading.place)
    # A family keeps its place when its first exercise is moved.
    found: dict[str, list[Entry]] = {entry.family: [] for entry in entries}
    for entry in entries:
        found.setdefault(moves.get(entry.key) or entry.family, []).append(entry)
    return {name: members for name, members in found.items() if members}


def upload(_index: mathgrep.Index, given: Given) -> Response:
    """Reads a file or the clipboard's HTML, and gives its lines and a text for the list's box."""
    asked = checked(Upload, given)
    if asked.name:
        lines, _, warnings = lists.read_file(asked.name, asked.content)
    else:
        lines, _, warnings = lists.read_html(asked.content.decode(errors="replace"))
    text = "\n".join("  " * one.depth + f"{one.number} {one.text}".lstrip() for one in lines)
    return as_json({"list": text, "lines": lines, "warnings": warnings})


def similar(index: mathgrep.Index, given: Given) -> Response:
    asked = checked(Similar, given)
    like = [exercise_of(text, instruction=instruction) for text, instruction in asked.like]
    hits = more_like(index, like, k=asked.k, without=map(exercise_of, asked.without))
    found = [(hit, Problem.of(hit)) for hit in hits]
    more = min(2 * asked.k, MOST_SIMILAR) if len(hits) == asked.k < MOST_SIMILAR else None
    return page("similar", {}, found=found, more=more, kinds=found or index.contents().kinds)


def worksheet(_index: mathgrep.Index, given: Given) -> Response:
    return page("worksheet", {}, sheet=_sheet(given))


def latex(_index: mathgrep.Index, given: Given) -> Response:
    headers = {"content-disposition": 'attachment; filename="worksheet.tex"'}
    return Response(_sheet(given).latex, headers=headers, media_type="text/x-tex")


def _sheet(given: Given) -> Worksheet:
    asked = checked(Sheet, given)
    sheet = asked.sheet or Worksheet.of(lists.read_list(asked.list).exercises)
    if len(sheet.problems) > lists.MAX_EXERCISES:
        raise mathgrep.Error(f"a worksheet holds up to {lists.MAX_EXERCISES:,} exercises")
    return sheet
