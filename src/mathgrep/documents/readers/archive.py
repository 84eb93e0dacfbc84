"""Reads LaTeX sources from a tar or zip archive, or from arXiv's `.gz`, without unpacking to disk.

arXiv serves a paper as a `.gz` that holds either one file or a tar, and many papers as a tar of
such `.gz` files. Each paper within an archive is a piece of its own, and so is each PDF. A PDF in
or under a folder that holds LaTeX is a figure or the printed paper, and is not read.
"""

import io
import posixpath
import re
import tarfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from msgspec.structs import replace

from mathgrep.documents.document import Document
from mathgrep.documents.readers.decoding import decode, unpacked, within_limit
from mathgrep.documents.readers.formats import is_archive
from mathgrep.documents.readers.latex.files import Members, is_document, is_tex
from mathgrep.documents.readers.latex.project import Project
from mathgrep.documents.readers.pdf.ranges import read_isolated
from mathgrep.documents.readers.piece import Piece, Reading
from mathgrep.documents.readers.zips import zip_in
from mathgrep.runtime.errors import Error
from mathgrep.runtime.workers import Waiting

_SIGNATURES = {b"\x1f\x8b": ".gz", b"BZh": ".bz2", b"\xfd7zXZ": ".xz"}
_TAR_MARK = slice(257, 262)
_LONGEST_NAME = 1_024
_LARGEST_OTHER_FILE = 1 << 18
"""A member without a TeX suffix is kept, in case it is input, if it has at most this many bytes."""
_TEX = re.compile(r"\\(?:document(?:class|style)|begin *\{document\}|(?:input|def|bye)\b)")
_NO_LATEX = "an archive with no LaTeX file in it"


class _Member(NamedTuple):
    name: str
    size: int
    read: Callable[[], bytes]


def pieces(path: Path, root: Path) -> Iterator[Piece]:
    contents: dict[str, bytes] = {}
    has_papers = has_pdfs = False
    with path.open("rb") as file:
        for member in _members(file):
            if is_archive(Path(member.name)):
                has_papers = True
                yield Piece(partial(_inner_paper, member.name, member.read()), file.tell())
            elif _is_pdf(member.name):
                has_pdfs = True
            else:
                _keep(member, contents)
    size = path.stat().st_size
    if projects := {PurePosixPath(name).parent for name in contents if is_document(Path(name))}:
        yield Piece(partial(_paper, contents), size)
    elif not (has_papers or has_pdfs):
        raise Error(_NO_LATEX)
    if has_pdfs and PurePosixPath() not in projects:
        with path.open("rb") as file:
            for name, _, read in _members(file):
                if _is_pdf(name) and projects.isdisjoint(PurePosixPath(name).parents):
                    yield Piece(Waiting(_pdf, name, read()), size)


def _is_pdf(name: str) -> bool:
    return name.lower().endswith(".pdf")


def _is_own_piece(name: str) -> bool:
    """Whether a member is a piece of its own, which is not kept and has its own limit."""
    return is_archive(Path(name)) or _is_pdf(name)


def _pdf(name: str, data: bytes) -> Reading:
    try:
        documents, _, warnings = read_isolated(data)
    except Error as problem:
        return Reading([], warnings=[f"{name}: {problem}"])
    named = [replace(document, name=name) for document in documents]
    return Reading(named, warnings=[f"{name}: {warning}" for warning in warnings])


def _inner_paper(name: str, data: bytes) -> Reading:
    """Reads an archive within an archive. If it is unreadable, the others are still read."""
    contents: dict[str, bytes] = {}
    try:
        for member in _members(io.BufferedReader(io.BytesIO(data))):
            _keep(member, contents)
    except Error as problem:
        return Reading([], warnings=[f"{name}: {problem}"])
    reading = _paper(contents, f"{name}/")
    return reading if reading.documents else Reading([], warnings=[f"{name}: {_NO_LATEX}"])


def _paper(contents: dict[str, bytes], prefix: str = "") -> Reading:
    members = Members(contents)
    project = Project(members)
    documents: list[Document] = []
    warnings: list[str] = []
    for name in sorted(contents):
        if is_document(member := members.root / name):
            reading = project.read(member, contents[name])
            documents += (replace(document, name=prefix + name) for document in reading.documents)
            warnings += (f"{prefix}{name}: {warning}" for warning in reading.warnings)
    return Reading(documents, warnings=warnings)


def _keep(member: _Member, contents: dict[str, bytes]) -> None:
    if is_tex(Path(member.name)) or member.size <= _LARGEST_OTHER_FILE:
        contents[member.name] = member.read()


def _members(file: io.BufferedReader) -> Iterator[_Member]:
    """Goes by the first bytes, since a browser may unpack a file but keep its suffix."""
    start = file.peek()
    if start.startswith(b"PK"):
        found = _zip_members(file)
    elif start[_TAR_MARK] == b"ustar":
        found = _tar_members(file)
    else:
        suffix = next((end for sign, end in _SIGNATURES.items() if start.startswith(sign)), "")
        with unpacked(file, suffix) as stream:
            found = _unpacked_members(within_limit(stream))
    for member in found:
        name = posixpath.normpath("/" + member.name.replace("\\", "/")).lstrip("/")
        is_macos_metadata = posixpath.basename(name).startswith("._")
        if len(name) <= _LONGEST_NAME and not is_macos_metadata:
            yield member._replace(name=name)


def _unpacked_members(data: bytes) -> Iterator[_Member]:
    if data.startswith(b"%!PS"):
        raise Error("holds a PostScript file, and no LaTeX")
    if data.startswith(b"%PDF"):
        yield _Member("main.pdf", len(data), lambda: data)
    elif "\0" in decode(data[: tarfile.BLOCKSIZE]):
        yield from _tar_members(io.BytesIO(data))
    elif _TEX.search(decode(data)):
        yield _Member("main.tex", len(data), lambda: data)


def _zip_members(file: IO[bytes]) -> Iterator[_Member]:
    with zip_in(file) as archive:
        if any(is_document(one) or _is_own_piece(one.name) for one in map(Path, archive.names)):
            for name in archive.names:
                yield _Member(name, archive.size(name), partial(archive.read, name))


def _tar_members(file: IO[bytes]) -> Iterator[_Member]:
    taken = 0

    def read(archive: tarfile.TarFile, member: tarfile.TarInfo) -> bytes:
        nonlocal taken
        with _damage_reported():
            data = within_limit(archive.extractfile(member) or io.BytesIO(), taken)
        taken += 0 if _is_own_piece(member.name) and not member.issparse() else len(data)
        return data

    with _damage_reported(), tarfile.open(fileobj=file, mode="r:", errors="replace") as archive:
        for member in archive:
            if member.isfile():
                yield _Member(member.name, member.size, partial(read, archive, member))


@contextmanager
def _damage_reported() -> Iterator[None]:
    try:
        yield
    except (tarfile.TarError, ValueError, OverflowError, RecursionError, IndexError) as problem:
        raise Error(f"damaged: {problem}") from None
