"""The rows of format 1 on OpenSearch, whose ids and field names have no prefix."""

from collections.abc import Collection, Iterator
from typing import Any

from mathgrep.store.opensearch import Cluster, engine
from mathgrep.store.opensearch.cluster import Json
from mathgrep.store.rows import Kind, Value

KEY = "key"
"""The field that every row of format 1 has, and no other row."""


class OpenSearchRows:
    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster

    def find(self, kind: Kind[Value], documents: Collection[int] | None = None) -> Iterator[Value]:
        owned = [] if documents is None else [{"terms": {"document": list(documents)}}]
        query = engine.all_of({"term": {"kind": kind.name}}, *owned)
        search = engine.select(query) | {"sort": [KEY], "docvalue_fields": ["value"]}
        for hit in engine.scan(self._cluster, search):
            yield kind.decode(engine.binary(hit["fields"]["value"][0]))

    def count(self, kind: Kind[Any]) -> int:
        return self._count({"term": {"kind": kind.name}})

    def has_trait(self, trait: str) -> bool:
        return self._count({"term": {"trait": trait}}) > 0

    def state(self, shards: int) -> list[object]:
        """A value that changes whenever a row is written or deleted.

        It holds each shard's number of rows and its latest sequence number.
        """
        self._cluster.refresh()
        search = engine.counting(engine.exists(KEY)) | {"size": 1, "sort": [{"_seq_no": "desc"}]}
        return [
            (engine.total_of(reply), [hit["sort"] for hit in engine.hits_of(reply)])
            for reply in self._cluster.search_each_shard(search, shards)
        ]

    def _count(self, query: Json) -> int:
        return engine.total_of(self._cluster.search(engine.counting(query))[0])
