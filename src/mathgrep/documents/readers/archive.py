"""Reads a paper's sources from a tar archive, as arXiv serves them, without unpacking to disk."""

import io
import posixpath
import tarfile
from pathlib import Path

from msgspec.structs import replace

from mathgrep.documents.document import Document
from mathgrep.documents.readers.decoding import unpacked, within_limit
from mathgrep.documents.readers.latex.files import Members, is_document, is_tex
from mathgrep.documents.readers.latex.project import Project
from mathgrep.documents.readers.piece import Reading
from mathgrep.runtime.errors import Error

_SIGNATURES = {b"\x1f\x8b": ".gz", b"BZh": ".bz2", b"\xfd7zXZ": ".xz"}
_LONGEST_NAME = 1_024


def read(path: Path, root: Path) -> Reading:
    contents = _tex_files(_unpacked(path))
    members = Members(contents)
    project = Project(members)
    documents: list[Document] = []
    warnings: list[str] = []
    for name in sorted(contents):
        if is_document(member := members.root / name):
            reading = project.read(member, members.text(member))
            documents += (replace(document, name=name) for document in reading.documents)
            warnings += (f"{name}: {warning}" for warning in reading.warnings)
    if not documents:
        raise Error("an archive with no LaTeX file in it")
    return Reading(documents, warnings=warnings)


def _unpacked(path: Path) -> bytes:
    """Decompresses by the first bytes, since a browser may unpack a file but keep its suffix."""
    with path.open("rb") as file:
        start = file.peek()
        suffix = next((end for sign, end in _SIGNATURES.items() if start.startswith(sign)), "")
        with unpacked(file, suffix) as stream:
            return within_limit(stream)


def _tex_files(data: bytes) -> dict[str, bytes]:
    if b"\0" not in data and rb"\begin{document}" in data:
        # arXiv serves a paper of one file as that file, not as an archive.
        return {"main.tex": data}
    contents = {}
    taken = 0
    try:
        with tarfile.open(fileobj=io.BytesIO(data), mode="r:", errors="replace") as archive:
            for member in archive:
                name = posixpath.normpath("/" + member.name).lstrip("/")
                wanted = member.isfile() and len(name) <= _LONGEST_NAME and is_tex(Path(name))
                if wanted and (stream := archive.extractfile(member)):
                    contents[name] = within_limit(stream, taken)
                    taken += len(contents[name])
    except (tarfile.TarError, ValueError, OverflowError, RecursionError, IndexError) as problem:
        raise Error(f"damaged: {problem}") from None
    return contents
