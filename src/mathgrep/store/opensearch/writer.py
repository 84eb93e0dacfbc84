"""Writes one update, without a transaction and while other writers may be at work.

Documents are written in batches. Each batch takes four steps, one after the other:

1. Write an intent, which names the documents. While it exists they count as changed, so the next
   update writes or removes them again if this one is interrupted.
2. Delete the documents' old rows, and write their new ones.
3. Write the distinct formulas. `sweeping` relies on their coming after their occurrences.
4. Delete the intent.

The files' stamps are written after the last batch.
"""

import secrets
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import chain
from typing import Self

from msgspec import msgpack

from mathgrep.store.opensearch import engine
from mathgrep.store.opensearch.cluster import Cluster, Json
from mathgrep.store.opensearch.engine import (
    FORMULA,
    INTENT,
    TERMS,
    VACANCY,
    deletion,
    having_any,
    key_of_hit,
)
from mathgrep.store.opensearch.expunging import expunge, reminder
from mathgrep.store.opensearch.snapshot import OpenSearchSnapshot
from mathgrep.store.opensearch.sweeping import sweep
from mathgrep.store.protocol import UNFINISHED
from mathgrep.store.rows import (
    DOCUMENT,
    FILE,
    MACRO,
    OCCURRENCE,
    PASSAGE,
    VECTOR,
    encode,
    first_occurrences,
    rows_of,
)
from mathgrep.store.terms import Analyser, as_text
from mathgrep.store.values import (
    NO_FILE,
    AnalysedDocument,
    FileStamp,
    Occurrence,
    Place,
    StoredMacro,
    StoredPassage,
    StoredVector,
    file_key,
    key_of,
)

_BATCH_ROWS = 10_000
_REMEMBERED_FORMULAS = 1_000_000
"""How many written formulas are remembered. One that is forgotten is only written again."""
_ORDER_LENGTH = 4000
_Formula = tuple[int, bytes, list[int]]
"""A distinct formula's key, code and fingerprints."""
_decode_documents = msgpack.Decoder(tuple[dict[int, Place], list[bytes], list[_Formula]]).decode


@dataclass
class _Batch:
    removed: list[int] = field(default_factory=list)
    places: list[Place] = field(default_factory=list)
    rows: list[bytes] = field(default_factory=list)
    formulas: list[bytes] = field(default_factory=list)


