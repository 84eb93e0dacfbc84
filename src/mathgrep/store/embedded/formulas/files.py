"""Where segments are kept, and the manifest that tells which of them a commit has."""

import os
from collections.abc import Collection, Sequence
from contextlib import suppress
from mmap import ACCESS_READ, mmap
from pathlib import Path
from typing import Protocol

from tantivy import IndexWriter, Searcher

from mathgrep.store.embedded import engine
from mathgrep.store.embedded.disk import write_durably
from mathgrep.store.embedded.formulas.segment import Content, Segment
from mathgrep.store.rows import Kind

_SUFFIX = ".formulas"
_MANIFEST = Kind("manifest", dict[str, list[int]])
"""This row lists the segments and their removed formulas, so tantivy commits those too."""


class SegmentFiles(Protocol):
    def write(self, name: str, content: bytes) -> None: ...

    def read(self, name: str) -> Content: ...

    def keep_only(self, names: Collection[str]) -> None: ...


class FilesInFolder:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def write(self, name: str, content: bytes) -> None:
        write_durably(self._folder / name, content)

    def read(self, name: str) -> Content:
        with (self._folder / name).open("rb") as file:
            return mmap(file.fileno(), 0, access=ACCESS_READ)

    def keep_only(self, names: Collection[str]) -> None:
        for path in self._folder.glob(f"*{_SUFFIX}"):
            if path.name not in names:
                with suppress(OSError):  # Windows keeps a file that a search still has open.
                    path.unlink()


class FilesInMemory(dict[str, bytes]):
    def write(self, name: str, content: bytes) -> None:
        self[name] = content

    def read(self, name: str) -> Content:
        return self[name]

    def keep_only(self, names: Collection[str]) -> None:
        for name in self.keys() - names:
            del self[name]


def new_segment(files: SegmentFiles, content: bytes) -> Segment:
    name = os.urandom(16).hex() + _SUFFIX
    files.write(name, content)
    return Segment(name, files.read(name))


def manifest_of(searcher: Searcher) -> dict[str, list[int]]:
    return next(iter(engine.find(searcher, _MANIFEST, {})), {})


def open_segments(searcher: Searcher, files: SegmentFiles) -> list[Segment]:
    return [Segment(name, files.read(name), gone) for name, gone in manifest_of(searcher).items()]


def write_manifest(writer: IndexWriter, segments: Sequence[Segment]) -> None:
    writer.delete_documents_by_query(engine.having("kind", _MANIFEST.name))
    manifest = {segment.name: segment.removed for segment in segments}
    writer.add_document(engine.new_row([_MANIFEST.name], manifest))
