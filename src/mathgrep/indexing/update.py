"""Brings an index up to date with files and records, touching only what changed.

Workers read the files; this process picks out the documents that are new or changed; workers
analyse those; this process writes them. All four steps run at once, as a chain of generators.
"""

import logging
import os
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, groupby, starmap
from pathlib import Path

from mathgrep.documents.document import Document
from mathgrep.documents.readers import formats
from mathgrep.documents.readers.piece import signature
from mathgrep.indexing import jobs, pipeline
from mathgrep.indexing.backlog import Backlog
from mathgrep.indexing.changes import Changes
from mathgrep.indexing.files import File, Stamp
from mathgrep.indexing.formulas import terms_of
from mathgrep.indexing.jobs import Filed, Packed, PackedReading
from mathgrep.indexing.ledger import Ledger
from mathgrep.indexing.repeats import UsedIds
from mathgrep.indexing.sites import publish, site_at
from mathgrep.indexing.survey import survey
from mathgrep.indexing.vectors import Vectoriser, unsettled
from mathgrep.runtime.errors import Error, cause_of
from mathgrep.runtime.progress import Progress, progress_bar
from mathgrep.runtime.workers import Waiting, Workers
from mathgrep.store.names import Names, shown
from mathgrep.store.protocol import Store
from mathgrep.store.values import MCAT, NO_FILE, Version, document_key
from mathgrep.text.models import DEFAULT_MODEL, Model, check_libraries, obtain

Readings = Iterator[tuple[int, PackedReading]]
"""What was read from each piece of one file, with the offset in bytes at which it ends."""

_DIED = "the process that was reading it died"


def update(
    store: Store,
    names: Names,
    paths: Sequence[Path] | None,
    records: Sequence[Document],
    progress: Progress | None,
    *,
    mcat: bool,
    follow: bool | None,
    semantic: bool | str | None = None,
    base_url: str | None = None,
    backlog: Backlog | None = None,
) -> Changes:
    """Update these paths and records. If `paths` is None, update the sources given before.

    `semantic` names a model or says whether to have one. If it is None, that stays as it is.
    """
    if paths is None:
        store.snapshot()  # This fails if there is no index, which an update would create.
    site = None if base_url is None else site_at(base_url)
    packed = sorted({record.name: jobs.pack(record) for record in records}.values())
    named = obtain(semantic) if isinstance(semantic, str) else None
    if semantic is True:
        check_libraries()
    if mcat:
        _add_mcat(store, names)
    with store.update(terms_of) as writer:
        ledger, had_mcat = Ledger(writer, names), MCAT in writer.before.tags()
        follows = ledger.notes.follows(follow)
        had_model = ledger.notes.model
        if semantic is True:
            named = obtain(had_model.name if had_model else DEFAULT_MODEL)
        model = ledger.notes.model = had_model if semantic is None else named
        if base_url is not None:
            publish(ledger, names, paths, site)
        stale = {} if paths == [] else survey(ledger, names, paths, follow=follows, backlog=backlog)
        _Update(ledger, names, stale, progress, mcat or had_mcat).run(
            packed, can_undo=store.has_transactions
        )
    if model or semantic is False:
        _settle_vectors(store, names, model)
    return ledger.changes


def remove(store: Store, names: Names, given: Sequence[str | os.PathLike[str]]) -> Changes:
    store.snapshot()  # This fails if there is no index, which an update would create.
    with store.update(terms_of) as writer:
        ledger = Ledger(writer, names)
        scopes = names.scopes(writer.before, given)
        ledger.drop(scopes)
        for_good = (names.covering(one, scope) for one, scope in zip(given, scopes, strict=True))
        documents = [document for scope in scopes for document in scope.documents]
        ledger.notes.note_removal(chain.from_iterable(for_good), documents)
    return ledger.changes


