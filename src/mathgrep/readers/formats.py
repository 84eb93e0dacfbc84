"""Which reader takes which file."""

from collections.abc import Callable, Iterator
from pathlib import Path

from mathgrep.errors import Error
from mathgrep.readers import records
from mathgrep.readers.decoding import UNPACKERS
from mathgrep.readers.piece import Piece

_READERS: dict[str, Callable[[Path], Iterator[Piece]]] = {
    ".jsonl": records.pieces,
    ".ndjson": records.pieces,
}


def holds_records(path: Path) -> bool:
    return _READERS.get(_suffix(path)) is records.pieces


def is_known(path: Path) -> bool:
    return _suffix(path) in _READERS


def pieces(path: Path) -> Iterator[Piece]:
    if not is_known(path):
        raise Error("not a kind of file that mathgrep reads")
    return _READERS[_suffix(path)](path)


def _suffix(path: Path) -> str:
    """The suffix that tells the format, which may stand before one that tells the compression."""
    suffix = path.suffix.lower()
    return Path(path.stem).suffix.lower() if suffix in UNPACKERS else suffix
