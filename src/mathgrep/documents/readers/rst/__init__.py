"""Reads reStructuredText, with the roles and directives of Sphinx. No other file is read."""

from pathlib import Path

from mathgrep.documents.readers.decoding import read_text
from mathgrep.documents.readers.piece import Reading
from mathgrep.documents.readers.rst.blocks import parse
from mathgrep.documents.readers.rst.walk import Walk
from mathgrep.runtime.errors import Error


def read(path: Path, root: Path) -> Reading:
    text = read_text(path)
    walk = Walk(text)
    try:
        tree = parse(text)
        walk.declare(tree)
        walk.blocks(tree)
    except RecursionError:
        raise Error("its blocks are nested too deeply") from None
    return Reading([walk.passages.document(walk.title or None)])
