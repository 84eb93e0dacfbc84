"""The formulas that are to be sorted, each under the id that it would have in an index."""

import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from mathgrep.context.reading import sightings
from mathgrep.document import Document
from mathgrep.errors import Error, cause_of
from mathgrep.formula import Formula
from mathgrep.index import Source, _flattened
from mathgrep.indexing.files import existing, files_at
from mathgrep.names import Names, shown
from mathgrep.readers import formats
from mathgrep.readers.records import document_of
from mathgrep.store.values import NO_FILE, Place


class Member(NamedTuple):
    """One occurrence of a formula."""

    id: str
    formula: Formula


def members_of(
    sources: Iterable[Source | Iterable[Source]], warn: Callable[[str], None]
) -> Iterator[Member]:
    """Those of the files, and then those of the records. A record replaces one with its id."""
    given = list(_flattened(sources))
    paths = [existing(one) for one in given if isinstance(one, str | os.PathLike)]
    records = [document_of(one) for one in given if not isinstance(one, str | os.PathLike)]
    names = Names(Path.cwd())
    for path, document in _documents(paths, warn):
        yield from _members(names, names.stored(path), document)
    for record in {record.name: record for record in records}.values():
        yield from _members(names, NO_FILE, record)


def _documents(paths: list[Path], warn: Callable[[str], None]) -> Iterator[tuple[Path, Document]]:
    files = {found.path: found for path in paths for found in files_at(path)}
    for path, file in sorted(files.items()):
        try:
            for read, _ in formats.pieces(path, file.root):
                documents, _, gaps = read()
                for gap in gaps:
                    warn(f"{shown(path)}: {gap}")
                yield from ((path, document) for document in documents)
        except Exception as problem:
            if file.given and len(paths) == 1:
                raise Error(f"{shown(path)}: {cause_of(problem)}") from None
            warn(f"skipped {shown(path)}: {cause_of(problem)}")


def _members(names: Names, file: str, document: Document) -> Iterator[Member]:
    for number, seen in enumerate(sightings(document), 1):
        place = Place(file, document.line or 0, document.name, document.kind, number)
        yield Member(names.formula_id(place), seen.formula)
