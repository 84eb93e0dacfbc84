"""Reads XML with formulas in MathML or TeX: JATS, CNXML, DocBook, TEI, XHTML, or MathML alone."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from mathgrep.documents.readers.decoding import read_text, unpacked
from mathgrep.documents.readers.encodings import in_markup
from mathgrep.documents.readers.html.vocabulary import HTML, XML
from mathgrep.documents.readers.html.walk import read_tree
from mathgrep.documents.readers.markup import name_of, xml_tree
from mathgrep.documents.readers.piece import Piece, Reading

_OPENING_BYTES = 4096
_WIKI_DUMP = re.compile(
    r"(?:\s|<\?(?>.*?\?>)|<!--(?>.*?-->))*+"
    r"(?:<mediawiki[\s>]|<page>\s*<title>[^<]*</title>\s*<(?:ns|id)>)",
    re.DOTALL,
)


def pieces(path: Path, root: Path) -> Iterator[Piece]:
    with path.open("rb") as file, unpacked(file, path.suffix) as stream:
        opening = stream.read(_OPENING_BYTES)
    # The root's name is ASCII, which UTF-16 and UTF-32 only pad with zeros.
    if _WIKI_DUMP.match(opening.replace(b"\0", b"").decode("ascii", "ignore")):
        from mathgrep.documents.readers import mediawiki

        yield from mediawiki.pieces(path, root)
    else:
        yield Piece(partial(read, path), path.stat().st_size)


def read(path: Path) -> Reading:
    tree = xml_tree(read_text(path, in_markup))
    return read_tree(tree, HTML if name_of(tree.root) == "html" else XML)
