"""Rows in tantivy: their schema, and the calls that select and read them.

All kinds of row are in one tantivy index, so that an update has one commit point.
"""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any, cast

import tantivy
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

from mathgrep.store.rows import DOCUMENT, Kind, Selection, Value, encode
from mathgrep.store.values import PHRASE_FIELDS, Field

Found = list[tuple[Any, DocAddress]]

FEW = 16
"""Up to this many rows are simply fetched, without first being counted or sorted by tantivy."""
SMALLEST_HEAP_BYTES = 15_000_000
_MOST_CLAUSES = 500
"""A query for a set of terms takes half a millisecond to set up, so up to this many terms get a
clause each."""
_UNSEARCHED = "unsearched"


def _schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    builder.add_bytes_field("value", stored=True)
    for field in Field:
        detail = "position" if field in PHRASE_FIELDS else "basic"
        builder.add_text_field(field, tokenizer_name="whitespace", index_option=detail)
    for name in "kind", "tag", "facet", "label", "macro":
        builder.add_text_field(name, tokenizer_name="raw", index_option="basic")
    builder.add_text_field("order", fast=True, tokenizer_name=_UNSEARCHED, index_option="basic")
    for name in "length_norm", "prior":
        builder.add_float_field(name, fast=True)
    for name in "document", "passage", "formula", "meaning":
        builder.add_unsigned_field(name, indexed=True, fast=True)
    for name in "mentions", "file", "record", "vector":
        builder.add_unsigned_field(name, indexed=True)
    return builder.build()


SCHEMA = _schema()


def open_index(folder: Path) -> tantivy.Index:
    index = tantivy.Index.open(str(folder))
    index.config_reader("manual")
    return index


def prepare(index: tantivy.Index) -> None:
    """Make `order` a column only: the binding has no text field that is not also searchable."""
    index.register_fast_field_tokenizer(_UNSEARCHED, TextAnalyzerBuilder(Tokenizer.raw()).build())
    nothing = TextAnalyzerBuilder(Tokenizer.raw()).filter(Filter.remove_long(0))
    index.register_tokenizer(_UNSEARCHED, nothing.build())


def new_row(kinds: Sequence[str], value: object) -> tantivy.Document:
    row = tantivy.Document()
    for kind in kinds:
        row.add_text("kind", kind)
    row.add_bytes("value", encode(value))
    return row


def having(field: str, value: int | str) -> Query:
    return Query.term_query(SCHEMA, field, value, "basic")


def having_any(field: str, values: Collection[int | str]) -> Query:
    if len(values) == 1:
        return having(field, *values)
    if len(values) <= _MOST_CLAUSES:
        return any_of(*[having(field, value) for value in values])
    return Query.term_set_query(SCHEMA, field, list(values))


def all_of(*queries: Query) -> Query:
    return Query.boolean_query([(Occur.Must, query) for query in queries])


def any_of(*queries: Query) -> Query:
    return Query.boolean_query([(Occur.Should, query) for query in queries])


def clauses(selection: Selection) -> list[Query]:
    return [having_any(column, values) for column, values in selection.items()]


def some(searcher: Searcher, query: Query, limit: int = FEW) -> tuple[Found, int]:
    """A few of the matching rows, and how many there are."""
    found = searcher.search(query, limit)
    return found.hits, found.count  # type: ignore[attr-defined]


def first(searcher: Searcher, query: Query, limit: int) -> Found:
    return searcher.search(query, limit, count=False).hits


def earliest(searcher: Searcher, query: Query, limit: int) -> tuple[Found, int]:
    """The matching occurrences that come first in reading order, and how many there are."""
    found = searcher.search(query, limit, True, "order", order=Order.Asc)
    return found.hits, found.count  # type: ignore[attr-defined]


def grouped(searcher: Searcher, name: str, keys: Sequence[int], most: int) -> dict[int, Found]:
    """The rows with each of these values in a column. No value has more than `most` rows."""
    groups: dict[int, Found] = {key: [] for key in keys}
    if keys:
        found = first(
            searcher, having_any(name, keys), min(len(keys) * most, searcher.num_docs + 1)
        )
        for key, one in zip(column(searcher, name, found), found, strict=True):
            groups[key].append(one)
    return groups


def every(searcher: Searcher, query: Query) -> Found:
    found, total = some(searcher, query)
    return found if len(found) == total else first(searcher, query, total)


def column(searcher: Searcher, name: str, found: Found) -> list[int]:
    return cast(list[int], searcher.fast_field_values(name, [address for _, address in found]))


def values(searcher: Searcher, kind: Kind[Value], found: Found) -> list[Value]:
    """A row may hold an occurrence and its document's header, which then comes last."""
    decode, fetch, at = kind.decode, searcher.doc, -(kind.name == DOCUMENT.name)
    return [decode(fetch(address).get_all("value")[at]) for _, address in found]


def find(searcher: Searcher, kind: Kind[Value], selection: Selection, *more: Query) -> list[Value]:
    query = all_of(*clauses(selection), *more, having("kind", kind.name))
    return values(searcher, kind, every(searcher, query))
