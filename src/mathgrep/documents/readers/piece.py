"""How a reader hands over its work, so that any process can do it."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from mathgrep.documents.document import Document

Signature = tuple[int, int, int] | None


class Reading(NamedTuple):
    documents: Sequence[Document]
    dependencies: Sequence[Path] = ()
    """Other files, present or not, that would change these documents by changing."""
    warnings: Sequence[str] = ()
    """What is missing from documents that could otherwise be read."""


class Piece(NamedTuple):
    """A whole file, or some of the documents of a long one."""

    read: Callable[[], Reading]
    """It can be pickled. It raises `Error`, without the file's name, if the piece is unreadable."""
    end: int
    """How many of the file's bytes have been dealt with after this piece."""


def signature(path: str | Path) -> Signature:
    """What changes whenever a file does, even if its modification time is set back."""
    try:
        status = os.stat(path)  # noqa: PTH116
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns
