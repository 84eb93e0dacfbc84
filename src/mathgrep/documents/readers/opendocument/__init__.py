"""Reads OpenDocument texts, presentations and formulas, whether zipped or flat."""

import re
from pathlib import Path

from mathgrep.documents.document import Document
from mathgrep.documents.readers.decoding import read_bytes
from mathgrep.documents.readers.markup import Element, name_of, parse_xml
from mathgrep.documents.readers.opendocument.objects import Objects, formula_of
from mathgrep.documents.readers.opendocument.styles import Styles
from mathgrep.documents.readers.opendocument.walk import Walk
from mathgrep.documents.readers.parts import as_title
from mathgrep.documents.readers.piece import Reading
from mathgrep.documents.readers.word.elements import attribute_of
from mathgrep.documents.readers.zips import Zip, open_zip
from mathgrep.runtime.errors import Error

_FLAT_SUFFIXES = frozenset([".fodt", ".fodp"])
_PICTURE_DATA = re.compile(rb"(?<=<office:binary-data>)(?!\s*+0M8R4)[^<]++")
"""Matches embedded files other than OLE objects. They may be longer than an XML text can be."""


def read(path: Path, root: Path) -> Reading:
    if not _FLAT_SUFFIXES.isdisjoint(map(str.lower, path.suffixes)):
        content = parse_xml(_PICTURE_DATA.sub(b"", read_bytes(path)))
        return _read(content, content, None)
    with open_zip(path) as archive:
        manifest = _part(archive, "META-INF/manifest.xml")
        if manifest is not None and manifest.find("*/{*}encryption-data") is not None:
            raise Error("password-protected; save it without a password")
        return _read(parse_xml(archive.read("content.xml")), _part(archive, "meta.xml"), archive)


def _part(archive: Zip, name: str) -> Element | None:
    return parse_xml(archive.read(name)) if name in archive.names else None


def _read(content: Element, meta: Element | None, archive: Zip | None) -> Reading:
    named = _part(archive, "styles.xml") if archive else None
    objects = Objects(archive)
    walk = Walk(Styles([content] if named is None else [named, content]), objects)
    if name_of(content) == "math":
        walk.paragraphs.add(formula_of(content))
    elif (body := content.find("{*}body")) is None:
        raise Error("not an OpenDocument file")
    elif slides := body.findall("{*}presentation/{*}page"):
        for page, slide in enumerate(slides, 1):
            walk.paragraphs.begin_slide(page)
            # The title goes first, wherever it lies among the shapes.
            slide[:] = sorted(slide, key=lambda shape: attribute_of(shape, "}class") != "title")
            walk.blocks(slide)
    else:
        walk.blocks(body)
    walk.paragraphs.add_asides()
    title = walk.title or ("" if meta is None else meta.findtext("{*}meta/{*}title", ""))
    document = Document(walk.paragraphs.passages.finish(), title=as_title([title]) or None)
    return Reading([document], warnings=objects.warnings())
