"""Opens zip archives, such as EPUB and Word files, with a limit on their unpacked size."""

import io
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from mathgrep.documents.readers.decoding import UNPACKERS, read_bytes, within_limit
from mathgrep.runtime.errors import Error, cause_of

_DAMAGE = (
    zipfile.BadZipFile,
    EOFError,
    NotImplementedError,
    OSError,
    OverflowError,
    ValueError,
    struct.error,
    zlib.error,
)
_ENCRYPTED_FLAG = 1
_UTF8_FLAG = 1 << 11
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
"""The only methods that EPUB and Word allow. `zipfile` unpacks others with no memory limit."""


class Zip:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._members = {
            _name(member): member for member in archive.infolist() if member.filename[-1:] != "/"
        }
        self._taken = 0
        self.names = self._members.keys()
        """The names of the files in the archive, in its order."""

    def size(self, name: str) -> int:
        return self._members[name].file_size

    def read(self, name: str) -> bytes:
        member = self._members.get(name)
        if member is None:
            raise Error(f"damaged: {name!r} is missing from the archive")
        if member.flag_bits & _ENCRYPTED_FLAG:
            raise Error("encrypted")
        if member.compress_type not in _METHODS:
            raise Error(f"{name!r} is compressed by a method other than Deflate")
        with _damage_reported(), self._archive.open(member) as stream:
            data = within_limit(stream, self._taken)
        self._taken += len(data)
        return data


@contextmanager
def open_zip(path: Path) -> Iterator[Zip]:
    compressed_again = path.suffix.lower() in UNPACKERS
    file = io.BytesIO(read_bytes(path)) if compressed_again else path.open("rb")
    with file, zip_in(file) as archive:
        yield archive


@contextmanager
def zip_in(file: IO[bytes]) -> Iterator[Zip]:
    with _damage_reported():
        archive = zipfile.ZipFile(file)
    with archive:
        yield Zip(archive)


def _name(member: zipfile.ZipInfo) -> str:
    """Reads a name as UTF-8 even without the flag for it, which many programs leave out."""
    if member.flag_bits & _UTF8_FLAG:
        return member.filename
    try:
        return member.filename.encode("cp437").decode()
    except UnicodeError:
        return member.filename


@contextmanager
def _damage_reported() -> Iterator[None]:
    try:
        yield
    except _DAMAGE as problem:
        raise Error(f"damaged: {cause_of(problem) or 'the archive is cut short'}") from None
