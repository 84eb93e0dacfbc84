"""Walks folders as git would see them, and counts what it passes over."""

import os
from collections import Counter, deque
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from mathgrep.indexing.changes import Reason
from mathgrep.indexing.repository import Ignores, is_repository

_BOOKKEEPING = frozenset({".git", ".gitignore", ".mathgrep"})
_INDEX_DATA = "mathgrep-format-"
_MOST_COUNTED = 1_000
"""A folder that is passed over is listed only this far, since it may hold millions of files."""


class _Entry(NamedTuple):
    path: Path
    target: Path
    """The path without links."""
    root: Path
    ignores: Ignores
    """The rules of the folder that holds it."""


class Walk:
    """One walk over the given paths, in which a file with several names is visited once.

    `removed` are the paths that the user took out of the index. `is_indexed` tells whether a file
    that a link leads to is in the index under its own name.
    """

    def __init__(
        self,
        *,
        follow: bool = False,
        removed: Collection[Path] = (),
        is_indexed: Callable[[Path], bool] = lambda _: False,
    ) -> None:
        self.passed_over = Counter[str]()
        self.links: list[Path] = []
        """The links that only `follow` would follow."""
        self.printed: list[Path] = []
        """The PDFs that were passed over for their sources."""
        self.folders: set[Path] = set()
        """The real paths of the folders that were listed."""
        self.followed: set[Path] = set()
        """The links that were examined under `follow`, broken ones too."""
        self._follow, self.removed, self._is_indexed = follow, removed, is_indexed
        self._roots: set[Path] = set()
        self._visited: set[Path] = set()
        self._waiting = deque[_Entry]()
        self._above: dict[Path, Ignores | None] = {}

    def paths(self, roots: Iterable[Path]) -> Iterator[tuple[Path, Path]]:
        """Each file and each unreadable folder, with the widest root from which it is reached."""
        self._roots = set(roots)
        for root in sorted(self._roots, key=lambda root: (len(root.parts), root)):
            if not os.path.isdir(root):  # noqa: PTH112 (this one never raises)
                yield from self._file(_Entry(root, root, root, Ignores()))
                continue
            ignores = self._ignores_in(root.parent) or Ignores()
            if ignores.matches(root, is_folder=True):
                ignores = Ignores()  # Whoever names an ignored folder wants what is in it.
            yield from self._folder(_Entry(root, _target(root), root, ignores))
        while self._waiting:  # Links come last, so that a file keeps its own name.
            yield from self._link(self._waiting.popleft())

    def _file(self, file: _Entry) -> Iterator[tuple[Path, Path]]:
        is_alias = file.path != file.target and self._is_indexed(file.target)
        if not (is_alias or file.target in self._visited):
            self._visited.add(file.target)
            yield file.path, file.root

    def _folder(self, top: _Entry) -> Iterator[tuple[Path, Path]]:
        folders = [top]
        while folders:
            folder, target, root, outer = folders.pop()
            if target in self._visited:
                continue
            self._visited.add(target)
            try:
                listed = sorted(_listing(folder), key=attrgetter("name"))
            except OSError:
                yield folder, root
                continue
            self.folders.add(target)
            ignores, is_own_name = outer.inside(folder), folder == target
            for one in listed:
                path = folder / one.name
                entry = _Entry(path, path if is_own_name else target / one.name, root, ignores)
                is_folder = _is_folder(one)
                if reason := self._reason(entry, is_folder=is_folder):
                    self._count(path, reason, is_folder=is_folder)
                elif is_folder:
                    folders.append(entry)
                elif _is_link(one):
                    self._waiting.append(entry._replace(target=_target(path)))
                else:
                    yield from self._file(entry)

    def _reason(self, entry: _Entry, *, is_folder: bool) -> Reason | None:
        if entry.path.name.startswith("."):
            return Reason.HIDDEN
        if entry.path in self.removed or entry.target in self.removed:
            return Reason.REMOVED
        return Reason.IGNORED if entry.ignores.hides(entry.path, is_folder=is_folder) else None

    def _link(self, link: _Entry) -> Iterator[tuple[Path, Path]]:
        """Only `follow` lets a link reach what the walk has not, even inside the given folders.

        Otherwise `notes.txt`, leading to `.env` beside it, would give that file away.
        """
        path, target = link.path, link.target
        if target in self._visited:
            return
        if self._follow:
            self.followed.add(path)
        if any(one in self.removed for one in (target, *target.parents)):
            self.passed_over[Reason.REMOVED] += 1
        elif link.root.is_relative_to(target):  # It would take in all the root's neighbours.
            self.passed_over[Reason.LINK] += 1
        elif os.path.islink(target):  # noqa: PTH114
            yield path, link.root  # It is a loop, which the attempt to read it reports.
        elif not self._follow:
            self.links.append(path)
            self.passed_over[Reason.LINK] += 1
        elif not os.path.exists(target):  # noqa: PTH110
            self.passed_over[Reason.BROKEN_LINK] += 1
        else:
            yield from self._folder(link) if os.path.isdir(target) else self._file(link)  # noqa: PTH112

    def _count(self, path: Path, reason: Reason, *, is_folder: bool) -> None:
        """Count a file, or the files in a folder. What is a root too is read after all."""
        waiting, files, seen = [(path, is_folder)], 0, 0
        while waiting:
            path, is_folder = waiting.pop()
            if path in self._roots:
                continue
            if not is_folder:
                files += 1
                continue
            with suppress(OSError):
                for entry in _listing(path):
                    waiting.append((path / entry.name, _is_folder(entry)))
                    if (seen := seen + 1) > _MOST_COUNTED:
                        self.passed_over[f"large {reason} folder"] += 1
                        return
        if files:
            self.passed_over[reason] += files

    def _ignores_in(self, folder: Path) -> Ignores | None:
        """The rules in a folder above a root, or None if it is in no repository."""
        if folder not in self._above:
            outer = Ignores() if is_repository(folder) else None
            if outer is None and folder != folder.parent:
                outer = self._ignores_in(folder.parent)
            self._above[folder] = None if outer is None else outer.inside(folder)
        return self._above[folder]


def is_bookkeeping(name: str) -> bool:
    """Whether a file or folder is git's or mathgrep's own, which nobody would miss."""
    return name in _BOOKKEEPING or name.startswith(_INDEX_DATA)


def _listing(folder: Path) -> Iterator[os.DirEntry[str]]:
    with os.scandir(folder) as entries:
        for entry in entries:
            if not is_bookkeeping(entry.name):
                yield entry


def _is_folder(entry: os.DirEntry[str]) -> bool:
    return entry.is_dir(follow_symlinks=False) and not _is_link(entry)


def _is_link(entry: os.DirEntry[str]) -> bool:
    """A junction is the other kind of link that Windows has. Python knows it from 3.12 on."""
    return entry.is_symlink() or getattr(entry, "is_junction", bool)()


def _target(path: Path) -> Path:
    return Path(os.path.realpath(path))
