"""Rows on OpenSearch: their mapping, and the requests that select and read them.

Beside the rows that every store keeps, the one index has these:

| Kind    | Value                                        | Found by           |
| ------- | -------------------------------------------- | ------------------ |
| formula | its code                                     | its key, its terms |
| intent  | the documents that are being written         | its kind           |
| vacancy | the key of a formula that lost an occurrence | its kind           |
| removal | when documents were removed                  | its kind           |

A row's id follows from what it stands for, so writing it twice is harmless. Intents and
vacancies are deleted when their update ends, and stay behind only if it is interrupted.

Ids and field names begin with the format's number. During an upgrade the rows of two formats can
therefore share the index, and no query for one format finds a row of the other.
"""

from base64 import b64decode
from collections.abc import Iterable, Iterator
from typing import Any

from mathgrep.store import rows
from mathgrep.store.opensearch.cluster import Cluster, Json, encode
from mathgrep.store.protocol import FORMAT
from mathgrep.store.rows import Kind, Selection, Value
from mathgrep.store.values import PHRASE_FIELDS, Field, Place

FORMULA = Kind("formula", bytes)
INTENT = Kind("intent", list[Place])
VACANCY = Kind("vacancy", int)
REMOVAL = Kind("removal", float)

TERMS = "terms"
"""The field of a formula's terms."""
MOST_CLAUSES = 1000
"""OpenSearch allows a query 1,024 clauses, and the filters take a few."""
WINDOW = 10_000
"""The most rows that OpenSearch returns at once."""

_LONGEST_TOKEN = 8000
"""The longest token in characters. Lucene refuses a term of more than 32,766 bytes."""
_PREFIX = f"v{FORMAT}_"


def field_name(name: str) -> str:
    """The name that a field has on the cluster. The functions here take the short name."""
    return _PREFIX + name


def row_id(key: int) -> str:
    return f"{_PREFIX}{key}"


SETTINGS = {
    # Only an update's end refreshes the index, so searches seldom see half of an update.
    "refresh_interval": -1,
    "max_terms_count": 2**31 - 1,
    "analysis": {
        "tokenizer": {"spaces": {"type": "whitespace", "max_token_length": _LONGEST_TOKEN}},
        "analyzer": {"default": {"tokenizer": "spaces"}},
    },
    # A token scores the weight that the query gives it, whatever shard its row is in.
    "similarity": {"default": {"type": "boolean"}},
}
_FIELDS = {
    "value": {"type": "binary", "doc_values": True},
    **{
        name: {"type": "keyword", "doc_values": False}
        for name in ("kind", "facet", "label", "macro")
    },
    "tag": {"type": "keyword"},
    "order": {"type": "keyword", "index": False},
    "length_norm": {"type": "float", "index": False},
    "prior": {"type": "float", "index": False},
    "size": {"type": "integer", "index": False},
    **{name: {"type": "long"} for name in ("key", "document", "file", "formula", "passage")},
    "meaning": {"type": "long", "index": False},
    **{name: {"type": "long", "doc_values": False} for name in ("mentions", "record", "vector")},
    **{
        str(field): {
            "type": "text",
            "norms": False,
            "index_options": "positions" if field in PHRASE_FIELDS else "docs",
        }
        for field in (*Field, TERMS)
    },
}
PROPERTIES = {field_name(name): mapping for name, mapping in _FIELDS.items()}
MAPPINGS = {
    "dynamic": "strict",
    # Values are read from a column, which spares unpacking a block of rows for each.
    "_source": {"enabled": False},
    "properties": PROPERTIES,
}


def having(field: str, value: int | str) -> Json:
    return {"term": {field_name(field): value}}


def having_any(field: str, values: Iterable[int | str]) -> Json:
    return {"terms": {field_name(field): list(values)}}


def having_phrase(field: str, tokens: Iterable[str]) -> Json:
    return {"match_phrase": {field_name(field): " ".join(tokens)}}


def exists(full_name: str) -> Json:
    """The rows that have a field, which is given by its name on the cluster."""
    return {"exists": {"field": full_name}}


def all_of(*queries: Json) -> Json:
    return {"bool": {"filter": queries}}


