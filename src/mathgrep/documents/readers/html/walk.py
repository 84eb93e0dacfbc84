"""Walks a tree of elements in reading order, keeping count of its lines."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from lxml import etree

from mathgrep.documents.readers import typography
from mathgrep.documents.readers.html.attributes import tex_in_attribute
from mathgrep.documents.readers.html.config import definitions_in
from mathgrep.documents.readers.html.elements import Visit, classes_of
from mathgrep.documents.readers.html.flow import Flow
from mathgrep.documents.readers.html.formulas import FINDERS
from mathgrep.documents.readers.html.inline import CODE, LISTINGS
from mathgrep.documents.readers.html.structure import Structure
from mathgrep.documents.readers.html.vocabulary import (
    HTML,
    PICTURES,
    TEX_ATTRIBUTES,
    Role,
    Vocabulary,
)
from mathgrep.documents.readers.markup import Element, Tree, name_of, roots, text_of
from mathgrep.documents.readers.piece import Reading

_TITLE_CANDIDATES = 4
_BLOCK, _SPACED = Role.BLOCK, (Role.SPACED, Role.PICTURE)
_BREAKS = ("br", "newline")
_WHOLE_PAGE = ("html", "body")
"""The classes of these elements, such as "math" or "toc", describe the page and are ignored."""


def read_tree(tree: Tree, vocabulary: Vocabulary) -> Reading:
    flow = Flow(has_mathml=next(tree.root.iter("{*}math"), None) is not None)
    for script in tree.root.iter("{*}script"):
        for definition in definitions_in(script.text or ""):
            flow.passages.define(definition)
    walk = _Walk(tree, vocabulary, flow)
    walk.run()
    document = flow.passages.document(_title(tree.root, vocabulary), _url(tree.root))
    warning = f"formulas left out, since neither their TeX nor their MathML is given: {walk.lost}"
    return Reading([document], warnings=[warning] if walk.lost else ())


class _Open(NamedTuple):
    """An element whose content is being read."""

    children: Iterator[Element]
    role: Role
    visit: Visit | None
    tail: str | None


class _Walk:
    def __init__(self, tree: Tree, vocabulary: Vocabulary, flow: Flow) -> None:
        self._tree = tree
        self._vocabulary = vocabulary
        self._flow = flow
        self._structure = Structure(tree.root, flow, is_html=vocabulary is HTML)
        self._line = tree.line(tree.root)
        self.lost = 0

    def run(self) -> None:
        stack = [_Open(iter(roots(self._tree.root)), Role.BLOCK, None, None)]
        while stack:
            for element in stack[-1].children:
                if opened := self._enter(element):
                    stack.append(opened)
                    break
                self._text(element.tail)
            else:
                _, role, visit, tail = stack.pop()
                self._leave(role, visit)
                self._text(tail)

    def _enter(self, element: Element) -> _Open | None:
        """Handles an element's start. It returns None if all of the element is done."""
        name = name_of(element)
        classes, marked = [], None
        if name and name not in _WHOLE_PAGE and (attributes := element.keys()):
            classes = classes_of(element) if "class" in attributes else []
            marked = self._marked_role(element, attributes, classes)
        named = self._vocabulary.names.get(name) if name else Role.SKIPPED
        role = named or self._vocabulary.unknown or _role_by_place(element)
        if marked is Role.ATTRIBUTE and role in (Role.SKIPPED, Role.MATHML):
            marked = None
        if (finding := marked or role) in FINDERS:
            if self._take_formulas(element, classes, finding, role):
                return None
            role = Role.SKIPPED if role is Role.SCRIPT else role
        if role is Role.SKIPPED or marked is Role.SKIPPED or element in self._structure.taken:
            self._skip(element, name, classes)
            return None
        line = self._tree.line(element)
        visit = self._structure.enter(element, name, classes, line)
        self._mark_edge(_BLOCK if name in _BREAKS and _ends_a_paragraph(element, name) else role)
        self._line = line
        start, end = _marks(element, name) if typography.is_kept() else ("", "")
        self._text(start)
        self._text(element.text)
        return _Open(iter(element), role, visit, end + (element.tail or ""))

    def _leave(self, role: Role, visit: Visit | None) -> None:
        self._mark_edge(role)
        if visit:
            next(visit, None)

    def _skip(self, element: Element, name: str, classes: list[str]) -> None:
        if name == "pre" and typography.is_kept():
            self._text(text_of(element).replace("\n", typography.NEW_LINE))
        elif name in CODE or name in LISTINGS or not LISTINGS.isdisjoint(classes):
            self._structure.inline.code(element, name, self._line)
        self._mark_edge(Role.BLOCK if name == "pre" else Role.INLINE)
        self._line = self._last_line(element)

    def _marked_role(
        self, element: Element, attributes: list[str], classes: list[str]
    ) -> Role | None:
        if not TEX_ATTRIBUTES.isdisjoint(attributes) and tex_in_attribute(element):
            return Role.ATTRIBUTE
        for mark in classes + element.attrib["role"].split() if "role" in attributes else classes:
            if role := self._vocabulary.classes.get(mark):
                return role
        return None

    def _take_formulas(
        self, element: Element, classes: list[str], finding: Role, role: Role
    ) -> bool:
        found = FINDERS[finding](element)
        if found is None:
            return False
        line = min(self._line, self._tree.line(element))
        if finding is Role.ROW:
            line = self._tree.line(element.findall("*/{*}math/..")[0])
        name = name_of(element)
        is_picture = name == "img" or name in PICTURES
        visit = None if is_picture else self._structure.enter(element, name, classes, line)
        self._mark_edge(role)
        for forms in found:
            if forms.tex or forms.mathml:
                self._flow.formula(forms, line)
            else:
                self.lost += 1
        self._leave(role, visit)
        self._line = self._last_line(element)
        return True

    def _mark_edge(self, role: Role) -> None:
        if role is _BLOCK:
            self._flow.end_block()
        elif role in _SPACED:
            self._flow.text(" ", self._line)

    def _text(self, text: str | None) -> None:
        if text:
            self._flow.text(text, self._line)
            self._line += text.count("\n")

    def _last_line(self, element: Element) -> int:
        """Returns the line where the element ends, counted from the last start tag in it."""
        breaks = 0
        while True:
            for child in reversed(element):
                breaks += _breaks(child.tail)
                if name_of(child):
                    element = child
                    break
                breaks += _breaks(child.text)
            else:
                start = self._tree.line(element) if name_of(element) else self._line
                return start + _breaks(element.text) + breaks


