"""Walks a tree of elements in reading order, keeping count of its lines."""

from collections.abc import Iterator
from itertools import islice

from lxml import etree

from mathgrep.documents.document import Document
from mathgrep.documents.readers.html.attributes import tex_in_attribute
from mathgrep.documents.readers.html.config import definitions_in
from mathgrep.documents.readers.html.flow import Flow
from mathgrep.documents.readers.html.formulas import FINDERS
from mathgrep.documents.readers.html.vocabulary import TEX_ATTRIBUTES, Role, Vocabulary
from mathgrep.documents.readers.markup import Element, Tree, name_of, roots, text_of
from mathgrep.documents.readers.piece import Reading

_TITLE_CANDIDATES = 4
_WHOLE_PAGE = ("html", "body")
"""The classes of these elements, such as "math" or "toc", describe the page and are ignored."""


def read_tree(tree: Tree, vocabulary: Vocabulary) -> Reading:
    flow = Flow(has_mathml=next(tree.root.iter("{*}math"), None) is not None)
    for script in tree.root.iter("{*}script"):
        for definition in definitions_in(script.text or ""):
            flow.define(definition)
    walk = _Walk(tree, vocabulary, flow)
    walk.run()
    document = Document(flow.finish(), title=_title(tree.root, vocabulary), url=_url(tree.root))
    warning = f"formulas left out, since neither their TeX nor their MathML is given: {walk.lost}"
    return Reading([document], warnings=[warning] if walk.lost else ())


class _Walk:
    def __init__(self, tree: Tree, vocabulary: Vocabulary, flow: Flow) -> None:
        self._tree = tree
        self._vocabulary = vocabulary
        self._flow = flow
        self._line = tree.line(tree.root)
        self.lost = 0

    def run(self) -> None:
        stack: list[tuple[Iterator[Element], Role, str | None]] = [
            (iter(roots(self._tree.root)), Role.BLOCK, None)
        ]
        while stack:
            for element in stack[-1][0]:
                role = self._enter(element)
                if role is not Role.SKIPPED:
                    stack.append((iter(element), role, element.tail))
                    break
                self._text(element.tail)
            else:
                _, role, tail = stack.pop()
                self._mark_edge(role)
                self._text(tail)

    def _enter(self, element: Element) -> Role:
        """Handles an element's start and returns its role. `SKIPPED` means all of it is done."""
        name = name_of(element)
        named = self._vocabulary.names.get(name) if name else Role.SKIPPED
        marked = self._marked_role(element) if name and name not in _WHOLE_PAGE else None
        role = named or self._vocabulary.unknown or _role_by_place(element)
        if marked is Role.ATTRIBUTE and role in (Role.SKIPPED, Role.MATHML):
            marked = None
        if (finding := marked or role) in FINDERS:
            if self._take_formulas(element, finding, role):
                return Role.SKIPPED
            role = Role.SKIPPED if role is Role.SCRIPT else role
        if role is Role.SKIPPED or marked is Role.SKIPPED:
            self._mark_edge(Role.BLOCK if name == "pre" else Role.INLINE)
            self._line = self._last_line(element)
            return Role.SKIPPED
        self._mark_edge(Role.BLOCK if name == "br" and _follows_break(element) else role)
        self._line = self._tree.line(element)
        self._text(element.text)
        return role

    def _marked_role(self, element: Element) -> Role | None:
        if not TEX_ATTRIBUTES.isdisjoint(element.keys()) and tex_in_attribute(element):
            return Role.ATTRIBUTE
        for mark in f"{element.get('class', '')} {element.get('role', '')}".split():
            if role := self._vocabulary.classes.get(mark):
                return role
        return None

    def _take_formulas(self, element: Element, finding: Role, role: Role) -> bool:
        found = FINDERS[finding](element)
        if found is None:
            return False
        line = min(self._line, self._tree.line(element))
        if finding is Role.ROW:
            line = self._tree.line(element.findall("*/{*}math/..")[0])
        self._mark_edge(role)
        for forms in found:
            if forms.tex or forms.mathml:
                self._flow.formula(forms, line)
            else:
                self.lost += 1
        self._mark_edge(role)
        self._line = self._last_line(element)
        return True

    def _mark_edge(self, role: Role) -> None:
        if role is Role.BLOCK:
            self._flow.end_block()
        elif role is Role.ITEM:
            self._flow.end_item()
        elif role is Role.SPACED or role is Role.PICTURE:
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


def _role_by_place(element: Element) -> Role:
    """An unknown element is a block, unless it is empty or stands in running text."""
    if not element.text and next(iter(element), None) is None:
        return Role.SPACED
    parent, before = element.getparent(), element.getprevious()
    if parent is None:
        return Role.BLOCK
    around = (parent.text if before is None else before.tail, element.tail)
    return Role.SPACED if any(text and not text.isspace() for text in around) else Role.BLOCK


def _follows_break(element: Element) -> bool:
    """Two line breaks in a row are an old way to end a paragraph."""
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