def any_of(*queries: Json) -> Json:
    return {"bool": {"should": queries}}


def clauses(selection: Selection) -> list[Json]:
    return [having_any(column, values) for column, values in selection.items()]


def weighted_sum(tokens: Iterable[tuple[str, str, float]]) -> list[Json]:
    """Clauses whose scores add up to the weights of the tokens that a row has."""
    return [
        {"term": {field_name(field): {"value": one, "boost": weight}}}
        for field, one, weight in tokens
    ]


def select(query: Json, *columns: str, first: str | None = None) -> Json:
    """A search that can be paged, because it is sorted by `first` and then by the unique key."""
    order = [first, "key"] if first else ["key"]
    return {
        "query": query,
        "sort": [name if name == "_score" else field_name(name) for name in order],
        "docvalue_fields": list(map(field_name, columns)),
        "stored_fields": "_none_",
        "track_total_hits": False,
    }


def counting(query: Json) -> Json:
    """A search that only counts its rows."""
    return {"query": query, "size": 0, "track_total_hits": True}


def total_of(reply: Json) -> int:
    return int(reply["hits"]["total"]["value"])


def hits_of(reply: Json) -> list[Json]:
    hits: list[Json] = reply["hits"]["hits"]
    return hits


def key_of_hit(hit: Json) -> int:
    return int(hit["sort"][-1])


def column_of(hit: Json, name: str) -> list[Any]:
    """The values that a hit has in a column that its search asked for."""
    values: list[Any] = hit.get("fields", {}).get(field_name(name), [])
    return values


def pages(cluster: Cluster, search: Json, sizes: Iterable[int]) -> Iterator[list[Json]]:
    """A search's hits, in pages of these sizes."""
    for size in sizes:
        hits = hits_of(cluster.search(search | {"size": size})[0])
        if hits:
            yield hits
        if len(hits) < size:
            return
        search = search | {"search_after": hits[-1]["sort"]}


def scan(cluster: Cluster, search: Json, limit: int = 2**62) -> Iterator[Json]:
    """A search's hits, which are fetched a window at a time."""
    sizes = (min(left, WINDOW) for left in range(limit, 0, -WINDOW))
    return (hit for page in pages(cluster, search, sizes) for hit in page)


def tally(cluster: Cluster, query: Json, column: str) -> dict[Any, int]:
    """For each value in a column, how many of the matching rows have it."""
    counts: dict[Any, int] = {}
    groups = {"size": WINDOW, "sources": [{"value": {"terms": {"field": field_name(column)}}}]}
    while True:
        search = {"query": query, "size": 0, "aggs": {"groups": {"composite": groups}}}
        page = cluster.search(search)[0]["aggregations"]["groups"]
        counts |= {bucket["key"]["value"]: bucket["doc_count"] for bucket in page["buckets"]}
        if len(page["buckets"]) < WINDOW:
            return counts
        groups["after"] = page["after_key"]


def deletion(key: int, as_in: Json | None = None) -> bytes:
    """The action that deletes a row, unless it was rewritten after the hit `as_in` was read."""
    unless = {f"if{name}": as_in[name] for name in ("_seq_no", "_primary_term") if as_in}
    return encode({"delete": {"_id": row_id(key), **unless}}) + b"\n"


def writing(kind: Kind[Any], key: int, value: object, fields: Json | None = None) -> bytes:
    """The action that writes a row."""
    row = {"kind": kind.name, "key": key, "value": rows.encode(value), **(fields or {})}
    named = {field_name(name): content for name, content in row.items()}
    return b'{"index":{"_id":"%b"}}\n%b\n' % (row_id(key).encode(), encode(named))


def value_of(kind: Kind[Value], hit: Json) -> Value:
    return kind.decode(binary(column_of(hit, "value")[0]))


def binary(value: str) -> bytes:
    """Decode a value of a binary column, which OpenSearch sends as base64 without padding."""
    return b64decode(value + "==")


def find(cluster: Cluster, kind: Kind[Value], selection: Selection, *more: Json) -> Iterator[Value]:
    search = select(all_of(having("kind", kind.name), *clauses(selection), *more), "value")
    return (value_of(kind, hit) for hit in scan(cluster, search))
