"""The values that go into a store and come out of it, and the keys that stand for them."""

from enum import StrEnum
from hashlib import blake2b
from typing import NamedTuple

from msgspec import Struct

from mathgrep.documents.document import Document, DocumentKind, Math, Passage, SavedMacro

NO_FILE = ""
"""Stands for the file of a record that a program added directly."""

NOTE = "\0"
"""Begins the name of a stamp that belongs to no file, but is a note about the index."""
SITES = f"{NOTE}sites"
"""The name of the note that tells where folders are published."""

MCAT = "mcat"
"""The tag of a document whose formulas have MCAT's fields."""

ENCODED = "encoded "
"""Begins the tag of a document that has vectors. The rest of the tag tells their model."""

WHOLE_DOCUMENT = -1
"""Stands for the index of a passage, in the key of a document's own vector."""

LONGEST_LABEL = 200
"""A longer label cannot be searched for."""

Facets = tuple[frozenset[str], ...]
"""A filter on passages and occurrences. A row passes if it has some facet of each of these sets."""

_EMPTY_HASH = blake2b(digest_size=8)


def facet(name: str, value: str) -> str:
    """A fact about a passage and its formulas that a search can require, such as its kind."""
    return f"{name}={value}"


def key_of(content: bytes) -> int:
    """A hash that stands for some content, in the 63 bits that every engine can hold."""
    hashed = _EMPTY_HASH.copy()  # This is faster than making one.
    hashed.update(content)
    return int.from_bytes(hashed.digest()) >> 1


def file_key(file: str) -> int:
    return key_of(file.encode())


def record_key(name: str) -> int:
    return key_of(name.encode())


def document_key(file: str, name: str) -> int:
    return key_of(f"{file}\0{name}".encode())


def vector_key(model: str, document: int, passage: int) -> int:
    return key_of(f"{model} {document} {passage}".encode())


class Field(StrEnum):
    """A field of tokens that is searched. A store splits it at spaces, and does nothing else."""

    # A passage has these two.
    WORDS = "words"
    MATH = "math"
    # An occurrence has the rest.
    CONTEXT = "context"
    DESCRIPTIONS = "descriptions"
    INHERITED = "inherited"
    OPATHS = "opaths"
    UPATHS = "upaths"
    SISTERS = "sisters"


PASSAGE_FIELDS = Field.WORDS, Field.MATH
MCAT_FIELDS = Field.OPATHS, Field.UPATHS, Field.SISTERS
PHRASE_FIELDS = Field.WORDS, Field.CONTEXT
"""The fields that keep their tokens' positions."""


class Place(Struct, frozen=True, array_like=True, order=True, gc=False):
    """Where a formula stands. Places sort in reading order."""

    file: str
    start: int
    """The document's line in the file, or 0."""
    name: str
    kind: DocumentKind
    number: int
    """The formula's number in its document, from 1. It is 0 in the place of a passage."""

    @staticmethod
    def of(file: str, document: Document, number: int = 0) -> "Place":
        return Place(file, document.line or 0, document.name, document.kind, number)

    @property
    def document(self) -> int:
        return document_key(self.file, self.name)

    @property
    def order(self) -> str:
        """Text that sorts as the places do."""
        return f"{self.file}\0{self.start:010}{self.name}\0{self.number:09}"


class Occurrence(Struct, frozen=True, array_like=True, gc=False):
    """A formula at one place in a document."""

    place: Place
    math: Math
    passage: int = 0
    descriptions: tuple[str, ...] = ()
    legend: tuple[tuple[int, int], ...] = ()
    """The passage and number of each formula that glosses one of its symbols, the nearest first."""
    cell: int | None = None
    gloss: str | None = None
    """The description that is shown, if any is confident enough."""


class Occurrences(NamedTuple):
    """The first few occurrences of a formula in reading order, and how many it has."""

    first: list[Occurrence]
    total: int


class StoredPassage(Struct, frozen=True, array_like=True, gc=False):
    """A passage, with its document's place and its own index among that document's passages."""

    place: Place
    index: int
    passage: Passage


class StoredMacro(Struct, frozen=True, array_like=True, gc=False):
    """One of a document's macros, with its index among them."""

    place: Place
    macro: SavedMacro
    index: int


class StoredVector(Struct, frozen=True, array_like=True, gc=False):
    """What an encoder made of a passage or a document. It is found by its key and by its digest."""

    key: int
    digest: int
    """A hash of the model and of the text that was encoded."""
    vector: bytes


class Tokens(Struct, frozen=True, array_like=True, gc=False):
    """The tokens that a passage or an occurrence is found by."""

    fields: dict[Field, str]
    length_norm: float
    """The row's score is multiplied by this factor, from 1 to 30. Shorter rows get higher ones."""
    prior: float = 1.0
    """Another such factor. It is higher for a row that is likely to state something."""


class AnalysedOccurrence(Struct, frozen=True, array_like=True, gc=False):
    """An occurrence that is ready to be stored, with the distinct formula that occurs there."""

    occurrence: Occurrence
    formula: int
    code: bytes
    fingerprints: list[int]
    """The terms that stand for the formula's value, which cannot be derived from its code."""
    parsed: bool
    tokens: Tokens | None


class AnalysedDocument(Struct, frozen=True, array_like=True, gc=False):
    """A document that is ready to be stored."""

    file: str
    key: int
    digest: int
    header: Document
    tags: tuple[str, ...]
    """Facts that a search needs to know of the index, such as that it has text in French."""
    passages: list[tuple[StoredPassage, Tokens]]
    occurrences: list[AnalysedOccurrence]
    macros: list[tuple[StoredMacro, int]] = []
    """Each macro with a hash of its meaning, which includes that of the macros that it uses."""
    vectors: list[StoredVector] = []


class Version(Struct, frozen=True, gc=False):
    """Enough of a stored document to tell whether it has changed or moved."""

    digest: int
    line: int | None


HALF_WRITTEN = Version(digest=-1, line=None)
"""The version of a document that an interrupted update left, in a store without transactions."""


class Header(Struct, frozen=True, array_like=True, gc=False):
    """A document without its passages, as it is stored."""

    file: str
    digest: int
    document: Document

    @property
    def version(self) -> Version:
        return Version(self.digest, self.document.line)

    @property
    def place(self) -> Place:
        return Place.of(self.file, self.document)


class FileStamp(Struct, frozen=True, array_like=True, gc=False):
    """A file, and what indexing noted in order to tell later whether it has changed."""

    file: str
    stamp: bytes


class Totals(NamedTuple):
    """What the index holds."""

    documents: int
    formulas: int
    """How many occurrences of formulas there are."""
    distinct: int
    unparsed: int
    """How many occurrences have an unknown command, or are kept as symbols only."""


class Scope(NamedTuple):
    """A part of the index: whole files, and single documents of other files."""

    files: frozenset[str]
    documents: frozenset[tuple[str, str]]
    """Each of these is given as its file and its name."""

    @staticmethod
    def union(scopes: "list[Scope]") -> "Scope":
        files, documents = zip(*scopes, strict=True)
        return Scope(frozenset().union(*files), frozenset().union(*documents))

    def holds(self, place: Place) -> bool:
        return place.file in self.files or (place.file, place.name) in self.documents
