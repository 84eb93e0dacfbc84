"""Reads the formulas of an OpenDocument file: objects in MathML, and the pictures of TexMaths."""

import base64
import posixpath
import re
from contextlib import suppress

from mathgrep.documents.document import Math
from mathgrep.documents.readers.html.formulas import forms_of
from mathgrep.documents.readers.markup import Element, name_of, parse_xml, text_of
from mathgrep.documents.readers.parts import Part
from mathgrep.documents.readers.word.elements import attribute_of
from mathgrep.documents.readers.word.package import OLD_EQUATION_PROGRAMS, old_equation_warnings
from mathgrep.documents.readers.zips import Zip
from mathgrep.runtime.errors import Error

_TEXMATHS = re.compile(r"\d++§\w++§([^§]++)§")
_SCRIPTED = ("msub", "msup", "msubsup")


class Objects:
    """Reads objects from the archive or, in a flat file, from their own elements."""

    def __init__(self, archive: Zip | None) -> None:
        self._archive = archive
        self._damaged: list[str] = []
        self._old_equations = 0

    def formula(self, embedded: Element) -> list[Part]:
        """Returns an object's formula, or nothing for a chart or the like."""
        if self._archive is None or not attribute_of(embedded, "}href"):
            math = embedded.find("{*}math")
            return [] if math is None else formula_of(math)
        try:
            content = parse_xml(self._archive.read(f"{_member(embedded)}/content.xml"))
        except Error as problem:
            self._damaged.append(f"the object {_member(embedded)!r} is left out: {problem}")
            return []
        return formula_of(content) if name_of(content) == "math" else []

    def note_old_equation(self, embedded: Element) -> None:
        """Counts an OLE object if it names Equation Editor or MathType as its program."""
        data = b""
        if self._archive and _member(embedded) in self._archive.names:
            data = self._archive.read(_member(embedded))
        else:
            with suppress(ValueError):
                data = base64.b64decode(text_of(embedded))
        self._old_equations += any(program.encode() in data for program in OLD_EQUATION_PROGRAMS)

    def warnings(self) -> list[str]:
        return self._damaged + old_equation_warnings(self._old_equations)


def formula_of(math: Element) -> list[Part]:
    for name in math.findall(".//{*}mi[@mathvariant='italic']"):
        _split_into_letters(name)
    mathml = forms_of(math).mathml
    return [Math(mathml, "mathml")] if mathml else []


def texmaths_source(shape: Element) -> str:
    """Returns the TeX that TexMaths keeps in the description of its picture, or else ""."""
    if name_of(shape) not in ("g", "frame") or shape.findtext("{*}title") != "TexMaths":
        return ""
    found = _TEXMATHS.match(shape.findtext("{*}desc", ""))
    return found[1] if found else ""


def _split_into_letters(name: Element) -> None:
    """Makes a product of italic letters, as LibreOffice writes the `mc` of `mc^2` as one name."""
    letters, parent = name.text or "", name.getparent()
    if len(letters) < 2 or not letters.isalpha() or parent is None:
        return
    del name.attrib["mathvariant"]
    name.text = letters[-1]
    # A script belongs to the last letter alone.
    last = parent if name_of(parent) in _SCRIPTED and name.getprevious() is None else name
    row = name.makeelement(str(name.tag).removesuffix("mi") + "mrow")
    for letter in letters[:-1]:
        row.append(factor := name.makeelement(name.tag))
        factor.text = letter
    last.addprevious(row)
    row.append(last)


def _member(embedded: Element) -> str:
    return posixpath.normpath(attribute_of(embedded, "}href"))
