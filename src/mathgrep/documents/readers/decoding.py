"""Decompresses a file and decodes its bytes to text."""

import bz2
import gzip
import io
import lzma
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from mathgrep.documents.readers.encodings import (
    STRAY_BYTES,
    Declaration,
    encoding_of,
    in_editor_comment,
)
from mathgrep.runtime.errors import Error

UNPACKERS: dict[str, Callable[[IO[bytes]], Any]] = {
    ".gz": gzip.open,
    ".xz": lzma.open,
    ".bz2": bz2.open,
}
MAX_BYTES = 1 << 28
"""The most bytes, after decompression, of a file read whole or of all that an archive gives."""
LONGEST_LINE = 1 << 26
_CHUNK_CHARACTERS = 1 << 17


def read_bytes(path: Path) -> bytes:
    with path.open("rb") as file, unpacked(file, path.suffix) as stream:
        return within_limit(stream)


def within_limit(stream: IO[bytes], taken: int = 0) -> bytes:
    """Reads a whole stream, unless that and the bytes already `taken` exceed `MAX_BYTES`."""
    parts = []
    while chunk := stream.read(1 << 20):
        parts.append(chunk)
        taken += len(chunk)
        if taken > MAX_BYTES:
            raise Error(f"larger than the limit of {MAX_BYTES >> 20} MB when unpacked")
    return b"".join(parts)


def read_text(path: Path, declared: Declaration = in_editor_comment) -> str:
    return decode(read_bytes(path), declared)


def decode(data: bytes, declared: Declaration = in_editor_comment) -> str:
    text = data.decode(encoding_of(data, declared), STRAY_BYTES)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def chunks(path: Path, declared: Declaration = in_editor_comment) -> Iterator[tuple[str, int]]:
    """Streams a long file in runs of whole lines, each with the number of bytes read so far."""
    with path.open("rb") as file, unpacked(file, path.suffix) as stream:
        text = io.TextIOWrapper(stream, encoding_of(stream.peek(), declared), STRAY_BYTES)
        while lines := text.read(_CHUNK_CHARACTERS):
            rest = text.readline(LONGEST_LINE)
            if len(rest) == LONGEST_LINE:
                raise Error(f"a line is longer than {LONGEST_LINE:,} characters")
            yield lines + rest, file.tell()


@contextmanager
def unpacked(file: IO[bytes], suffix: str) -> Iterator[io.BufferedReader]:
    """The file's content as a stream, unpacked if its suffix says that it is compressed."""
    unpack = UNPACKERS.get(suffix.lower())
    try:
        yield io.BufferedReader(unpack(file) if unpack else file)  # type: ignore[arg-type]
    except (OSError, EOFError, UnicodeError, lzma.LZMAError, zlib.error) as problem:
        raise Error(f"damaged: {problem}") from None
