"""The rows that every store keeps, and the columns that they are found by.

| Kind       | Value           | Columns beside `kind` and `file`                                |
| ---------- | --------------- | --------------------------------------------------------------- |
| document   | `Header`        | `document`, `record`, `tag`                                     |
| passage    | `StoredPassage` | `document`, `passage`, `facet`, `label`, `mentions` (formulas)  |
| occurrence | `Occurrence`    | `document`, `passage`, `facet`, `formula`                       |
| macro      | `StoredMacro`   | `document`, `macro` (its name), `meaning`                       |
| vector     | `StoredVector`  | `document`, `vector` (its key and its digest)                   |
| file       | `FileStamp`     |                                                                 |

Each engine keeps the distinct formulas in a way of its own.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from types import MappingProxyType
from typing import Any, Generic, TypeVar

from msgspec import Struct, msgpack

from mathgrep.store.fields import facets_of
from mathgrep.store.values import (
    LONGEST_LABEL,
    AnalysedDocument,
    AnalysedOccurrence,
    FileStamp,
    Header,
    Occurrence,
    StoredMacro,
    StoredPassage,
    StoredVector,
    Tokens,
    facet,
    record_key,
)

Value = TypeVar("Value")
Selection = Mapping[str, Collection[int] | Collection[str]]
"""Selects the rows that have, in each of these columns, one of the values given for it."""

encode = msgpack.Encoder().encode


class Kind(Generic[Value]):
    """One kind of row, and the type of the value that such a row stores."""

    def __init__(self, name: str, value_type: type[Value], formula_column: str = "") -> None:
        self.name, self.formula_column = name, formula_column
        self.decode: Callable[[Any], Value] = msgpack.Decoder(value_type).decode


DOCUMENT = Kind("document", Header)
PASSAGE = Kind("passage", StoredPassage, "mentions")
OCCURRENCE = Kind("occurrence", Occurrence, "formula")
MACRO = Kind("macro", StoredMacro)
VECTOR = Kind("vector", StoredVector)
FILE = Kind("file", FileStamp)

UNPARSED = "unparsed"
"""An occurrence's row also has this kind if its formula was not parsed in full."""
BARE = "bare"
"""An occurrence's row also has this kind if it is a whole record with no words, so no passage."""
_TEXT_FACET = facet("kind", "text")


class Row(Struct, frozen=True, gc=False):
    kinds: list[str]
    value: Header | StoredPassage | Occurrence | StoredMacro | StoredVector
    columns: Mapping[str, Collection[int]]
    tokens: Tokens | None = None
    keywords: Mapping[str, Collection[str]] = MappingProxyType({})
    """The columns whose values are text."""


def rows_of(document: AnalysedDocument, file: int) -> Iterator[Row]:
    """The rows of a document whose file has this key."""
    header, home = document.header, {"document": (document.key,), "file": (file,)}
    record = () if header.kind == "file" else (record_key(header.name),)
    value = Header(document.file, document.digest, header)
    yield Row([DOCUMENT.name], value, {"record": record, **home}, None, {"tag": document.tags})
    for macro, meaning in document.macros:
        names = {"macro": (macro.macro.name,)}
        yield Row([MACRO.name], macro, {"meaning": (meaning,), **home}, keywords=names)
    own = facets_of(header.fields) if header.fields else ()
    # A record that is a formula alone has no passage row, and counts as plain text.
    facets = [] if document.passages else [{"facet": (_TEXT_FACET, *own)}]
    for stored, _ in document.passages:
        facets.append({"facet": (facet("kind", stored.passage.kind), *own)})
    mentions: dict[int, set[int]] = defaultdict(set)
    for one in document.occurrences:
        passage = one.occurrence.passage
        mentions[passage].add(one.formula)
        kinds = [OCCURRENCE.name] if one.parsed else [OCCURRENCE.name, UNPARSED]
        if not document.passages:
            kinds.append(BARE)
        columns: dict[str, Collection[int]] = {
            "formula": (one.formula,),
            "passage": (passage,),
            **home,
        }
        yield Row(kinds, one.occurrence, columns, one.tokens, facets[passage])
    for stored, tokens in document.passages:
        columns = {"mentions": mentions[stored.index], "passage": (stored.index,), **home}
        keywords = {"label": _labels(stored), **facets[stored.index]}
        yield Row([PASSAGE.name], stored, columns, tokens, keywords)
    for vector in document.vectors:
        yield Row([VECTOR.name], vector, {"vector": {vector.key, vector.digest}, **home})


def first_occurrences(documents: Iterable[AnalysedDocument]) -> dict[int, AnalysedOccurrence]:
    """The first occurrence of each distinct formula, by the formula's key."""
    found: dict[int, AnalysedOccurrence] = {}
    for document in documents:
        for one in document.occurrences:
            found.setdefault(one.formula, one)
    return found


def _labels(stored: StoredPassage) -> set[str]:
    """The labels that lead to a passage: its own, its formulas', and those of blocks it begins."""
    passage = stored.passage
    labels = [*passage.labels, *[math.label for math in passage.formulas]]
    labels += [block.label for block in passage.blocks if block.first == stored.index]
    return {label for label in labels if label and len(label) <= LONGEST_LABEL}
