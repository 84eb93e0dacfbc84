"""The index on the cluster: whose it is, which format it has, and its shards."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from mathgrep.runtime.errors import Error
from mathgrep.store.opensearch import engine
from mathgrep.store.opensearch.cluster import GREETING, WRITING, Cluster, Json, RefusedError
from mathgrep.store.opensearch.snapshot import OpenSearchSnapshot
from mathgrep.store.opensearch.writer import OpenSearchWriter
from mathgrep.store.protocol import FORMAT
from mathgrep.store.terms import Analyser

_MARK = "mathgrep_format"
_TRUSTED_SECONDS = 30
"""How long searches rely on the index being the one that was checked."""


class OpenSearchStore:
    has_transactions = False

    def __init__(self, cluster: Cluster, shards: int | None, replicas: int | None) -> None:
        self._cluster = cluster
        wanted = {"number_of_shards": shards, "number_of_replicas": replicas}
        self._wanted = {name: number for name, number in wanted.items() if number is not None}
        self._routes: list[str] = []
        self._trusted_until = 0.0

    def snapshot(self) -> OpenSearchSnapshot:
        if time.monotonic() >= self._trusted_until:
            # As the node knows it, so that searches go on while a manager is being elected.
            shards = int(self._settings("?local=true")["number_of_shards"])
            self._routes = self._find_routes(shards)
            if len(self._routes) == shards:
                self._trusted_until = time.monotonic() + _TRUSTED_SECONDS
        return OpenSearchSnapshot(self._cluster, self._routes)

    @contextmanager
    def update(self, analyse: Analyser) -> Iterator[OpenSearchWriter]:
        self._prepare()
        self._cluster.refresh()  # What an interrupted update wrote has to be seen.
        try:
            with OpenSearchWriter(self._cluster, self.snapshot(), analyse) as writer:
                yield writer
        finally:
            self._trusted_until = 0

    def _settings(self, options: str = "") -> Json:
        """Of an index that this version of mathgrep made. Any other is an error."""
        address = self._cluster.address
        try:
            (index,) = self._cluster.request("GET", options, patience=GREETING).values()
            made_as = index["mappings"]["_meta"][_MARK]
        except (KeyError, TypeError, ValueError):
            raise Error(f"{address} was not made by mathgrep; name a new index") from None
        if made_as != FORMAT:
            raise Error(f"the index at {address} is from another version of mathgrep")
        settings: Json = index["settings"]["index"]
        return settings

    def _prepare(self) -> None:
        try:
            settings = self._settings()
        except RefusedError as refusal:
            if refusal.kind != "index_not_found_exception":
                raise
            self._create()
            settings = self._settings()
        changed = {name: n for name, n in self._wanted.items() if n != int(settings[name])}
        if "number_of_shards" in changed:
            address, shards = self._cluster.address, settings["number_of_shards"]
            raise Error(f"{address} was made with {shards} shard(s), which cannot be changed")
        if changed:
            self._cluster.request("PUT", "/_settings", changed, WRITING)

    def _create(self) -> None:
        index = {
            "settings": engine.SETTINGS | self._wanted,
            "mappings": engine.MAPPINGS | {"_meta": {_MARK: FORMAT}},
        }
        try:
            self._cluster.request("PUT", "", index, WRITING)
        except RefusedError as refusal:
            if refusal.kind != "resource_already_exists_exception":  # Another machine was first.
                raise

    def _find_routes(self, shards: int) -> list[str]:
        """For each shard that has rows, an id that leads to it."""
        any_row = {"size": 1, "track_total_hits": False}
        each = [{"preference": f"_shards:{shard}"} for shard in range(shards)]
        replies = self._cluster.search(*[any_row] * shards, headers=each)
        return [hit["_id"] for reply in replies for hit in engine.hits_of(reply)]
