"""Reads OpenDocument texts, presentations and formulas, whether zipped or flat."""

import re
from collections import deque
from pathlib import Path

from mathgrep.documents.document import Document, Math
from mathgrep.documents.readers.decoding import read_bytes
from mathgrep.documents.readers.markup import Element, name_of, parse_xml
from mathgrep.documents.readers.opendocument.objects import Objects, formula_of, texmaths_source
from mathgrep.documents.readers.paragraphs import Paragraphs, Part, as_title
from mathgrep.documents.readers.piece import Reading
from mathgrep.documents.readers.word.elements import attribute_of
from mathgrep.documents.readers.zips import Zip, open_zip
from mathgrep.runtime.errors import Error

_FLAT_SUFFIXES = frozenset([".fodt", ".fodp"])
_PICTURE_DATA = re.compile(rb"(?<=<office:binary-data>)(?!\s*+0M8R4)[^<]++")
"""Matches embedded files other than OLE objects. They may be longer than an XML text can be."""
_LEFT_OUT = """
    annotation tracked-changes note-citation ruby-text hidden-text page-number binary-data script
    table-of-content alphabetical-index illustration-index table-index object-index user-index
    title desc forms
"""
_LEFT_OUT_NAMES = frozenset(_LEFT_OUT.split())
_MARGINS = ("page-number", "footer", "header", "date-time")
_CODE_STYLES = ("Preformatted_20_Text", "Source_20_Code")
_SPACES = ("s", "tab", "line-break")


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
    walk = _Walk(content, archive)
    if name_of(content) == "math":
        walk.paragraphs.add(formula_of(content))
    elif (body := content.find("{*}body")) is not None:
        # A text is one story, and a presentation has one for each slide.
        for story in body.findall("{*}presentation/{*}page") or [body]:
            walk.add(story)
    else:
        raise Error("not an OpenDocument file")
    title = walk.title or ("" if meta is None else meta.findtext("{*}meta/{*}title", ""))
    document = Document(walk.paragraphs.passages.finish(), title=as_title([title]) or None)
    return Reading([document], warnings=walk.objects.warnings())


class _Walk:
    """Gathers the paragraphs. Its recursion is as deep as the XML, which the parser bounds."""

    def __init__(self, content: Element, archive: Zip | None) -> None:
        self.paragraphs = Paragraphs()
        self.title = ""
        self.objects = Objects(archive)
        self._named_styles = {
            attribute_of(style, "}name"): attribute_of(style, "}parent-style-name")
            for style in content.iterfind("{*}automatic-styles/{*}style")
        }
        self._waiting: deque[Element] = deque()
        """The notes and text boxes, which are read after the story that they interrupt."""

    def add(self, story: Element) -> None:
        self._waiting.append(story)
        while self._waiting:
            self._blocks(self._waiting.popleft())
            self.paragraphs.end()

    def _blocks(self, container: Element) -> None:
        for block in container:
            name, role = name_of(block), attribute_of(block, "}class")
            if name in _LEFT_OUT_NAMES or role in _MARGINS:
                continue
            if name == "h" or role == "title" or (name == "p" and self._style(block) == "Title"):
                self._heading(block, is_title=name != "h")
            elif name in ("p", "table-row", "object", "object-ole") or texmaths_source(block):
                if name == "table-row" and _is_later_row(block):
                    self.paragraphs.end()
                self.paragraphs.add(self._parts(block))
            else:
                if name in ("list-item", "notes"):
                    self.paragraphs.end()
                self._blocks(block)

    def _heading(self, heading: Element, *, is_title: bool) -> None:
        box = heading.find("{*}text-box")
        parts = [part for one in ([heading] if box is None else box) for part in self._parts(one)]
        self.paragraphs.add_heading(parts)
        if is_title and not self.title:
            self.title = as_title(parts)

    def _parts(self, element: Element) -> list[Part]:
        """Returns the words and formulas of a paragraph, or of anything in one."""
        name = name_of(element)
        if name in _LEFT_OUT_NAMES or (name == "p" and self._style(element) in _CODE_STYLES):
            return []
        if name in _SPACES:
            return [" "]
        if name in ("note-body", "text-box"):
            self._waiting.append(element)
            return []
        if name == "object":
            return self.objects.formula(element)
        if name == "object-ole":
            self.objects.note_old_equation(element)
            return []
        if tex := texmaths_source(element):
            return [Math(tex)]
        # Outside the elements of text, white space only lays out the XML.
        is_text = name != "note" and ":text:" in str(element.tag)
        parts: list[Part] = [element.text or ""] if is_text else []
        for child in element:
            parts += self._parts(child)
            if is_text and child.tail:
                parts.append(child.tail)
        return [*parts, " "] if name in ("p", "h") else parts

    def _style(self, paragraph: Element) -> str:
        style = attribute_of(paragraph, "}style-name")
        return self._named_styles.get(style, style)


def _is_later_row(row: Element) -> bool:
    """Whether a row has one above it. A first row may be an equation beside its number."""
    previous = row.getprevious()
    return previous is not None and "row" in name_of(previous)
