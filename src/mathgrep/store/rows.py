"""The rows that every store keeps, and the columns that they are found by.

| Kind       | Value           | Columns beside `kind`                                    |
| ---------- | --------------- | -------------------------------------------------------- |
| document   | `Header`        | `document`, `file`, `record`, `tag`                      |
| passage    | `StoredPassage` | `document`, `file`, `passage`, `mentions` (its formulas) |
| occurrence | `Occurrence`    | `document`, `file`, `passage`, `formula`                 |
| file       | `FileStamp`     | `file`                                                   |

Each engine keeps the distinct formulas in a way of its own.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Any, Generic, NamedTuple, TypeVar

from msgspec import msgpack

from mathgrep.store.values import (
    AnalysedDocument,
    FileStamp,
    Header,
    Occurrence,
    StoredPassage,
    Tokens,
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
FILE = Kind("file", FileStamp)

UNPARSED = "unparsed"
"""An occurrence's row also has this kind if its formula was not parsed in full."""
BARE = "bare"
"""An occurrence's row also has this kind if it is a whole record with no words, so no passage."""


class Row(NamedTuple):
    kinds: list[str]
    value: Header | StoredPassage | Occurrence
    columns: Mapping[str, Collection[int]]
    tokens: Tokens | None = None
    tags: Collection[str] = ()


def rows_of(document: AnalysedDocument, file: int) -> Iterator[Row]:
    """The rows of a document whose file has this key."""
    header, home = document.header, {"document": (document.key,), "file": (file,)}
    record = () if header.kind == "file" else (record_key(header.name),)
    value = Header(document.file, document.digest, header)
    yield Row([DOCUMENT.name], value, {"record": record, **home}, tags=document.tags)
    mentions = defaultdict[int, set[int]](set)
    for one in document.occurrences:
        passage = one.occurrence.passage
        mentions[passage].add(one.formula)
        kinds = [OCCURRENCE.name, *[UNPARSED] * (not one.parsed), *[BARE] * (not document.passages)]
        columns = {"formula": (one.formula,), "passage": (passage,), **home}
        yield Row(kinds, one.occurrence, columns, one.tokens)
    for stored, tokens in document.passages:
        place = {"passage": (stored.index,), **home}
        yield Row([PASSAGE.name], stored, {"mentions": mentions[stored.index], **place}, tokens)
