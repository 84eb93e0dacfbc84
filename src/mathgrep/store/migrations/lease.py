"""A lock on an OpenSearch index that passes to another process when its holder has died.

The lease is one empty row, which its holder writes again every few seconds. A process that sees the
row unchanged for long enough takes it over, so the machines' clocks need not agree.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from mathgrep.runtime.errors import Error
from mathgrep.store.failures import BusyError
from mathgrep.store.opensearch.cluster import (
    GREETING,
    NO_PIPELINE,
    WRITING,
    Cluster,
    Json,
    Patience,
    RefusedError,
)

_ID = "upgrade-lease"
_RENEWAL_SECONDS, _EXPIRY_SECONDS = 2.0, 20.0


class Lease:
    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster
        self._renewing = threading.Lock()
        self._held = ""
        """The condition that the row is as this process last wrote it."""
        self._rival, self._rival_since = "", 0.0
        """That condition for a row that another process wrote, and when this one first saw it."""

    @contextmanager
    def held(self) -> Iterator[None]:
        """Hold the lease for a block, or raise `BusyError`."""
        self._acquire()
        released = threading.Event()
        heartbeat = threading.Thread(target=self._renew_until, args=[released], daemon=True)
        heartbeat.start()
        try:
            yield
        finally:
            released.set()
            with self._renewing, suppress(Error):
                self._cluster.request("DELETE", f"/_doc/{_ID}?{self._held}", patience=GREETING)

    def renew(self) -> None:
        """Extend the lease, or raise `BusyError` if another process has taken it over."""
        with self._renewing:
            self._write(self._held, WRITING)

    def _acquire(self) -> None:
        (row,) = self._cluster.request("POST", "/_mget", {"ids": [_ID]})["docs"]
        condition = _unchanged(row) if row["found"] else "op_type=create"
        if condition != self._rival:
            self._rival, self._rival_since = condition, time.monotonic()
        if row["found"] and time.monotonic() - self._rival_since < _EXPIRY_SECONDS:
            raise BusyError(self._cluster.address)
        self._write(condition, GREETING)  # A search should not wait minutes for a full cluster.

    def _renew_until(self, released: threading.Event) -> None:
        while not released.wait(_RENEWAL_SECONDS):
            # The holder learns of a failure from its own `renew`.
            with self._renewing, suppress(Error):
                self._write(self._held, GREETING)

    def _write(self, condition: str, patience: Patience) -> None:
        path = f"/_doc/{_ID}?{condition}&{NO_PIPELINE}"
        try:
            self._held = _unchanged(self._cluster.request("PUT", path, b"{}", patience))
        except RefusedError as refusal:
            if refusal.kind == "version_conflict_engine_exception":
                raise BusyError(self._cluster.address) from None
            raise


def _unchanged(row: Json) -> str:
    """The parameters that make a request fail if this row has been written since."""
    return f"if_seq_no={row['_seq_no']}&if_primary_term={row['_primary_term']}"
