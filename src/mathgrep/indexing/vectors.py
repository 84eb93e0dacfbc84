"""Gives analysed documents their vectors. A text that the index has a vector for is not encoded."""

from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress

from msgspec.structs import replace

from mathgrep.runtime.errors import Error
from mathgrep.store.protocol import Snapshot
from mathgrep.store.rows import DOCUMENT, VECTOR, Selection
from mathgrep.store.values import (
    ENCODED,
    WHOLE_DOCUMENT,
    AnalysedDocument,
    StoredVector,
    key_of,
    vector_key,
)
from mathgrep.text.encoder import packed, text_to_encode, unpacked
from mathgrep.text.models import Model


def tag_of(model: Model) -> str:
    """The tag of a document that has this model's vectors."""
    return f"{ENCODED}{model.checksum} {model.name}"


def unsettled(snapshot: Snapshot, model: Model | None) -> set[int]:
    """The documents that lack this model's vectors or, given no model, that have any."""

    def documents(selection: Selection) -> set[int]:
        return set(snapshot.columns(selection, "document")[0])

    if not model:
        tags = [tag for tag in snapshot.tags() if tag.startswith(ENCODED)]
        return documents({"kind": [VECTOR.name]}) | (documents({"tag": tags}) if tags else set())
    tagged = {"tag": [tag_of(model)]}
    if snapshot.count(tagged)[0] == snapshot.count_kind(DOCUMENT.name):
        return set()
    return documents({"kind": [DOCUMENT.name]}) - documents(tagged)


class Vectoriser:
    def __init__(
        self, model: Model | None, stored: Callable[[Collection[int]], Iterable[StoredVector]]
    ) -> None:
        """`stored` gives vectors that are there already, among them any with the given digests."""
        self.model, self._stored = model, stored

    def __call__(self, documents: Sequence[AnalysedDocument]) -> Sequence[AnalysedDocument]:
        if not (model := self.model):
            return documents
        texts = [
            [text_to_encode(one.header, stored.passage) for stored, _ in one.passages]
            for one in documents
        ]
        digests = {t: key_of(f"{model.checksum}{t}".encode()) for own in texts for t in own}
        known = {one.digest: one.vector for one in self._stored(set(digests.values()))}
        if new := [text for text, digest in digests.items() if digest not in known]:
            with suppress(Error):  # A later update catches up, once the model is back.
                encoded = map(packed, model.encoder().encode_all(new))
                known.update(zip(map(digests.__getitem__, new), encoded, strict=True))
        return [
            _with_vectors(model, document, [digests[text] for text in own], known)
            for document, own in zip(documents, texts, strict=True)
        ]


def _with_vectors(
    model: Model, document: AnalysedDocument, digests: Sequence[int], known: dict[int, bytes]
) -> AnalysedDocument:
    """A document that lacks a vector keeps the others, but does not get the tag."""
    checksum = model.checksum
    vectors = [
        StoredVector(vector_key(checksum, document.key, index), digest, known[digest])
        for index, digest in enumerate(digests)
        if digest in known
    ]
    tags = (*document.tags, tag_of(model)) if len(vectors) == len(digests) else None
    if vectors:
        mean = packed(unpacked([one.vector for one in vectors]).mean(axis=0))
        key = vector_key(checksum, document.key, WHOLE_DOCUMENT)
        vectors.append(StoredVector(key, key, mean))
    return replace(document, vectors=vectors, tags=tags or document.tags)
