"""Builds a damaged index again, from what is left of it and from the files that it was made of."""

import logging
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

from mathgrep.documents.document import Document
from mathgrep.documents.readers.piece import signature
from mathgrep.indexing import jobs
from mathgrep.indexing.files import Stamp
from mathgrep.indexing.formulas import terms_of
from mathgrep.indexing.notes import Notes
from mathgrep.indexing.rebuild import rebuild
from mathgrep.indexing.recognition import Recogniser
from mathgrep.indexing.update import update
from mathgrep.indexing.vectors import Vectoriser
from mathgrep.runtime.errors import Error
from mathgrep.store.embedded import EmbeddedStore
from mathgrep.store.embedded.remains import Remains
from mathgrep.store.failures import DamagedError
from mathgrep.store.names import Names
from mathgrep.store.protocol import Snapshot, Store
from mathgrep.store.values import MCAT, NO_FILE, NOTE

_log = logging.getLogger("mathgrep")


class _Salvage:
    """The documents of a damaged index that are complete, as an index to rebuild from."""

    def __init__(self, remains: Remains) -> None:
        self.has_mcat = MCAT in remains.tags
        self.notes = {name: one for name, one in remains.stamps.items() if name.startswith(NOTE)}
        files = remains.stamps.keys() - self.notes.keys()
        self.stamps = {file: Stamp.decode(remains.stamps[file]) for file in files}
        self._documents = [
            (header.file, document)
            for header, document in remains.documents()
            if remains.is_whole or jobs.pack(document.as_read())[2] == header.digest
        ]
        self.document_count = len(self._documents)
        passages = (one for _, document in self._documents for one in document.passages)
        self.formula_count = sum(not isinstance(x, str) for one in passages for x in one.parts)

    def origins(self) -> dict[str, str | None]:
        files = {file: None for file, _ in self._documents if file != NO_FILE}
        return files | {file: stamp.origin for file, stamp in self.stamps.items()}

    def documents(self) -> Iterator[tuple[str, Document]]:
        return iter(self._documents)


def repair(store: EmbeddedStore, names: Names, damage: DamagedError, *, has_sources: bool) -> None:
    """`has_sources` says whether the caller has something to put into an index that is all lost."""
    losses: list[str] = []

    def refill(remains: Remains, fresh: Store) -> bool:
        if not (remains.is_known or has_sources):
            raise Error(f"{damage.summary}; name its files or folders to index them again")
        _log.warning("%s; repairing it", damage.summary)
        salvage = _Salvage(remains)
        with fresh.update(terms_of) as writer:
            for name, note in salvage.notes.items():
                writer.stamp(name, note)
        with fresh.update(terms_of) as writer:
            model = Notes(writer, names).model
        with_vectors = Vectoriser(model, lambda keys: filter(None, map(remains.vectors.get, keys)))
        rebuild(salvage, fresh.update, "Repairing", with_vectors)
        if not remains.is_whole:
            _recognise_by_sizes(fresh, names, salvage.stamps)
            with suppress(Error):  # The files that it could not read are counted as lost.
                update(fresh, names, None, [], None, mcat=salvage.has_mcat, follow=None)
            losses.extend(_losses(remains, fresh.snapshot()))
        return not losses

    if kept := store.repair(refill):
        _log.warning(
            "the repaired index lacks %s; the damaged one is kept in %s until you delete it",
            " and ".join(losses),
            kept,
        )


def _recognise_by_sizes(fresh: Store, names: Names, stamps: dict[str, Stamp]) -> None:
    """A source that was copied is known by its text or, if that is lost, by its files' sizes."""
    votes = Counter[str]()
    for file, stamp in stamps.items():
        if stamp.origin and (was := stamp.signatures.get(file)):
            now = signature(names.spelt(file))
            votes[stamp.origin] += 1 if now and now[0] == was[0] else -1
    with fresh.update(terms_of) as writer:
        marks = Notes(writer, names).marks
        Recogniser(writer.before, stamps, marks, names).mark(map(names.path, +votes))


def _losses(remains: Remains, repaired: Snapshot) -> Iterator[str]:
    if remains.records is None:
        yield "an unknown number of documents, and its list of removed paths"
        return
    if records := remains.records - repaired.count_documents(NO_FILE):
        yield f"{records:,} record(s) added from Python"
    if unread := sum(not Stamp.decode(one).signatures for one in repaired.stamps.values()):
        yield f"what it may have held of {unread:,} file(s) that cannot be read now"
