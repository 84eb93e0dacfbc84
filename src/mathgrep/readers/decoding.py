"""From a file's bytes to its text."""

import bz2
import gzip
import io
import lzma
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from bs4 import UnicodeDammit

from mathgrep.errors import Error

UNPACKERS: dict[str, Callable[[IO[bytes]], Any]] = {
    ".gz": gzip.open,
    ".xz": lzma.open,
    ".bz2": bz2.open,
}
MOST_BYTES = 1 << 28
"""Of a file that is read whole, or of all that is taken from an archive, once unpacked."""


def read_bytes(path: Path) -> bytes:
    with path.open("rb") as file, unpacked(file, path.suffix) as stream:
        return within_limit(stream)


def within_limit(stream: IO[bytes], taken: int = 0) -> bytes:
    """All of a stream, if that and the bytes already `taken` stay within `MOST_BYTES`."""
    chunks = []
    while chunk := stream.read(1 << 20):
        chunks.append(chunk)
        taken += len(chunk)
        if taken > MOST_BYTES:
            raise Error(f"larger than the limit of {MOST_BYTES >> 20} MB when unpacked")
    return b"".join(chunks)


def read_text(path: Path) -> str:
    return decode(read_bytes(path))


def decode(data: bytes) -> str:
    """Text by its byte-order mark, else UTF-8, else Western European; lines end in \\n."""
    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    return text.replace("\r\n", "\n").replace("\r", "\n")


@contextmanager
def unpacked(file: IO[bytes], suffix: str) -> Iterator[io.BufferedReader]:
    """The file's content as a stream, unpacked if its suffix says that it is compressed."""
    unpack = UNPACKERS.get(suffix.lower())
    try:
        yield io.BufferedReader(unpack(file) if unpack else file)  # type: ignore[arg-type]
    except (OSError, EOFError, UnicodeError, lzma.LZMAError, zlib.error) as problem:
        raise Error(f"damaged: {problem}") from None
