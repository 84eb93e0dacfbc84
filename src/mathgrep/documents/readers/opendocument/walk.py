"""Turns the body of an OpenDocument file into passages."""

from collections.abc import Iterator
from functools import partial

from mathgrep.documents.document import Math
from mathgrep.documents.readers import typography
from mathgrep.documents.readers.markers import count_of
from mathgrep.documents.readers.markup import Element, name_of
from mathgrep.documents.readers.opendocument.objects import Objects, texmaths_source
from mathgrep.documents.readers.opendocument.styles import Styles
from mathgrep.documents.readers.paragraphs import Paragraphs, bookmark
from mathgrep.documents.readers.parts import Omitted, Part, as_title, extend_styled, spanned
from mathgrep.documents.readers.word.elements import attribute_of

_LEFT_OUT = """
    annotation tracked-changes note-citation ruby-text hidden-text page-number binary-data script
    table-of-content alphabetical-index illustration-index table-index object-index user-index
    title desc forms
"""
_LEFT_OUT_NAMES = frozenset(_LEFT_OUT.split())
_MARGINS = ("page-number", "footer", "header", "date-time")
_CODE_STYLES = frozenset(["Preformatted_20_Text", "Source_20_Code"])
_SPACES = {"s": " ", "tab": typography.TAB, "line-break": typography.NEW_LINE}
_BOOKMARKS = ("bookmark", "bookmark-start", "reference-mark", "reference-mark-start")


class Walk:
    """Gathers the paragraphs. Its recursion is as deep as the XML, which the parser bounds."""

    def __init__(self, styles: Styles, objects: Objects) -> None:
        self.paragraphs = Paragraphs()
        self.title = ""
        self._styles, self._objects = styles, objects
        self._marker = ""
        """The marker of the item whose first paragraph has yet to come."""
        self._next_numbers: dict[tuple[str, int], int] = {}
        """Where a list of each style and depth goes on, if it continues the one before it."""

    def blocks(self, container: Element, list_style: str = "", depth: int = 0) -> None:
        for block in container:
            name, role = name_of(block), attribute_of(block, "}class")
            if name in _LEFT_OUT_NAMES or role in _MARGINS:
                continue
            styles = self._styles.names(block) if name == "p" else []
            if name == "h" or role == "title" or "Title" in styles[:2]:
                self._heading(block, is_title=name != "h")
            elif name == "table":
                self.paragraphs.add_table([list(map(self._parts, row)) for row in _rows(block)])
            elif name == "list":
                self._list(block, attribute_of(block, "}style-name") or list_style, depth + 1)
            elif any(style.endswith("Caption") for style in styles):
                self.paragraphs.add_caption(self._parts(block))
            elif name in ("p", "object", "object-ole") or texmaths_source(block):
                self.paragraphs.add(self._parts(block), self._marker, depth)
                self._marker = ""
            else:
                self.blocks(block, list_style, depth)

    def _list(self, items: Element, style: str, depth: int) -> None:
        count = self._styles.start(style, depth)
        if attribute_of(items, "}continue-numbering") == "true" or attribute_of(
            items, "}continue-list"
        ):
            count = self._next_numbers.get((style, depth), count)
        for item in items:
            if name_of(item) == "list-item" and len(item) and name_of(item[0]) != "list":
                count = count_of(attribute_of(item, "}start-value"), count)
                self._marker, count = self._styles.marker(style, depth, count), count + 1
            self.blocks(item, style, depth)
        self._marker, self._next_numbers[style, depth] = "", count

    def _heading(self, heading: Element, *, is_title: bool) -> None:
        self.paragraphs.add_asides()
        box = heading.find("{*}text-box")
        parts = [part for one in ([heading] if box is None else box) for part in self._parts(one)]
        level = 0 if is_title else count_of(attribute_of(heading, "}outline-level"), 1)
        self.paragraphs.add_heading(parts, level)
        self._marker = ""
        if is_title and not self.title:
            self.title = as_title(parts)

    def _parts(self, element: Element) -> list[Part]:
        """Returns the words and formulas of a paragraph, or of anything in one."""
        match name := name_of(element):
            case _ if name in _LEFT_OUT_NAMES:
                return []
            case "p" if not _CODE_STYLES.isdisjoint(self._styles.names(element)[:2]):
                return [Omitted("code")]
            case _ if name in _SPACES:
                return [typography.mark(_SPACES[name], " ")]
            case _ if name in _BOOKMARKS:
                return bookmark(attribute_of(element, "}name"))
            case "note-body" | "text-box":
                self.paragraphs.set_aside(partial(self.blocks, element))
                return []
            case "object":
                return self._objects.formula(element)
            case "object-ole":
                self._objects.note_old_equation(element)
                return []
            case "image" if element.getprevious() is None:  # Others stand in for what precedes.
                return [Omitted("figure"), *self._content(element, name)]
        if tex := texmaths_source(element):
            return [Math(tex)]
        parts, target = self._content(element, name), attribute_of(element, "}ref-name")
        if name == "span" and typography.is_kept() and (script := self._styles.script_of(element)):
            return [script, *parts, typography.LEVEL]
        if name == "sequence":
            return parts + bookmark(target)
        if name == "a" and (address := attribute_of(element, "}href")).startswith("#"):
            target = address[1:]
        if target:
            return spanned("reference", parts, target)
        return [*parts, " "] if name in ("p", "h") else parts

    def _content(self, element: Element, name: str) -> list[Part]:
        # Outside the elements of text, white space only lays out the XML.
        is_text = name != "note" and ":text:" in str(element.tag)
        parts: list[Part] = [element.text] if is_text and element.text else []
        for child in element:
            roles = self._styles.roles_of(child) if name_of(child) == "span" else ()
            extend_styled(parts, roles, self._parts(child))
            if is_text and child.tail:
                parts.append(child.tail)
        return parts


def _rows(table: Element) -> Iterator[Element]:
    for child in table:
        if name_of(child) == "table-row":
            yield child
        else:
            yield from _rows(child)
