"""The two jobs that workers do: read a piece of a file, and parse documents' formulas.

Documents travel between processes as MessagePack, which is several times as fast as pickle.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from msgspec import msgpack
from msgspec.structs import replace

from mathgrep import formula
from mathgrep.document import Document
from mathgrep.errors import Error, cause_of
from mathgrep.readers.piece import Reading
from mathgrep.store.protocol import Entry, Mention, Occurrence, Place, document_key, key_of

Packed = tuple[str, int | None, int, bytes]
"""A document's name, its line, the digest of all but its line, and the document without it."""

_decode_document = msgpack.Decoder(Document).decode
decode_entries = msgpack.Decoder(list[Entry]).decode


class PackedReading(NamedTuple):
    documents: Sequence[Packed] = ()
    dependencies: Sequence[Path] = ()
    warnings: Sequence[str] = ()
    failure: str | None = None


def pack(document: Document) -> Packed:
    try:
        body = msgpack.encode(replace(document, line=None))
    except UnicodeEncodeError:
        where = f"line {document.line}" if document.line else ascii(document.name)
        raise Error(f"{where}: the text holds half of a surrogate pair") from None
    return document.name, document.line, key_of(body), body


def read(piece: Callable[[], Reading]) -> PackedReading:
    try:
        documents, dependencies, warnings = piece()
        return PackedReading([pack(document) for document in documents], dependencies, warnings)
    except (Error, OSError) as problem:
        return PackedReading(failure=cause_of(problem))


def analyse(documents: Sequence[tuple[str, Packed]]) -> bytes:
    """The entries of these files' documents, for `decode_entries`."""
    return msgpack.encode([_entry(file, *packed) for file, packed in documents])


def _entry(file: str, name: str, line: int | None, digest: int, body: bytes) -> Entry:
    document = _decode_document(body)
    mentions = []
    for number, (index, math) in enumerate(document.formulas(), 1):
        key, code, parsed = _parse(math.expanded or math.source, math.notation)
        if code:
            place = Place(file, line or 0, name, document.kind, number)
            occurrence = Occurrence(place, math, index, document.passages[index].cell)
            mentions.append(Mention(occurrence, key, code, parsed))
    # A formula record's one occurrence says all that its passage would.
    passages = () if document.kind == "formula" else document.passages
    document = replace(document, line=line, passages=passages)
    return Entry(file, document_key(file, name), digest, document, mentions)


@lru_cache(maxsize=1 << 15)
def _parse(source: str, notation: formula.Notation) -> tuple[int, bytes, bool]:
    parsed = formula.parse(source, notation)
    return key_of(parsed.code), parsed.code, parsed.parsed
