"""An update is written in a private folder beside the committed files, and is then published.

tantivy's own commits there are seen by nobody. So by the one rename that commits the update, its
removed rows are gone from the disk, and its files have their checksums and their permissions.
"""

import shutil
import tempfile
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path
from typing import Self

from mathgrep.store.embedded import disk, permissions
from mathgrep.store.embedded.checksums import checksum
from mathgrep.store.embedded.commit import (
    COMMIT_FILE,
    DATA_FILE,
    PURGE_DUE,
    Commit,
    Meta,
    Spare,
    read_meta,
    segment_files,
    write_meta,
)
from mathgrep.store.embedded.data import DataFolder
from mathgrep.store.embedded.failures import explained
from mathgrep.store.embedded.snapshot import EmbeddedSnapshot
from mathgrep.store.values import NO_FILE

Purge = Callable[[Path, Meta, Meta], Meta]

_PREFIX = ".draft-"


class Draft(DataFolder):
    """Only the holder of the index's lock may make one."""

    def __init__(self, committed: DataFolder) -> None:
        self.folder, self._committed = committed.folder, committed.path
        self._lent: dict[str, int] = {}
        self._make_folder()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        # A thread of tantivy's may still come to create its lock file under the old name.
        with suppress(OSError):
            self.path = self.path.rename(f"{self.path}-done")
        shutil.rmtree(self.path, ignore_errors=True)

    @explained(writing=True)
    def _make_folder(self) -> None:
        for abandoned in self._committed.glob(f"{_PREFIX}*"):
            shutil.rmtree(abandoned, ignore_errors=True)
        self.path = Path(tempfile.mkdtemp(prefix=_PREFIX, dir=self._committed))

    @explained(writing=True)
    def begin_with(self, commit: Commit) -> None:
        self._keep_only(commit.checksums)  # An update that was killed may have left files.
        for name in commit.checksums:
            disk.lend(self._committed / name, self.path / name)
        write_meta(self.path, commit.meta)
        self._lent = commit.checksums

    @explained(writing=True)
    def seal(self, snapshot: EmbeddedSnapshot, *, purge: Purge | None) -> None:
        """Turn tantivy's last commit, of which this is the snapshot, into one of the store's."""
        meta = read_meta(self.path)
        meta["segments"] = [
            purge(self.path, meta, one) if purge and one.get("deletes") else one
            for one in meta["segments"]
        ]
        meta[PURGE_DUE] = bool(purge) and any(one.get("deletes") for one in meta["segments"])
        names = [name for segment in meta["segments"] for name in segment_files(segment)]
        names += [segment.name for segment in snapshot.formulas.segments]
        checksums = {name: self._lent.get(name) or checksum(self.path / name) for name in names}
        stamps, records = snapshot.stamps | snapshot.notes, snapshot.count_documents(NO_FILE)
        Spare(Commit(meta, checksums), stamps, [*snapshot.tags()], records).seal(self.path)

    @explained(writing=True)
    def publish(self) -> None:
        names = Commit.read(self.path).checksums.keys()
        new = [self.path / name for name in (*names - self._lent.keys(), COMMIT_FILE)]
        permissions.make_like_those_in(self._committed, new)
        for file in new[:-1]:
            disk.move(file, self._committed / file.name)
        disk.sync(self._committed)
        new[-1].replace(self._committed / COMMIT_FILE)
        disk.sync(self._committed)
        self._keep_only(names)

    def _keep_only(self, names: Collection[str]) -> None:
        for file in self._committed.iterdir():
            if DATA_FILE.fullmatch(file.name) and file.name not in names:
                with suppress(OSError):  # Windows keeps a file that a search still has open.
                    file.unlink()
