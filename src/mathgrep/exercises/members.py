"""Collects the formulas to be sorted, each with the id that it would have in an index."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from mathgrep.documents.document import Document
from mathgrep.formula import Formula
from mathgrep.indexing.extraction import documents_at
from mathgrep.indexing.sources import Source, paths_and_records
from mathgrep.store.names import Names
from mathgrep.store.values import NO_FILE, Place
from mathgrep.text.context import parsed_formulas


class Member(NamedTuple):
    """One occurrence of a formula."""

    id: str
    formula: Formula


def members_of(
    sources: Iterable[Source | Iterable[Source]], warn: Callable[[str], None]
) -> Iterator[Member]:
    """Yields the files' formulas, then the records'. Of records with one id, the last counts."""
    paths, records = paths_and_records(sources)
    names = Names(Path.cwd())
    for path, document in documents_at(paths, warn):
        yield from _members(names, names.stored(path), document)
    for record in {record.name: record for record in records}.values():
        yield from _members(names, NO_FILE, record)


def _members(names: Names, file: str, document: Document) -> Iterator[Member]:
    for number, seen in enumerate(parsed_formulas(document), 1):
        place = Place.of(file, document, number)
        yield Member(names.formula_id(place), seen.formula)
