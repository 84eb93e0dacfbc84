"""Reads the formulas in a PDF's structure tree (ISO 32000-2, 14.7 and 14.13).

pdfium does not give an element's associated files, so pypdf reads the tree. It is slow, and is
loaded only for a file that mentions formulas.
"""

import io
import mmap
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any

from lxml import etree

from mathgrep.documents.document import Math
from mathgrep.documents.readers.markup import Element, parse_xml
from mathgrep.documents.readers.pdf.tagged.marked import Marked
from mathgrep.documents.readers.pdf.tagged.sources import from_mathml, from_tex
from mathgrep.runtime.errors import Error

Data = bytes | mmap.mmap

_FORMULA = re.compile(rb"/(?:Formula|math)\b")
_PACKED_OBJECTS = re.compile(rb"/ObjStm\b.{0,500}?stream\r?\n", re.DOTALL)
_LARGEST_STREAM = 1 << 24
_CHUNK = 1 << 14
_DEEPEST = 64
_TOKENS = frozenset({"mi", "mn", "mo", "ms", "mtext"})
_NAME = re.compile(r"/[a-z][a-z-]*")


class Tree:
    def __init__(self, data: Callable[[], Data]) -> None:
        """`data` returns the file's content, without encryption."""
        self._data = data
        self._formulas: dict[int, Any] = {}

    def formulas_on(self, index: int, marked: Marked) -> list[tuple[list[Math], list[int]]]:
        """The rows and the MCIDs of each formula on a page whose source is given.

        A formula that began on an earlier page has no rows.
        """
        identifiers = sorted(set(marked.identifiers.tolist()) - {-1})
        try:
            return list(self._on(index, identifiers, marked)) if identifiers else []
        except Exception:  # pypdf fails in many ways on a damaged tree. The glyphs are still there.
            return []

    def _on(
        self, index: int, identifiers: list[int], marked: Marked
    ) -> Iterator[tuple[list[Math], list[int]]]:
        if not self._opened:
            return
        pages, parents, _ = self._opened
        page, found = pages[index], dict[int, tuple[Any, list[int]]]()
        elements = parents[page["/StructParents"]].get_object()
        for identifier in identifiers:
            element = _resolved(elements[identifier]) if identifier < len(elements) else None
            if (formula := self._formula_around(element, 0)) is not None:
                found.setdefault(id(formula), (formula, []))[1].append(identifier)
        for formula, own in found.values():
            sheets = [one.get_object() for one in _pages_of(formula, None, set()) if one]
            is_here = [one.get("/StructParents") == page.get("/StructParents") for one in sheets]
            if rows := _rows(formula, marked if all(is_here) else None):
                yield rows if all(is_here[:1]) else [], own

    @cached_property
    def _opened(self) -> tuple[Any, dict[int, Any], Any] | None:
        """The pages, the elements of each page by its /StructParents, and the map of roles."""
        if not _mentions_formulas(data := self._data()):
            return None
        import pypdf

        with suppress(Exception):
            reader: Any = pypdf.PdfReader(io.BytesIO(data) if isinstance(data, bytes) else data)  # type: ignore[arg-type]
            root = reader.root_object["/StructTreeRoot"]
            parents = dict(_numbered(root["/ParentTree"], set()))
            return list(reader.pages), parents, _resolved(root.get("/RoleMap")) or {}
        return None

    def _formula_around(self, element: Any, depth: int) -> Any:
        """The outermost formula that an element is a part of, or None."""
        if not isinstance(element, dict) or depth > _DEEPEST or not self._opened:
            return None
        if id(element) not in self._formulas:  # pypdf keeps each object that it has read.
            formula = self._formula_around(_resolved(element.get("/P")), depth + 1)
            name = _resolved(element.get("/S"))
            if formula is None and {name, self._opened[2].get(name)} & {"/Formula", "/math"}:
                formula = element
            self._formulas[id(element)] = formula
        return self._formulas[id(element)]


