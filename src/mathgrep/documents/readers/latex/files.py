"""Gives access to the files that a document may include, under a folder or in an archive."""

import os
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from pathlib import Path
from typing import Protocol

from mathgrep.documents.readers.decoding import read_bytes
from mathgrep.runtime.errors import Error

DOCUMENT_SUFFIXES = (".tex", ".ltx", ".latex", ".rnw")
TEX_SUFFIXES = (*DOCUMENT_SUFFIXES, ".sty", ".cls", ".clo", ".def", ".tikz", ".pgf", ".bbl")


class Files(Protocol):
    root: Path

    def has(self, path: Path) -> bool:
        """Whether this is a file from which macros may be read."""

    def is_outside(self, path: Path) -> bool:
        """Whether a file lies outside the root, or a link leads out to it."""

    def is_foreign(self, path: Path) -> bool:
        """Whether a file lies outside both the root and the repository that holds the root."""

    def content(self, path: Path) -> bytes:
        """Returns the content of a file that `has` accepts, or nothing if it cannot be read."""

    def documents(self, folder: Path) -> Sequence[Path]:
        """Lists the LaTeX documents directly in a folder, sorted by name."""

    def version(self, path: Path) -> Hashable:
        """Returns a value that changes when the file or folder changes, appears or vanishes."""


class Disk:
    """The files under a root, and those around it as far as the edge of its repository."""

    def __init__(self, root: Path) -> None:
        self.root = normal(root)
        self._real_root = self.root.resolve()
        around = (self._real_root, *self._real_root.parents)
        repositories = (folder for folder in around if os.path.exists(folder / ".git"))  # noqa: PTH110
        repository = next(repositories, None)
        self._edge, self._project = repository or around[-1], repository or self._real_root

    def has(self, path: Path) -> bool:
        try:
            if not path.is_file():
                return False
            target = path.resolve()
        except OSError:
            return False
        if not target.is_relative_to(self._edge):
            return False
        steps = Path(os.path.relpath(target, self._real_root)).parts
        return is_tex(target) or not any(step[0] == "." and step != ".." for step in steps)

    def is_outside(self, path: Path) -> bool:
        return not path.resolve().is_relative_to(self._real_root)

    def is_foreign(self, path: Path) -> bool:
        return not path.resolve().is_relative_to(self._project)

    def content(self, path: Path) -> bytes:
        try:
            return read_bytes(path)
        except (Error, OSError):
            return b""

    def documents(self, folder: Path) -> Sequence[Path]:
        try:
            return sorted(path for path in folder.iterdir() if is_document(path) and self.has(path))
        except OSError:
            return []

    def version(self, path: Path) -> Hashable:
        try:
            status = path.stat()
        except OSError:
            return None
        # Unlike a stored signature, this is never kept past a run, so it can hold the inode.
        return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino


class Members:
    """An archive's files, as if it were unpacked at `root`."""

    root = Path("/")

    def __init__(self, contents: Mapping[str, bytes]) -> None:
        self._contents = {self.root / name: content for name, content in contents.items()}
        self._documents: dict[Path, list[Path]] = defaultdict(list)
        for path in sorted(filter(is_document, self._contents)):
            self._documents[path.parent].append(path)

    def has(self, path: Path) -> bool:
        return path in self._contents

    def is_outside(self, path: Path) -> bool:
        return False

    is_foreign = is_outside

    def content(self, path: Path) -> bytes:
        return self._contents[path]

    def documents(self, folder: Path) -> Sequence[Path]:
        return self._documents.get(folder, ())

    def version(self, path: Path) -> Hashable:
        return None


def is_document(path: Path) -> bool:
    return path.suffix.lower() in DOCUMENT_SUFFIXES


def is_tex(path: Path) -> bool:
    return path.suffix.lower() in TEX_SUFFIXES


def normal(path: Path) -> Path:
    """Removes `..` from a path without resolving symbolic links."""
    return Path(os.path.normpath(path)) if ".." in path.parts else path
