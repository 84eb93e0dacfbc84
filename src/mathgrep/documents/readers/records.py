"""Reads JSON Lines, in which each line is a record with a formula or a text."""

import json
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import msgspec

from mathgrep.documents.document import Document, Math, Passage
from mathgrep.documents.fields import encoded
from mathgrep.documents.readers.decoding import chunks
from mathgrep.documents.readers.piece import Piece, Reading
from mathgrep.documents.readers.text import passages_of, read_prose
from mathgrep.runtime.errors import Error


class _Record(msgspec.Struct, gc=False):
    id: str | int
    latex: str | None = None
    mathml: str | None = None
    text: str | None = None
    title: str | int | float | None = None
    url: str | None = None


USUAL_FIELDS = frozenset(_Record.__struct_fields__)


def pieces(path: Path, root: Path) -> Iterator[Piece]:
    for first, lines, end in _chunks(path):
        yield Piece(partial(_read, first, lines), end)


def objects(path: Path) -> Iterator[tuple[int, object]]:
    """Yields the number and the JSON value of each line."""
    for first, lines, _ in _chunks(path):
        yield from values(first, lines)


def document_of(fields: Mapping[str, object] | object, line: int | None = None) -> Document:
    """The document that one record describes."""
    try:
        record = msgspec.convert(fields, _Record)
    except msgspec.ValidationError as problem:
        raise Error(f"not a record: {problem}") from None
    name, title = str(record.id), None if record.title is None else str(record.title)
    if not name:
        raise Error("the record's `id` is empty")
    contents = [given for given in (record.latex, record.mathml, record.text) if given is not None]
    if not contents or len(contents) - contents.count("") > 1:
        raise Error(f"record {name!r} needs exactly one of `latex`, `mathml` and `text`")
    own = _further_fields(fields)
    if record.text:
        text = read_prose(record.text)
        return Document(text.passages, name, "record", line, title, record.url, text.macros, own)
    math = Math(record.mathml.strip(), "mathml") if record.mathml else _latex(record.latex or "")
    return Document((Passage((math,)),), name, "formula", line, title, record.url, (), own)


def _further_fields(fields: Any) -> str | None:
    if USUAL_FIELDS.issuperset(fields):
        return None
    return encoded({name: value for name, value in fields.items() if name not in USUAL_FIELDS})


def _latex(source: str) -> Math:
    """Reads a `latex` field, without the delimiters that people often leave on."""
    source = source.strip()
    if source.startswith(("$", "\\(", "\\[")):
        match passages_of(source):
            case [Passage(parts=[Math() as math])]:
                return math
    return Math(source)


def _chunks(path: Path) -> Iterator[tuple[int, str, int]]:
    """Yields runs of whole lines as the first line's number, the text and the bytes read."""
    first = 1
    for lines, end in chunks(path):
        yield first, lines, end
        first += lines.count("\n")


def values(first: int, lines: str) -> Iterator[tuple[int, object]]:
    """Yields the number and the JSON value of each line of a text that begins at line `first`."""
    for number, line in enumerate(lines.split("\n"), first):
        if line and not line.isspace():
            try:
                yield number, json.loads(line)
            except json.JSONDecodeError as problem:
                cause = f"{problem.msg.removesuffix(' at')} at column {problem.colno}"
                raise Error(f"line {number}: not JSON: {cause}") from None
            except (RecursionError, ValueError):
                raise Error(f"line {number}: a value is too deep or too long") from None


def _read(first: int, lines: str) -> Reading:
    return Reading(documents_of(values(first, lines)))


def documents_of(records: Iterable[tuple[int, object]]) -> list[Document]:
    """The documents of these records, each of which is given with its line."""
    documents = []
    for number, fields in records:
        try:
            documents.append(document_of(fields, number))
        except Error as problem:
            raise Error(f"line {number}: {problem}") from None
    return documents