def _rows(formula: Any, marked: Marked | None) -> list[Math]:
    """TeX comes first, as the author wrote it, and then MathML."""
    files = list(_associated_files(formula))
    for kind, data in files:
        if "tex" in kind and (rows := from_tex(data.decode(errors="replace"), is_source=True)):
            return rows
    mathml = [data for kind, data in files if "mathml" in kind]
    mathml += [str(one).encode() for name, one in _attributes(formula) if name == "/MSFT_MathML"]
    for data in mathml:
        with suppress(Error):
            if rows := from_mathml(parse_xml(data.strip(b"\0 \r\n"))):
                return rows
    for element in [formula, *_listed(formula.get("/K"))] if marked else ():
        if marked and isinstance(element, dict) and element.get("/S") == "/math":
            with suppress(ValueError):  # A character may be one that XML forbids.
                if rows := from_mathml(_element(element, marked, set())):
                    return rows
    texts = (_resolved(formula.get(key)) for key in ("/ActualText", "/Alt"))
    return next(filter(None, (from_tex(text) for text in texts if isinstance(text, str))), [])


def _associated_files(element: Any) -> Iterator[tuple[str, bytes]]:
    for file in _listed(element.get("/AF")):
        for stream in _listed(next(iter((_resolved(file.get("/EF")) or {}).values()), None)):
            kind = str(_resolved(stream.get("/Subtype"))).lower().replace("text", "")
            if "tex" in kind or "mathml" in kind:
                yield kind, stream.get_data()


def _element(element: Any, marked: Marked, seen: set[int]) -> Element:
    """The MathML that structure elements spell. The text of a token is that of its glyphs."""
    _visit(element, seen)
    made = etree.Element(name := element["/S"][1:])
    for key, value in _attributes(element):
        if _NAME.fullmatch(key):
            made.set(key[1:], str(value).removeprefix("/"))
    kids = _listed(element.get("/K"))
    if name in _TOKENS:
        made.text = _text(element, marked, seen).strip()
    else:
        made.extend([_element(one, marked, seen) for one in kids if _is_element(one)])
    return made


def _text(kid: Any, marked: Marked, seen: set[int]) -> str:
    if not _is_element(kid):
        identifier = kid.get("/MCID", -2) if isinstance(kid, dict) else kid
        return marked.text_of(int(identifier))
    if isinstance(stated := _resolved(kid.get("/ActualText")), str):
        return stated
    kids = _listed(kid.get("/K"))
    return "".join([_text(_visit(one, seen), marked, seen) for one in kids])


def _pages_of(kid: Any, page: Any, seen: set[int]) -> Iterator[Any]:
    """The page of each piece of content in an element."""
    page = _visit(kid, seen).get("/Pg", page) if isinstance(kid, dict) else page
    if not _is_element(kid):
        yield page
        return
    for one in _listed(kid.get("/K")):
        yield from _pages_of(one, page, seen)


def _attributes(element: Any) -> Iterator[tuple[str, Any]]:
    for own in _listed(element.get("/A")):
        if isinstance(own, dict):
            yield from ((name, _resolved(value)) for name, value in own.items())


def _numbered(node: Any, seen: set[int]) -> Iterator[tuple[int, Any]]:
    """The entries of a number tree."""
    entries = _resolved(_visit(node, seen).get("/Nums")) or []
    yield from zip(entries[::2], entries[1::2], strict=False)
    for kid in _listed(node.get("/Kids")):
        yield from _numbered(kid, seen)


def _visit(node: Any, seen: set[int]) -> Any:
    if isinstance(node, dict) and id(node) in seen:
        raise Error("an element stands twice in the tree")
    seen.add(id(node))
    return node


def _is_element(kid: Any) -> bool:
    return isinstance(kid, dict) and "/S" in kid


def _resolved(value: Any) -> Any:
    return None if value is None else value.get_object()


def _listed(value: Any) -> list[Any]:
    value = _resolved(value)
    return (
        [] if value is None else list(map(_resolved, value)) if isinstance(value, list) else [value]
    )


def _mentions_formulas(data: Data) -> bool:
    if _FORMULA.search(data):
        return True
    for found in _PACKED_OBJECTS.finditer(data):
        unpacker, objects, at = zlib.decompressobj(), bytearray(), found.end()
        with suppress(zlib.error):
            while at < len(data) and not unpacker.eof and len(objects) < _LARGEST_STREAM:
                objects += unpacker.decompress(data[at : (at := at + _CHUNK)])
        if _FORMULA.search(objects):
            return True
    return False
