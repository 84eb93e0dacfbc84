"""Chooses the reader for a file. A reader is imported only when its first file is read.

A reader has `read(path, root) -> Reading` or, if its files can be too long to hold at once,
`pieces(path, root) -> Iterator[Piece]`. It may not read files outside the folder `root`.
"""

import re
import stat
from collections.abc import Iterator
from functools import partial
from importlib import import_module
from pathlib import Path

from mathgrep.documents.readers.decoding import UNPACKERS
from mathgrep.documents.readers.piece import Piece
from mathgrep.runtime.errors import Error

_SUFFIXES = {
    "records": ".jsonl .ndjson",
    "tables": ".csv .tsv",
    "text": ".txt .text",
    "latex": ".tex .ltx .latex .rnw",
    "archive": ".tar .tgz .zip",
    "markdown": ".md .markdown .mdx .myst .qmd .rmd",
    "rst": ".rst .rest",
    "notebook": ".ipynb",
    "html": ".html .htm .xhtml",
    "xml": ".xml .nxml .jats .cnxml .mml .mathml",
    "epub": ".epub",
    "word": ".docx",
    "powerpoint": ".pptx .ppsx",
    "opendocument": ".odt .odp .odf .fodt .fodp",
    "pdf": ".pdf",
}
_READERS = {suffix: name for name, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}
_FROM_ARXIV = re.compile(r"(?:.*\d{4}\.\d{4,5}(?:v\d+)?|[^.]+|.*\d{7}(?:v\d+)?)\.gz")
"""Matches a `.gz` with no suffix of a format before it, such as `2101.00001v2.gz`."""
_NO_MARKUP = "holds no formula markup; index its source instead"
_REFUSALS = {
    ".djvu": f"a DjVu file {_NO_MARKUP}",
    ".doc": "an old Word file; save it as .docx",
    ".ppt": "an old PowerPoint file; save it as .pptx",
}


def holds_records(path: Path) -> bool:
    return _READERS.get(_suffix(path)) in ("records", "tables") and is_readable(path)


def is_archive(path: Path) -> bool:
    return _READERS.get(_suffix(path)) == "archive"


def is_text(path: Path) -> bool:
    return _READERS.get(_suffix(path)) == "text"


def is_latex(path: Path) -> bool:
    return _READERS.get(_suffix(path)) == "latex"


def is_table(path: Path) -> bool:
    return _READERS.get(_suffix(path)) == "tables"


def is_pdf(path: Path) -> bool:
    return _READERS.get(_suffix(path)) == "pdf"


def is_printable(path: Path) -> bool:
    """Whether a PDF of the same name is likely to have been made from this file."""
    return _READERS.get(_suffix(path)) not in (None, "pdf", "text", "records", "tables", "archive")


def without_suffix(path: Path) -> tuple[Path, str]:
    """The folder, and the name without the suffixes of its format and its compression."""
    return path.parent, Path(path.stem if path.suffix.lower() in UNPACKERS else path.name).stem


def is_document(path: Path) -> bool:
    """Whether indexing the file's folder should read the file, or report why it cannot."""
    return is_readable(path) or _suffix(path) in _REFUSALS


def is_readable(path: Path) -> bool:
    """Whether a reader takes the file. A table is taken only if its rows are records."""
    return _may_list_records(path) if is_table(path) else _suffix(path) in _READERS


def _may_list_records(table: Path) -> bool:
    from mathgrep.documents.readers.tables import header_of

    try:
        return table.is_file() and header_of(table) is not None
    except (OSError, Error):
        return True  # The attempt to read it reports the cause, and its records stay indexed.


def pieces(path: Path, root: Path) -> Iterator[Piece]:
    suffix, status = _suffix(path), path.stat()
    if not stat.S_ISREG(status.st_mode):  # Reading a pipe could wait for ever.
        raise Error("cannot be opened" if path.is_dir() else "not an ordinary file")
    if suffix not in _READERS:
        raise Error(_REFUSALS.get(suffix, "not a kind of file that mathgrep reads"))
    reader = import_module(f"mathgrep.documents.readers.{_READERS[suffix]}")
    if hasattr(reader, "pieces"):
        yield from reader.pieces(path, root)
    else:
        yield Piece(partial(reader.read, path, root), status.st_size)


def _suffix(path: Path) -> str:
    """Returns the suffix of the file's format, ignoring a compression suffix such as `.gz`."""
    suffix = path.suffix.lower()
    if suffix not in UNPACKERS:
        return suffix
    return ".tgz" if _FROM_ARXIV.fullmatch(path.name) else Path(path.stem).suffix.lower()
