"""Each formula of some files as indexing sees it, with no index."""

import os
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from mathgrep.context import reading
from mathgrep.document import Document
from mathgrep.errors import Error, cause_of
from mathgrep.indexing.files import existing, files_at
from mathgrep.names import Names, shown
from mathgrep.readers import formats
from mathgrep.store.values import Place


class Extracted(NamedTuple):
    id: str
    document: str
    line: int | None
    cell: int | None
    source: str
    latex: str
    parsed: bool


def extract(
    *paths: str | os.PathLike[str], warn: Callable[[str], None] = warnings.warn
) -> Iterator[Extracted]:
    """The formulas of these files and folders. `warn` hears of what could not be read."""
    names = Names(Path.cwd())
    files = {found.path: found for path in paths for found in files_at(existing(path))}
    for _, file in sorted(files.items()):
        try:
            for read, _ in formats.pieces(file.path, file.root):
                documents, _, gaps = read()
                for gap in gaps:
                    warn(f"{shown(file.path)}: {gap}")
                for document in documents:
                    yield from _formulas(names, names.stored(file.path), document)
        except Exception as problem:
            if file.given and len(paths) == 1:
                raise Error(f"{shown(file.path)}: {cause_of(problem)}") from None
            warn(f"skipped {shown(file.path)}: {cause_of(problem)}")


def _formulas(names: Names, file: str, document: Document) -> Iterator[Extracted]:
    for seen in reading.sightings(document):
        place = Place(file, document.line or 0, document.name, document.kind, seen.number)
        yield Extracted(
            id=names.formula_id(place),
            document=names.document_id(place),
            line=seen.math.line or document.line,
            cell=document.passages[seen.passage].cell,
            source=seen.math.source,
            latex=seen.formula.latex,
            parsed=seen.formula.parsed,
        )
