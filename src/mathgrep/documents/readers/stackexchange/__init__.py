"""Streams the `Posts.xml` of a Stack Exchange dump. Each post is a record.

The file is only cut between rows here. The workers parse its XML, and the HTML of the posts.
"""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from xml.parsers import expat

from mathgrep.documents.document import Document
from mathgrep.documents.readers.decoding import LONGEST_LINE, chunks
from mathgrep.documents.readers.encodings import in_markup
from mathgrep.documents.readers.piece import Piece, Reading
from mathgrep.documents.readers.stackexchange.posts import document_of
from mathgrep.runtime.errors import Error

_PROLOGUE = re.compile(r"(?:\s|<\?(?>.*?\?>)|<!--(?>.*?-->)|<posts\b[^<>]*+>)*+", re.DOTALL)
_LAST_ROW = re.compile(r".*^(?=[ \t]*+<row\s)", re.DOTALL | re.MULTILINE)
"""Matches up to the last line that begins with a row. No attribute can hold a `<`."""
_CONTROL = re.compile(r"&#(?:x0*1?[0-9A-Fa-f]|0*[12]?[0-9]|0*3[01]);|[\x00-\x08\x0b\x0c\x0e-\x1f]")
"""Dumps have the control characters that people pasted, though XML forbids most of them."""
_LINE_BREAKS = frozenset({"&#xA;", "&#xa;", "&#10;"})
_SITE = re.compile(r"[a-z.]+\.stackexchange\.com|mathoverflow\.net|stackoverflow\.com")
_CUT_SHORT = "the file is cut short; the posts before that were read"


def pieces(path: Path, root: Path) -> Iterator[Piece]:
    # Each site's dump is an archive that is named after it, and so is the folder it unpacks to.
    site = path.parent.name if _SITE.fullmatch(path.parent.name) else None
    line, held, has_root = 1, "", None
    for chunk, end in chunks(path, in_markup):
        if has_root is None and (prologue := _PROLOGUE.match(chunk)):
            has_root, chunk = "<posts" in prologue[0], chunk[prologue.end() :]
            line += prologue[0].count("\n")
        if whole := _LAST_ROW.match(chunk):
            rows, held = held + whole[0], chunk[whole.end() :]
            yield Piece(partial(_read, rows, line, site), end)
            line += rows.count("\n")
        elif len(held := held + chunk) > LONGEST_LINE:
            raise Error(f"line {line}: a post is longer than {LONGEST_LINE:,} characters")
    rows, closer, _ = held.partition("</posts>")
    is_whole = closer or (not has_root and rows.rstrip().endswith("/>"))
    yield Piece(partial(_read, rows, line, site, is_cut=not is_whole), path.stat().st_size)


def _read(rows: str, first: int, site: str | None, *, is_cut: bool = False) -> Reading:
    documents: list[Document] = []
    warnings = [_CUT_SHORT] if is_cut else []
    for line, row in _rows(rows, first, is_cut):
        try:
            documents.append(document_of(row, line, site))
        except Error as problem:
            warnings.append(f"line {line}: a post is left out: {problem}")
    documents.sort(key=lambda document: (document.line, document.name))
    return Reading(documents, warnings=warnings)


def _rows(text: str, first: int, is_cut: bool) -> list[tuple[int, dict[str, str]]]:
    """The line and the attributes of each row. The added root lets no entity be declared."""
    parser, rows = expat.ParserCreate(), []

    def start(tag: str, attributes: dict[str, str]) -> None:
        if tag == "row":
            rows.append((first + parser.CurrentLineNumber - 1, attributes))

    parser.StartElementHandler = start
    text = _CONTROL.sub(lambda found: found[0] if found[0] in _LINE_BREAKS else " ", text)
    try:
        parser.Parse(f"<posts>{text}{'' if is_cut else '</posts>'}", not is_cut)
    except expat.ExpatError as problem:
        cause = expat.ErrorString(problem.code)
        raise Error(f"line {first + problem.lineno - 1}: damaged XML: {cause}") from None
    return rows
