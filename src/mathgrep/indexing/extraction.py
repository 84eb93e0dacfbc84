"""Lists the formulas of some files as indexing would see them, without making an index."""

import os
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from mathgrep.display.structure import structure_of
from mathgrep.documents.document import Box, Document
from mathgrep.documents.kinds import PassageKind
from mathgrep.documents.readers import formats
from mathgrep.indexing.files import existing, files_in, unfollowed
from mathgrep.indexing.walk import Walk
from mathgrep.runtime.errors import Error, cause_of
from mathgrep.store.names import Names, shown
from mathgrep.store.values import Place
from mathgrep.text import context, words


class Extracted(NamedTuple):
    id: str
    document: str
    line: int | None
    cell: int | None
    source: str
    latex: str
    parsed: bool
    context: str
    descriptions: list[str]
    inherited: list[str]
    """The descriptions of the formulas that it contains, the nearest first."""
    kind: PassageKind
    section: list[str]
    name: str | None
    label: str | None
    number: str | None
    display: bool | None
    page: int | None
    box: Box | None


def extract(
    *paths: str | os.PathLike[str], warn: Callable[[str], None] = warnings.warn
) -> Iterator[Extracted]:
    """The formulas of these files and folders. `warn` is called for what cannot be read."""
    names = Names(Path.cwd())
    for path, document in documents_at([existing(path) for path in paths], warn):
        yield from _formulas(names, names.stored(path), document)


def documents_at(paths: list[Path], warn: Callable[[str], None]) -> Iterator[tuple[Path, Document]]:
    """Each document with its file. An unreadable file is an error only if it alone was given."""
    walk = Walk()
    files = {found.path: found for found in files_in(paths, walk)}
    for link, reason in unfollowed(walk):
        warn(f"{link}: {reason}")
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


def _formulas(names: Names, file: str, document: Document) -> Iterator[Extracted]:
    formulas = context.parsed_formulas(document)
    meanings = context.meanings(document, formulas, context.language_of(document))
    prose = context.DocumentWords(document, words.as_written)
    for number, (one, (descriptions, children, *_)) in enumerate(
        zip(formulas, meanings, strict=True), 1
    ):
        place = Place.of(file, document, number)
        inherited = (text for child in children for text in meanings[child].descriptions)
        yield Extracted(
            id=names.formula_id(place),
            document=names.document_id(place),
            line=one.math.line or document.line,
            cell=document.passages[one.passage].cell,
            source=one.math.source,
            latex=one.formula.latex,
            parsed=one.formula.parsed,
            context=" ".join(prose.window(one)),
            descriptions=list(descriptions),
            inherited=list(dict.fromkeys(inherited)),
            **structure_of(document.passages[one.passage], one.math)._asdict(),
        )
