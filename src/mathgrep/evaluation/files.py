"""Reads judgments and runs, in the formats of TREC and of ARQMath."""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from pathlib import Path
from typing import TypeVar

from mathgrep.documents.readers import arqmath, formats, tables
from mathgrep.documents.readers.decoding import read_text
from mathgrep.evaluation.measures import Judgments, Run
from mathgrep.runtime.errors import Error, about

Number = TypeVar("Number", int, float)

_HIGHEST_GRADE = 1000
_TREC = "topic Q0 id rank score name"
_ANSWERS = "topic id rank score name"
_FORMULAS = "topic id post rank score name"


def read_judgments(path: Path) -> Judgments:
    """Read a qrels file in TREC's format."""
    with about(path):
        judgments = _table(_rows(path), "topic 0 id grade", "grade", _grade)
        if not judgments:
            raise Error("there are no judgments in it")
    return judgments


def read_run(path: Path, *, has_formula_ids: bool = False) -> Run:
    """Read a run. Its scores decide the order, and its ranks are ignored.

    A run for ARQMath's task 2 has as many columns as TREC's, but a formula's id in the second.
    """
    with about(path):
        rows = _rows(path)
        first = rows[0][1] if rows else []
        heading = _ANSWERS if len(first) == len(_ANSWERS.split()) else _TREC
        if heading == _TREC and _lists_formulas(rows):
            if has_formula_ids:
                heading = _FORMULAS
            elif first[0].startswith("B."):
                raise Error("a run of ARQMath's formulas needs --visual-ids, to be scored by those")
        return _table(rows, heading, "score", _score)


def by_visual_id(run: Run, paths: Iterable[Path], warn: Callable[[str], None]) -> Run:
    """Each formula under its visual id, at the best score that any formula with that id has."""
    wanted = {name for scores in run.values() for name in scores}
    visual = {name: id for path in _indexes(paths) for name, id in _visual_ids(path, wanted)}
    if unknown := len(wanted) - len(visual):
        warn(f"formulas left out, since the index files do not have their ids: {unknown:,}")
    return {
        topic: {
            visual[name]: scores[name]
            for name in sorted(scores, key=scores.__getitem__)
            if name in visual
        }
        for topic, scores in run.items()
    }


def _indexes(paths: Iterable[Path]) -> Iterator[Path]:
    for path in paths:
        with about(path):
            files = (
                sorted(filter(formats.holds_records, path.iterdir())) if path.is_dir() else [path]
            )
            if not files:
                raise Error("none of ARQMath's formula files is in it")
        yield from files


def _visual_ids(path: Path, wanted: Collection[str]) -> Iterator[tuple[str, str]]:
    with about(path):
        header = tables.header_of(path)
        if not header or arqmath.VISUAL_ID not in header.columns:
            raise Error(f"not one of ARQMath's formula files with a column {arqmath.VISUAL_ID}")
        own, visual = map(header.columns.index, ["id", arqmath.VISUAL_ID])
        for _, cells, _ in tables.rows(path, header):
            if len(cells) > max(own, visual) and cells[own] in wanted:
                yield cells[own], cells[visual]


def _rows(path: Path) -> list[tuple[int, list[str]]]:
    lines = enumerate(read_text(path).splitlines(), 1)
    return [(number, cells) for number, line in lines if (cells := line.split())]


def _lists_formulas(rows: list[tuple[int, list[str]]]) -> bool:
    """Whether the second column has ids, where TREC has `Q0` or a zero."""
    seconds = {"".join(cells[1:2]) for _, cells in rows}
    return bool(seconds - {"0"}) and all(map(str.isdecimal, seconds))


def _grade(text: str) -> int:
    grade = float(text)
    if not (grade.is_integer() and abs(grade) <= _HIGHEST_GRADE):
        raise ValueError(text)
    return int(grade)


def _score(text: str) -> float:
    if not math.isfinite(float(text)):
        raise ValueError(text)
    return float(text)


def _table(
    rows: list[tuple[int, list[str]]], heading: str, column: str, convert: Callable[[str], Number]
) -> dict[str, dict[str, Number]]:
    """One column of the rows, whose columns `heading` names, by topic and document id."""
    columns = heading.split()
    table: dict[str, dict[str, Number]] = defaultdict(dict)
    for number, cells in rows:
        try:
            row = dict(zip(columns, cells, strict=True))
            value = convert(row[column])
        except ValueError:
            raise Error(f"line {number}: expected `{heading}`") from None
        if table[row["topic"]].setdefault(row["id"], value) != value:
            raise Error(f"line {number}: {row['id']} is listed twice for this topic")
    return table
