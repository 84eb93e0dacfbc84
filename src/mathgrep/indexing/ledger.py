"""Makes an update's changes to the store, and keeps count of them."""

from collections.abc import Iterable, Sequence

from mathgrep.documents.readers.formats import is_pdf
from mathgrep.indexing.changes import Changes, Problem
from mathgrep.indexing.files import File, Stamp
from mathgrep.indexing.jobs import Filed
from mathgrep.indexing.notes import Notes
from mathgrep.store.names import Names
from mathgrep.store.protocol import Writer
from mathgrep.store.values import Scope, Version, document_key


class Ledger:
    def __init__(self, writer: Writer, names: Names) -> None:
        self.changes = Changes()
        self.before, self.encode = writer.before, writer.encode
        self.stamps = {file: Stamp.decode(stamp) for file, stamp in self.before.stamps.items()}
        self.notes = Notes(writer, names)
        self._writer, self._names = writer, names
        self._replacing: dict[tuple[str, str], tuple[int, Version]] = {}
        self._failed: set[str] = set()

    def widened(self, file: str, found: File) -> File:
        """A file that was once read as a part of a wider folder keeps the macros from there."""
        stamp = self.stamps.get(file)
        if not (stamp and stamp.origin) or stamp.origin == self._names.stored(found.widest):
            return found
        if is_pdf(found.path) and found.widest == found.path:
            return found
        origin = self._names.path(stamp.origin)
        return found._replace(widest=origin) if origin in found.widest.parents else found

    def is_current(self, file: str, found: File) -> bool:
        """Whether a file is as it was when last read. If so, its warnings are repeated."""
        stamp = self.stamps.get(file)
        origin = self._names.stored(found.widest)
        if not (stamp and stamp.origin == origin and stamp.is_current(self._names)):
            return False
        self._warn(file, stamp)
        return True

    def will_replace(self, file: str, name: str, home: str, stored: Version) -> None:
        """Remove the document from the file `home` when its new version is added, not before."""
        self._replacing[file, name] = document_key(home, name), stored

    def add(self, documents: Sequence[Filed], encoded: bytes) -> None:
        """Store documents, given their analysis as `encode` has encoded it."""
        for file, (name, _, digest, _) in documents:
            if (file, name) not in self._replacing:
                self.changes.added += 1
                continue
            key, stored = self._replacing.pop((file, name))
            self._writer.remove(key)
            if stored.digest == digest:
                self.changes.unchanged += 1  # It has only moved within its file.
            else:
                self.changes.updated += 1
        self._writer.add(encoded)

    def finish(self, file: str, stamp: Stamp, gone: Iterable[str]) -> None:
        """Stamp a file that was read to its end, and remove the documents that it has lost."""
        self._remove(file, gone)
        self._warn(file, stamp)
        if file not in self._failed:
            self._writer.stamp(file, stamp.encode())

    def fail(self, file: str, reason: str, origin: str | None, *, has_documents: bool) -> None:
        self._failed.add(file)
        self.changes.skipped.append(Problem(self._names.shown(file) or "records", reason))
        if has_documents:
            self._read_again(file, origin)

    def drop(self, scopes: Sequence[Scope]) -> None:
        files = {file for scope in scopes for file in scope.files}
        for file in files:
            self._remove(file, self.before.versions(file))
            self._writer.stamp(file, None)
        for file, name in {document for scope in scopes for document in scope.documents}:
            if file not in files:
                self._remove(file, [name])
                if file in self.stamps:
                    self._read_again(file, self.stamps[file].origin)

    def _read_again(self, file: str, origin: str | None) -> None:
        self._writer.stamp(file, Stamp.changed(origin).encode())

    def _remove(self, file: str, names: Iterable[str]) -> None:
        for name in names:
            self._writer.remove(document_key(file, name))
            self.changes.removed += 1

    def _warn(self, file: str, stamp: Stamp) -> None:
        for warning in stamp.warnings:
            self.changes.warnings.append(Problem(str(self._names.shown(file)), warning))
