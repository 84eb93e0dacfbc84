"""Reads Jupyter notebooks in formats 3 and 4: their text, and the formulas in their outputs."""

import json
import re
from collections.abc import Sequence
from pathlib import Path

import msgspec

from mathgrep.documents.document import Document
from mathgrep.documents.readers.decoding import read_text
from mathgrep.documents.readers.delimiters import formulas_in
from mathgrep.documents.readers.html import read_page
from mathgrep.documents.readers.markdown import add_markdown
from mathgrep.documents.readers.passages import Passages
from mathgrep.documents.readers.piece import Reading
from mathgrep.runtime.errors import Error

_Text = str | list[str]
_MAY_HOLD_FORMULAS = re.compile(r"\$|\\[(\[]|\\begin|math|tex(?!t)|equation", re.IGNORECASE)


class _Data(msgspec.Struct):
    latex: _Text = msgspec.field(default="", name="text/latex")
    markdown: _Text = msgspec.field(default="", name="text/markdown")
    html: _Text = msgspec.field(default="", name="text/html")


class _Output(msgspec.Struct):
    data: _Data = msgspec.field(default_factory=_Data)
    latex: _Text = ""  # Format 3.
    html: _Text = ""  # Format 3.


class _Cell(msgspec.Struct):
    cell_type: str
    source: _Text = ""
    input: _Text = ""  # Format 3.
    outputs: list[_Output] = []


class _Worksheet(msgspec.Struct):
    cells: list[_Cell] = []


class _Metadata(msgspec.Struct):
    title: object = None


class _Notebook(msgspec.Struct):
    nbformat: int
    cells: list[_Cell] = []
    worksheets: list[_Worksheet] = []  # Format 3.
    metadata: _Metadata = msgspec.field(default_factory=_Metadata)


def read(path: Path, root: Path) -> Reading:
    try:
        # Python writes NaN and Infinity into outputs, and only its own parser accepts them.
        notebook = msgspec.convert(json.loads(read_text(path)), _Notebook)
    except (ValueError, msgspec.ValidationError, RecursionError) as problem:
        raise Error(f"not a notebook: {problem}") from None
    title = _joined(notebook.metadata.title) if isinstance(notebook.metadata.title, str) else None
    passages = Passages()
    warnings: list[str] = []
    cells = notebook.cells or [cell for sheet in notebook.worksheets for cell in sheet.cells]
    for number, cell in enumerate(cells, 1):
        passages.cell = number
        heading = _add_cell(cell, passages, warnings)
        title = title or heading
    return Reading([Document(passages.finish(), title=title)], warnings=warnings)


def _add_cell(cell: _Cell, passages: Passages, warnings: list[str]) -> str | None:
    """Adds a cell's content to the passages, and returns the title in it, if there is one."""
    source = _joined(cell.source or cell.input)
    first, _, rest = source.partition("\n")
    match cell.cell_type, first.strip():
        case ("markdown", _) | ("raw", "---"):  # Quarto keeps front matter in a raw cell.
            return add_markdown(source, passages)
        case "heading", _:
            return add_markdown("# " + source.replace("\n", " "), passages)
        case "code", "%%markdown":
            return add_markdown(rest, passages, 2)
        case "code", "%%latex":
            passages.prose(rest, 2)
            passages.end()
        case _:  # Only other cells' outputs are read: those of the cases above repeat their source.
            for output in cell.outputs:
                problems = _add_output(output, passages)
                warnings += [f"cell {passages.cell}: {problem}" for problem in problems]
                passages.end()
    return None


def _add_output(output: _Output, passages: Passages) -> Sequence[str]:
    """Adds only an output's formulas, with no lines. The rest is mostly the markup of tables.

    Returns warnings of what could not be read.
    """
    if text := _joined(output.data.latex or output.latex or output.data.markdown):
        for span in formulas_in(text):
            passages.formula(span.source, span.notation, None)
    elif _MAY_HOLD_FORMULAS.search(page := _joined(output.data.html or output.html)):
        try:
            reading = read_page(page)
        except Error as problem:
            return [f"an output is left out: {problem}"]
        for _, math in reading.documents[0].formulas():
            passages.found(msgspec.structs.replace(math, line=None))
        return reading.warnings
    return ()


def _joined(text: _Text) -> str:
    """Joins a text's lines, and replaces lone surrogates, which JSON's escapes can produce."""
    joined = "".join(text).encode(errors="replace").decode()
    return joined.replace("\r\n", "\n").replace("\r", "\n")
