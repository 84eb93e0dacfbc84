"""Documents in the form in which the writer takes them. Any process can make it.

Their rows are JSON, which tantivy reads several times as fast as Python could hand it the fields.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import Struct, json, msgpack

from mathgrep.store.embedded.formulas.segment import StoredFormula
from mathgrep.store.rows import BARE, Row, encode, first_occurrences, rows_of
from mathgrep.store.values import NO_FILE, AnalysedDocument, Occurrence, file_key

_to_json = json.Encoder().encode


class Batch(Struct, frozen=True, array_like=True, gc=False):
    rows: list[str]
    formulas: dict[int, StoredFormula]
    """The distinct formulas by their keys, in the order of their first places."""
    has_records: bool
    """Whether any document belongs to no file."""


decode_batch = msgpack.Decoder(Batch).decode


def encode_batch(documents: Sequence[AnalysedDocument]) -> bytes:
    files = {file: file_key(file) for file in {document.file for document in documents}}
    rows = [
        _to_json(fields).decode()
        for document in documents
        for fields in _shared(rows_of(document, files[document.file]))
    ]
    formulas = {
        key: StoredFormula(one.code, one.occurrence.place, one.fingerprints)
        for key, one in first_occurrences(documents).items()
    }
    return encode(Batch(rows, formulas, NO_FILE in files))


def _shared(rows: Iterator[Row]) -> Iterator[dict[str, Any]]:
    """A bare formula's header is the second value of its occurrence's row, which saves a row."""
    header, is_shared = _fields(next(rows)), False
    for row in rows:
        fields = _fields(row)
        if BARE in row.kinds:
            is_shared, fields = True, header | fields
            fields["kind"] = row.kinds + header["kind"]
            fields["value"] = fields["value"], header["value"]
        yield fields
    if not is_shared:
        yield header


def _fields(row: Row) -> dict[str, Any]:
    value, tokens = row.value, row.tokens
    fields: dict[str, Any] = {
        "kind": row.kinds,
        "value": encode(value),
        **row.columns,
        **row.keywords,
    }
    if isinstance(value, Occurrence):
        fields["order"] = value.place.order
    if tokens:
        # tantivy multiplies a score by log2(2 + this).
        fields["length_norm"] = 2**tokens.length_norm - 2
        fields["prior"] = 2**tokens.prior - 2
        fields.update(tokens.fields.items())
    return fields
