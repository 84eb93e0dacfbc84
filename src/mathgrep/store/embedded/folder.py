"""The index's folder: whether it holds an index, which format that has, and its latest commit."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from copy import copy
from pathlib import Path
from shutil import copyfile
from typing import Self

from mathgrep.runtime.errors import Error
from mathgrep.store.embedded.background import BackgroundPurge, delete_copies
from mathgrep.store.embedded.checksums import Identity, identity, verify
from mathgrep.store.embedded.commit import COMMIT_FILE, Commit
from mathgrep.store.embedded.data import DataFolder, formats_among
from mathgrep.store.embedded.draft import Draft
from mathgrep.store.embedded.failures import explained
from mathgrep.store.embedded.formulas.files import FilesInFolder
from mathgrep.store.embedded.guard import Dependencies, Guard
from mathgrep.store.embedded.purging import purged
from mathgrep.store.embedded.remains import Remains
from mathgrep.store.embedded.snapshot import EmbeddedSnapshot
from mathgrep.store.embedded.writer import EmbeddedWriter
from mathgrep.store.failures import DamagedError, check_format
from mathgrep.store.protocol import FORMAT, Store
from mathgrep.store.terms import Analyser

_UNFINISHED, _DAMAGED = "mathgrep-unfinished-", "mathgrep-damaged-"


class EmbeddedStore:
    has_transactions = True

    def __init__(
        self, folder: Path, dependencies: Dependencies | None, data: DataFolder | None = None
    ) -> None:
        """An upgrade or a repair builds an index in `data`, and sees to its permissions itself."""
        self.folder = folder
        self._data = data or DataFolder.of_format(folder, FORMAT)
        self._guard = Guard(self._data, dependencies) if dependencies else None
        self._commit_file = self._data.path / COMMIT_FILE
        self._background: BackgroundPurge | None = None
        self._latest: tuple[dict[str, Identity], EmbeddedSnapshot] | None = None

    @explained()
    def snapshot(self) -> EmbeddedSnapshot:
        """The files are checked again if any was touched, for a process may run for months."""
        with suppress(OSError):
            if (latest := self._latest) and all(identity(f) == was for f, was in latest[0].items()):
                return latest[1]
        while True:  # An update may replace the files while they are opened.
            seen = self._commit()
            try:
                identities = self._verified(trusting=True)[1] | {str(self._commit_file): seen}
                searcher = self._data.open_for_reading().searcher()
                snapshot = EmbeddedSnapshot(self.folder, searcher, FilesInFolder(self._data.path))
            except (Error, OSError):
                if self._commit() == seen:
                    raise
            else:
                if self._commit() == seen:
                    self._latest = identities, snapshot
                    return snapshot

    @contextmanager
    def update(self, analyse: Analyser) -> Iterator[EmbeddedWriter]:
        self._create_if_missing()
        with self._data.locked(), Draft(self._data) as draft:
            # A merge would give damaged rows a sound checksum, so every file is read.
            draft.begin_with(commit := self._verified(trusting=False)[0])
            files = FilesInFolder(draft.path)
            with EmbeddedWriter(self.folder, draft.open(), files, analyse) as writer:
                yield writer
            after = writer.latest() if writer.has_committed else writer.before
            if self._guard:
                self._guard.admit(after.stamps, writer.stamped)
                if writer.has_added_records:
                    self._guard.apply_umask(draft.path)
                self._guard.restrict(after.stamps)
            self._publish(draft, writer, after, is_purge_due=commit.is_purge_due)

    def _publish(
        self, draft: Draft, writer: EmbeddedWriter, after: EmbeddedSnapshot, *, is_purge_due: bool
    ) -> None:
        background = self._background
        is_copying = background is not None and background.is_copying
        if writer.has_committed or (is_purge_due and not is_copying):
            self._latest = None
            purge = background.purged if background else purged
            draft.seal(after, purge=purge if writer.has_removed or is_purge_due else None)
            draft.publish()
        if not is_copying:
            delete_copies(self._data.path)
            if background:
                background.follow(Commit.read(self._data.path))

    def purging_in_background(self, on_ready: Callable[[], None]) -> tuple[Self, BackgroundPurge]:
        """The same store for a watcher, which must update it again whenever `on_ready` says so."""
        twin = copy(self)
        twin._background = BackgroundPurge(self._data.path, on_ready)
        return twin, twin._background

    @explained(writing=True)
    def repair(self, refill: Callable[[Remains, Store], bool]) -> Path | None:
        """Replace a damaged index, in one commit, by the one that `refill` makes of its remains.

        Unless that says that nothing was lost, the damaged files are kept in the folder returned.
        """
        with self._data.locked(), Draft(self._data) as draft:
            with suppress(DamagedError):
                self._verified(trusting=False)
                return None  # Another process has repaired it.
            remains = Remains(self._data.path, Path(tempfile.mkdtemp(dir=draft.path)))
            draft.initialise()
            fresh = EmbeddedStore(self.folder, None, draft)
            kept = None if refill(remains, fresh) else self._copy_aside()
            if self._guard:
                self._guard.restrict(fresh.snapshot().stamps)
            draft.publish()
        return kept

    def _copy_aside(self) -> Path:
        aside = Path(tempfile.mkdtemp(prefix=_DAMAGED, dir=self.folder))
        for file in self._data.path.iterdir():
            if file.is_file() and not file.is_symlink():
                copyfile(file, aside / file.name)
        return aside

    @explained()
    def _verified(self, *, trusting: bool) -> tuple[Commit, dict[str, Identity]]:
        commit = Commit.read(self._data.path)
        return commit, verify(self._data.path, commit.checksums, trusting=trusting)

    def _commit(self) -> Identity:
        try:
            return identity(self._commit_file)
        except (FileNotFoundError, NotADirectoryError):
            if not self._exists():
                raise Error(f"no index at {self.folder}; `mathgrep index PATH` makes one") from None
            if not self._commit_file.exists():
                raise DamagedError(self.folder, f"{COMMIT_FILE} is missing") from None
            return self._commit()  # Another process has just created or upgraded the index.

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
