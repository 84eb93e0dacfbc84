"""The document that every reader returns: words and formulas, with their places in the file."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

DocumentKind = Literal["file", "record", "formula"]
Notation = Literal["latex", "mathml"]


class Math(Struct, frozen=True, array_like=True, gc=False):
    """An occurrence of a formula in a document, not yet parsed."""

    source: str
    """The formula as the author wrote it, without delimiters."""
    notation: Notation = "latex"
    line: int | None = None
    """The line in the file or notebook cell, or None if the formula has no line of its own."""
    expanded: str | None = None
    """The source with the author's macros expanded (in `notation`), or None if it uses none."""


class Passage(Struct, frozen=True, array_like=True, gc=False):
    """A paragraph or similar block: plain words and formulas, in reading order."""

    parts: tuple[str | Math, ...]
    line: int | None = None
    cell: int | None = None
    """The number of the notebook cell, counted from 1, if the document is a notebook."""


class Document(Struct, frozen=True, array_like=True, gc=False):
    """A file, or one of the many records, pages or members in a file."""

    passages: tuple[Passage, ...]
    name: str = ""
    """The document's name within its file. It is empty if the document is the whole file."""
    kind: DocumentKind = "file"
    """A "record" is identified by its name alone. A "formula" is a record of one formula."""
    line: int | None = None
    """The line where the document begins, if its file holds many documents."""
    title: str | None = None
    url: str | None = None

    def formulas(self) -> Iterator[tuple[int, Math]]:
        """Yields each formula with the index of its passage, in reading order."""
        for index, passage in enumerate(self.passages):
            for part in passage.parts:
                if isinstance(part, Math):
                    yield index, part
