"""Finds the files to index, and tells whether they have changed."""

import os
from collections.abc import Callable, Container, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct, msgpack

from mathgrep.documents.readers import formats
from mathgrep.documents.readers.piece import Signature, signature
from mathgrep.indexing.changes import Problem, Reason
from mathgrep.indexing.walk import Walk
from mathgrep.runtime.errors import Error, cause_of
from mathgrep.store.names import Names, from_home, shown, text_of
from mathgrep.store.protocol import UNFINISHED

_UNFOLLOWED = "this link leads out of what is indexed; name it, or use `mathgrep index --follow`"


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


def files_in(
    roots: Iterable[Path], walk: Walk, was_named: Callable[[Path], bool] = lambda _: False
) -> Iterator[File]:
    """The files to read at or under these paths. The others are counted in `walk.passed_over`.

    A PDF that is or was named stays a source of its own, so that no file beside it displaces it.
    """
    named, pdfs = set(roots), []
    # Whoever removes a source does not want its PDF to take its place.
    sources = [path for path in walk.removed if os.path.lexists(path)]
    for path, root in walk.paths(named):
        if path not in named and (reason := _reason_to_pass_over(path)):
            walk.passed_over[reason] += 1
        elif not formats.is_pdf(path):
            sources.append(path)
            yield File(path, path == root and not os.path.isdir(path), root)  # noqa: PTH112
        elif path in named or was_named(path):
            yield File(path, path == root, path)
        else:
            pdfs.append(File(path, False, root))
    names = set(map(formats.without_suffix, filter(formats.is_printable, sources if pdfs else ())))
    for pdf in pdfs:
        if formats.without_suffix(pdf.path) in names:
            walk.passed_over[Reason.BESIDE_SOURCE] += 1
            walk.printed.append(pdf.path)
        else:
            yield pdf


def files_at(path: Path) -> Iterator[File]:
    return files_in([path], Walk())


def _reason_to_pass_over(path: Path) -> str | None:
    if path.name.startswith("~$"):  # Word puts one beside an open document.
        return Reason.LOCK_FILE
    if formats.is_document(path) or os.path.isdir(path):  # noqa: PTH112
        return None
    return path.suffix.lower() or Reason.NO_SUFFIX


def unfollowed(walk: Walk, dropped: Container[Path] = ()) -> Iterator[Problem]:
    """A warning for each link that may lead to documents, or did until they were `dropped`."""
    for link in walk.links:
        if link in dropped:
            yield Problem(shown(link), f"its documents were dropped, because {_UNFOLLOWED}")
        elif os.path.exists(link) and not _reason_to_pass_over(link):  # noqa: PTH110
            yield Problem(shown(link), _UNFOLLOWED)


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
