"""The documents that an index holds, put together again without their files."""

from collections.abc import Iterator

from msgspec.structs import replace

from mathgrep.documents.document import Document, Passage
from mathgrep.store.protocol import Snapshot
from mathgrep.store.values import HALF_WRITTEN, NO_FILE, Version, document_key


def stored_documents(snapshot: Snapshot) -> Iterator[tuple[str, Document, Version]]:
    """Each with its file, in the order of their places."""
    for file in sorted({NO_FILE, *snapshot.stamps()}):
        versions = snapshot.versions(file)
        for name in sorted(versions, key=lambda name: (versions[name].line or 0, name)):
            if versions[name] != HALF_WRITTEN:
                yield file, stored_document(snapshot, document_key(file, name)), versions[name]


def stored_document(snapshot: Snapshot, key: int) -> Document:
    header = snapshot.header(key)
    if header.kind == "formula":
        passages = [Passage((one.math,)) for one in snapshot.occurrences_in(key)]
    else:
        passages = [paragraph.passage for paragraph in snapshot.paragraphs(key)]
    return replace(header, passages=tuple(passages))