def _breaks(text: str | None) -> int:
    return text.count("\n") if text else 0


def _marks(element: Element, name: str) -> tuple[str, str]:
    """The marks of typography before and after an element. Google Docs uses styles for them."""
    style = element.get("style", "").replace(" ", "")
    if name == "sup" or "vertical-align:super" in style:
        return typography.RAISED, typography.LEVEL
    if name == "sub" or "vertical-align:sub" in style:
        return typography.LOWERED, typography.LEVEL
    if name in _BREAKS or "mso-tab-count" in style or element.get("class") == "Apple-tab-span":
        return typography.NEW_LINE if name in _BREAKS else typography.TAB, ""
    is_ruled = name == "u" or "text-decoration:underline" in style
    return typography.RULE * (is_ruled and text_of(element).isspace()), ""


def _role_by_place(element: Element) -> Role:
    """An unknown element is a block, unless it is empty or stands in running text."""
    if not element.text and next(iter(element), None) is None:
        return Role.SPACED
    parent, before = element.getparent(), element.getprevious()
    if parent is None:
        return Role.BLOCK
    around = (parent.text if before is None else before.tail, element.tail)
    return Role.SPACED if any(text and not text.isspace() for text in around) else Role.BLOCK


def _ends_a_paragraph(element: Element, name: str) -> bool:
    """Two `<br>` in a row end a paragraph. So does CNXML's `<newline>` before a part's marker."""
    if name == "newline":
        after = element.getnext()
        is_marker = after is not None and bool(name_of(after)) and after.get("class") == "token"
        return is_marker and not (element.tail or "").strip()
    before = element.getprevious()
    return before is not None and name_of(before) == "br" and not (before.tail or "").strip()


def _title(root: Element, vocabulary: Vocabulary) -> str | None:
    candidates = root.iter(*(f"{{*}}{name}" for name in vocabulary.titles))
    for element in islice(candidates, _TITLE_CANDIDATES):
        etree.strip_elements(element, "{*}tex-math", "{*}svg", with_tail=False)
        if words := text_of(element).split():
            return " ".join(words)
    return None


def _url(root: Element) -> str | None:
    for link in root.iterfind("{*}head/{*}link[@rel='canonical']"):
        if (address := link.get("href", "").strip()).startswith(("https://", "http://")):
            return address
    return None
