"""Upgrades an index in a folder.

1. Take the old index's writer lock, which keeps out other upgrades and the old release's updates.
2. Build the new index in a subfolder beside the old one.
3. Rename that subfolder after the current format. This is the commit point.
4. Delete the old subfolder.
"""

import os
import secrets
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

import tantivy

from mathgrep.store.embedded import EmbeddedStore, engine, permissions
from mathgrep.store.embedded.checksums import verify_footer
from mathgrep.store.embedded.commit import COMMIT_FILE, read_meta, segment_files
from mathgrep.store.embedded.data import DataFolder, formats_among
from mathgrep.store.embedded.disk import sync
from mathgrep.store.embedded.failures import DISK_FULL, NO_PERMISSION, explained, hushed_panics
from mathgrep.store.embedded.guard import Guard
from mathgrep.store.failures import UnwritableError
from mathgrep.store.migrations import format1
from mathgrep.store.migrations.folder_rows import FolderRows
from mathgrep.store.migrations.format1 import Format1Index
from mathgrep.store.migrations.protocol import Rebuild
from mathgrep.store.protocol import FORMAT

_SCRATCH = f"mathgrep-upgrading-to-{FORMAT}-"
"""The prefix of a subfolder that is being built or deleted."""
_REPLACED_COMMIT = "upgraded-from.json"
"""A copy of the old commit file. An old subfolder is deleted only if its commit file equals this
copy. One that someone has restored from a backup may hold documents that the new index lacks."""
_OWNER_WOULD_LOSE = "its owner would lose access to it"
_LEAST_ROOM = 0.25
"""With less free space than this share of the old index's size, no attempt is made."""


class FolderMigration:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._old = DataFolder.of_format(folder, 1)
        self._current = DataFolder.of_format(folder, FORMAT)

    def is_needed(self) -> bool:
        return max(formats_among(os.listdir(self.folder)), default=FORMAT) < FORMAT  # noqa: PTH208

    def read(self) -> Format1Index:
        self._verify()
        return Format1Index(FolderRows(self._old), in_order=True)

    @explained(writing=True)
    def upgrade(self, rebuild: Rebuild) -> None:
        lock = self._lock()
        try:
            if self.is_needed():
                self._delete_scratch()
                self._check_room()
                self._build_and_commit(rebuild)
                self._retire_old()  # An old release that gets the lock next must find no index.
        finally:
            self._delete_scratch()
            lock.wait_merging_threads()  # This releases the lock.

    def clean_up(self) -> None:
        self._retire_old()
        self._delete_scratch()

    def _lock(self) -> tantivy.IndexWriter:
        if not (self._old.can_lock() and os.access(self.folder, os.W_OK)):
            raise UnwritableError(self.folder, NO_PERMISSION)
        self._verify()
        lock = self._old.open().writer(engine.SMALLEST_HEAP_BYTES, num_threads=1)
        if not permissions.owner_keeps_access(self._old.path):
            lock.wait_merging_threads()
            raise UnwritableError(self.folder, _OWNER_WOULD_LOSE)
        return lock

    @explained()
    def _verify(self) -> None:
        try:
            names = [n for one in read_meta(self._old.path)["segments"] for n in segment_files(one)]
        except (KeyError, AttributeError):
            raise ValueError(f"{COMMIT_FILE} is not as it was written") from None
        for name in names:
            with suppress(FileNotFoundError):  # The old release may be merging. tantivy will tell.
                verify_footer(self._old.path / name)
        with hushed_panics():  # A file under another's name has a sound footer.
            FolderRows(self._old).count(format1.DOCUMENT)

    def _check_room(self) -> None:
        size = sum(file.stat().st_size for file in self._old.path.iterdir())
        if shutil.disk_usage(self.folder).free < _LEAST_ROOM * size:
            raise UnwritableError(self.folder, DISK_FULL)

    def _build_and_commit(self, rebuild: Rebuild) -> None:
        old = self.read()
        new = DataFolder(self.folder, Path(tempfile.mkdtemp(prefix=_SCRATCH, dir=self.folder)))
        permissions.prepare_folder(self._old.path, new.path)
        new.initialise()
        rebuild(old, EmbeddedStore(self.folder, None, new).update)
        shutil.copyfile(self._old.path / COMMIT_FILE, new.path / _REPLACED_COMMIT)
        permissions.copy_permissions(self._old.path, new.path)
        shared, owner = new.path.stat(), self._old.path.stat().st_uid
        Guard(new, format1.dependencies).restrict(old.stamps())
        if new.path.stat().st_mode != shared.st_mode and shared.st_uid != owner:
            raise UnwritableError(self.folder, _OWNER_WOULD_LOSE)
        sync(new.path)
        new.path.rename(self._current.path)
        sync(self.folder)

    def _retire_old(self) -> None:
        """Rename the old subfolder for deletion, so that no part of it ever looks like an index."""
        replaced = self._current.path / _REPLACED_COMMIT
        with suppress(OSError):
            with suppress(FileNotFoundError):
                if replaced.read_bytes() == (self._old.path / COMMIT_FILE).read_bytes():
                    self._old.path.rename(self.folder / f"{_SCRATCH}{secrets.token_hex(4)}")
            replaced.unlink()

    def _delete_scratch(self) -> None:
        for scratch in self.folder.glob(f"{_SCRATCH}*"):
            shutil.rmtree(scratch, ignore_errors=True)
