"""Purges large segments in the background, so that a watcher's next change need not wait.

Such an update is committed with its removed rows only marked, and the commit says that a purge is
due. The segments are then copied without the lock, and a later commit puts the copies in their
place. If the watcher is killed before that, the next update of any kind does the purge.
"""

import shutil
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from mathgrep.store.embedded import disk
from mathgrep.store.embedded.commit import Commit, Meta, segment_files
from mathgrep.store.embedded.purging import purged

_PREFIX = ".purge-"
_SMALL_BYTES = 4 << 20
"""A segment of this size is copied in about a tenth of a second, so that is done at once."""
_PATIENCE_SECONDS = 30
"""A copy is out of date if more rows were removed meanwhile. If a purge is still due after this
long, the update does it itself."""


def delete_copies(data: Path) -> None:
    """Delete what any process has copied so far. It may hold text that was removed since."""
    for scratch in data.glob(f"{_PREFIX}*"):
        shutil.rmtree(scratch, ignore_errors=True)


class BackgroundPurge:
    def __init__(self, data: Path, on_ready: Callable[[], None]) -> None:
        """`on_ready` is called from another thread when the store should be updated again."""
        self._data, self._on_ready = data, on_ready
        self._thread: threading.Thread | None = None
        self._scratch: Path | None = None
        self._copies: list[tuple[Meta, Meta]] = []
        self._deadline: float | None = None
        self.is_ready = False

    @property
    def is_copying(self) -> bool:
        return self._thread is not None and not self.is_ready

    def follow(self, commit: Commit) -> None:
        """Take note of the latest commit, and start its purge if that is due."""
        self.discard()
        if not commit.is_purge_due:
            self._deadline = None
            return
        self._deadline = self._deadline or time.monotonic() + _PATIENCE_SECONDS
        self._thread = threading.Thread(target=self._copy, args=[commit.meta])
        self._thread.start()

    def purged(self, draft: Path, meta: Meta, segment: Meta) -> Meta:
        """Describe a segment's purged copy in the draft, or the segment itself if that can wait."""
        for original, copy in self._copies if self.is_ready else ():
            if original == segment and self._scratch:
                with suppress(FileNotFoundError):  # Another process's update has deleted it.
                    for name in segment_files(copy):
                        disk.move(self._scratch / name, draft / name)
                    return copy
        size = sum((draft / name).stat().st_size for name in segment_files(segment))
        is_overdue = self._deadline is not None and time.monotonic() >= self._deadline
        return purged(draft, meta, segment) if size <= _SMALL_BYTES or is_overdue else segment

    def finish(self) -> bool:
        """Wait for the copies, and tell whether the store should be updated a last time."""
        if self._thread:
            self._thread.join()
            self._deadline = time.monotonic()
        return self._thread is not None

    def discard(self) -> None:
        if self._scratch:
            shutil.rmtree(self._scratch, ignore_errors=True)
        self._thread, self._scratch, self._copies, self.is_ready = None, None, [], False

    def _copy(self, meta: Meta) -> None:
        try:
            self._scratch = Path(tempfile.mkdtemp(prefix=_PREFIX, dir=self._data))
            for segment in meta["segments"]:
                if segment.get("deletes"):
                    for name in segment_files(segment):
                        disk.lend(self._data / name, self._scratch / name)
                    self._copies.append((segment, purged(self._scratch, meta, segment)))
        except (OSError, ValueError):  # The next update purges, and reports a lasting failure.
            self._deadline = time.monotonic()
        finally:
            self.is_ready = True
            self._on_ready()
