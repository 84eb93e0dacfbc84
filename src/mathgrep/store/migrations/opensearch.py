"""Upgrades an index on OpenSearch in place, because a user may have rights on no other index.

1. Take the lease, which keeps out other upgrades.
2. Wait until the old release has stopped writing, and then fence it out.
3. Write the new rows beside the old ones. Neither format's queries find the other's rows.
4. Change the format mark in the mapping. This is the commit point.
5. Delete the old rows.

The old release reads the mark only when an update begins, and takes no lock. Without the fence it
could go on writing rows that nothing would ever read. The fence is a default ingest pipeline that
does not exist: it fails every write of a row, except those that ask for no pipeline as ours do.
"""

import time
from contextlib import suppress
from itertools import repeat

from mathgrep.runtime.errors import Error
from mathgrep.runtime.progress import progress_bar
from mathgrep.store.failures import BusyError, UnwritableError
from mathgrep.store.migrations import format1, opensearch_rows
from mathgrep.store.migrations.format1 import Format1Index
from mathgrep.store.migrations.lease import Lease
from mathgrep.store.migrations.opensearch_rows import OpenSearchRows
from mathgrep.store.migrations.protocol import Rebuild
from mathgrep.store.opensearch import engine, layout
from mathgrep.store.opensearch.cluster import GREETING, WRITING, Cluster, RefusedError, encode
from mathgrep.store.opensearch.snapshot import OpenSearchSnapshot
from mathgrep.store.opensearch.writer import OpenSearchWriter
from mathgrep.store.protocol import FORMAT

_FENCE = "only-a-newer-mathgrep-can-write-this-index"
"""The pipeline's name, which the old release shows in its error message."""
_QUIET_SECONDS, _QUIET_SECONDS_AFTER_WRITES = 3.0, 20.0
"""How long the old rows must stay unchanged: at first, and once an update has been seen."""


class OpenSearchMigration:
    def __init__(self, cluster: Cluster) -> None:
        self._cluster, self._lease = cluster, Lease(cluster)
        self._old_rows = OpenSearchRows(cluster)
        # A process that stalled and lost its lease must not overwrite its successor's work.
        self._leased = cluster.checking_before_writes(self._lease.renew)
        self._has_seen_writes = False

    def is_needed(self) -> bool:
        return layout.describe(self._cluster).format < FORMAT

    def read(self) -> Format1Index:
        return Format1Index(self._old_rows, in_order=True)

    def upgrade(self, rebuild: Rebuild) -> None:
        try:
            with self._lease.held():
                if self.is_needed():
                    self._build_and_commit(rebuild)
        except BusyError:
            raise
        except Error as failure:
            raise UnwritableError(self._cluster.address, self._reason(failure)) from None

    def clean_up(self) -> None:
        with suppress(Error):
            _delete_rows_with(opensearch_rows.KEY, self._cluster, "Deleting the old rows")

    def _build_and_commit(self, rebuild: Rebuild) -> None:
        cluster = self._leased
        cluster.request("PUT", "/_mapping", {"properties": engine.PROPERTIES}, WRITING)
        state = self._state_when_quiet()
        try:
            cluster.request("PUT", "/_settings", {"default_pipeline": _FENCE}, WRITING)
            self._check_unchanged(state)
            _delete_rows_with(engine.field_name("key"), cluster, "Deleting an unfinished upgrade")
            empty = OpenSearchSnapshot(cluster, routes=[])
            old = Format1Index(self._old_rows, in_order=False)
            rebuild(old, lambda analyse: OpenSearchWriter(cluster, empty, analyse))
            # The fence stops neither deletions nor a request that was already under way.
            self._check_unchanged(state)
        except BaseException:
            with suppress(Error):
                cluster.request("PUT", "/_settings", {"default_pipeline": None}, GREETING)
            raise
        cluster.request("PUT", "/_mapping", layout.MARK, WRITING)

    def _state_when_quiet(self) -> list[object]:
        """Return the old rows' state if it stays unchanged for a while, or raise `BusyError`."""
        state = self._state()
        is_suspect = self._has_seen_writes or self._old_rows.count(format1.INTENT)
        time.sleep(_QUIET_SECONDS_AFTER_WRITES if is_suspect else _QUIET_SECONDS)
        self._check_unchanged(state)
        return state

    def _check_unchanged(self, state: list[object]) -> None:
        if self._state() != state:
            self._has_seen_writes = True
            raise BusyError(self._cluster.address)

    def _state(self) -> list[object]:
        return self._old_rows.state(layout.describe(self._cluster).shards)

    def _reason(self, failure: Error) -> str:
        if isinstance(failure, RefusedError) and failure.kind == "security_exception":
            return "this user may not write to it, or change its mapping and settings"
        return str(failure).replace(str(self._cluster.address), "it")


def _delete_rows_with(key_field: str, cluster: Cluster, title: str) -> None:
    """Delete all rows of the format whose keys are in this field."""
    query = engine.exists(key_field)
    total = engine.total_of(cluster.search(engine.counting(query))[0])
    if not total:
        return
    search = {"query": query, "sort": [key_field], "track_total_hits": False}
    with progress_bar(title) as progress:
        done = 0
        for hits in engine.pages(cluster, search, repeat(engine.WINDOW)):
            cluster.write(encode({"delete": {"_id": hit["_id"]}}) + b"\n" for hit in hits)
            progress(done := done + len(hits), total)
    cluster.refresh()
