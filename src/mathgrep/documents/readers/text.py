"""Reads plain text: paragraphs of words, with formulas between delimiters."""

from pathlib import Path

from mathgrep.documents.document import Document, Passage
from mathgrep.documents.readers.decoding import read_text
from mathgrep.documents.readers.passages import Passages
from mathgrep.documents.readers.piece import Reading


def read(path: Path, root: Path) -> Reading:
    return Reading([read_prose(read_text(path), 1)])


def read_prose(text: str, line: int | None = None) -> Document:
    passages = Passages()
    passages.prose(text, line, whole_lines=line is not None)
    return passages.document()


def passages_of(text: str, line: int | None = None) -> tuple[Passage, ...]:
    return read_prose(text, line).passages
