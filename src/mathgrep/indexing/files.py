"""Finds the files to index, and tells whether they have changed."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct, msgpack

from mathgrep.documents.readers import formats
from mathgrep.documents.readers.piece import Signature, signature
from mathgrep.indexing.walk import walk
from mathgrep.runtime.errors import Error, cause_of
from mathgrep.store.names import Names, from_home, text_of
from mathgrep.store.protocol import UNFINISHED


class File(NamedTuple):
    path: Path
    given: bool
    """Whether the user named this file, rather than a folder that holds it."""
    widest: Path
    """The widest path under which it has been given: the file itself, or a folder above it."""

    @property
    def root(self) -> Path:
        """The folder beyond which its reader may not look."""
        return self.path.parent if self.widest == self.path else self.widest


def existing(path: str | os.PathLike[str]) -> Path:
    """Make a given path absolute. It is an error if nothing is there."""
    text = from_home(text_of(path))
    try:
        return Path(text).resolve(strict=True)
    except (OSError, RuntimeError, ValueError) as problem:
        raise Error(f"{path}: {cause_of(problem)}") from None


def files_at(path: Path) -> Iterator[File]:
    if not path.is_dir():
        yield File(path, True, path)
        return
    for found in walk(path):
        is_lock_file = found.name.startswith("~$")  # Word puts one beside an open document.
        if (formats.is_document(found) and not is_lock_file) or os.path.isdir(found):  # noqa: PTH112
            yield File(found, False, path)


class Stamp(Struct, frozen=True, array_like=True):
    """What the index notes about a file, in order to tell later whether it has changed."""

    signatures: dict[str, Signature]
    """The signatures of the file and of those it depends on, or none if it must be read again."""
    warnings: tuple[str, ...] = ()
    origin: str | None = None
    """The widest path under which it has been given."""

    @staticmethod
    def changed(origin: str | None) -> "Stamp":
        """The stamp of a file that the next update must read again."""
        return Stamp({}, origin=origin)

    def is_current(self, names: Names) -> bool:
        return bool(self.signatures) and all(
            signature(names.spelt(file)) == known for file, known in self.signatures.items()
        )

    def encode(self) -> bytes:
        return msgpack.encode(self)

    @staticmethod
    def decode(stamp: bytes) -> "Stamp":
        return Stamp({}) if stamp == UNFINISHED else msgpack.decode(stamp, type=Stamp)


def origins(stamps: Iterable[Stamp], names: Names) -> list[Path]:
    """The paths that these files were given under. Those of other machines are left out."""
    paths = map(names.path, {stamp.origin for stamp in stamps if stamp.origin})
    return sorted(filter(Path.is_absolute, paths))
