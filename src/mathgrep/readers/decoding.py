"""From a file's bytes to its text."""

import bz2
import gzip
import io
import lzma
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO, Any

from bs4 import UnicodeDammit

from mathgrep.errors import Error

UNPACKERS: dict[str, Callable[[IO[bytes]], Any]] = {
    ".gz": gzip.open,
    ".xz": lzma.open,
    ".bz2": bz2.open,
}


def decode(data: bytes) -> str:
    """Text by its byte-order mark, else UTF-8, else Western European."""
    return UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""


@contextmanager
def unpacked(file: IO[bytes], suffix: str) -> Iterator[io.BufferedReader]:
    """The file's content as a stream, unpacked if its suffix says that it is compressed."""
    unpack = UNPACKERS.get(suffix.lower())
    try:
        yield io.BufferedReader(unpack(file) if unpack else file)  # type: ignore[arg-type]
    except (OSError, EOFError, UnicodeError, lzma.LZMAError, zlib.error) as problem:
        raise Error(f"damaged: {problem}") from None
