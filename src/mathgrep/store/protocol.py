"""What every store does, and the values that go in and come out."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from hashlib import blake2b
from typing import NamedTuple, Protocol

from msgspec import Struct

from mathgrep.document import Document, DocumentKind, Math

NO_FILE = ""
"""The file of records that were handed over directly."""

TermsOf = Callable[[list[bytes]], list[str]]
"""Gives each formula's terms, as words with spaces between them, from the formulas' codes."""


def key_of(content: bytes) -> int:
    """A hash that stands for some content, in the 63 bits that every engine can hold."""
    return int.from_bytes(blake2b(content, digest_size=8).digest()) >> 1


def document_key(file: str, name: str) -> int:
    return key_of(f"{file}\0{name}".encode())


class Place(Struct, frozen=True, array_like=True, order=True, gc=False):
    """Where a formula stands. Places sort in reading order."""

    file: str
    start: int
    """The document's line in the file, or 0."""
    name: str
    kind: DocumentKind
    number: int
    """Among the document's formulas, from 1."""

    @property
    def document(self) -> int:
        return document_key(self.file, self.name)


class Occurrence(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    place: Place
    math: Math
    passage: int = 0
    cell: int | None = None


class Candidate(Struct, frozen=True, array_like=True, gc=False):
    """A distinct formula."""

    code: bytes
    first: Place


class Mention(Struct, frozen=True, array_like=True, gc=False):
    """An occurrence, and the distinct formula that occurs there."""

    occurrence: Occurrence
    formula: int
    code: bytes
    parsed: bool


class Entry(Struct, frozen=True, array_like=True, gc=False):
    """A document that is ready to be stored."""

    file: str
    key: int
    digest: int
    document: Document
    mentions: list[Mention]


class Version(Struct, frozen=True, gc=False):
    """Enough of a stored document to tell whether it has changed or moved."""

    digest: int
    line: int | None


class Totals(NamedTuple):
    documents: int
    formulas: int
    """Occurrences."""
    distinct: int
    unparsed: int
    """Occurrences with an unknown command, or kept as symbols only."""


class Snapshot(Protocol):
    """The index as of one commit."""

    def totals(self) -> Totals: ...

    def frequencies(self, terms: Sequence[str]) -> tuple[list[int], int]:
        """Roughly how many distinct formulas have each term, and how many there are in all."""

    def candidates(self, terms: Sequence[tuple[str, float]], limit: int) -> list[Candidate]:
        """The formulas that have most of these weighted terms for their size, the best first."""

    def having_all(self, terms: Sequence[str], limit: int) -> list[Candidate]:
        """The formulas that have every one of these terms, the smallest first."""

    def formula(self, key: int) -> list[Candidate]:
        """The formula whose code has this key, if there is one."""

    def occurrences(self, formula: int, limit: int) -> tuple[list[Occurrence], int]:
        """A formula's first occurrences, and how many it has."""

    def header(self, document: int) -> Document:
        """A document without its passages."""

    def stamps(self) -> dict[str, bytes]:
        """Every indexed file, with what its writer noted about it."""

    def versions(self, file: str) -> dict[str, Version]:
        """A file's documents, by name."""

    def count_documents(self, file: str) -> int: ...

    def records_named(self, name: str) -> dict[str, Version]:
        """The records with this id, by file."""


class Writer(Protocol):
    """One update, which searches see whole or not at all."""

    @property
    def before(self) -> Snapshot: ...

    def add(self, entries: Sequence[Entry]) -> None:
        """Store new documents. Over the whole update they come in the order of their places."""

    def remove(self, document: int) -> None:
        """Drop a document that was there before; one that is added after this stays."""

    def stamp(self, file: str, stamp: bytes | None) -> None:
        """Note something about a file or, given None, forget the file."""


class Store(Protocol):
    def snapshot(self) -> Snapshot:
        """The latest commit."""

    def update(self, terms_of: TermsOf) -> AbstractContextManager[Writer]:
        """Begin an update, creating the index if need be. It commits unless the block raises."""
