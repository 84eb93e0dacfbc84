"""Turns the blocks of reStructuredText into passages."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from docutils import nodes
from docutils.parsers.rst.directives import unicode_code
from msgspec.structs import replace

from mathgrep.documents.anchors import NUMBERED_ID
from mathgrep.documents.document import Math
from mathgrep.documents.readers.addresses import tex_in_address
from mathgrep.documents.readers.boxes import add_caption, add_heading, is_box, open_box
from mathgrep.documents.readers.directives import (
    CODE_DIRECTIVES,
    TABLES,
    box_name,
    equations_in,
    is_listing,
)
from mathgrep.documents.readers.markers import BULLET, numeral
from mathgrep.documents.readers.parts import Label, Omitted, Part, as_title, spanned, write
from mathgrep.documents.readers.passages import Passages
from mathgrep.documents.readers.rst.blocks import Directive, Inline
from mathgrep.documents.readers.rst.inline import Inlines, raw_formulas

_LONGEST_SUBSTITUTION = 500
"""A longer one is read where it is defined, so that a small file cannot repeat it often."""
_DERIVED_ROLE = re.compile(r"([\w.+:-]++) *+\( *+([\w-]++)")
_FIRST = {"loweralpha": "a", "upperalpha": "A", "lowerroman": "i", "upperroman": "I"}
_ERROR_LEVEL = 3


class Walk:
    def __init__(self, text: str) -> None:
        self.passages = Passages()
        self.title = ""
        """The first heading."""
        self._inlines = Inlines(text)
        self._labels: list[str] = []
        """The targets that wait for what follows them."""
        self._level = self._depth = 0

    def declare(self, tree: nodes.document) -> None:
        """Records the roles and substitutions, which may be used before they are defined."""
        definitions = {}
        for node in tree.findall(Directive):
            if node["name"] == "role" and (role := _DERIVED_ROLE.match(node["argument"].lower())):
                self._inlines.roles[role[1]] = role[2]
            elif _is_substituted(node):
                definitions[node["substitution"]] = self._directive_parts(node)
        self._inlines.substitutions = definitions

    def blocks(self, container: nodes.Element) -> None:
        for node in container.children:
            match node:
                case Directive():
                    self._directive(node)
                case nodes.system_message():
                    self._malformed(node)
                case nodes.section():
                    # Sphinx numbers a heading whose own id is taken, and only this tree tells how.
                    self._labels = self._labels or list(filter(NUMBERED_ID.fullmatch, node["ids"]))
                    self._level += 1
                    self.blocks(node)
                    self._level -= 1
                case nodes.title():
                    parts, line = self._text(node)
                    add_heading(self.passages, [*parts, *self._waiting()], self._level, line)
                    self.title = self.title or as_title(parts)
                case nodes.target():
                    if not ("refuri" in node or "refname" in node):
                        self._labels += node["names"]
                case nodes.table():
                    self._table(_rows(node))
                case nodes.bullet_list() | nodes.enumerated_list():
                    self._list(node)
                case nodes.literal_block() | nodes.doctest_block():
                    self.passages.omitted("code")
                case nodes.term():
                    parts, line = self._text(node)
                    self._add(spanned("term", parts), line)
                case nodes.TextElement():  # A comment has no running text.
                    self._add(*self._text(node))
                case nodes.Element():
                    self.blocks(node)

    def _add(self, parts: list[Part], line: int | None) -> None:
        if parts:
            write(self.passages, [*parts, *self._waiting()], line)
            self.passages.end()

    def _waiting(self) -> list[Label]:
        labels, self._labels = self._labels, []
        return list(map(Label, labels))

    def _label(self) -> str | None:
        return self._labels.pop() if self._labels else None

    def _list(self, items: nodes.Element) -> None:
        self._depth += 1
        first = _FIRST.get(items.get("enumtype", ""), "1")
        for count, item in enumerate(_elements(items), items.get("start", 1)):
            number = f"{items.get('prefix')}{numeral(count, first)}{items.get('suffix')}"
            self.passages.item(number if "enumtype" in items else BULLET, self._depth)
            self.blocks(item)
        self._depth -= 1
        self.passages.item("", self._depth)

    def _table(self, rows: Iterable[Iterable[nodes.Element]]) -> None:
        self.passages.open("table", label=self._label())
        for cells in rows:
            for index, cell in enumerate(cells):
                if index:
                    self.passages.next_cell()
                write(self.passages, *self._text(cell))
            self.passages.end()
        self.passages.close()

    def _text(self, element: nodes.Element) -> tuple[list[Part], int | None]:
        """Returns the words and formulas of a paragraph or a table's cell, and its first line."""
        parts: list[Part] = []
        first = None
        for node in element.findall(lambda node: isinstance(node, Inline | Directive)):
            assert isinstance(node, Inline | Directive)
            first = first or node["line"]
            if isinstance(node, Inline):
                parts += [*self._inlines.parts(node.rawsource, node["line"]), " "]
            else:
                parts += *self._title(node), " ", *self._directive_parts(node)
        return parts, first

    def _title(self, node: Directive) -> list[Part]:
        return list(self._inlines.parts(node["title"], node["line"])) if node["title"] else []

    def _directive(self, node: Directive) -> None:
        name, line = node["name"], node["line"]
        if name == "default-role":
            role = node["argument"].lower()
            self._inlines.roles[""] = self._inlines.roles.get(role, role) if role else ""
        elif name == "raw" and node["argument"] == "latex":
            self.passages.define(node["text"])
        if _is_substituted(node):
            return
        self._labels += filter(None, [node["label"]])
        if is_box(box_name(name)):
            open_box(self.passages, box_name(name), self._title(node), line, self._label())
            self.blocks(node)
            self.passages.close()
        elif name == "figure":
            parts, first = self._text(node)
            add_caption(self.passages, [*parts, *self._waiting()], first, "Figure")
        elif name in TABLES:
            self._titled_table(node)
        else:
            parts = self._directive_parts(node)
            if parts and isinstance(math := parts[0], Math) and math.display:
                parts[0] = replace(math, label=self._label())
            self._add(parts, line)
            self.blocks(node)

    def _titled_table(self, node: Directive) -> None:
        if title := self._title(node):
            add_caption(self.passages, [*title, *self._waiting()], node["line"], "Table")
        match node["name"], node.children:
            case "list-table", [nodes.bullet_list() as rows]:
                self._table(map(_cells, _elements(rows)))
            case "csv-table", _:
                self._table([row] for row in _elements(node))
            case _:
                self.blocks(node)

    def _directive_parts(self, node: Directive) -> list[Part]:
        """Returns the words and formulas of a directive, other than those of its children."""
        text, line = node["text"], node["line"]
        match name := node["name"]:
            case "math":
                equations = (
                    Math(one, line=at, display=True) for one, at in equations_in(text, line)
                )
                return [part for math in equations for part in (math, " ")]
            case "raw" if node["argument"] == "latex":
                return list(raw_formulas(text, line))
            case "image" | "figure":
                tex = tex_in_address(node["argument"])
                return [Math(tex, line=line) if tex else Omitted("figure")]
            case "replace" if node["substitution"]:
                return list(self._inlines.parts(text.rstrip(), line))
            case "unicode":
                with suppress(ValueError):
                    characters = "".join(map(unicode_code, text.partition(" .. ")[0].split()))
                    return [characters.encode(errors="replace").decode()]
        return [Omitted("code")] if CODE_DIRECTIVES.fullmatch(name) and is_listing(name) else []

    def _malformed(self, message: nodes.system_message) -> None:
        """Reads the text that docutils gave up on, such as a table whose borders do not meet."""
        if message["level"] >= _ERROR_LEVEL:
            for block in message.findall(nodes.literal_block):
                line = message.get("line") or 1
                self._add(list(self._inlines.parts(block.astext(), line)), line)


def _is_substituted(node: Directive) -> bool:
    return bool(node["substitution"]) and len(node["text"]) <= _LONGEST_SUBSTITUTION


def _elements(holder: nodes.Element) -> list[nodes.Element]:
    return [child for child in holder.children if isinstance(child, nodes.Element)]


def _rows(holder: nodes.Element) -> Iterator[list[nodes.Element]]:
    """The cells of each row of a table. A table within a cell is a part of that cell."""
    for child in _elements(holder):
        if isinstance(child, nodes.row):
            yield _elements(child)
        else:
            yield from _rows(child)


def _cells(item: nodes.Element) -> list[nodes.Element]:
    """The cells of a row in a `list-table`."""
    match item.children:
        case [nodes.bullet_list() as cells]:
            return _elements(cells)
    return [item]
