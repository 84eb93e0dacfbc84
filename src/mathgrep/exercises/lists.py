"""Reads a pasted list, or an uploaded file, into exercises.

    rows ─ items ─ lines ─ exercises

`items` cuts the rows at the labels that `numbering` finds, and `roles` makes a line of each item.
`pieces` cuts an exercise's text at its `stretches` of mathematics, which `notation` parses.
A document's `passages` are written as rows first, so every format is read by the same rules.
"""

import re
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path, PureWindowsPath

from mathgrep.documents.readers import formats
from mathgrep.documents.readers.decoding import decode
from mathgrep.documents.readers.typography import keeping_typography
from mathgrep.exercises.exercise import Exercise, ExerciseList, Line
from mathgrep.exercises.items import Item, Row, rows_of
from mathgrep.exercises.passages import rows_of_document
from mathgrep.exercises.pieces import exercise_of
from mathgrep.exercises.roles import lines_of
from mathgrep.exercises.vocabulary import GIVENS, QUESTION
from mathgrep.matching.algebra.tasks import task_of
from mathgrep.runtime.errors import Error, cause_of

MAX_EXERCISES = 1000
MAX_CHARACTERS = 500_000
MAX_FILE_BYTES = 10_000_000
FILE_SUFFIXES = (".docx", ".odt", ".pdf", ".tex", ".md", ".html", ".htm", ".txt")
"""The kinds of file that `read_file` reads."""

_MAX_LINES = 10 * MAX_EXERCISES
_SIGNS = frozenset("+−=()")
_SCATTERED = (
    "the formulas came one symbol to a line, which loses their powers and fractions; "
    "paste straight from the web page, or save that page and upload it"
)
_LATEX_LIST = re.compile(r"^[ \t]*+\\begin\{(?:document|enumerate|itemize|questions|tasks)\}", re.M)
_BARE_ITEM = re.compile(r"^[ \t]*+\\item\b", re.M)


def read_list(text: str) -> ExerciseList:
    """Reads a list in plain text, or the source of a list in LaTeX."""
    _check_length(len(text))
    rows = rows_of_text(text)
    lone_signs = sum(row.text.strip() in _SIGNS for row in rows)
    return _read_rows(rows, [_SCATTERED] * (lone_signs > 1 and 10 * lone_signs > len(rows)))


def read_html(html: str) -> ExerciseList:
    """Reads the HTML that a browser puts on the clipboard."""
    return _read_rows(*_rows_of_file("the pasted page", ".html", _in_utf8(html)))


def read_file(name: str, content: bytes) -> ExerciseList:
    """Reads an uploaded file, whose name tells its format. The file is not kept."""
    name, suffix = PureWindowsPath(name).name, PureWindowsPath(name).suffix.lower()
    if suffix not in FILE_SUFFIXES:
        raise Error(f"{name}: save it as one of {', '.join(FILE_SUFFIXES)}, or paste its text")
    if suffix == ".txt" and len(content) <= MAX_FILE_BYTES:
        return read_list(decode(content))
    found = _read_rows(*_rows_of_file(name, suffix, content))
    if not found.lines:
        raise Error(f"{name}: it has no text to read; a scan or a picture cannot be read")
    return found


def from_lines(lines: Iterable[Line]) -> ExerciseList:
    """Makes the exercises of these lines, whose roles and texts a teacher may have corrected.

    The exercises' ids count from "1".
    """
    lines = tuple(lines)
    if sum(line.role == "exercise" for line in lines) > MAX_EXERCISES:
        raise Error(f"the list has more than {MAX_EXERCISES:,} exercises")
    _check_length(sum(len(line.text) for line in lines))
    return ExerciseList(lines, tuple(exercises_in(lines)))


def exercises_in(lines: Iterable[Line]) -> list[Exercise]:
    """An instruction holds until the next heading or instruction, or until its parts end.

    A task such as "Factor" that heads bare formulas is not meant for a later exercise that asks a
    question of its own.
    """
    exercises, instructions = list[Exercise](), dict[int, str]()
    heading, last, is_drill = None, Line("heading", ""), False
    for line in lines:
        instructions = {depth: text for depth, text in instructions.items() if depth <= line.depth}
        if line.role == "heading":
            heading, instructions = line.text, {}
        elif line.role == "instruction":
            goes_on = last.role == line.role and last.depth == line.depth == 0
            instructions[line.depth] = f"{instructions[0]} {line.text}" if goes_on else line.text
            is_drill &= line.depth > 0
        else:
            own = " ".join(text for depth, text in instructions.items() if depth)
            shared, id = instructions.get(0), str(len(exercises) + 1)
            if shared and not own and _is_mere_task(shared):
                item = Item(line.text)
                is_drill |= item.is_bare
                if is_drill and (item.has_verb or QUESTION.search(item.words)):
                    shared = None
            exercises.append(exercise_of(line.text, id, own or shared, heading))
        last = line
    return exercises


def _is_mere_task(instruction: str) -> bool:
    """Whether it names a task and gives no data. "Solve" does not count: it suits any problem."""
    task = task_of(instruction)
    gives_data = GIVENS.search(instruction) and Item(instruction).has_data
    return task is not None and task.name != "solving" and not gives_data


def rows_of_text(text: str) -> list[Row]:
    if not _LATEX_LIST.search(text):
        if not _BARE_ITEM.search(text):
            return list(rows_of(text))
        text = rf"\begin{{enumerate}}{text}\end{{enumerate}}"
    return _rows_of_file("the list", ".tex", _in_utf8(text))[0]


def _in_utf8(text: str) -> bytes:
    """The byte order mark overrides any other encoding that the text declares."""
    return text.encode("utf-8-sig", errors="replace")


def _rows_of_file(name: str, suffix: str, content: bytes) -> tuple[list[Row], list[str]]:
    """The rows and the warnings. The file stands alone in a folder, so it can include no other."""
    if len(content) > MAX_FILE_BYTES:
        raise Error(f"{name}: larger than the limit of {MAX_FILE_BYTES // 1_000_000} MB")
    with tempfile.TemporaryDirectory() as folder, keeping_typography():
        path = Path(folder).resolve() / f"list{suffix}"
        path.write_bytes(content)
        try:
            readings = [read() for read, _ in formats.pieces(path, path.parent)]
        except Exception as problem:
            raise Error(f"{name}: {cause_of(problem)}") from None
    rows = [
        row for one in readings for document in one.documents for row in rows_of_document(document)
    ]
    return rows, [warning for one in readings for warning in one.warnings]


def _read_rows(rows: Sequence[Row], warnings: Sequence[str]) -> ExerciseList:
    _check_length(sum(len(row.text) for row in rows))
    if len(rows) > _MAX_LINES:
        raise Error(f"the list has more than {_MAX_LINES:,} lines")
    return from_lines(lines_of(rows))._replace(warnings=tuple(warnings))


def _check_length(characters: int) -> None:
    if characters > MAX_CHARACTERS:
        raise Error(f"the list is longer than {MAX_CHARACTERS:,} characters")
