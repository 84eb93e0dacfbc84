"""Brings an index up to date with files and records, touching only what changed."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, groupby
from pathlib import Path
from typing import Any, NamedTuple

from mathgrep.document import Document
from mathgrep.errors import Error, cause_of
from mathgrep.indexing import analysis
from mathgrep.indexing.analysis import Packed, PackedReading
from mathgrep.indexing.files import File, Stamp, files_at, signature
from mathgrep.indexing.workers import Workers
from mathgrep.names import Names, shown
from mathgrep.readers import formats
from mathgrep.store.protocol import NO_FILE, Store, Version, Writer, document_key

Progress = Callable[[int, int], None]
"""Is told how many of how many bytes have been read."""

_BATCH_BYTES = 1 << 17


class Problem(NamedTuple):
    path: str
    reason: str


@dataclass
class Changes:
    """What one update did, in documents."""

    added: int = 0
    updated: int = 0
    removed: int = 0
    unchanged: int = 0
    skipped: list[Problem] = field(default_factory=list)
    warnings: list[Problem] = field(default_factory=list)
    """What is missing from files that were indexed all the same."""

    def as_json(self) -> dict[str, Any]:
        problems = {"skipped": self.skipped, "warnings": self.warnings}
        return vars(self) | {name: [p._asdict() for p in some] for name, some in problems.items()}


def update(
    store: Store,
    names: Names,
    paths: Sequence[Path],
    records: Sequence[Document],
    progress: Progress | None = None,
) -> Changes:
    packed = {record.name: analysis.pack(record) for record in records}
    files = {names.stored(file.path): file for path in paths for file in files_at(path)}
    with store.update(_terms_of) as writer:
        run = _Update(writer, names, progress)
        run.apply(files, [names.stored(path) for path in paths], sorted(packed.values()))
    return run.changes


def _terms_of(codes: list[bytes]) -> list[str]:
    # Imported here so that an update with nothing to do does not wait for numba.
    from mathgrep import forest, terms

    return terms.spell(terms.extract(forest.plant(codes)))


class _Update:
    def __init__(self, writer: Writer, names: Names, progress: Progress | None) -> None:
        self.changes = Changes()
        self._writer, self._before, self._names = writer, writer.before, names
        self._progress = progress
        self._stamps = {file: Stamp.decode(stamp) for file, stamp in self._before.stamps().items()}

    def apply(self, files: dict[str, File], scopes: list[str], records: list[Packed]) -> None:
        for file in self._stamps.keys() - files.keys():
            if any(self._names.path(file).is_relative_to(self._names.path(s)) for s in scopes):
                self.drop(file)
        stale = {file: files[file] for file in sorted(files) if not self._is_current(file)}
        signatures = {file: signature(found.path) for file, found in stale.items()}
        sizes = {file: known[0] if known else 0 for file, known in signatures.items()}
        self._done, self._total = 0, sum(sizes.values())
        with Workers(self._total + sum(len(record[-1]) for record in records)) as workers:
            readings = groupby(workers.run(_reading_jobs(stale)), key=lambda item: item[0][0])
            changed = chain(
                self._changed_records(records),
                chain.from_iterable(
                    self._changed_in(file, stale[file], Stamp({file: signatures[file]}), group)
                    for file, group in readings
                ),
            )
            for _, entries in workers.run(_analysis_jobs(changed)):
                self._writer.add(analysis.decode_entries(entries))

    def drop(self, file: str) -> None:
        self._remove(file, self._before.versions(file))
        self._writer.stamp(file, None)

    def _is_current(self, file: str) -> bool:
        stamp = self._stamps.get(file)
        if not (stamp and stamp.holds(self._names)):
            return False
        self.changes.unchanged += self._before.count_documents(file)
        self._warn(file, stamp.warnings)
        return True

    def _changed_records(self, records: list[Packed]) -> Iterator[tuple[str, Packed]]:
        for record in records:
            name = record[0]
            homes = self._before.records_named(name)
            if len(homes) > 1 and NO_FILE not in homes:
                raise Error(f"several files have a record {name!r}; cannot tell which to replace")
            home = NO_FILE if NO_FILE in homes else next(iter(homes), NO_FILE)
            if self._has_changed(home, record, homes.get(home)):
                yield NO_FILE, record

    def _changed_in(
        self,
        file: str,
        found: File,
        stamp: Stamp,
        readings: Iterable[tuple[tuple[str, int], PackedReading]],
    ) -> Iterator[tuple[str, Packed]]:
        """Compare a file's documents with those stored, and yield the ones to store anew."""
        stored = self._before.versions(file) if file in self._stamps else {}
        lines: dict[str, int | None] = {}
        warnings: list[str] = []
        start, failure = self._done, None
        for (_, end), reading in readings:
            failure = failure or reading.failure or _repeated_name(reading.documents, lines)
            if failure and found.given and formats.holds_records(found.path):
                raise Error(f"{shown(found.path)}: {failure}")
            if failure:
                break
            for document in reading.documents:
                if self._has_changed(file, document, stored.pop(document[0], None)):
                    yield file, document
            for path in reading.dependencies:
                stamp.signatures.setdefault(self._names.stored(path), signature(path))
            warnings += reading.warnings
            self._done = start + end
            if self._progress:
                self._progress(self._done, self._total)
        if failure:
            # The documents from before stay, and the next update tries the file again.
            self.changes.skipped.append(Problem(shown(found.path), failure))
            if lines or stored:
                self._writer.stamp(file, Stamp({}).encode())
        else:
            self._remove(file, stored)
            self._warn(file, warnings)
            self._writer.stamp(file, Stamp(stamp.signatures, tuple(warnings)).encode())

    def _has_changed(self, file: str, document: Packed, stored: Version | None) -> bool:
        """Count a document and, if it has changed or moved, remove its stored version."""
        name, line, digest, _ = document
        if stored is None:
            self.changes.added += 1
            return True
        if stored.digest == digest:
            self.changes.unchanged += 1
            if line in (stored.line, None):
                return False
        else:
            self.changes.updated += 1
        self._writer.remove(document_key(file, name))
        return True

    def _remove(self, file: str, names: Iterable[str]) -> None:
        for name in names:
            self._writer.remove(document_key(file, name))
            self.changes.removed += 1

    def _warn(self, file: str, warnings: Iterable[str]) -> None:
        self.changes.warnings += (Problem(shown(self._names.path(file)), w) for w in warnings)


def _repeated_name(documents: Iterable[Packed], lines: dict[str, int | None]) -> str | None:
    for name, line, _, _ in documents:
        if name in lines:
            return f"line {line}: the id {name!r} is already used on line {lines[name]}"
        lines[name] = line
    return None


def _reading_jobs(
    files: dict[str, File],
) -> Iterator[tuple[tuple[str, int], Callable[[], PackedReading]]]:
    for file, found in files.items():
        end, failure = 0, None
        try:
            for read, end in formats.pieces(found.path, found.root):
                yield (file, end), partial(analysis.read, read)
        except (Error, OSError) as problem:
            failure = cause_of(problem)
        if failure or not end:
            yield (file, end), partial(PackedReading, failure=failure)


def _analysis_jobs(
    documents: Iterable[tuple[str, Packed]],
) -> Iterator[tuple[None, Callable[[], bytes]]]:
    batch, size = [], 0
    for document in documents:
        batch.append(document)
        size += len(document[1][-1])
        if size >= _BATCH_BYTES:
            yield None, partial(analysis.analyse, batch)
            batch, size = [], 0
    if batch:
        yield None, partial(analysis.analyse, batch)
