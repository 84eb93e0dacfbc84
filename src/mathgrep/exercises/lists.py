"""Reads a pasted list, or an uploaded file, into exercises."""

import re
import tempfile
from collections.abc import Iterable
from pathlib import Path

from mathgrep.display.markdown import latex_of
from mathgrep.documents.readers import formats
from mathgrep.exercises.exercise import Exercise, ExerciseList, Line
from mathgrep.exercises.pieces import exercise_of
from mathgrep.runtime.errors import Error

MAX_EXERCISES = 1000
MAX_FILE_BYTES = 10_000_000
FILE_SUFFIXES = (".docx", ".odt", ".pdf", ".tex", ".md", ".html", ".txt")
"""The kinds of file that `read_file` reads."""

_NUMBERING = re.compile(r"\s*(\(?(?:\d{1,4}|[a-z])[.)]\s+)?(.*)")


def read_list(text: str) -> ExerciseList:
    """Reads a list in plain text."""
    found = (_NUMBERING.match(line) for line in text.splitlines() if line.strip())
    lines = [Line("exercise", one[2], (one[1] or "").strip()) for one in found if one]
    is_numbered = any(line.number for line in lines)
    return from_lines(
        line._replace(role="instruction") if is_numbered and not line.number else line
        for line in lines
    )


def read_html(html: str) -> ExerciseList:
    """Reads the HTML that a browser puts on the clipboard."""
    return read_file("clipboard.html", html.encode())


def read_file(name: str, content: bytes) -> ExerciseList:
    """Reads an uploaded file, whose name tells its format. The file is not kept."""
    suffix = Path(name).suffix.lower()
    if len(content) > MAX_FILE_BYTES or suffix not in FILE_SUFFIXES:
        raise Error("the file is too large, or not a Word, PDF or LaTeX file")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"list{suffix}")
        path.write_bytes(content)
        documents = [one for read, _ in formats.pieces(path, path.parent) for one in read()[0]]
    rows = [
        (f"{passage.item.marker} " if passage.item else "")
        + "".join(one if isinstance(one, str) else f"${latex_of(one)}$" for one in passage.parts)
        for document in documents
        for passage in document.passages
    ]
    return read_list("\n".join(rows))


def from_lines(lines: Iterable[Line]) -> ExerciseList:
    """Makes the exercises of these lines, whose roles and texts a teacher may have corrected.

    The exercises' ids count from "1".
    """
    lines, exercises = tuple(lines), list[Exercise]()
    if sum(line.role == "exercise" for line in lines) > MAX_EXERCISES:
        raise Error(f"the list has more than {MAX_EXERCISES:,} exercises")
    heading = instruction = None
    for line in lines:
        if line.role == "heading":
            heading, instruction = line.text, None
        elif line.role == "instruction":
            instruction = line.text
        else:
            exercises.append(exercise_of(line.text, str(len(exercises) + 1), instruction, heading))
    return ExerciseList(lines, tuple(exercises))
