"""Reads Jupyter notebooks in formats 3 and 4: their text, and the formulas in their outputs."""

import json
import re
from collections.abc import Sequence
from pathlib import Path

import msgspec

from mathgrep.documents.readers.decoding import read_text
from mathgrep.documents.readers.delimiters import formulas_in
from mathgrep.documents.readers.html import read_page
from mathgrep.documents.readers.markdown import Markdown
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
    level: int = 1  # Of a heading in format 3.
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
    markdown = Markdown(passages)
    warnings: list[str] = []
    cells = notebook.cells or [cell for sheet in notebook.worksheets for cell in sheet.cells]
    for number, cell in enumerate(cells, 1):
        passages.cell = number
        _add_cell(cell, markdown, warnings)
    return Reading([passages.document(title or markdown.title)], warnings=warnings)


def _add_cell(cell: _Cell, markdown: Markdown, warnings: list[str]) -> None:
    passages, source = markdown.passages, _joined(cell.source or cell.input)
    first, _, rest = source.partition("\n")
    match cell.cell_type, first.strip():
        case ("markdown", _) | ("raw", "---"):  # Quarto keeps front matter in a raw cell.
            markdown.add(source)
        case "heading", _:
            markdown.add("#" * min(max(cell.level, 1), 6) + " " + source.replace("\n", " "))
        case "code", "%%markdown":
            markdown.add(rest, 2)
        case "code", "%%latex":
            passages.prose(rest, 2, whole_lines=True)
            passages.end()
        case _:  # Only other cells' outputs are read: those of the cases above repeat their source.
            if cell.cell_type == "code" and source.strip():
                passages.omitted("code")
            for output in cell.outputs:
                problems = _add_output(output, passages)
                warnings += [f"cell {passages.cell}: {problem}" for problem in problems]
                passages.end()


def _add_output(output: _Output, passages: Passages) -> Sequence[str]:
    """Adds only an output's formulas, with no lines. The rest is mostly the markup of tables.

    Returns warnings of what could not be read.
    """
    if text := _joined(output.data.latex or output.latex or output.data.markdown).strip():
        for span in formulas_in(text):
            is_alone = span.end - span.start == len(text)
            passages.formula(span.source, span.notation, None, display=span.display or is_alone)
    elif _MAY_HOLD_FORMULAS.search(page := _joined(output.data.html or output.html)):
        try:
            reading = read_page(page)
        except Error as problem:
            return [f"an output is left out: {problem}"]
        for _, math in reading.documents[0].formulas():
            passages.found(msgspec.structs.replace(math, line=None, column=None))
        return reading.warnings
    return ()


def _joined(text: _Text) -> str:
    """Joins a text's lines, and replaces lone surrogates, which JSON's escapes can produce."""
    joined = "".join(text).encode(errors="replace").decode()
    return joined.replace("\r\n", "\n").replace("\r", "\n")
