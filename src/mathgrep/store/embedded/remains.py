"""Reads what can be trusted of a damaged index: the files that still have their checksums."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from operator import attrgetter
from pathlib import Path

import tantivy
from msgspec import ValidationError
from msgspec.structs import replace

from mathgrep.documents.document import Document, Passage, SavedMacro
from mathgrep.store.embedded import engine
from mathgrep.store.embedded.checksums import checksum
from mathgrep.store.embedded.commit import (
    DATA_FILE,
    SPARE_SUFFIX,
    Commit,
    Meta,
    Spare,
    read_meta,
    segment_files,
    write_meta,
)
from mathgrep.store.embedded.disk import lend
from mathgrep.store.rows import DOCUMENT, FILE, MACRO, OCCURRENCE, PASSAGE, VECTOR
from mathgrep.store.values import (
    FileStamp,
    Header,
    Occurrence,
    Place,
    StoredMacro,
    StoredPassage,
    StoredVector,
)

_IRREPLACEABLE = ".store", ".del"
"""A segment's rows, and its marks on the removed ones. Its other files only serve to find rows."""


class Remains:
    def __init__(self, data: Path, scratch: Path) -> None:
        """`scratch` is an empty folder, in which the sound files are put together."""
        files = _by_checksum(data)
        commit, spare = _latest_commit(data, files)
        self.is_known = commit is not None
        """Whether anything is left that tells which files the index had."""
        self.is_whole = self.is_known
        """Whether every row was read."""
        self.stamps = dict(spare.stamps) if spare else {}
        self.tags = set(spare.tags if spare else ())
        self.records = spare.records if spare else None
        """How many documents had no file, if that is known."""
        self.vectors: dict[int, StoredVector] = {}
        """By their digests."""
        self._headers: list[Header] = []
        self._passages = defaultdict[tuple[str, str], dict[int, Passage]](dict)
        self._macros = defaultdict[tuple[str, str], dict[int, SavedMacro]](dict)
        if commit:
            sound = {name: files[crc] for name, crc in commit.checksums.items() if crc in files}
            self._read(self._open(commit.meta, sound, scratch))

    def documents(self) -> Iterator[tuple[Header, Document]]:
        """In the order of places. Unless the remains are whole, a document may lack passages."""
        for header in sorted(self._headers, key=attrgetter("place")):
            key = header.file, header.document.name
            passages, macros = (
                tuple(own[at] for at in sorted(own))
                for own in (self._passages[key], self._macros[key])
            )
            yield header, replace(header.document, passages=passages, macros=macros)

    def _open(self, meta: Meta, sound: Mapping[str, Path], scratch: Path) -> tantivy.Searcher:
        """If a file that serves to find rows is lost, an empty segment's stand in for all such."""
        stand_ins, segments = _empty_segment(scratch / "empty"), []
        for segment in meta["segments"]:
            names = segment_files(segment)
            if any(name.endswith(_IRREPLACEABLE) and name not in sound for name in names):
                self.is_whole = False
                continue
            segments.append(segment)
            is_sound = sound.keys() >= set(names)
            for name in names:
                is_own = is_sound or name.endswith(_IRREPLACEABLE)
                lend(sound[name] if is_own else stand_ins[Path(name).suffix], scratch / name)
        write_meta(scratch, meta | {"segments": segments})
        return engine.open_index(scratch).searcher()

    def _read(self, searcher: tantivy.Searcher) -> None:
        self.tags.update(tag for tag, _ in searcher.terms_with_prefix("tag", ""))
        rows = engine.every(searcher, tantivy.Query.all_query())
        for value in (one for _, address in rows for one in searcher.doc(address).get_all("value")):
            match _decoded(value):
                case Header() as header:
                    self._headers.append(header)
                case StoredPassage(place, index, passage):
                    self._passages[place.file, place.name][index] = passage
                case Occurrence(Place(kind="formula") as place, math):  # It may have no passage.
                    self._passages[place.file, place.name].setdefault(0, Passage((math,)))
                case StoredMacro(place, macro, index):
                    self._macros[place.file, place.name][index] = macro
                case StoredVector() as vector:
                    self.vectors[vector.digest] = vector
                case FileStamp(file, stamp):
                    self.stamps[file] = stamp


def _decoded(value: object) -> object:
    """A row's kind is kept in a file that may be lost, but no two kinds of value have one shape."""
    for kind in OCCURRENCE, PASSAGE, MACRO, DOCUMENT, FILE, VECTOR:
        with suppress(ValidationError):
            return kind.decode(value)
    return None


def _by_checksum(data: Path) -> dict[int, Path]:
    """This finds a file even under another's name."""
    files = {}
    for file in data.iterdir():
        if DATA_FILE.fullmatch(file.name):
            with suppress(OSError):
                files[checksum(file)] = file
    return files


def _latest_commit(data: Path, files: Mapping[int, Path]) -> tuple[Commit | None, Spare | None]:
    """Of the commit file and the spares, the one that best describes the files that are there."""
    found: list[tuple[Commit, Spare | None]] = []
    for file in sorted(files.values(), key=lambda file: -file.stat().st_mtime_ns):
        with suppress(OSError, ValueError):
            if file.suffix == SPARE_SUFFIX:
                spare = Spare.read(file)
                found.append((spare.commit, spare))
    with suppress(OSError, ValueError):
        found.append((Commit.read(data), None))

    def share_of_sound_files(commit: Commit) -> float:
        own = [crc for name, crc in commit.checksums.items() if not name.endswith(SPARE_SUFFIX)]
        return sum(crc in files for crc in own) / max(len(own), 1)

    return max(found, key=lambda one: share_of_sound_files(one[0]), default=(None, None))


def _empty_segment(folder: Path) -> dict[str, Path]:
    """The files of a segment whose one row is empty, by their suffixes."""
    folder.mkdir()
    index = tantivy.Index(engine.SCHEMA, str(folder))
    index.config_reader("manual")
    engine.prepare(index)
    with index.writer(engine.SMALLEST_HEAP_BYTES, num_threads=1) as writer:
        writer.add_document(tantivy.Document())
    (segment,) = read_meta(folder)["segments"]
    return {Path(name).suffix: folder / name for name in segment_files(segment)}
