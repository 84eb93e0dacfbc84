"""Keeps an index up to date with its files: it updates, waits for a change, and updates again."""

import gc
import logging
import math
import os
import threading
import time
from collections.abc import Callable, Generator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from mathgrep.indexing.backlog import Backlog
from mathgrep.indexing.changes import Changes
from mathgrep.indexing.files import Stamp
from mathgrep.indexing.formulas import terms_of
from mathgrep.indexing.notifications import Interest, Notifier
from mathgrep.runtime.errors import Error
from mathgrep.runtime.progress import Progress
from mathgrep.store.embedded import EmbeddedStore
from mathgrep.store.failures import BusyError
from mathgrep.store.names import Names
from mathgrep.store.protocol import Store

Update = Callable[[Store, Backlog, Progress], Changes]

_QUIET_SECONDS = 0.12
"""An update begins after so long without a change, so that a save in several steps is whole."""
_LONGEST_BURST_SECONDS = 0.8
_TICK_SECONDS = 0.25
_RETRY_SECONDS = 0.5
_LONGEST_RETRY_SECONDS = 60


class Watcher:
    def __init__(
        self,
        store: Store,
        names: Names,
        update: Update,
        progress: Progress | None,
        stop: threading.Event | None,
    ) -> None:
        self._alarm, self._has_changed = threading.Event(), False
        self._store, self._purge = store, None
        if isinstance(store, EmbeddedStore):
            self._store, self._purge = store.purging_in_background(self._alarm.set)
        self._names, self._update = names, update
        self._progress = progress or (lambda _done, _total: None)
        self._stop = stop or threading.Event()
        self._backlog = Backlog()
        self._notifier: Notifier | None = None
        self._unreported = Changes()
        self._reported: Changes | None = None
        self._done_bytes = 0
        self._last_failure, self._retry_seconds = "", _RETRY_SECONDS

    def run(self) -> Generator[Changes, None, None]:
        """Yield when the index has first caught up, and then whenever there is something new."""
        try:
            self._has_changed, patience = True, 0.0
            while self._wait(patience):
                try:
                    news = self._step()
                except Error as failure:
                    if not (self._backlog.is_repeat or isinstance(failure, BusyError)):
                        raise
                    self._has_changed, patience = True, self._back_off(failure)
                    news = None
                else:
                    self._last_failure, self._retry_seconds = "", _RETRY_SECONDS
                    patience = 0 if self._backlog.waiting_bytes else math.inf
                if self._backlog.is_repeat and self._renew_notifier():
                    # What changed before the new watches were in place has caused no notification.
                    self._has_changed, patience = True, 0
                if news:
                    yield news
                if patience == math.inf:
                    # An update's reference cycles keep its old segments open, and so on the disk.
                    gc.collect()
        finally:
            self._close()

    def _step(self) -> Changes | None:
        if not (self._has_changed or self._backlog.waiting_bytes):
            self._commit_purge()
            return None
        self._has_changed = False
        changes = self._update(self._store, self._backlog, self._report_progress)
        self._backlog.note(changes)
        self._unreported = _joined(self._unreported, changes)
        self._done_bytes += self._backlog.taken_bytes
        self._progress(self._done_bytes, self._done_bytes + self._backlog.waiting_bytes)
        if self._backlog.waiting_bytes:
            return None
        news, last = self._unreported, self._reported
        self._unreported, self._reported, self._done_bytes = Changes(), news, 0
        has_news = news.added or news.updated or news.removed or news.skipped
        return news if last is None or has_news or {*news.warnings} - {*last.warnings} else None

    def _report_progress(self, done: int, total: int) -> None:
        """Turn a stage's progress into that of all stages. It is complete only with the commit."""
        stage, waiting = self._backlog.taken_bytes, self._backlog.waiting_bytes
        part = (stage - 1) * min(done, total) // max(total, 1)
        self._progress(self._done_bytes + part, self._done_bytes + stage + waiting)

    def _notice(self) -> None:
        self._has_changed = True
        self._alarm.set()

    def _wait(self, patience: float) -> bool:
        """Wait for the alarm, or for so many seconds. Tell whether to go on."""
        end = time.monotonic() + patience
        while not self._stop.is_set() and (left := end - time.monotonic()) > 0:
            if self._alarm.wait(min(left, _TICK_SECONDS)):
                end = time.monotonic() + _LONGEST_BURST_SECONDS
                self._alarm.clear()
                while self._alarm.wait(_QUIET_SECONDS) and time.monotonic() < end:
                    self._alarm.clear()
                break
        return not self._stop.is_set()

    def _back_off(self, failure: Error) -> float:
        """Report a failure once, and return how long to wait before the next attempt."""
        is_busy = isinstance(failure, BusyError)
        message = "waiting for another process that is updating the index" if is_busy else failure
        if str(message) != self._last_failure:
            logging.getLogger("mathgrep").warning("%s", message)
        self._last_failure = str(message)
        if is_busy:
            return _RETRY_SECONDS
        self._progress(0, 0)
        self._retry_seconds = min(2 * self._retry_seconds, _LONGEST_RETRY_SECONDS)
        return self._retry_seconds

    def _renew_notifier(self) -> bool:
        """Watch what the index now depends on, and tell whether that took new watches."""
        old = self._notifier
        try:
            inputs = self._inputs()
        except Error:  # The update reports an index that cannot be read.
            inputs = set()
        interest = Interest.of(self._backlog.folders, self._backlog.others | inputs)
        if old and not old.is_broken and old.interest == interest:
            return False
        if old:
            old.close()
        self._notifier = Notifier(interest, self._notice)
        return True

    def _inputs(self) -> set[Path]:
        """The files that macros came from, and the indexed files' folders, which may be missing."""
        inputs = set[str]()
        for file, stamp in self._store.snapshot().stamps.items():
            inputs.add(os.path.dirname(self._names.spelt(file)))  # noqa: PTH120
            inputs.update(map(self._names.spelt, Stamp.decode(stamp).signatures.keys() - {file}))
        return set(filter(Path.is_absolute, map(Path, inputs)))

    def _commit_purge(self) -> None:
        if self._purge and self._purge.is_ready:
            with self._store.update(terms_of):
                pass

    def _close(self) -> None:
        if self._notifier:
            self._notifier.close()
        if self._purge and self._purge.finish():
            try:
                with suppress(BusyError):  # That other update does the purge.
                    self._commit_purge()
            finally:
                self._purge.discard()


def _joined(earlier: Changes, later: Changes) -> Changes:
    """The changes of two stages. The later one counted the earlier one's documents as unchanged."""
    return replace(
        later,
        added=earlier.added + later.added,
        updated=earlier.updated + later.updated,
        removed=earlier.removed + later.removed,
        unchanged=max(0, later.unchanged - earlier.added - earlier.updated),
        skipped=earlier.skipped + later.skipped,
        warnings=list(dict.fromkeys(earlier.warnings + later.warnings)),
    )
