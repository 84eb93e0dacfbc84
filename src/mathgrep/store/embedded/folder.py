"""The index's folder: whether it holds an index, which format that has, and its latest commit."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from mathgrep.runtime.errors import Error
from mathgrep.store.embedded.data import COMMIT_FILE, DataFolder, formats_among
from mathgrep.store.embedded.failures import NO_PERMISSION, damaged, explained
from mathgrep.store.embedded.formulas.files import FilesInFolder
from mathgrep.store.embedded.snapshot import EmbeddedSnapshot
from mathgrep.store.embedded.writer import EmbeddedWriter
from mathgrep.store.failures import UnwritableError, check_format
from mathgrep.store.protocol import FORMAT
from mathgrep.store.terms import Analyser

_UNFINISHED = "mathgrep-unfinished-"

Commit = tuple[int, int, int]
"""The inode, time and size of the commit file, which together tell one commit from the next."""


class EmbeddedStore:
    has_transactions = True

    def __init__(self, folder: Path, data: DataFolder | None = None) -> None:
        """An upgrade gives `data`, a subfolder in which it builds the new index."""
        self.folder = folder
        self._data = data or DataFolder.of_format(folder, FORMAT)
        self._commit_file = self._data.path / COMMIT_FILE
        self._files = FilesInFolder(self._data.path)
        self._latest: tuple[Commit, EmbeddedSnapshot] | None = None

    @explained()
    def snapshot(self) -> EmbeddedSnapshot:
        commit, latest = self._commit(), self._latest
        if latest is None or latest[0] != commit:
            searcher = self._data.open_for_reading().searcher()
            try:
                latest = self._latest = commit, EmbeddedSnapshot(self.folder, searcher, self._files)
            except FileNotFoundError:
                if self._commit() == commit:
                    raise
                return self.snapshot()  # An update has just merged one of the segments away.
        return latest[1]

    @contextmanager
    def update(self, analyse: Analyser) -> Iterator[EmbeddedWriter]:
        self._create_if_missing()
        if not self._data.can_lock():
            raise UnwritableError(self.folder, NO_PERMISSION)
        index = self._data.open()
        with EmbeddedWriter(self.folder, index, self._files, analyse, self._share) as writer:
            yield writer
        self._latest = None

    def _share(self) -> None:
        """Give the usual mode to the two files that tantivy makes private, whatever the umask."""
        for name in COMMIT_FILE, ".managed.json":
            with suppress(OSError):
                shutil.copymode(self._data.path / ".gitignore", self._data.path / name)

    def _commit(self) -> Commit:
        try:
            status = self._commit_file.stat()
        except (FileNotFoundError, NotADirectoryError):
            if not self._exists():
                raise Error(f"no index at {self.folder}; `mathgrep index PATH` makes one") from None
            if not self._commit_file.exists():
                raise damaged(self.folder, f"{COMMIT_FILE} is missing") from None
            return self._commit()  # Another process has just created or upgraded the index.
        return status.st_ino, status.st_mtime_ns, status.st_size

    def _exists(self) -> bool:
        """Whether there is an index here. Other files, or another format, are an error."""
        if not self.folder.exists():
            return False
        if not self.folder.is_dir():
            raise Error(f"{self.folder} is a file, but an index is a folder")
        names = [path.name for path in self.folder.iterdir()]
        formats = formats_among(names) + [FORMAT] * (self._data.path.name in names)
        if formats:
            check_format(self.folder, max(formats))
        elif not all(name.startswith(_UNFINISHED) for name in names):
            raise Error(
                f"{self.folder} holds other files and no index; an index needs a folder of its own"
            )
        return bool(formats)

    @explained(writing=True)
    def _create_if_missing(self) -> None:
        if self._exists():
            return
        self.folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=_UNFINISHED, dir=self.folder) as unfinished:
            data = DataFolder(self.folder, Path(unfinished, "data"))
            data.path.mkdir()
            data.initialise()
            data.path.rename(self._data.path)
