"""Checks an index's files before tantivy or a kernel reads them, because neither notices damage.

To read all of a large index would double the time of a search from the shell. So when a large file
is found sound, that is noted in the user's cache folder. The note holds for a day, which bounds how
long a failing disk goes unnoticed, and only until the file is written to or replaced.
"""

import os
import time
import zlib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from msgspec import DecodeError, json

_ALWAYS_READ_BYTES = 16 << 20
"""The smallest files are read at every check, up to so many bytes in all."""
_TRUSTED_SECONDS = 24 * 3600
_BLOCK_BYTES = 1 << 20
_FOOTER_END = 8
"""A tantivy file ends with a footer in JSON, and four bytes each for its length and a mark."""

Identity = tuple[int, int, int, int]
"""A file's size, inode and two times. No program can set the last of these back."""


def identity(path: str | Path) -> Identity:
    status = os.stat(path)  # noqa: PTH116
    return status.st_size, status.st_ino, status.st_mtime_ns, status.st_ctime_ns


def checksum(path: Path, length: int | None = None) -> int:
    """The CRC-32 of a file, or of its first bytes."""
    crc, left = 0, path.stat().st_size if length is None else length
    with path.open("rb", buffering=0) as file:
        while block := file.read(min(left, _BLOCK_BYTES)):
            crc, left = zlib.crc32(block, crc), left - len(block)
    return crc


def verify(folder: Path, checksums: Mapping[str, int], *, trusting: bool) -> dict[str, Identity]:
    """Raise an error unless each file has its checksum. Return the files' identities by path."""
    identities = {name: identity(folder / name) for name in checksums}
    large = _large(identities)
    noted, now = _read_notes(folder) if large and trusting else {}, time.time()
    notes = {}
    for name, expected in checksums.items():
        key = f"{expected} {identities[name]}"
        is_trusted = name in large and 0 <= now - noted.get(key, 0) < _TRUSTED_SECONDS
        if not is_trusted:
            _expect(folder / name, expected)
        if name in large:
            notes[key] = noted[key] if is_trusted else now
    if notes != noted:
        _write_notes(folder, notes)
    return {str(folder / name): one for name, one in identities.items()}


def verify_footer(path: Path) -> None:
    """Check one of tantivy's files by the checksum that it carries itself."""
    with path.open("rb") as file:
        end = file.seek(-_FOOTER_END, os.SEEK_END)
        length = file.seek(end - int.from_bytes(file.read(4), "little"))
        _expect(path, json.decode(file.read(end - length), type=dict).get("crc"), length)


def _expect(path: Path, expected: int | None, length: int | None = None) -> None:
    if checksum(path, length) != expected:
        raise ValueError(f"{path.name} is not as it was written")


def _large(identities: Mapping[str, Identity]) -> set[str]:
    total = 0
    by_size = sorted(identities, key=identities.__getitem__)
    return {name for name in by_size if (total := total + identities[name][0]) > _ALWAYS_READ_BYTES}


def _notes_file(folder: Path) -> Path:
    import platformdirs

    name = f"{zlib.crc32(os.fsencode(folder.resolve())):08x}.json"
    return platformdirs.user_cache_path("mathgrep") / "verified" / name


def _read_notes(folder: Path) -> dict[str, float]:
    try:
        return json.decode(_notes_file(folder).read_bytes(), type=dict[str, float])
    except (OSError, DecodeError):
        return {}


def _write_notes(folder: Path, notes: Mapping[str, float]) -> None:
    """Notes that cannot be written, or are written over by another process, only cost time."""
    with suppress(OSError):
        file = _notes_file(folder)
        for parent in file.parent.parent, file.parent:
            parent.mkdir(0o700, parents=True, exist_ok=True)
        file.write_bytes(json.encode(notes))
        for other in file.parent.iterdir():
            if time.time() - other.stat().st_mtime > _TRUSTED_SECONDS:
                other.unlink()
