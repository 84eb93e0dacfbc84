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
    """Whether it was named itself, and not found in a folder."""
    widest: Path
    """Of the paths under which it has been given: the file itself, or a folder above it."""

    @property
    def root(self) -> Path:
        """The folder beyond which its reader may not look."""
        return self.path.parent if self.widest == self.path else self.widest


def existing(path: str | os.PathLike[str]) -> Path:
    """A given path, made absolute."""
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
        is_lock_file = found.name.startswith("~$")  # Word's, beside a document that is open.
        if (formats.is_document(found) and not is_lock_file) or os.path.isdir(found):  # noqa: PTH112
            yield File(found, False, path)


class Stamp(Struct, frozen=True, array_like=True):
    """What a file's documents were read from."""

    signatures: dict[str, Signature]
    """Of the file and those that it depends on. Empty if it has to be read again anyway."""
    warnings: tuple[str, ...] = ()
    origin: str | None = None
    """The widest path under which it has been given."""

    def holds(self, names: Names) -> bool:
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
