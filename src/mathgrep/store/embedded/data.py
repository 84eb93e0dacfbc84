"""The subfolder that holds an index's data: its name, and how it is created, opened and locked."""

import os
import re
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import tantivy

from mathgrep.runtime.errors import about
from mathgrep.store.embedded import disk, engine
from mathgrep.store.embedded.commit import Commit, Spare, read_meta
from mathgrep.store.embedded.failures import NO_PERMISSION, explained
from mathgrep.store.failures import BusyError, UnwritableError

_NAME = "mathgrep-format-{}"
_WRITER_LOCK = ".tantivy-writer.lock"
_BLOCK_BYTES = 1024
"""Fetching a row unpacks its whole block, so this is four times as fast as tantivy's 16 KB."""


def formats_among(names: Iterable[str]) -> list[int]:
    """The format numbers of the data folders among these file names."""
    return [
        int(found[1]) for name in names if (found := re.fullmatch(_NAME.format(r"(\d+)"), name))
    ]


class DataFolder:
    """The data's subfolder is named after its format, so one rename installs a whole index."""

    def __init__(self, folder: Path, path: Path) -> None:
        """`folder` is the index's own folder, which messages name."""
        self.folder, self.path = folder, path

    @staticmethod
    def of_format(folder: Path, number: int) -> "DataFolder":
        return DataFolder(folder, folder / _NAME.format(number))

    @explained(writing=True)
    def initialise(self) -> None:
        """Write an empty index into the folder, which must exist."""
        (self.path / ".gitignore").write_text("*\n")
        (self.path / _WRITER_LOCK).touch()
        tantivy.Index(engine.SCHEMA, str(self.path)).config_reader("manual")
        meta = read_meta(self.path)
        # The Python binding has no arguments for these settings.
        meta["index_settings"]["docstore_blocksize"] = _BLOCK_BYTES
        for field in meta["schema"]:
            if indexing := field["options"].get("indexing"):
                indexing["fieldnorms"] = False  # They take a byte a row, and no score uses them.
        (self.path / ".managed.json").unlink()  # tantivy never writes in this folder again.
        Spare(Commit(meta, {})).seal(self.path)

    def can_lock(self) -> bool:
        lock = self.path / ".tantivy-meta.lock"
        return os.access(lock if lock.exists() else self.path, os.W_OK)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep out other writers. Unlike tantivy's, this lock can be had on a damaged index."""
        with ExitStack() as stack:
            self._lock(stack)
            yield

    @explained(writing=True)
    def _lock(self, stack: ExitStack) -> None:
        if not self.can_lock():
            raise UnwritableError(self.folder, NO_PERMISSION)
        if not stack.enter_context(disk.locked(self.path / _WRITER_LOCK)):
            raise BusyError(self.folder)

    @explained()
    def open(self) -> tantivy.Index:
        """Open the latest commit. This needs the right to take tantivy's lock."""
        return engine.open_index(self.path)

    def open_for_reading(self) -> tantivy.Index:
        """Open the latest commit, even on a disk that cannot be written."""
        if self.can_lock():
            return self.open()
        # tantivy takes a lock beside the files that it opens, so it is given links to them.
        with about("a temporary folder is needed"):
            links = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        with links:
            for file in self.path.glob("[!.]*"):
                Path(links.name, file.name).symlink_to(file)
            return DataFolder(self.folder, Path(links.name)).open()
