"""Upgrades an index of an earlier format when it is first used.

Every search passes through here, so what only an upgrade needs is imported when one is due.
"""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, TypeVar

from mathgrep.runtime.errors import Error
from mathgrep.store.embedded import MemoryStore
from mathgrep.store.failures import BusyError, DamagedError, OutdatedError, UnwritableError
from mathgrep.store.protocol import Snapshot, Store

if TYPE_CHECKING:
    from mathgrep.store.migrations.protocol import BeginUpdate, Migration, OldIndex

Result = TypeVar("Result")

_POLL_SECONDS = 0.25
_START_AGAIN = (
    "restore it from a backup, or move it aside and index again; a new index will lack the records"
    " added from Python and the documents whose files are gone"
)


class Upgrader:
    """Gives access to a store whose index may have an earlier format."""

    def __init__(self, store: Store, location: object) -> None:
        self._store, self._location = store, location
        self._upgrading = threading.Lock()
        self._copy: MemoryStore | None = None
        """What searches use while the index is outdated and cannot be written."""

    @property
    def has_copy(self) -> bool:
        return self._copy is not None

    def snapshot(self) -> Snapshot:
        """The latest commit or, if the index cannot be upgraded, a copy of it in memory."""
        with suppress(OutdatedError):
            return self._current_snapshot()
        with self._upgrading:
            if self._copy is None:
                try:
                    self._upgrade()
                except UnwritableError as refusal:
                    self._copy = self._copy_to_memory(refusal)
            copy = self._copy
        return copy.snapshot() if copy else self._current_snapshot()

    def write(self, change: Callable[[Store], Result]) -> Result:
        """Make a change, which is tried again after an upgrade if it finds the index outdated."""
        with suppress(OutdatedError):
            result = change(self._store)
            if not isinstance(self._store, MemoryStore):
                self._migration().clean_up()  # An upgrade may have been killed after its commit.
            return result
        with self._upgrading:
            try:
                self._upgrade()
            except UnwritableError as refusal:
                raise Error(f"{self._cannot_upgrade(refusal)}; nothing was changed") from None
        return change(self._store)

    def _current_snapshot(self) -> Snapshot:
        snapshot = self._store.snapshot()
        self._copy = None  # Another process may have upgraded the index since the copy was made.
        return snapshot

    def _upgrade(self) -> None:
        migration, has_waited = self._migration(), False
        while migration.is_needed():
            try:
                with _unless_upgraded(migration):
                    migration.upgrade(self._rebuild_in_place)
            except BusyError:
                if not has_waited:
                    _log(
                        f"waiting for another process that is writing the index at {self._location}"
                    )
                has_waited = True
                time.sleep(_POLL_SECONDS)
            else:
                migration.clean_up()

    def _rebuild_in_place(self, old: "OldIndex", begin_update: "BeginUpdate") -> None:
        from mathgrep.indexing.rebuild import rebuild

        _log(f"upgrading the index at {self._location} from an older mathgrep, which happens once")
        rebuild(old, begin_update, "Upgrading")

    def _copy_to_memory(self, refusal: UnwritableError) -> MemoryStore | None:
        """Rebuild the index in memory. This gives None if another process upgrades it meanwhile."""
        from mathgrep.indexing.rebuild import fits_in_memory, rebuild

        migration, copy, problem = self._migration(), MemoryStore(), self._cannot_upgrade(refusal)
        with _unless_upgraded(migration):
            old = migration.read()
            if not fits_in_memory(old):
                raise Error(f"{problem}, and it is too large to be searched from a copy in memory")
            _log(f"{problem}; searching a copy that is rebuilt in memory")
            rebuild(old, copy.update, "Rebuilding")
        # Such an upgrade deletes the old rows, so the copy may be incomplete.
        return copy if migration.is_needed() else None

    def _cannot_upgrade(self, refusal: UnwritableError) -> str:
        return (
            f"the index at {self._location} is from an older mathgrep"
            f" and cannot be upgraded ({refusal.reason})"
        )

    def _migration(self) -> "Migration":
        from mathgrep.store.migrations import migration_of

        return migration_of(self._store)


@contextmanager
def _unless_upgraded(migration: "Migration") -> Iterator[None]:
    """Ignore an error if another process has upgraded the index, and so taken the old one away."""
    try:
        yield
    except Error as failure:
        if not migration.is_needed():
            return
        if isinstance(failure, DamagedError):  # Only the current format can be repaired.
            raise Error(f"{failure.summary}; {_START_AGAIN}") from None
        raise


def _log(message: str) -> None:
    """This is a warning, so that a program that has not set up logging shows why it pauses."""
    import logging

    logging.getLogger("mathgrep").warning("%s", message)
