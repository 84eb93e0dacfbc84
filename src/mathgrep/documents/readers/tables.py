"""Reads CSV and TSV files in which each row is a record, as spreadsheets save them."""

import csv
import io
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from mathgrep.documents.readers import arqmath, records
from mathgrep.documents.readers.decoding import LONGEST_LINE, chunks, decode, unpacked
from mathgrep.documents.readers.piece import Piece, Reading
from mathgrep.runtime.errors import Error

Row = tuple[int, list[str]]
"""The line on which a row begins, and its cells."""

_DELIMITERS = "\t,;|"
_CONTENTS = frozenset({"latex", "mathml", "text"})
_OPENING_BYTES = 1 << 16
_OPENING_LINES = 20
"""The header is looked for this far, since a title or notes may stand above it."""
_PIECE_CHARACTERS = 1 << 17
_QUOTING = 'put a cell that holds a delimiter or a quote between quotes, and double its own: ""'


class Header(NamedTuple):
    line: int
    delimiter: str
    columns: list[str]
    width: int
    """How many cells it has, with any empty ones at its end."""


def header_of(path: Path) -> Header | None:
    """The row that names the columns, or None if they are not those of records."""
    with path.open("rb") as file, unpacked(file, path.suffix) as stream:
        opening = decode(stream.read(_OPENING_BYTES))
    for number, line in enumerate(opening.split("\n", _OPENING_LINES)[:_OPENING_LINES], 1):
        for delimiter in _DELIMITERS:
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
            columns = _columns(cells)
            if ("id" in columns and _CONTENTS.intersection(columns)) or arqmath.is_index(columns):
                return Header(number, delimiter, columns, len(cells))
    return None


def pieces(path: Path, root: Path) -> Iterator[Piece]:
    header = header_of(path)
    if not header:
        raise Error("not a table of records, which has the columns id and latex, mathml or text")
    named = "formula" if arqmath.is_index(header.columns) else None
    contents = [at for at, name in enumerate(header.columns) if name in _CONTENTS or name == named]
    batch: list[Row] = []
    size, blank, first_blank = 0, 0, 0
    for line, cells, end in rows(path, header):
        if not any(at < len(cells) and cells[at].strip() for at in contents):
            blank, first_blank = blank + 1, first_blank or line
            continue
        if size >= _PIECE_CHARACTERS:
            yield Piece(partial(_read, header, batch), end)
            batch, size = [], 0
        batch.append((line, cells))
        size += sum(map(len, cells)) + len(cells)
    warning = f"rows left out, since they have no formula or text: {blank}, from line {first_blank}"
    warnings = [warning] if blank else []
    yield Piece(partial(_read, header, batch, warnings), path.stat().st_size)


def rows(path: Path, header: Header) -> Iterator[tuple[int, list[str], int]]:
    """Yields the line, the cells and the bytes read for each row below the header.

    Empty rows are left out, and so are repeats of the header, as in files that were joined.
    """
    end, latest = 0, ""

    def lines() -> Iterator[str]:
        nonlocal end, latest
        for text, read in chunks(path):
            end = read
            for one in io.StringIO(text):
                yield (latest := one)

    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))
    below = islice(lines(), header.line, None)
    reader = csv.reader(below, delimiter=header.delimiter, skipinitialspace=True, strict=True)
    line, id_at = header.line + 1, header.columns.index("id")
    while True:
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            # Many programs quote nothing in TSV, so a cell may well begin with a quotation.
            if header.delimiter != "\t" or header.line + reader.line_num > line:
                cause = f"a quote is not closed where its cell ends; {_QUOTING}"
                raise Error(f"line {line}: {cause}") from None
            cells = latest.rstrip("\n").split("\t")
        is_header = len(cells) > id_at and _name(cells[id_at]) == "id"
        if "".join(cells).strip() and not (is_header and _columns(cells) == header.columns):
            yield line, cells, end
        line = header.line + reader.line_num + 1


def _columns(cells: list[str]) -> list[str]:
    """The columns' names, less any empty ones at the end."""
    names = list(map(_name, cells))
    while names and not names[-1]:
        names.pop()
    return names


def _name(cell: str) -> str:
    """A record's usual columns may be named in any case. Further ones keep theirs."""
    name = cell.replace("\ufeff", "").strip()
    return name.lower() if name.lower() in records.USUAL_FIELDS else name


def _read(header: Header, batch: list[Row], warnings: Sequence[str] = ()) -> Reading:
    adapt: Callable[..., object] = arqmath.as_record if arqmath.is_index(header.columns) else dict
    values = ((line, adapt(_fields(header, line, cells))) for line, cells in batch)
    return Reading(records.documents_of(values), warnings=warnings)


def _fields(header: Header, line: int, cells: list[str]) -> dict[str, str | list[str]]:
    """An empty cell is no field. Further columns with one name give a list."""
    columns = header.columns
    # A delimiter may end each row. But it may also be the comma of an unquoted `f(x,y)`.
    is_split = len(cells) > header.width and any(map(_is_left_open, cells))
    if is_split or "".join(cells[len(columns) :]).strip():
        raise Error(f"line {line}: there are more cells than columns; {_QUOTING}")
    fields: dict[str, str | list[str]] = {"id": ""}
    for name, cell in zip(columns, map(str.strip, cells), strict=False):
        if name and cell:
            before = fields.get(name)
            fields[name] = (
                [*([before] if isinstance(before, str) else before), cell] if before else cell
            )
    return fields


def _is_left_open(cell: str) -> bool:
    return sum(map(cell.count, "([{")) > sum(map(cell.count, ")]}"))
