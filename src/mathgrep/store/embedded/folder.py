"""The index's folder: whose it is, which format it has, and its latest commit."""

import json
import os
import re
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import tantivy

from mathgrep.runtime.errors import Error, about
from mathgrep.store.embedded.engine import SCHEMA
from mathgrep.store.embedded.failures import UNWRITABLE, damaged, explained
from mathgrep.store.embedded.formulas.files import FilesInFolder
from mathgrep.store.embedded.snapshot import EmbeddedSnapshot
from mathgrep.store.embedded.writer import EmbeddedWriter
from mathgrep.store.protocol import FORMAT
from mathgrep.store.terms import Analyser

# The data lies in a subfolder named for its format, which one rename puts in place whole.
_DATA = "mathgrep-format-{}"
_UNFINISHED = "mathgrep-unfinished-"
_BLOCK_BYTES = 1024
"""Fetching a row unpacks its whole block: this is four times as fast as tantivy's 16 KB."""
_TRIES, _PAUSE = 20, 0.05

Commit = tuple[int, int, int]
"""What tells one from the next."""


class EmbeddedStore:
    has_transactions = True

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._data = folder / _DATA.format(FORMAT)
        self._commit_file = self._data / "meta.json"
        self._files = FilesInFolder(self._data)
        self._latest: tuple[Commit, EmbeddedSnapshot] | None = None

    @explained()
    def snapshot(self) -> EmbeddedSnapshot:
        commit, latest = self._commit(), self._latest
        if latest is None or latest[0] != commit:
            searcher = self._open(self._data).searcher() if self._can_lock() else self._unlocked()
            try:
                latest = self._latest = commit, EmbeddedSnapshot(self.folder, searcher, self._files)
            except FileNotFoundError:
                if self._commit() == commit:
                    raise
                return self.snapshot()  # An update has just merged one of the segments away.
        return latest[1]

    @contextmanager
    def update(self, analyse: Analyser) -> Iterator[EmbeddedWriter]:
        self._create()
        if not self._can_lock():
            raise Error(UNWRITABLE.format(self.folder, "no permission"))
        index = self._open(self._data)
        with EmbeddedWriter(self.folder, index, self._files, analyse, self._share) as writer:
            yield writer
        self._latest = None

    def _share(self) -> None:
        """tantivy leaves these two to their owner alone, whatever the umask."""
        for name in "meta.json", ".managed.json":
            with suppress(OSError):
                shutil.copymode(self._data / ".gitignore", self._data / name)

    def _commit(self) -> Commit:
        try:
            status = self._commit_file.stat()
        except (FileNotFoundError, NotADirectoryError):
            if self._exists():
                raise damaged(self.folder, "meta.json is missing") from None
            raise Error(f"no index at {self.folder}; `mathgrep index PATH` makes one") from None
        return status.st_ino, status.st_mtime_ns, status.st_size

    @explained()
    def _open(self, data: Path) -> tantivy.Index:
        index = tantivy.Index.open(str(data))
        index.config_reader("manual")
        return index

    def _can_lock(self) -> bool:
        lock = self._data / ".tantivy-meta.lock"
        return os.access(lock if lock.exists() else self._data, os.W_OK)

    def _unlocked(self, tries: int = _TRIES) -> tantivy.Searcher:
        """tantivy takes a lock beside the files that it opens, so it is given links to them."""
        with about("a temporary folder is needed"):
            links = tempfile.TemporaryDirectory()
        with links:
            for file in self._data.glob("[!.]*"):
                Path(links.name, file.name).symlink_to(file)
            try:
                return self._open(Path(links.name)).searcher()
            except Error:
                if not tries:
                    raise
        time.sleep(_PAUSE)  # An update may have come in between, or not yet have shared its commit.
        return self._unlocked(tries - 1)

    def _exists(self) -> bool:
        """Whether there is an index here. A place that holds anything else is an error."""
        if not self.folder.exists():
            return False
        if not self.folder.is_dir():
            raise Error(f"{self.folder} is a file, but an index is a folder")
        names = [path.name for path in self.folder.iterdir()]
        formats = [found[1] for name in names if (found := re.match(_DATA.format(r"(\d+)$"), name))]
        if any(int(found) > FORMAT for found in formats):
            raise Error(f"the index at {self.folder} is from a newer mathgrep; upgrade to read it")
        if not formats and not all(name.startswith(_UNFINISHED) for name in names):
            raise Error(
                f"{self.folder} holds other files and no index; an index needs a folder of its own"
            )
        return bool(formats)

    @explained(UNWRITABLE)
    def _create(self) -> None:
        if self._exists():
            return
        self.folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=_UNFINISHED, dir=self.folder) as unfinished:
            data = Path(unfinished, "data")
            data.mkdir()
            (data / ".gitignore").write_text("*\n")
            tantivy.Index(SCHEMA, str(data)).config_reader("manual")
            # The Python binding has no argument for this setting.
            meta = json.loads((data / "meta.json").read_bytes())
            meta["index_settings"]["docstore_blocksize"] = _BLOCK_BYTES
            (data / "meta.json").write_text(json.dumps(meta))
            data.rename(self._data)
