"""The rows of the one tantivy index. Keeping all kinds in it gives an update one commit point.

| Row        | Stored                     | Found by                                |
| ---------- | -------------------------- | --------------------------------------- |
| formula    | its slot in a page         | its key, its terms                      |
| page       | a `Candidate` in each slot | its number                              |
| occurrence | `Occurrence`               | its formula, its place, its context     |
| paragraph  | `Paragraph`                | its formulas, its place, words and math |
| document   | `Header`                   | its key, its file, a record's id        |
| file       | `FileNote`                 | its file                                |

A search needs up to a thousand formulas' trees, and fetching each as a row would be its largest
cost. So they lie in pages, which a snapshot keeps in memory once it has read them.
"""

from collections.abc import Callable, Iterable
from typing import Any, Generic, TypeVar, cast

import msgspec
import tantivy
from msgspec import Raw
from tantivy import (
    DocAddress,
    Filter,
    Occur,
    Order,
    Query,
    Searcher,
    TextAnalyzerBuilder,
    Tokenizer,
)

from mathgrep.store.values import (
    PHRASE_FIELDS,
    Candidate,
    Field,
    FileNote,
    Header,
    Occurrence,
    Paragraph,
)

Value = TypeVar("Value")
Found = list[tuple[Any, DocAddress]]

PAGE_SLOTS = 64
EMPTY_SLOT = Raw(msgspec.msgpack.encode(None))
FEW = 16
_UNSEARCHED = "unsearched"

encode = msgspec.msgpack.Encoder().encode
_decode_candidates = msgspec.msgpack.Decoder(list[Candidate]).decode


def candidates(slots: list[Raw]) -> list[Candidate]:
    """Gathered first and decoded at once, which spares most waits for memory."""
    return _decode_candidates(encode(slots))


def _schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    builder.add_bytes_field("value", stored=True)
    for field in Field:
        detail = "position" if field in PHRASE_FIELDS else "basic"
        builder.add_text_field(field, tokenizer_name="whitespace", index_option=detail)
    builder.add_text_field("trait", tokenizer_name="raw", index_option="basic")
    builder.add_text_field("order", fast=True, tokenizer_name=_UNSEARCHED, index_option="basic")
    builder.add_float_field("weight", fast=True)
    for name in "slot", "owner":
        builder.add_unsigned_field(name, fast=True)
    for name in "holds", "passage":
        builder.add_unsigned_field(name, indexed=True, fast=True)
    for name in "kind", "formula", "page", "mentions", "document", "file", "record":
        builder.add_unsigned_field(name, indexed=True)
    return builder.build()


SCHEMA = _schema()


def prepare(index: tantivy.Index) -> None:
    """Make `order` a column only: the binding has no text field that is not also searchable."""
    index.register_fast_field_tokenizer(_UNSEARCHED, TextAnalyzerBuilder(Tokenizer.raw()).build())
    nothing = TextAnalyzerBuilder(Tokenizer.raw()).filter(Filter.remove_long(0))
    index.register_tokenizer(_UNSEARCHED, nothing.build())


def having(field: str, value: int | str) -> Query:
    return Query.term_query(SCHEMA, field, value, "basic")


def having_any(field: str, values: Iterable[int]) -> Query:
    listed = list(values)
    if len(listed) == 1:  # A set is slow to set up.
        return having(field, *listed)
    return Query.term_set_query(SCHEMA, field, listed)


def all_of(*queries: Query) -> Query:
    return Query.boolean_query([(Occur.Must, query) for query in queries])


def any_of(*queries: Query) -> Query:
    return Query.boolean_query([(Occur.Should, query) for query in queries])


def some(searcher: Searcher, query: Query, limit: int = FEW) -> tuple[Found, int]:
    """A few of the rows, and how many there are."""
    found = searcher.search(query, limit)
    return found.hits, found.count  # type: ignore[attr-defined]


def count(searcher: Searcher, query: Query) -> int:
    return some(searcher, query, 1)[1]


def first(searcher: Searcher, query: Query, limit: int = 1) -> Found:
    return searcher.search(query, limit, count=False).hits


def earliest(searcher: Searcher, query: Query, limit: int) -> Found:
    """Of occurrences, in reading order."""
    return searcher.search(query, limit, False, "order", order=Order.Asc).hits


def every(searcher: Searcher, query: Query) -> Found:
    found, total = some(searcher, query)
    return found if len(found) == total else first(searcher, query, total)


def column(searcher: Searcher, name: str, found: Found) -> list[int]:
    return cast(list[int], searcher.fast_field_values(name, [address for _, address in found]))


class Kind(Generic[Value]):
    """One kind of row, and the type of the value that it stores."""

    def __init__(self, number: int, value_type: type[Value]) -> None:
        self.number, self.value_type = number, value_type
        self.all = having("kind", number)
        self._decode: Callable[[Any], Value] = msgspec.msgpack.Decoder(value_type).decode

    def row(self, value: Value) -> tantivy.Document:
        row = tantivy.Document()
        row.add_unsigned("kind", self.number)
        row.add_bytes("value", encode(value))
        return row

    def load(self, searcher: Searcher, found: Found) -> list[Value]:
        decode, fetch = self._decode, searcher.doc
        return [decode(fetch(address).get_first("value")) for _, address in found]

    def find(self, searcher: Searcher, *queries: Query) -> list[Value]:
        return self.load(searcher, every(searcher, all_of(*queries, self.all)))


PAGE = Kind(1, list[Raw])
OCCURRENCE = Kind(2, Occurrence)
PARAGRAPH = Kind(3, Paragraph)
DOCUMENT = Kind(4, Header)
FILE = Kind(5, FileNote)
KINDS: dict[type, Kind[Any]] = {one.value_type: one for one in (OCCURRENCE, PARAGRAPH, DOCUMENT)}
FORMULA = 6
UNPARSED = 7
"""A second kind that an occurrence has if its formula was not parsed in full."""
