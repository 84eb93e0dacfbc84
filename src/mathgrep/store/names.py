"""The names under which files are stored, and the ids that users see."""

import os
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path, PurePath

from mathgrep.runtime.errors import Error
from mathgrep.store.protocol import Snapshot
from mathgrep.store.values import NO_FILE, Place, Scope


class LiteralPath(str):
    """A path from a remote client. Its links are not followed, which would reveal the disk."""


class Names:
    """A file is stored relative to the index, and is shown relative to the current folder."""

    machine = ""
    """The name of this machine, in an index that several share."""

    def __init__(self, root: Path) -> None:
        self._root = os.path.realpath(root)
        self._spellings: dict[str, str] = {}

    def stored(self, path: Path) -> str:
        """The name under which a file or folder is stored. `path` is absolute."""
        return _relative(str(path), self._root).replace(os.sep, "/")

    def path(self, file: str) -> Path:
        return Path(self.spelt(file))

    def spelt(self, file: str) -> str:
        """A stored file's absolute path as text, which is faster to make than a `Path`."""
        if file not in self._spellings:
            self._spellings[file] = os.path.normpath(self._whole(file))
        return self._spellings[file]

    def _whole(self, file: str) -> str:
        return os.path.join(self._root, file)  # noqa: PTH118

    def shown(self, file: str) -> str | None:
        return None if file == NO_FILE else _shown_from(self.spelt(file), os.getcwd())  # noqa: PTH109

    def document_id(self, place: Place) -> str:
        if place.kind != "file":
            return place.name
        file = _shown_from(self.spelt(place.file), os.getcwd())  # noqa: PTH109
        return f"{file}/{place.name}" if place.name else file

    def formula_id(self, place: Place) -> str:
        if place.kind == "formula":
            return place.name
        return f"{self.document_id(place)}#{place.number}"

    def passage_id(self, place: Place, index: int) -> str:
        return place.name if place.kind == "formula" else f"{self.document_id(place)}#p{index + 1}"

    def scopes(self, snapshot: Snapshot, given: Iterable[str | os.PathLike[str]]) -> list[Scope]:
        """The documents at or under each path, which may lead into an archive, or with each id.

        The index's files are gone through once for all of them.
        """
        homes = {self.spelt(file) + os.sep: file for file in snapshot.stamps}
        ordered = sorted(homes)
        return [self._scope(snapshot, one, homes, ordered) for one in given]

    def covering(self, given: str | os.PathLike[str], scope: Scope) -> Iterator[str]:
        """The stored names of a given path, in each spelling under which its scope has files."""
        for path in _spellings(given):
            if any(self.path(file).is_relative_to(path) for file in scope.files):
                yield self.stored(path) if path.is_absolute() else path.as_posix()

    def _scope(
        self,
        snapshot: Snapshot,
        given: str | os.PathLike[str],
        homes: dict[str, str],
        ordered: list[str],
    ) -> Scope:
        text, spellings = text_of(given), _spellings(given)
        files, documents = set[str](), set[tuple[str, str]]()
        for spelling in spellings:
            folder = str(spelling).rstrip(os.sep)
            start, end = (bisect_left(ordered, folder + chr(ord(os.sep) + n)) for n in (0, 1))
            files.update(homes[home] for home in ordered[start:end])
        for archive in spellings[0].parents:
            if file := homes.get(f"{archive}{os.sep}"):
                inside = spellings[0].relative_to(archive)
                names = snapshot.versions(file)
                documents |= {(file, n) for n in names if PurePath(n).is_relative_to(inside)}
        if not files:
            documents |= {(file, text) for file in snapshot.records_named([text])[text]}
        if not (files or documents):
            raise Error(f"{text}: nothing is indexed there")
        return Scope(frozenset(files), frozenset(documents))


class MachineNames(Names):
    """For an index that machines share: a file is stored as `MACHINE:/its/whole/path`.

    Another machine's files are shown in that form too. Their paths lie under no folder of this
    machine, so an update here never takes them for deleted files.
    """

    def __init__(self, machine: str) -> None:
        if not machine or {":", "/"} & set(machine):
            raise Error(f"{machine!r} cannot be a machine's name; set MATHGREP_MACHINE to another")
        super().__init__(Path())
        self.machine, self._own = machine, f"{machine}:"

    def stored(self, path: Path) -> str:
        return self._own + path.as_posix()

    def _whole(self, file: str) -> str:
        return file.removeprefix(self._own)


def _spellings(given: str | os.PathLike[str]) -> list[Path]:
    """The paths that a given one may stand for: without its links, and with them."""
    text, is_literal = text_of(given), isinstance(given, LiteralPath)
    whole = text if is_literal else from_home(text)
    as_written = Path(os.path.abspath(whole))  # noqa: PTH100
    real = as_written if is_literal else Path(os.path.realpath(whole))
    # The last spelling is for another machine's files, whose paths begin with its name.
    return [real, as_written, *([Path(text)] if ":" in text else [])]


def text_of(path: object) -> str:
    """Check a path that a program gave, and return it as text."""
    text = os.fspath(path) if isinstance(path, os.PathLike) else path
    if not isinstance(text, str):
        raise Error(f"a path must be text, not {type(text).__name__}")
    if not text:
        raise Error("a path is empty")
    return text


def from_home(path: str) -> str:
    """Expand a leading `~` as a shell would, unless there is a file of that very name."""
    return path if os.path.lexists(path) else os.path.expanduser(path)  # noqa: PTH111


def shown(path: str | Path) -> str:
    """An absolute path as seen from the current folder, unless the two have nothing in common."""
    return _shown_from(str(path), os.getcwd())  # noqa: PTH109


@lru_cache(4096)
def _shown_from(whole: str, here: str) -> str:
    is_near = whole.split(os.sep, 2)[:2] == here.split(os.sep, 2)[:2]
    return _relative(whole, here) if is_near else whole


def _relative(path: str, start: str) -> str:
    """Computing a relative path takes longer than fetching a hit, so it is cached by folder."""
    if (start + os.sep).startswith(path.rstrip(os.sep) + os.sep):
        return _relative_folder(path, start)
    folder, name = os.path.split(path)
    return name if folder == start else _relative_folder(folder, start) + os.sep + name


@lru_cache(1024)
def _relative_folder(folder: str, start: str) -> str:
    is_on_same_drive = Path(folder).drive.lower() == Path(start).drive.lower()
    return os.path.relpath(folder, start) if is_on_same_drive else folder
