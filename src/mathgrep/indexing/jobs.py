"""The two jobs that workers do: read a piece of a file, and analyse documents.

Documents travel between processes as MessagePack, which is several times as fast as pickle.
"""

import gc
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec import msgpack
from msgspec.structs import replace

from mathgrep.documents.document import Document
from mathgrep.documents.readers.piece import Reading
from mathgrep.indexing.analyser import analyse_document
from mathgrep.indexing.formulas import AT_ONCE, Formulas
from mathgrep.runtime.errors import Error, cause_of
from mathgrep.store.values import AnalysedDocument, key_of

Packed = tuple[str, int | None, int, bytes]
"""A document's name, line, digest and encoding. The last two leave the line out, so that a
document that has only moved keeps its digest."""
Filed = tuple[str, Packed]
"""A packed document with the stored name of its file."""
Encode = Callable[[Sequence[AnalysedDocument]], bytes]

_decode_document = msgpack.Decoder(Document).decode
decode_analysed = msgpack.Decoder(list[AnalysedDocument]).decode


class PackedReading(NamedTuple):
    documents: Sequence[Packed] = ()
    dependencies: Sequence[Path] = ()
    warnings: Sequence[str] = ()
    failure: str | None = None


def prepare() -> None:
    """Keep a worker's collector away from the modules: loky may run it every second."""
    gc.freeze()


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
    except Exception as problem:  # One bad file must not stop the others.
        return PackedReading(failure=cause_of(problem))


def encode_analysed(documents: Sequence[AnalysedDocument]) -> bytes:
    return msgpack.encode(documents)


def analyse(documents: Sequence[Filed], with_mcat: bool, encode: Encode) -> bytes:
    analysed = []
    for start in range(0, len(documents), AT_ONCE):
        some = documents[start : start + AT_ONCE]
        unpacked = [replace(_decode_document(body), line=line) for _, (_, line, _, body) in some]
        formulas = Formulas(unpacked)
        analysed += [
            analyse_document(file, document, digest, formulas, with_mcat)
            for (file, (_, _, digest, _)), document in zip(some, unpacked, strict=True)
        ]
    return encode(analysed)
