"""What goes into a store, and what comes out."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from enum import StrEnum
from hashlib import blake2b
from typing import Generic, NamedTuple, TypeVar

from msgspec import Struct

from mathgrep.documents.document import Document, DocumentKind, Math, Passage

Row = TypeVar("Row")

NO_FILE = ""
"""The file of records that were handed over directly."""


def key_of(content: bytes) -> int:
    """A hash that stands for some content, in the 63 bits that every engine can hold."""
    return int.from_bytes(blake2b(content, digest_size=8).digest()) >> 1


def file_key(file: str) -> int:
    return key_of(file.encode())


def record_key(name: str) -> int:
    return key_of(name.encode())


def document_key(file: str, name: str) -> int:
    return key_of(f"{file}\0{name}".encode())


class Field(StrEnum):
    """Where tokens are searched for. A store splits them at spaces, and does nothing else."""

    TERMS = "terms"  # Of a distinct formula.
    WORDS = "words"  # This and the next are a paragraph's.
    MATH = "math"
    CONTEXT = "context"  # The rest are an occurrence's.
    DESCRIPTIONS = "descriptions"
    INHERITED = "inherited"
    OPATHS = "opaths"
    UPATHS = "upaths"
    SISTERS = "sisters"


PARAGRAPH_FIELDS = Field.WORDS, Field.MATH
MCAT_FIELDS = Field.OPATHS, Field.UPATHS, Field.SISTERS
PHRASE_FIELDS = Field.WORDS, Field.CONTEXT
"""Those that keep the tokens' order."""


class Place(Struct, frozen=True, array_like=True, order=True, gc=False):
    """Where a formula stands. Places sort in reading order."""

    file: str
    start: int
    """The document's line in the file, or 0."""
    name: str
    kind: DocumentKind
    number: int
    """Among the document's formulas, from 1; or 0 for a place that is no formula's."""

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


class Candidate(Struct, frozen=True, array_like=True, gc=False):
    """A distinct formula."""

    code: bytes
    first: Place


class Occurrence(Struct, frozen=True, array_like=True, gc=False):
    place: Place
    math: Math
    passage: int = 0
    descriptions: tuple[str, ...] = ()
    children: tuple[tuple[int, int], ...] = ()
    """The passage and number of each formula whose descriptions it inherits, the nearest first."""
    cell: int | None = None


class Paragraph(Struct, frozen=True, array_like=True, gc=False):
    """A passage, and which of which document it is."""

    place: Place
    index: int
    passage: Passage


class Text(Struct, frozen=True, array_like=True, gc=False):
    """What a paragraph or an occurrence is found by."""

    tokens: dict[Field, str]
    weight: float
    """From 1 to 30, a factor on its every score."""


class Mention(Struct, frozen=True, array_like=True, gc=False):
    """An occurrence, and the distinct formula that occurs there."""

    occurrence: Occurrence
    formula: int
    code: bytes
    values: str
    """Further terms of the formula, which its code alone does not give."""
    parsed: bool
    text: Text | None


class Entry(Struct, frozen=True, array_like=True, gc=False):
    """A document that is ready to be stored."""

    file: str
    key: int
    digest: int
    header: Document
    traits: tuple[str, ...]
    """What a search has to know that the index holds, such as the document's language."""
    paragraphs: list[tuple[Paragraph, Text]]
    mentions: list[Mention]

    def formulas_by_passage(self) -> defaultdict[int, set[int]]:
        formulas = defaultdict(set)
        for mention in self.mentions:
            formulas[mention.occurrence.passage].add(mention.formula)
        return formulas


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


class FileNote(Struct, frozen=True, array_like=True, gc=False):
    file: str
    stamp: bytes


class Totals(NamedTuple):
    documents: int
    formulas: int
    """Occurrences."""
    distinct: int
    unparsed: int
    """Occurrences with an unknown command, or kept as symbols only."""


class Scope(NamedTuple):
    files: frozenset[str]
    documents: frozenset[tuple[str, str]]
    """Others, each as its file and its name."""

    def holds(self, place: Place) -> bool:
        return place.file in self.files or (place.file, place.name) in self.documents


class Keyed(NamedTuple):
    """The formulas whose codes have these keys, in any order."""

    keys: Collection[int]


class HavingAll(NamedTuple):
    """The formulas that have every one of these terms, the smallest first."""

    terms: Sequence[str]
    limit: int


class HavingMost(NamedTuple):
    """The formulas that have most of these weighted terms for their size, the best first."""

    terms: Sequence[tuple[str, float]]
    limit: int


Lookup = Keyed | HavingAll | HavingMost


class TextQuery(NamedTuple):
    """A row scores the weights of the tokens that it has, times its own weight.

    The engines' own BM25 is no use here: tantivy sets a row's length against the mean over rows
    of all kinds.
    """

    tokens: Sequence[tuple[Field, str, float]]
    phrases: Sequence[tuple[Field, Sequence[Sequence[str]]]] = ()
    """Each must be there, in one of its spellings."""
    formulas: Collection[int] | None = None
    """If given, one of these must be there."""
    weighted: bool = True
    """Whether the rows' own weights count."""


class Matches(NamedTuple, Generic[Row]):
    """Rows by falling score, as columns. A whole row is fetched only when it is wanted."""

    scores: Sequence[float]
    documents: Sequence[int]
    passages: Sequence[int]
    formulas: Sequence[int]
    """Of occurrences only."""
    row: Callable[[int], Row]
