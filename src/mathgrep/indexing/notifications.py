"""Asks the system, through watchfiles, to tell when something changes that the index depends on.

A notification is only a reason to look again. What has changed is found by a survey, as in any
update, so it does not matter in what order or under what name the system reports a rename.
"""

import atexit
import os
import sys
import threading
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import watchfiles

from mathgrep.documents.readers import formats
from mathgrep.indexing.walk import is_bookkeeping
from mathgrep.runtime.errors import Error, cause_of

_WATCHES_TREES = sys.platform != "linux"
"""Linux needs a watch for each folder, so it is given only those that are indexed. Otherwise it
would get every hidden or ignored folder, and all that their links lead to."""
_LONGEST_BATCH_MILLISECONDS = 500
"""An edit is held back this long while a program, such as a build, keeps making other files."""


class Interest(NamedTuple):
    """The places where a change may call for an update."""

    listed: frozenset[Path]
    """The folders in which any document counts."""
    paths: frozenset[Path]
    """The other files and folders that count, whether they exist or not."""
    watched: dict[Path, int]
    """The folders to watch, with their inodes, since a watch stays with a folder that is moved."""

    @staticmethod
    def of(listed: Iterable[Path], others: Iterable[Path]) -> "Interest":
        real = os.path.realpath
        ends = {
            Path(end) for one in others for end in (Path(real(one.parent), one.name), real(one))
        }
        folders = frozenset(listed)
        paths = frozenset(one for end in ends | folders for one in (end, *end.parents))
        watched = {}
        for folder in folders | {_nearest_folder(end) for end in ends}:
            with suppress(OSError, UnicodeEncodeError):
                str(folder).encode()  # Nothing is indexed under a name that is not text.
                if os.access(folder, os.R_OK):
                    watched[folder] = folder.stat().st_ino
        return Interest(folders, paths, watched)

    def includes(self, path: Path) -> bool:
        if path in self.paths:
            return not _is_own_output(path)
        if path.parent not in self.listed:
            return False
        if path.name.startswith(".") or is_bookkeeping(path.name):
            return path.name == ".gitignore"
        if formats.is_document(path):
            return not _is_own_output(path)
        return os.path.isdir(path) or os.path.islink(path)  # noqa: PTH112, PTH114


class Notifier:
    """Calls `on_change`, from threads of its own, for any change after it was made."""

    def __init__(self, interest: Interest, on_change: Callable[[], None]) -> None:
        self.interest, self._on_change = interest, on_change
        self.is_broken = False
        """Whether it has stopped watching, and must be replaced."""
        self._is_closed = False
        self._failure: Exception | None = None
        self._threads: list[threading.Thread] = []
        atexit.register(self.close)
        trees = set(interest.listed & interest.watched.keys()) if _WATCHES_TREES else set()
        outermost = [one for one in interest.watched if trees.isdisjoint(one.parents)]
        try:
            self._start([one for one in outermost if one in trees], recursive=True)
            self._start([one for one in outermost if one not in trees], recursive=False)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._is_closed = True
        for thread in self._threads:
            thread.join()
        atexit.unregister(self.close)

    def _start(self, folders: Collection[Path], *, recursive: bool) -> None:
        if not folders:
            return
        switch = _Switch(lambda: self._is_closed)
        thread = threading.Thread(
            target=self._watch, args=[folders, recursive, switch], daemon=True
        )
        thread.start()
        self._threads.append(thread)
        switch.was_read.wait()
        if self._failure:
            raise Error(
                f"cannot watch {len(folders):,} folders ({cause_of(self._failure)[:160]}); raise"
                " the system's limit, or set WATCHFILES_FORCE_POLLING=1"
            )

    def _watch(self, folders: Collection[Path], recursive: bool, switch: "_Switch") -> None:
        batches = watchfiles.watch(
            *folders,
            watch_filter=_is_real_change,
            debounce=_LONGEST_BATCH_MILLISECONDS,
            stop_event=switch,
            rust_timeout=0,
            recursive=recursive,
        )
        try:
            for batch in batches:
                if any(self.interest.includes(Path(path)) for _, path in batch):
                    self._on_change()
        except (OSError, RuntimeError) as problem:
            if not (switch.was_read.is_set() or _is_transient(problem)):
                self._failure = problem
            self.is_broken = True
            self._on_change()
        finally:
            switch.was_read.set()


class _Switch:
    """watchfiles first reads its stop switch when its watches are in place, which this reveals."""

    def __init__(self, is_closed: Callable[[], bool]) -> None:
        self.was_read, self._is_closed = threading.Event(), is_closed

    def is_set(self) -> bool:
        self.was_read.set()
        return self._is_closed()


def _is_real_change(change: watchfiles.Change, path: str) -> bool:
    """At each poll, watchfiles reports every broken link as deleted."""
    return not (change is watchfiles.Change.deleted and os.path.islink(path))  # noqa: PTH114


def _is_transient(problem: Exception) -> bool:
    """Whether watchfiles stopped only for a folder that is gone, or a name that is not text."""
    return isinstance(problem, FileNotFoundError) or "Unable to decode" in str(problem)


def _nearest_folder(path: Path) -> Path:
    return next(filter(os.path.isdir, path.parents), path)


def _is_own_output(path: Path) -> bool:
    """If each line of a log in the folder caused an update, each update would add a line."""
    for descriptor in 1, 2:
        with suppress(OSError):
            if os.path.samestat(path.stat(), os.fstat(descriptor)):
                return True
    return False
