"""The document that every reader returns: words and formulas, with their places in the file."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from mathgrep.documents.kinds import PassageKind

DocumentKind = Literal["file", "record", "formula"]
Notation = Literal["latex", "mathml"]
SpanRole = Literal["title", "strong", "emphasis", "term", "code", "reference", "omitted"]
Box = tuple[float, float, float, float]
"""The left, top, right and bottom of a place on a page, in points from its top left corner."""

LINE_BREAK = "\n"
"""Stands between the parts of an exercise, within the words of its passage."""
CELL_BREAK = "\t"
"""Stands between the cells of a table's row, within the words of its passage."""


class Math(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """An occurrence of a formula in a document, not yet parsed."""

    source: str
    """The formula as the author wrote it, without delimiters."""
    notation: Notation = "latex"
    line: int | None = None
    """The line in the file or notebook cell, or None if the formula has no line of its own."""
    expanded: str | None = None
    """The source with the author's macros expanded (in `notation`), or None if it uses none."""
    column: int | None = None
    """Where the formula begins in its line, in characters from 1, if that is known."""
    display: bool = False
    """Whether the formula stands on a line of its own."""
    label: str | None = None
    number: str | None = None
    """The equation's number without its brackets, if the file states one."""
    page: int | None = None
    box: Box | None = None
    printed: str | None = None
    """The formula's LaTeX, which the index stores so that a hit need not parse it. It is empty if
    it equals the stripped `expanded` or else `source`. Readers leave it None."""


class Block(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """A statement, box, heading, caption or table. It holds one or more passages."""

    kind: PassageKind
    first: int
    """The index of its first passage in the document."""
    word: str | None = None
    """What the document calls such a block, as in "Lemma"."""
    label: str | None = None
    name: str | None = None
    """Its title, as in "Nakayama's lemma". Formulas stand in it between their delimiters."""
    number: str | None = None


class Span(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """A stretch of a passage. Its ends are counted in characters, a formula being one."""

    role: SpanRole
    start: int
    end: int
    target: str | None = None
    """The label that a reference leads to, or what was omitted: "code" or "figure"."""


class Item(Struct, frozen=True, array_like=True, gc=False):
    """The place of a passage in a list."""

    marker: str
    """A bullet or a number as it is printed. It is empty in an item's further paragraphs."""
    depth: int
    """How deeply its list is nested, counted from 1."""


class Passage(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """What a reader would quote: words and formulas, in reading order.

    That is a paragraph with the displays that it introduces and the clauses after them, a heading,
    an item of a list, a row of a table, or a whole exercise.
    """

    parts: tuple[str | Math, ...]
    line: int | None = None
    cell: int | None = None
    """The number of the notebook cell, counted from 1, if the document is a notebook."""
    section: tuple[str, ...] = ()
    """The names of the headings above it, the outermost first."""
    blocks: tuple[Block, ...] = ()
    """The blocks that it stands in, the outermost first."""
    spans: tuple[Span, ...] = ()
    item: Item | None = None
    labels: tuple[str, ...] = ()
    """The labels that lead here, other than those of its blocks and formulas."""
    page: int | None = None
    """The page or slide where it begins, counted from 1."""
    instruction: int | None = None
    """In an exercise, the index of the passage that tells what to do with its group."""
    solution: tuple[int, int] | None = None
    """In an exercise or example, the indexes at which its solution's passages start and stop."""

    @property
    def kind(self) -> PassageKind:
        """The kind of its innermost block. A plain box has the kind of what it stands in."""
        return next((one.kind for one in reversed(self.blocks) if one.kind != "text"), "text")

    @property
    def formulas(self) -> list[Math]:
        return [part for part in self.parts if isinstance(part, Math)]


class SavedMacro(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """An author's macro, as it is kept for queries."""

    name: str
    body: str
    parameters: tuple[tuple[str, ...], ...] = ()
    """For each parameter, the name of its kind and then that kind's settings."""
    final: bool = False
    """Whether the body is a command with its original meaning, even if redefined since."""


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
    macros: tuple[SavedMacro, ...] = ()
    """The author's macros. One that changes its meaning midway is listed with each meaning."""
    fields: str | None = None
    """A record's further fields, as a JSON object."""

    def as_read(self) -> "Document":
        """The document as its reader returned it, without the `printed` forms of its formulas."""

        def bare(part: str | Math) -> str | Math:
            return part if isinstance(part, str) else replace(part, printed=None)

        passages = [replace(one, parts=tuple(map(bare, one.parts))) for one in self.passages]
        return replace(self, passages=tuple(passages))

    def formulas(self) -> Iterator[tuple[int, Math]]:
        """Yields each formula with the index of its passage, in reading order."""
        for index, passage in enumerate(self.passages):
            for part in passage.parts:
                if isinstance(part, Math):
                    yield index, part
