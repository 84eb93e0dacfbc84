"""What a watcher carries from one update to the next: the files that wait, and those that failed.

Much new text is indexed in *stages*, each an update of its own, so that it can be searched early.
A file that is left for a later stage keeps its old stamp, so any later update finds it.
"""

import errno
import os
from collections.abc import Collection
from pathlib import Path

from mathgrep.documents.readers import formats
from mathgrep.documents.readers.piece import Signature, signature
from mathgrep.indexing.changes import Changes, Problem
from mathgrep.indexing.files import File
from mathgrep.store.names import shown

_FIRST_STAGE_BYTES = 1 << 20
_GROWTH = 4
"""Each stage is so many times as large as the last. It adds a segment, so there must be few."""
_BYTES_PER_FILE = 500
"""Even an empty file takes about as long as so much text."""


class Backlog:
    def __init__(self) -> None:
        self.is_repeat = False
        """Whether the paths were indexed before. They then count as remembered, not as named."""
        self.folders: set[Path] = set()
        """The real paths of the folders that the last survey listed."""
        self.others: set[Path] = set()
        """Its sources, its tables of records, and the links that it followed."""
        self.taken_bytes = self.waiting_bytes = 0
        self._stage_bytes = _FIRST_STAGE_BYTES
        self._removed_before: set[Path] = set()
        self._taken: dict[Path, Signature] = {}
        self._failed: dict[Path, Signature] = {}

    def still_wanted(self, named: Collection[Path], removed: set[Path]) -> list[Path]:
        """The watched paths, without those that the user has removed since naming them."""
        if not self.is_repeat:
            self._removed_before = removed.difference(named)
            return list(named)
        since = removed - self._removed_before
        return [path for path in named if since.isdisjoint((path, *path.parents))]

    def next_stage(self, stale: dict[str, File], *, whole: bool) -> dict[str, File]:
        """Choose the files to read now, the newest first. With `whole`, none is left waiting."""
        signatures = {found.path: signature(found.path) for found in stale.values()}
        self._failed = dict(self._failed.items() & signatures.items())
        known = {path: one or (0, 0, 0) for path, one in signatures.items()}
        sizes = {
            path: known[path][0] + _BYTES_PER_FILE
            for path in sorted(known.keys() - self._failed, key=lambda at: (-known[at][1], at))
        }
        room = sum(sizes.values()) if whole else self._stage_bytes
        room = max(room, min(sizes.values(), default=0))
        self._taken, self.taken_bytes = {}, 0
        for path, size in sizes.items():
            if self.taken_bytes + size <= room:
                self._taken[path] = signatures[path]
                self.taken_bytes += size
        self.waiting_bytes = sum(sizes.values()) - self.taken_bytes
        return {file: found for file, found in stale.items() if found.path in self._taken}

    def note(self, changes: Changes) -> None:
        """Take note of a stage that was committed. A file that failed is left until it changes.

        One that vanished while it was read has not failed. A notification of that will follow.
        """
        changes.skipped = [problem for problem in changes.skipped if not _has_vanished(problem)]
        skipped = {problem.path for problem in changes.skipped}
        self._failed |= {path: one for path, one in self._taken.items() if shown(path) in skipped}
        self._stage_bytes = _GROWTH * max(self._stage_bytes, self.taken_bytes)
        self.is_repeat = True
        if not self.waiting_bytes:
            self._stage_bytes = _FIRST_STAGE_BYTES
            # A change to another file may mend one of these.
            self._failed = {at: one for at, one in self._failed.items() if not formats.is_latex(at)}


def _has_vanished(problem: Problem) -> bool:
    is_link = os.path.islink(problem.path)  # noqa: PTH114
    return problem.reason == os.strerror(errno.ENOENT) and not is_link
