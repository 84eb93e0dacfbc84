"""The commit file, which lists the files of an index with their checksums.

It is tantivy's own commit file, with further keys that tantivy ignores. The files that it lists
have random names and never change. One of them, the *spare*, repeats the rest of the commit and the
stamps of the indexed files, so that a repair knows both whichever file is damaged.
"""

import os
import re
import zlib
from pathlib import Path
from typing import Any, NamedTuple, Self

from msgspec import Struct, json

from mathgrep.store.embedded.disk import write_durably

COMMIT_FILE = "meta.json"
PURGE_DUE = "purge_due"
SPARE_SUFFIX = ".spare"
DATA_FILE = re.compile(r"[\da-f]{32}\..+")
"""Matches the name of any file that a commit may list."""
_SEGMENT_SUFFIXES = "store", "term", "idx", "pos", "fast", "fieldnorm"
_SEAL = b'{"checksum":"%08x",'

Meta = dict[str, Any]
"""tantivy's description of a commit, or of one of the segments in it."""


class Commit(NamedTuple):
    meta: Meta
    checksums: dict[str, int]

    @property
    def is_purge_due(self) -> bool:
        """Whether the files still hold removed text, which a watcher purges in the background."""
        return bool(self.meta.get(PURGE_DUE))

    @classmethod
    def read(cls, folder: Path) -> Self:
        meta = json.decode(_unsealed(folder / COMMIT_FILE))
        return cls(meta, meta.pop("files"))


class Spare(Struct):
    commit: Commit
    stamps: dict[str, bytes] = {}
    tags: list[str] = []
    records: int = 0
    """How many documents have no file."""

    @staticmethod
    def read(path: Path) -> "Spare":
        return json.decode(_unsealed(path), type=Spare)

    def seal(self, folder: Path) -> None:
        """Write this spare, and then the commit file."""
        name = os.urandom(16).hex() + SPARE_SUFFIX
        checksums = self.commit.checksums | {name: _write_sealed(folder / name, self)}
        (folder / COMMIT_FILE).unlink()  # tantivy's is private, whatever the umask.
        _write_sealed(folder / COMMIT_FILE, self.commit.meta | {"files": checksums})


def read_meta(folder: Path) -> Meta:
    """Read a commit file as tantivy writes it, with no checksums."""
    meta: Meta = json.decode((folder / COMMIT_FILE).read_bytes())
    return meta


def write_meta(folder: Path, meta: Meta) -> None:
    (folder / COMMIT_FILE).write_bytes(json.encode(meta))


def segment_files(segment: Meta) -> list[str]:
    """The names of a tantivy segment's files. One marks its removed rows, if it has any."""
    marks = [f"{segment['deletes']['opstamp']}.del"] if segment.get("deletes") else []
    stem = segment["segment_id"].replace("-", "")
    return [f"{stem}.{suffix}" for suffix in (*_SEGMENT_SUFFIXES, *marks)]


def _write_sealed(path: Path, value: object) -> int:
    """Write a JSON object whose first key is the checksum of the rest. Return the file's own."""
    rest = json.encode(value)[1:]
    content = _SEAL % zlib.crc32(rest) + rest
    write_durably(path, content)
    return zlib.crc32(content)


def _unsealed(path: Path) -> bytes:
    content = path.read_bytes()
    rest = content[len(_SEAL % 0) :]
    if not content.startswith(_SEAL % zlib.crc32(rest)):
        raise ValueError(f"{path.name} is not as it was written")
    return b"{" + rest
