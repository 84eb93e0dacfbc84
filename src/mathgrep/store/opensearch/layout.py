"""The index on the cluster: whether mathgrep made it, which format it has, and its shards."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from mathgrep.runtime.errors import Error
from mathgrep.store.failures import check_format
from mathgrep.store.opensearch import engine
from mathgrep.store.opensearch.cluster import GREETING, WRITING, Cluster, Json, RefusedError
from mathgrep.store.opensearch.snapshot import OpenSearchSnapshot
from mathgrep.store.opensearch.writer import OpenSearchWriter
from mathgrep.store.protocol import FORMAT
from mathgrep.store.terms import Analyser

_FORMAT_KEY = "mathgrep_format"
MARK = {"_meta": {_FORMAT_KEY: FORMAT}}
"""The part of the mapping that marks an index as mathgrep's, and gives its format."""
_TRUSTED_SECONDS = 30
"""How long searches go on without checking the index's format and shards again."""


class Description(NamedTuple):
    format: int
    settings: Json

    @property
    def shards(self) -> int:
        return int(self.settings["number_of_shards"])


def describe(cluster: Cluster, options: str = "") -> Description:
    """Fetch the index's format and settings. An index that mathgrep did not make is an error."""
    try:
        (index,) = cluster.request("GET", options, patience=GREETING).values()
        return Description(int(index["mappings"]["_meta"][_FORMAT_KEY]), index["settings"]["index"])
    except (KeyError, TypeError, ValueError):
        raise Error(f"{cluster.address} was not made by mathgrep; name a new index") from None


class OpenSearchStore:
    has_transactions = False

    def __init__(self, cluster: Cluster, shards: int | None, replicas: int | None) -> None:
        self.cluster = cluster
        wanted = {"number_of_shards": shards, "number_of_replicas": replicas}
        self._wanted = {name: number for name, number in wanted.items() if number is not None}
        self._routes: list[str] = []
        self._trusted_until = 0.0

    def snapshot(self) -> OpenSearchSnapshot:
        if time.monotonic() >= self._trusted_until:
            # With `local`, the node needs no manager, so searches go on during an election.
            shards = self._describe_current("?local=true").shards
            self._routes = self._find_routes(shards)
            if len(self._routes) == shards:
                self._trusted_until = time.monotonic() + _TRUSTED_SECONDS
        return OpenSearchSnapshot(self.cluster, self._routes)

    @contextmanager
    def update(self, analyse: Analyser) -> Iterator[OpenSearchWriter]:
        self._prepare()
        self.cluster.refresh()  # This update must see what an interrupted one wrote.
        try:
            with OpenSearchWriter(self.cluster, self.snapshot(), analyse) as writer:
                yield writer
        finally:
            self._trusted_until = 0

    def _describe_current(self, options: str = "") -> Description:
        description = describe(self.cluster, options)
        check_format(self.cluster.address, description.format)
        return description

    def _prepare(self) -> None:
        try:
            settings = self._describe_current().settings
        except RefusedError as refusal:
            if refusal.kind != "index_not_found_exception":
                raise
            self._create()
            settings = self._describe_current().settings
        changed = {name: n for name, n in self._wanted.items() if n != int(settings[name])}
        if "number_of_shards" in changed:
            address, shards = self.cluster.address, settings["number_of_shards"]
            raise Error(f"{address} was made with {shards} shard(s), which cannot be changed")
        if changed:
            self.cluster.request("PUT", "/_settings", changed, WRITING)

    def _create(self) -> None:
        index = {
            "settings": engine.SETTINGS | self._wanted,
            "mappings": engine.MAPPINGS | MARK,
        }
        try:
            self.cluster.request("PUT", "", index, WRITING)
        except RefusedError as refusal:
            if refusal.kind != "resource_already_exists_exception":  # Another machine was first.
                raise

    def _find_routes(self, shards: int) -> list[str]:
        """For each shard that has rows, an id that routes a request to that shard."""
        any_row = {"size": 1, "track_total_hits": False}
        replies = self.cluster.search_each_shard(any_row, shards)
        return [hit["_id"] for reply in replies for hit in engine.hits_of(reply)]
