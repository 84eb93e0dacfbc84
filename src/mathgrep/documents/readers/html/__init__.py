"""Reads web pages in HTML or XHTML. The XML and EPUB readers share its walk over the elements."""

import re
from contextlib import suppress
from pathlib import Path

from mathgrep.documents.readers.decoding import read_text
from mathgrep.documents.readers.encodings import in_markup
from mathgrep.documents.readers.html.vocabulary import HTML
from mathgrep.documents.readers.html.walk import read_tree
from mathgrep.documents.readers.markup import Tree, html_tree, xml_tree
from mathgrep.documents.readers.piece import Reading
from mathgrep.runtime.errors import Error

_XHTML = re.compile(r"<\?xml|http://www\.w3\.org/1999/xhtml")
_SNIFF_LENGTH = 1024
"""How many characters at the start of a page are checked for binary data or signs of XHTML."""


def read(path: Path, root: Path) -> Reading:
    return read_page(read_text(path, in_markup))


def read_page(text: str) -> Reading:
    return read_tree(_tree(text), HTML)


def _tree(text: str) -> Tree:
    if "\0" in text[:_SNIFF_LENGTH]:
        raise Error("not text")
    if _XHTML.search(text, 0, _SNIFF_LENGTH):
        with suppress(Error):  # Many pages that claim to be XHTML are not well formed.
            return xml_tree(text)
    return html_tree(text)
