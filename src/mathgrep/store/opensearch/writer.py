"""Writing one update, without a transaction and beside other writers.

Documents go in batches, each in four steps that wait for one another:

1. An intent names the documents. While it stands they count as changed, so that an update which
   is run again writes or removes them anew, whatever has become of their files.
2. The old rows go, and the new ones come.
3. The distinct formulas follow their occurrences; `sweeping` relies on that order.
4. The intent goes.

The files' stamps come last of all.
"""

import secrets
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import chain
from typing import Self

from mathgrep.store.opensearch import rows
from mathgrep.store.opensearch.cluster import Cluster, Json
from mathgrep.store.opensearch.rows import (
    DOCUMENT,
    FILE,
    FORMULA,
    INTENT,
    OCCURRENCE,
    PARAGRAPH,
    VACANCY,
    deletion,
    having_any,
    key_of_hit,
)
from mathgrep.store.opensearch.snapshot import OpenSearchSnapshot
from mathgrep.store.opensearch.sweeping import sweep
from mathgrep.store.protocol import UNFINISHED, TermsOf
from mathgrep.store.values import (
    NO_FILE,
    Entry,
    FileNote,
    Header,
    Place,
    Text,
    file_key,
    key_of,
    record_key,
)

_BATCH_ROWS = 10_000
_REMEMBERED_FORMULAS = 1_000_000
"""One that has been forgotten is merely written again."""
_BALLAST = 160
"""A formula weighs the inverse of this plus its terms, much as in the embedded store's BM25."""
_ORDER_LENGTH = 4000


@dataclass
class _Batch:
    removed: list[int] = field(default_factory=list)
    places: list[Place] = field(default_factory=list)
    rows: list[bytes] = field(default_factory=list)
    formulas: list[bytes] = field(default_factory=list)


class OpenSearchWriter:
    def __init__(self, cluster: Cluster, before: OpenSearchSnapshot, terms_of: TermsOf) -> None:
        self._cluster, self.before, self._terms_of = cluster, before, terms_of
        self._files = {NO_FILE, *before.stamps()}
        self._half_written = {one.document for some in before.intents.values() for one in some}
        self._stamps: dict[str, bytes | None] = {}
        self._seen: set[int] = set()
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

    def add(self, entries: Sequence[Entry]) -> None:
        if len(self._seen) > _REMEMBERED_FORMULAS:
            self._seen.clear()
        batch, mentions = self._batch, chain.from_iterable(entry.mentions for entry in entries)
        new = {one.formula: one for one in mentions if one.formula not in self._seen}
        self._seen.update(new)
        all_terms = self._terms_of([mention.code for mention in new.values()])
        for mention, terms in zip(new.values(), all_terms, strict=True):
            terms += mention.values
            fields = {"terms": terms, "weight": _BALLAST / (_BALLAST + terms.count(" "))}
            batch.formulas.append(FORMULA.row(mention.formula, mention.code, fields))
        for entry in entries:
            batch.places.append(Place.of(entry.file, entry.header))
            batch.rows += _rows_of(entry)
        self._send_if_full()

    def remove(self, document: int) -> None:
        self._batch.removed.append(document)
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
        old = DOCUMENT.find(cluster, having_any("key", batch.removed)) if batch.removed else ()
        places = [*batch.places, *(header.place for header in old)]
        new_files = {place.file for place in places} - self._files
        self._files |= new_files
        cluster.write([INTENT.row(intent, places), *(_stamping(f, UNFINISHED) for f in new_files)])
        cluster.write(self._removals(batch.removed) if batch.removed else ())
        cluster.write(batch.rows)
        cluster.write(batch.formulas)
        cluster.write([deletion(intent)])

    def _removals(self, documents: list[int]) -> Iterator[bytes]:
        for hit in rows.scan(
            self._cluster, rows.select(having_any("document", documents), "holds")
        ):
            key, formula = key_of_hit(hit), hit.get("fields", {}).get("holds")
            yield VACANCY.row(key, *formula) if formula else deletion(key)

    def _commit(self) -> None:
        self._wait()
        self._send(self._batch)
        self._cluster.write(self._settled_intents())
        self._cluster.write(_stamping(file, stamp) for file, stamp in self._stamps.items())
        self._cluster.refresh()
        sweep(self._cluster)

    def _settled_intents(self) -> Iterator[bytes]:
        """Strike from earlier updates' intents what this one has made good."""
        for key, places in self.before.intents.items():
            left = [place for place in places if place.document in self._half_written]
            if len(left) < len(places):
                yield INTENT.row(key, left) if left else deletion(key)


def _stamping(file: str, stamp: bytes | None) -> bytes:
    key = _key(FILE.name, file)
    return deletion(key) if stamp is None else FILE.row(key, FileNote(file, stamp))


def _rows_of(entry: Entry) -> Iterator[bytes]:
    header, home = entry.header, {"document": entry.key, "file": file_key(entry.file)}
    record = {} if header.kind == "file" else {"record": record_key(header.name)}
    fields: Json = {"trait": entry.traits, **home, **record}
    yield DOCUMENT.row(entry.key, Header(entry.file, entry.digest, header), fields)
    for mention in entry.mentions:
        place, passage = mention.occurrence.place, mention.occurrence.passage
        fields = {"holds": mention.formula, "passage": passage, **home, **_found_by(mention.text)}
        fields["order"] = place.order[:_ORDER_LENGTH]
        if not mention.parsed:
            fields["kind"] = OCCURRENCE.name, rows.UNPARSED
        # With the formula in its key, it can overwrite no vacancy but that formula's.
        key = _key(OCCURRENCE.name, entry.key, place.number, mention.formula)
        yield OCCURRENCE.row(key, mention.occurrence, fields)
    held = entry.formulas_by_passage()
    for paragraph, text in entry.paragraphs:
        index = paragraph.index
        fields = {"mentions": held[index], "passage": index, **home, **_found_by(text)}
        yield PARAGRAPH.row(_key(PARAGRAPH.name, entry.key, index), paragraph, fields)


def _found_by(text: Text | None) -> Json:
    if text is None:
        return {}
    return {"weight": text.weight, **{name.value: some for name, some in text.tokens.items()}}


def _key(*parts: str | int) -> int:
    return key_of(repr(parts).encode())