def _add_mcat(store: Store, names: Names) -> None:
    """Give MCAT's fields to the documents that are there, so that all or none have them."""
    with store.update(terms_of) as writer:
        # On a cluster, an interrupted attempt leaves some with them and some without.
        if writer.before.count({"tag": [MCAT]})[0] < writer.before.totals().documents:
            _Update(Ledger(writer, names), names, {}, None, with_mcat=True).analyse_again()


def _settle_vectors(store: Store, names: Names, model: Model | None) -> None:
    """Give the model's vectors to the documents that lack them, or with no model drop them all."""
    if not unsettled(store.snapshot(), model):
        return
    try:
        if model:
            model.encoder()
    except Error as problem:
        logging.getLogger("mathgrep").warning("some passages have no vectors yet: %s", problem)
        return
    with progress_bar("Updating vectors") as progress, store.update(terms_of) as writer:
        ledger, with_mcat = Ledger(writer, names), MCAT in writer.before.tags()
        only = unsettled(writer.before, ledger.notes.model)
        _Update(ledger, names, {}, progress, with_mcat).analyse_again(only)


class _Update:
    def __init__(
        self,
        ledger: Ledger,
        names: Names,
        files: dict[str, File],
        progress: Progress | None,
        with_mcat: bool,
    ) -> None:
        self._with_mcat = with_mcat
        self._ledger, self._names, self._files, self._progress = ledger, names, files, progress
        # Signatures are taken first, so the next update notices a change made during reading.
        self._signatures = {file: signature(found.path) for file, found in files.items()}
        sizes = {
            found.path: (self._signatures[file] or [0])[0]
            for file, found in files.items()
            if formats.is_readable(found.path)
        }
        self._done, self._total = 0, sum(sizes.values())
        self._work = pipeline.work_in(sizes)

    def run(self, records: list[Packed], *, can_undo: bool) -> None:
        with pipeline.workers_for(self._work + sum(len(one[-1]) for one in records)) as workers:
            if not can_undo:  # Without a transaction, a bad line must be found before writing.
                named = [file for file, found in self._files.items() if _is_required(found)]
                for _, readings in self._readings(workers, named):
                    deque(readings, maxlen=0)
            in_files = starmap(self._changed_in, self._readings(workers, self._files))
            changed = chain(self._changed_records(records), chain.from_iterable(in_files))
            self._store(workers, changed)

    def analyse_again(self, only: Collection[int] | None = None) -> None:
        """Analyse these stored documents again, or all, from the text and formulas in the index."""

        def documents() -> Iterator[Filed]:
            for file, document, version in self._ledger.before.documents():
                if only is not None and document_key(file, document.name) not in only:
                    continue
                self._ledger.will_replace(file, document.name, file, version)
                name, line, _, body = jobs.pack(document)
                yield file, (name, line, version.digest, body)
                self._done += 1
                if self._progress and only:
                    self._progress(self._done, len(only))

        totals = self._ledger.before.totals()
        with pipeline.workers_for_stored(totals.documents, totals.formulas) as workers:
            self._store(workers, documents())

    def _readings(self, workers: Workers, files: Iterable[str]) -> Iterator[tuple[str, Readings]]:
        pieces = workers.run(self._reading_jobs(files))
        for file, own in groupby(pieces, key=lambda piece: piece[0][0]):
            yield file, _checked(self._files[file], ((end, one) for (_, end), one in own))

    def _reading_jobs(
        self, files: Iterable[str]
    ) -> Iterator[tuple[tuple[str, int], Callable[[], PackedReading]]]:
        for file in files:
            found, end, failure = self._files[file], 0, None
            try:
                file.encode()
                for read, end in formats.pieces(found.path, found.root):
                    kind = Waiting if isinstance(read, Waiting) else partial
                    yield (file, end), kind(jobs.read, read)
            except UnicodeEncodeError:
                failure = "its name is not valid text; rename it"
            except Exception as problem:  # One bad file must not stop the others.
                failure = cause_of(problem)
            if failure or not end:
                yield (file, end), partial(PackedReading, failure=failure)

    def _changed_records(self, records: list[Packed]) -> Iterator[Filed]:
        stored = self._ledger.before.records_named([name for name, *_ in records])
        for record in records:
            name = record[0]
            homes = stored[name]
            if len(homes) > 1 and NO_FILE not in homes:
                raise Error(f"several files have a record {name!r}; cannot tell which to replace")
            home = NO_FILE if NO_FILE in homes else next(iter(homes), NO_FILE)
            if self._has_changed(NO_FILE, record, home, homes.get(home)):
                yield NO_FILE, record

    def _changed_in(self, file: str, readings: Readings) -> Iterator[Filed]:
        found, start = self._files[file], self._done
        stored = self._ledger.before.versions(file) if file in self._ledger.stamps else {}
        signatures = {file: self._signatures[file]}
        removed = self._ledger.notes.removed.values.get(file, ())
        warnings: list[str] = []
        # A file of records is taken whole or not at all. If the user named it, its failure ends
        # the whole update, so its records need not be held back.
        is_all_or_nothing = formats.holds_records(found.path) and not found.given
        changed: list[Filed] = []
        for end, reading in readings:
            if failure := reading.failure:
                self._fail(file, failure, has_documents=bool(stored) or self._done > start)
                return
            for document in reading.documents:
                if document[0] in removed:
                    continue
                if self._has_changed(file, document, file, stored.pop(document[0], None)):
                    changed.append((file, document))
            if not is_all_or_nothing:
                yield from changed
                changed.clear()
            for path in reading.dependencies:
                signatures.setdefault(self._names.stored(path), signature(path))
            warnings += reading.warnings
            self._done = start + end
            if self._progress:
                self._progress(self._done, self._total)
        yield from changed
        stamp = Stamp(signatures, tuple(warnings), self._names.stored(found.widest))
        self._ledger.finish(file, stamp, gone=stored)

    def _has_changed(self, file: str, document: Packed, home: str, stored: Version | None) -> bool:
        name, line, digest, _ = document
        if stored and stored.digest == digest and line in (stored.line, None):
            self._ledger.changes.unchanged += 1
            return False
        if stored:
            self._ledger.will_replace(file, name, home, stored)
        return True

    def _fail(self, file: str, reason: str, *, has_documents: bool) -> None:
        found, known = self._files.get(file), self._ledger.stamps.get(file, Stamp({}))
        origin = self._names.stored(found.widest) if found else known.origin
        self._ledger.fail(file, reason, origin, has_documents=has_documents)

    def _store(self, workers: Workers, documents: Iterable[Filed]) -> None:
        def fail(file: str) -> None:
            self._fail(file, _DIED, has_documents=file != NO_FILE)

        ledger = self._ledger
        with_vectors = Vectoriser(ledger.notes.model, ledger.before.vectors)
        for batch, encoded in pipeline.analysed(
            workers,
            documents,
            ledger.encode,
            with_vectors,
            with_mcat=self._with_mcat,
            on_crash=fail,
        ):
            ledger.add(batch, encoded)


def _is_required(found: File) -> bool:
    """Whether a failure to read this file fails the whole update."""
    return found.given and formats.holds_records(found.path)


def _checked(found: File, readings: Iterable[tuple[int, PackedReading | None]]) -> Readings:
    used = UsedIds()
    for end, reading in readings:
        reading = reading or PackedReading(failure=_DIED)
        failure = reading.failure or _repeated_name(reading.documents, used)
        if failure and _is_required(found):
            raise Error(f"{shown(found.path)}: {failure}")
        yield end, reading._replace(failure=failure)


def _repeated_name(documents: Iterable[Packed], used: UsedIds) -> str | None:
    for name, line, _, _ in documents:
        if (earlier := used.use(name, line or 0)) is not None:
            return f"line {line}: the id {name!r} is already used on line {earlier}"
    return None
