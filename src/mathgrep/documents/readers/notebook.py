"""Reads Jupyter notebooks in formats 3 and 4: their text, and the formulas in their outputs."""

from pathlib import Path

import msgspec

from mathgrep.documents.document import Document
from mathgrep.documents.readers.decoding import read_text
from mathgrep.documents.readers.delimiters import formulas_in
from mathgrep.documents.readers.markdown import add_markdown
from mathgrep.documents.readers.passages import Passages
from mathgrep.documents.readers.piece import Reading
from mathgrep.runtime.errors import Error

_Text = str | list[str]


class _Data(msgspec.Struct):
    latex: _Text = msgspec.field(default="", name="text/latex")
    markdown: _Text = msgspec.field(default="", name="text/markdown")


class _Output(msgspec.Struct):
    data: _Data = msgspec.field(default_factory=_Data)
    latex: _Text = ""  # Format 3.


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
        notebook = msgspec.json.decode(read_text(path), type=_Notebook)
    except (msgspec.DecodeError, RecursionError) as problem:
        raise Error(f"not a notebook: {problem}") from None
    title = notebook.metadata.title if isinstance(notebook.metadata.title, str) else None
    passages = Passages()
    cells = notebook.cells or [cell for sheet in notebook.worksheets for cell in sheet.cells]
    for number, cell in enumerate(cells, 1):
        passages.cell = number
        heading = _add_cell(cell, passages)
        title = title or heading
    return Reading([Document(passages.finish(), title=title)])


def _add_cell(cell: _Cell, passages: Passages) -> str | None:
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
                _add_output(output, passages)
    return None


def _add_output(output: _Output, passages: Passages) -> None:
    """Adds only an output's formulas, with no lines. The rest is mostly the markup of tables."""
    for span in formulas_in(_joined(output.data.latex or output.latex or output.data.markdown)):
        passages.formula(span.source, span.notation, None)
    passages.end()


def _joined(text: _Text) -> str:
    return "".join(text).replace("\r\n", "\n").replace("\r", "\n")
