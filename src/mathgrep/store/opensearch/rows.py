"""The rows of the one OpenSearch index, and the queries that find them.

| Row        | Value                        | Found by                                |
| ---------- | ---------------------------- | --------------------------------------- |
| formula    | its code                     | its key, its terms                      |
| occurrence | `Occurrence`                 | its formula, its place, its context     |
| paragraph  | `Paragraph`                  | its formulas, its place, words and math |
| document   | `Header`                     | its key, its file, a record's id        |
| file       | `FileNote`                   | its kind                                |
| intent     | the documents being written  | its kind                                |
| vacancy    | a lost occurrence's formula  | its kind                                |

A row's id follows from what it stands for, so writing it twice is harmless. The last two kinds
last only as long as an update, unless that is interrupted.
"""

from base64 import b64decode
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Generic, TypeVar

import msgspec

from mathgrep.store.opensearch.cluster import Cluster, Json, encode
from mathgrep.store.values import (
    PHRASE_FIELDS,
    Field,
    FileNote,
    Header,
    Occurrence,
    Paragraph,
    Place,
)

Value = TypeVar("Value")

WINDOW = 10_000
"""The most rows that OpenSearch returns at once."""
UNPARSED = "unparsed"
"""A second kind that an occurrence has if its formula was not parsed in full."""

_LONGEST_TOKEN = 8000
"""Characters. Lucene refuses a term of more than 32,766 bytes."""
_pack = msgspec.msgpack.Encoder().encode

SETTINGS = {
    # An update shows when it ends, as far as that can be had without transactions.
    "refresh_interval": -1,
    "max_terms_count": 2**31 - 1,
    "analysis": {
        "tokenizer": {"spaces": {"type": "whitespace", "max_token_length": _LONGEST_TOKEN}},
        "analyzer": {"default": {"tokenizer": "spaces"}},
    },
    # A token scores the weight that the query gives it, whatever shard its row is in.
    "similarity": {"default": {"type": "boolean"}},
}
MAPPINGS = {
    "dynamic": "strict",
    # Values are read from a column, which spares unpacking a block of rows for each.
    "_source": {"enabled": False},
    "properties": {
        "value": {"type": "binary", "doc_values": True},
        "kind": {"type": "keyword", "doc_values": False},
        "trait": {"type": "keyword"},
        "order": {"type": "keyword", "index": False},
        "weight": {"type": "float", "index": False},
        **{name: {"type": "long"} for name in ("key", "document", "file", "holds", "passage")},
        **{name: {"type": "long", "doc_values": False} for name in ("mentions", "record")},
        **{
            field.value: {
                "type": "text",
                "norms": False,
                "index_options": "positions" if field in PHRASE_FIELDS else "docs",
            }
            for field in Field
        },
    },
}


def having(field: str, value: int | str) -> Json:
    return {"term": {field: value}}


def having_any(field: str, values: Iterable[int]) -> Json:
    return {"terms": {field: list(values)}}


def all_of(*queries: Json) -> Json:
    return {"bool": {"filter": queries}}


def any_of(*queries: Json) -> Json:
    return {"bool": {"should": queries}}


def select(query: Json, *columns: str, first: Any = None) -> Json:
    """A search in an order without ties, which can therefore be continued."""
    return {
        "query": query,
        "sort": [first, "key"] if first else ["key"],
        "docvalue_fields": columns,
        "stored_fields": "_none_",
        "track_total_hits": False,
    }


def hits_of(reply: Json) -> list[Json]:
    hits: list[Json] = reply["hits"]["hits"]
    return hits


def key_of_hit(hit: Json) -> int:
    return int(hit["sort"][-1])


def scan(
    cluster: Cluster, search: Json, limit: int = 2**63, begun: Json | None = None
) -> Iterator[Json]:
    """A search's hits, a window at a time. `begun` is the first reply, if it is at hand."""
    while limit > 0:
        size = min(limit, WINDOW)
        hits = hits_of(begun or cluster.search(search | {"size": size})[0])
        yield from hits
        if len(hits) < size:
            return
        search, limit, begun = search | {"search_after": hits[-1]["sort"]}, limit - size, None


def tally(cluster: Cluster, query: Json, column: str) -> dict[Any, int]:
    """For each value in a column, how many of the matching rows have it."""
    counts: dict[Any, int] = {}
    groups = {"size": WINDOW, "sources": [{"value": {"terms": {"field": column}}}]}
    while True:
        search = {"query": query, "size": 0, "aggs": {"groups": {"composite": groups}}}
        page = cluster.search(search)[0]["aggregations"]["groups"]
        counts |= {bucket["key"]["value"]: bucket["doc_count"] for bucket in page["buckets"]}
        if len(page["buckets"]) < WINDOW:
            return counts
        groups["after"] = page["after_key"]


def deletion(key: int, as_in: Json | None = None) -> bytes:
    """With `as_in`, a hit or a fetched row, only if the row has not been written since."""
    unless = {f"if{name}": as_in[name] for name in ("_seq_no", "_primary_term") if as_in}
    return encode({"delete": {"_id": str(key), **unless}}) + b"\n"


class Kind(Generic[Value]):
    """One kind of row, and the type of the value that it stores."""

    def __init__(self, name: str, value_type: type[Value]) -> None:
        self.name, self.value_type = name, value_type
        self.all = having("kind", name)
        self._decode: Callable[[bytes], Value] = msgspec.msgpack.Decoder(value_type).decode

    def row(self, key: int, value: Value, fields: Json | None = None) -> bytes:
        """The action that writes a row."""
        row = {"kind": self.name, "key": key, "value": _pack(value), **(fields or {})}
        return b'{"index":{"_id":"%d"}}\n%b\n' % (key, encode(row))

    def load(self, hit: Json) -> Value:
        return self._decode(b64decode(hit["fields"]["value"][0] + "=="))  # It comes unpadded.

    def find(self, cluster: Cluster, *queries: Json) -> Iterator[Value]:
        return map(self.load, scan(cluster, select(all_of(self.all, *queries), "value")))


FORMULA = Kind("formula", bytes)
OCCURRENCE = Kind("occurrence", Occurrence)
PARAGRAPH = Kind("paragraph", Paragraph)
DOCUMENT = Kind("document", Header)
KINDS: dict[type, Kind[Any]] = {one.value_type: one for one in (OCCURRENCE, PARAGRAPH, DOCUMENT)}
FILE = Kind("file", FileNote)
INTENT = Kind("intent", list[Place])
VACANCY = Kind("vacancy", int)
