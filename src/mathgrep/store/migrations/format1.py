"""Reads format 1, from the rows of either store.

The structs here are the values as format 1 encoded them, and must never change. Fields at the end
that a rebuild does not need are left out, and the decoder skips them.
"""

import logging
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import islice
from typing import Any, Literal, Protocol, TypeVar

from msgspec import Struct, msgpack
from msgspec.structs import replace

from mathgrep.documents.document import Document, Math, Passage
from mathgrep.store.rows import Kind
from mathgrep.store.values import document_key, key_of

Value = TypeVar("Value")

_DOCUMENTS_AT_ONCE = 1000


class _Math(Struct, frozen=True, array_like=True, gc=False):
    source: str
    notation: Literal["latex", "mathml"]
    line: int | None
    expanded: str | None


class _Passage(Struct, frozen=True, array_like=True, gc=False):
    parts: tuple[str | _Math, ...]
    line: int | None = None
    cell: int | None = None


class _Document(Struct, frozen=True, array_like=True, gc=False):
    passages: tuple[_Passage, ...]
    name: str
    kind: Literal["file", "record", "formula"]
    line: int | None
    title: str | None
    url: str | None


class _Header(Struct, frozen=True, array_like=True, gc=False):
    file: str
    digest: int
    document: _Document


class _Place(Struct, frozen=True, array_like=True, gc=False):
    file: str
    start: int
    name: str


class _Occurrence(Struct, frozen=True, array_like=True, gc=False):
    place: _Place
    math: _Math


class _Paragraph(Struct, frozen=True, array_like=True, gc=False):
    place: _Place
    index: int
    passage: _Passage


class _FileNote(Struct, frozen=True, array_like=True, gc=False):
    file: str
    stamp: bytes


class _Stamp(Struct, frozen=True, array_like=True):
    signatures: Any
    warnings: Any
    origin: str | None


DOCUMENT = Kind("document", _Header)
PARAGRAPH = Kind("paragraph", _Paragraph)
OCCURRENCE = Kind("occurrence", _Occurrence)
FILE = Kind("file", _FileNote)
INTENT = Kind("intent", list[_Place])
MCAT_TRAIT = "mcat"


class Rows(Protocol):
    """The rows of format 1 in one engine."""

    def find(self, kind: Kind[Value], documents: Collection[int] | None = None) -> Iterable[Value]:
        """The values of all rows of a kind, or of those that belong to these documents."""

    def count(self, kind: Kind[Any]) -> int: ...

    def has_trait(self, trait: str) -> bool: ...


class Format1Index:
    def __init__(self, rows: Rows, *, in_order: bool) -> None:
        """With `in_order`, documents are sorted by place, which keeps all headers in memory."""
        self._rows, self._in_order = rows, in_order
        self.document_count, self.formula_count = rows.count(DOCUMENT), rows.count(OCCURRENCE)
        self.has_mcat = rows.has_trait(MCAT_TRAIT)
        self._interrupted = {(at.file, at.name) for places in rows.find(INTENT) for at in places}

    def origins(self) -> dict[str, str | None]:
        # A file whose first update was interrupted has an empty stamp.
        return {
            file: msgpack.decode(stamp, type=_Stamp).origin if stamp else None
            for file, stamp in self.stamps().items()
        }

    def stamps(self) -> dict[str, bytes]:
        return {note.file: note.stamp for note in self._rows.find(FILE)}

    def documents(self) -> Iterator[tuple[str, Document]]:
        found = self._rows.find(DOCUMENT)
        headers = iter(sorted(found, key=_place) if self._in_order else found)
        half_written = 0
        while some := list(islice(headers, _DOCUMENTS_AT_ONCE)):
            for header, document in zip(some, self._with_passages(some), strict=True):
                was_interrupted = (header.file, document.name) in self._interrupted
                if was_interrupted and _digest(document) != header.digest:
                    half_written += 1
                else:
                    yield header.file, _current(document)
        if half_written:
            logging.getLogger("mathgrep").warning(
                "left out %d document(s) that an interrupted update had only half written;"
                " run that update again",
                half_written,
            )

    def _with_passages(self, headers: list[_Header]) -> Iterator[_Document]:
        """A formula record with no title has no paragraph, so its occurrence is read."""
        formulas: list[int] = []
        texts: list[int] = []
        for header in headers:
            is_bare = header.document.kind == "formula" and not header.document.title
            (formulas if is_bare else texts).append(document_key(header.file, header.document.name))
        passages = defaultdict[tuple[str, str], dict[int, _Passage]](dict)
        for one in self._rows.find(OCCURRENCE, formulas) if formulas else ():
            passages[one.place.file, one.place.name][0] = _Passage((one.math,))
        for row in self._rows.find(PARAGRAPH, texts) if texts else ():
            passages[row.place.file, row.place.name][row.index] = row.passage
        for header in headers:
            own = passages[header.file, header.document.name]
            yield replace(header.document, passages=tuple(own[index] for index in sorted(own)))


def dependencies(stamp: bytes) -> Iterable[str]:
    """The files that were read for the file that has this stamp."""
    signatures = msgpack.decode(stamp, type=_Stamp).signatures if stamp else {}
    return (file for file, signature in signatures.items() if signature)


def _place(header: _Header) -> tuple[str, int, str]:
    return header.file, header.document.line or 0, header.document.name


def _digest(document: _Document) -> int:
    """The digest that the header of this document has if no row of it is missing."""
    return key_of(msgpack.encode(replace(document, line=None)))


def _current(old: _Document) -> Document:
    passages = tuple(
        Passage(parts=tuple(map(_current_part, one.parts)), line=one.line, cell=one.cell)
        for one in old.passages
    )
    return Document(
        passages=passages, name=old.name, kind=old.kind, line=old.line, title=old.title, url=old.url
    )


def _current_part(old: str | _Math) -> str | Math:
    if isinstance(old, str):
        return old
    return Math(source=old.source, notation=old.notation, line=old.line, expanded=old.expanded)
