"""Turns a file's bytes into the text that TeX reads."""

import re
from pathlib import Path

from mathgrep.documents.readers.decoding import decode
from mathgrep.documents.readers.encodings import in_editor_comment
from mathgrep.documents.readers.latex.comments import without_code_chunks, without_comments

_DECLARATION = re.compile(
    rb"""^[ \t]*+%[ %]*+![ ]?(?i:tex[ ]++encoding)[ ]*+=[ ]*+([\w-]++)
    | ^[ \t]*+%++[ ]*+\\VignetteEncoding\{([\w-]++)\}
    | \\%|%.*+
    | \\(?:usepackage|RequirePackage)\s*+\[(?:[\w-]++,\s*+){0,9}([\w-]++)\s*+\]\s*+\{inputen[cx]\}
    | \\(?:inputencoding|begin\{CJK\*?\})\{([\w-]++)\}""",
    re.VERBOSE | re.MULTILINE,
)
_MAY_DECLARE = (b"nputen", b"ncoding", b"{CJK")


def declared_encoding(data: bytes) -> str | None:
    """Reads what a file says to its editor, or else to the inputenc or CJK package."""
    if name := in_editor_comment(data):
        return name
    may_declare = any(word in data for word in _MAY_DECLARE)
    for match in _DECLARATION.finditer(data) if may_declare else ():
        if match.lastindex:
            name = match[match.lastindex].decode()
            # This line often outlives a file's move to UTF-8, whose stray bytes read as Latin-1.
            return "utf-8" if name == "latin1" else name
    return None


def tex_of(path: Path, data: bytes, encoding: str | None) -> str:
    """Returns a file's text without comments and code."""
    text = decode(data, lambda _: encoding)
    is_sweave = ".rnw" in map(str.lower, path.suffixes[-2:])
    return without_comments(without_code_chunks(text) if is_sweave else text)
