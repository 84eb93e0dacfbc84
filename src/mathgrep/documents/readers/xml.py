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
from mathgrep.runtime.errors import Error

_OPENING_BYTES = 1 << 14
_PROLOGUE = r"(?s)(?:\s|<\?(?>.*?\?>)|<!--(?>.*?-->))*+"
_WIKI_DUMP = re.compile(
    rf"{_PROLOGUE}(?:<mediawiki[\s>]|<page>\s*<title>[^<]*</title>\s*<(?:ns|id)>)"
)
_POSTS = re.compile(rf"{_PROLOGUE}(?:<posts\b[^<>]*+>\s*+<row\s|<row\s[^<]*?\bPostTypeId=)")
"""Matches a Stack Exchange dump's `Posts.xml`, or rows that were cut out of it."""
_BESIDE_POSTS = re.compile(
    rf"{_PROLOGUE}<(?:badges|comments|posthistory|postlinks|tags|users|votes)>\s*+<row\s[^<]*?\bId="
)


def pieces(path: Path, root: Path) -> Iterator[Piece]:
    with path.open("rb") as file, unpacked(file, path.suffix) as stream:
        # The root's name is ASCII, which UTF-16 and UTF-32 only pad with zeros.
        opening = stream.read(_OPENING_BYTES).replace(b"\0", b"").decode("ascii", "ignore")
    if _WIKI_DUMP.match(opening):
        from mathgrep.documents.readers import mediawiki

        yield from mediawiki.pieces(path, root)
    elif _POSTS.match(opening):
        from mathgrep.documents.readers import stackexchange

        yield from stackexchange.pieces(path, root)
    elif _BESIDE_POSTS.match(opening):
        raise Error("of a Stack Exchange dump, only the posts are read")
    else:
        yield Piece(partial(read, path), path.stat().st_size)


def read(path: Path) -> Reading:
    tree = xml_tree(read_text(path, in_markup))
    return read_tree(tree, HTML if name_of(tree.root) == "html" else XML)
