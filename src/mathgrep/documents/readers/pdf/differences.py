"""Reads the glyph names that a PDF's font dictionaries give to codes, which pdfium keeps to itself.

Distillers renumber a font's glyphs, so that these names alone tell what a code shows.
"""

import re

from mathgrep.documents.readers.pdf.tables.encodings import UNKNOWN

_HEAD = re.compile(rb"\s(\d{1,9}) 0 obj\s*")
_LONGEST_DICTIONARY = 20_000
_NAME = re.compile(rb"/BaseFont\s*/(?:[A-Z]{6}\+)?([^\s/<>\[\]()]+)")
_ENCODING = re.compile(rb"/Encoding (\d+) 0 R")
_DIFFERENCES = re.compile(rb"/Differences\s*(?:\[([^\[\]]*)\]|(\d+) 0 R)")
_ENTRY = re.compile(r"/([^\s/\]]*)|(\d{1,3})")


def differences_in(saved: bytes) -> dict[str, dict[int, str]]:
    """Maps each font's name to its names by code, given a PDF as pdfium saves it.

    A code to which two fonts of one name give different glyphs is `UNKNOWN`.
    """
    objects = {
        head[1]: chunk[head.end() : head.end() + _LONGEST_DICTIONARY]
        for chunk in saved.split(b"endobj")
        if (head := _HEAD.search(chunk, 0, 100))
    }
    claims: dict[str, dict[int, set[str]]] = {}
    for body in objects.values():
        if name := _NAME.search(body):
            own = claims.setdefault(name[1].decode("latin-1"), {})
            for code, glyph in _names(body, objects).items():
                own.setdefault(code, set()).add(glyph)
    return {
        name: {code: UNKNOWN if len(glyphs) > 1 else glyphs.pop() for code, glyphs in own.items()}
        for name, own in claims.items()
    }


def _names(font: bytes, objects: dict[bytes, bytes]) -> dict[int, str]:
    reference = _ENCODING.search(font)
    found = _DIFFERENCES.search(objects.get(reference[1], b"") if reference else font)
    array = found[1] or objects.get(found[2], b"") if found else b""
    names, code = {}, 0
    for name, number in _ENTRY.findall(array.decode("latin-1")):
        if number:
            code = int(number)
        else:
            names[code], code = name, code + 1
    return names
