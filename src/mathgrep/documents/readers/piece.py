"""The units of work that readers return, which any worker process can carry out."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from mathgrep.documents.document import Document

Signature = tuple[int, int, int] | None


class Reading(NamedTuple):
    documents: Sequence[Document]
    dependencies: Sequence[Path] = ()
    """The other files, existing or not, whose change would change these documents."""
    warnings: Sequence[str] = ()
    """Messages about what was left out of documents that were otherwise readable."""


class Piece(NamedTuple):
    """A whole file, or some of the documents of a long one."""

    read: Callable[[], Reading]
    """A picklable function that reads the piece, or raises `Error` without the file's name."""
    end: int
    """How many of the file's bytes have been dealt with after this piece."""


def signature(path: str | Path) -> Signature:
    """Returns a value that changes whenever the file does, even if its mtime is set back."""
    try:
        status = os.stat(path)  # noqa: PTH116
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns
