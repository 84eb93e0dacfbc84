"""Collects the exercises of files and records, each under the id of its formula."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import msgspec

from mathgrep.documents.document import Document, Passage
from mathgrep.documents.fields import decoded
from mathgrep.documents.readers import formats
from mathgrep.documents.readers.decoding import read_text
from mathgrep.documents.readers.typography import keeping_typography
from mathgrep.exercises.exercise import Exercise, Line, Piece
from mathgrep.exercises.items import Item, Row
from mathgrep.exercises.lists import exercises_in, rows_of_text
from mathgrep.exercises.passages import rows_of_document, text_of, without_marks
from mathgrep.exercises.pieces import exercise_of
from mathgrep.exercises.roles import lines_of
from mathgrep.exercises.vocabulary import VERBS
from mathgrep.indexing.extraction import documents_at
from mathgrep.indexing.sources import Source, paths_and_records
from mathgrep.store.names import Names
from mathgrep.store.values import NO_FILE, Place
from mathgrep.text.context import ParsedMath, parsed_formulas

_IMPERATIVES = tuple(
    f"{verb}{after}" for verb in VERBS - {"let", "given", "suppose"} for after in " :."
)


def exercises_of(
    sources: Iterable[Source | Iterable[Source]], warn: Callable[[str], None]
) -> Iterator[Exercise]:
    """Yields the files' exercises, then the records'. Of records with one id, the last counts."""
    paths, records = paths_and_records(sources)
    names = Names(Path.cwd())
    with keeping_typography():
        documents = list(documents_at(paths, warn))
    for path, document in documents:
        rows = rows_of_text(read_text(path)) if formats.is_text(path) else None
        yield from _named(names, names.stored(path), document, rows)
    for record in {record.name: record for record in records}.values():
        yield from _named(names, NO_FILE, record, None)


def _named(
    names: Names, file: str, document: Document, rows: list[Row] | None
) -> Iterator[Exercise]:
    """An exercise has the id of its first formula. One with no formula has its own number."""
    formulas = parsed_formulas(document)
    found = _of_document(document, formulas) if rows is None else exercises_in(lines_of(rows))
    numbers = defaultdict[bytes, deque[int]](deque)
    for number, one in enumerate(formulas, 1):
        numbers[one.formula.code].append(number)
    for count, exercise in enumerate(found, 1):
        own = [numbers[one.code].popleft() for one in exercise.formulas if numbers[one.code]]
        place = Place.of(file, document, own[0] if own else count)
        has_own = own or not formulas
        id = names.formula_id(place) if has_own else f"{names.document_id(place)}#e{count}"
        yield replace(exercise, id=id)


def _of_document(document: Document, formulas: list[ParsedMath]) -> list[Exercise]:
    """A worksheet is read as a list, a book by its exercises, and all else formula by formula."""
    given = decoded(document.fields).get("instruction")
    instruction = given if isinstance(given, str) and given else None
    if document.kind == "record" and len(document.passages) == 1:
        return [exercise_of(text_of(document.passages[0]), "", instruction)]
    if document.kind != "formula":
        lines = list(lines_of(list(rows_of_document(document))))
        if _is_worksheet(lines):
            return exercises_in(lines)
        if marked := [one for one in document.passages if one.kind == "exercise"]:
            return [one for passage in marked for one in _of_passage(document, passage)]
    return [_of_formula(one, instruction) for one in formulas]


def _is_worksheet(lines: list[Line]) -> bool:
    """Whether most lines, headings apart, are a formula alone, an imperative or a question."""
    tasks = [
        line.text.lower().startswith(_IMPERATIVES)
        or line.text.endswith("?")
        or Item(line.text).is_bare
        for line in lines
        if line.role != "heading"
    ]
    return 2 * sum(tasks) > len(tasks) and any(line.role == "exercise" for line in lines)


def _of_passage(document: Document, passage: Passage) -> list[Exercise]:
    """An exercise that its document marks is read as a list of one, which may have parts."""
    first, *rest = text_of(_without_title(passage)).split("\n")
    rows = [Row(f"1. {first}"), *(Row(f"  {row}") for row in rest if row.strip())]
    above = [Line("heading", without_marks(name)) for name in passage.section[-1:]]
    if passage.instruction is not None:
        above.append(Line("instruction", text_of(document.passages[passage.instruction])))
    return exercises_in([*above, *lines_of(rows)])


def _without_title(passage: Passage) -> Passage:
    """Drops the "Exercise 3." that opens a passage, unless that title holds a formula."""
    end = max((span.end for span in passage.spans if span.role == "title"), default=0)
    first, *rest = passage.parts
    if not isinstance(first, str) or end > len(first):
        return passage
    return msgspec.structs.replace(passage, parts=(first[end:], *rest))


def _of_formula(one: ParsedMath, instruction: str | None) -> Exercise:
    latex = one.formula.latex
    piece = Piece("math", f"${latex}$", one.formula)
    return Exercise("", piece.text, instruction, latex, None, (piece,), one.formula)
