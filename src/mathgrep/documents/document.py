"""A document as every reader gives it: words and formulas, with their places."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

DocumentKind = Literal["file", "record", "formula"]
Notation = Literal["latex", "mathml"]


class Math(Struct, frozen=True, array_like=True, gc=False):
    """A formula where it stands, not yet parsed."""

    source: str
    """As the author wrote it, without delimiters."""
    notation: Notation = "latex"
    line: int | None = None
    """Of the file, or of the notebook's cell. None where the document's own line says it all."""
    expanded: str | None = None
    """The source with the author's macros expanded, where it uses any."""


class Passage(Struct, frozen=True, array_like=True, gc=False):
    """A paragraph or its like: plain words and formulas, in reading order."""

    parts: tuple[str | Math, ...]
    line: int | None = None
    cell: int | None = None
    """In a notebook, the cell's number, from 1."""


class Document(Struct, frozen=True, array_like=True, gc=False):
    """A file, or one of the many records, pages or members in a file."""

    passages: tuple[Passage, ...]
    name: str = ""
    """Its name within the file; empty if it is the whole file."""
    kind: DocumentKind = "file"
    """A record is known by its name alone; a "formula" is a record that is just one formula."""
    line: int | None = None
    """Where it begins in its file, if it is one of many there."""
    title: str | None = None
    url: str | None = None

    def formulas(self) -> Iterator[tuple[int, Math]]:
        """Each formula in reading order, after the index of its passage."""
        for index, passage in enumerate(self.passages):
            for part in passage.parts:
                if isinstance(part, Math):
                    yield index, part