class OpenSearchWriter:
    def __init__(self, cluster: Cluster, before: OpenSearchSnapshot, analyse: Analyser) -> None:
        self._cluster, self.before, self._analyse = cluster, before, analyse
        self._files = {NO_FILE, *before.stamps}
        self._half_written = {one.document for some in before.intents.values() for one in some}
        self._stamps: dict[str, bytes | None] = {}
        self._seen: set[int] = set()
        self._gone: set[int] = set()
        """The documents that were removed and not replaced."""
        self._batch = _Batch()
        # One batch is on its way while the next is made, which bounds the memory.
        self._sender = ThreadPoolExecutor(1)
        self._sending: Future[None] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        with self._sender:
            if failure is None:
                self._commit()

    @staticmethod
    def encode(documents: Sequence[AnalysedDocument]) -> bytes:
        places = {one.key: Place.of(one.file, one.header) for one in documents}
        rows = [row for document in documents for row in _writings(document)]
        firsts = first_occurrences(documents).items()
        return encode((places, rows, [(key, one.code, one.fingerprints) for key, one in firsts]))

    def add(self, encoded: bytes) -> None:
        if len(self._seen) > _REMEMBERED_FORMULAS:
            self._seen.clear()
        places, rows, formulas = _decode_documents(encoded)
        batch, new = self._batch, [one for one in formulas if one[0] not in self._seen]
        found = self._analyse([code for _, code, _ in new])
        for (key, code, fingerprints), text, size in zip(
            new, found.as_text(), found.sizes.tolist(), strict=True
        ):
            self._seen.add(key)
            fields = {TERMS: text + as_text(fingerprints), "size": size}
            batch.formulas.append(engine.writing(FORMULA, key, code, fields))
        batch.places += places.values()
        batch.rows += rows
        self._gone.difference_update(places)
        self._send_if_full()

    def remove(self, document: int) -> None:
        self._batch.removed.append(document)
        self._gone.add(document)
        self._half_written.discard(document)
        self._send_if_full()

    def stamp(self, file: str, stamp: bytes | None) -> None:
        self._stamps[file] = stamp

    def _send_if_full(self) -> None:
        if len(self._batch.rows) + len(self._batch.removed) >= _BATCH_ROWS:
            self._wait()
            self._sending = self._sender.submit(self._send, self._batch)
            self._batch = _Batch()

    def _wait(self) -> None:
        if self._sending:
            self._sending.result()

    def _send(self, batch: _Batch) -> None:
        if not (batch.places or batch.removed):
            return
        cluster, intent = self._cluster, secrets.randbits(63)
        old = engine.find(cluster, DOCUMENT, {"key": batch.removed}) if batch.removed else ()
        places = [*batch.places, *(header.place for header in old)]
        new_files = {place.file for place in places} - self._files
        self._files |= new_files
        cluster.write(
            [engine.writing(INTENT, intent, places), *(_stamping(f, UNFINISHED) for f in new_files)]
        )
        cluster.write(self._removals(batch.removed) if batch.removed else ())
        cluster.write(batch.rows)
        cluster.write(batch.formulas)
        cluster.write([deletion(intent)])

    def _removals(self, documents: list[int]) -> Iterator[bytes]:
        for hit in engine.scan(
            self._cluster, engine.select(having_any("document", documents), "formula")
        ):
            key, formula = key_of_hit(hit), engine.column_of(hit, "formula")
            yield engine.writing(VACANCY, key, *formula) if formula else deletion(key)

    def _commit(self) -> None:
        self._wait()
        self._send(self._batch)
        self._cluster.write(self._settled_intents())
        stampings = (_stamping(file, stamp) for file, stamp in self._stamps.items())
        self._cluster.write(chain([reminder()] if self._gone else [], stampings))
        self._cluster.refresh()
        sweep(self._cluster)
        expunge(self._cluster)

    def _settled_intents(self) -> Iterator[bytes]:
        """Take the documents that this update has repaired out of earlier updates' intents."""
        for key, places in self.before.intents.items():
            left = [place for place in places if place.document in self._half_written]
            if len(left) < len(places):
                yield engine.writing(INTENT, key, left) if left else deletion(key)


def _stamping(file: str, stamp: bytes | None) -> bytes:
    key = _key(FILE.name, file)
    if stamp is None:
        return deletion(key)
    return engine.writing(FILE, key, FileStamp(file, stamp), {"file": file_key(file)})


def _writings(document: AnalysedDocument) -> Iterator[bytes]:
    for row in rows_of(document, file_key(document.file)):
        fields: Json = {"kind": row.kinds, **row.keywords, **row.columns}
        if row.tokens:
            fields["length_norm"] = row.tokens.length_norm
            fields["prior"] = row.tokens.prior
            fields |= {field.value: tokens for field, tokens in row.tokens.fields.items()}
        match row.value:
            case Occurrence(place):
                fields["order"] = place.order[:_ORDER_LENGTH]
                # A vacancy takes the key of the occurrence that it replaces. The key includes the
                # formula, so another formula at the same place cannot overwrite that vacancy.
                key = _key(OCCURRENCE.name, document.key, place.number, *row.columns["formula"])
                yield engine.writing(OCCURRENCE, key, row.value, fields)
            case StoredPassage(_, index):
                key = _key(PASSAGE.name, document.key, index)
                yield engine.writing(PASSAGE, key, row.value, fields)
            case StoredMacro(index=index):
                yield engine.writing(
                    MACRO, _key(MACRO.name, document.key, index), row.value, fields
                )
            case StoredVector(key):
                yield engine.writing(VECTOR, key, row.value, fields)
            case header:
                yield engine.writing(DOCUMENT, document.key, header, fields)


def _key(*parts: str | int) -> int:
    return key_of(repr(parts).encode())
