"""Collects the exercises of files and records, each with the id that it would have in an index."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from mathgrep.documents.document import Document
from mathgrep.exercises.exercise import Exercise, Piece
from mathgrep.indexing.extraction import documents_at
from mathgrep.indexing.sources import Source, paths_and_records
from mathgrep.store.names import Names
from mathgrep.store.values import NO_FILE, Place
from mathgrep.text.context import parsed_formulas


def exercises_of(
    sources: Iterable[Source | Iterable[Source]], warn: Callable[[str], None]
) -> Iterator[Exercise]:
    """Yields the files' exercises, then the records'. Of records with one id, the last counts."""
    paths, records = paths_and_records(sources)
    names = Names(Path.cwd())
    for path, document in documents_at(paths, warn):
        yield from _exercises(names, names.stored(path), document)
    for record in {record.name: record for record in records}.values():
        yield from _exercises(names, NO_FILE, record)


def _exercises(names: Names, file: str, document: Document) -> Iterator[Exercise]:
    for number, seen in enumerate(parsed_formulas(document), 1):
        id, latex = names.formula_id(Place.of(file, document, number)), seen.formula.latex
        piece = Piece("math", f"${latex}$", seen.formula)
        yield Exercise(id, piece.text, None, latex, None, (piece,), seen.formula)
