"""Reads reStructuredText, with the roles and directives of Sphinx. No other file is read."""

import re
from contextlib import suppress
from pathlib import Path

from docutils import nodes
from docutils.parsers.rst.directives import unicode_code

from mathgrep.documents.document import Document, Math
from mathgrep.documents.readers.addresses import tex_in_address
from mathgrep.documents.readers.decoding import read_text
from mathgrep.documents.readers.directives import equations_in
from mathgrep.documents.readers.paragraphs import Paragraphs, Part, as_title
from mathgrep.documents.readers.piece import Reading
from mathgrep.documents.readers.rst.blocks import Directive, Inline, parse
from mathgrep.documents.readers.rst.inline import Inlines, raw_formulas
from mathgrep.runtime.errors import Error

_LONGEST_SUBSTITUTION = 500
"""A longer one is read where it is defined, so that a small file cannot repeat it often."""
_DERIVED_ROLE = re.compile(r"([\w.+:-]++) *+\( *+([\w-]++)")
_ITEMS = (nodes.list_item, nodes.definition_list_item, nodes.field, nodes.footnote, nodes.citation)
_ERROR_LEVEL = 3


def read(path: Path, root: Path) -> Reading:
    text = read_text(path)
    walk = _Walk(text)
    try:
        tree = parse(text)
        walk.declare(tree)
        walk.blocks(tree)
    except RecursionError:
        raise Error("its blocks are nested too deeply") from None
    return Reading([Document(walk.paragraphs.passages.finish(), title=walk.title or None)])


class _Walk:
    def __init__(self, text: str) -> None:
        self.paragraphs = Paragraphs()
        self.title = ""
        """The first heading."""
        self._inlines = Inlines(text)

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
            if isinstance(node, Directive):
                self._directive(node)
            elif isinstance(node, nodes.system_message):
                self._malformed(node)
            elif isinstance(node, nodes.title):
                parts, line = self._text(node)
                self.paragraphs.add_heading(parts, line)
                self.title = self.title or as_title(parts)
            elif isinstance(node, nodes.row):
                self.paragraphs.add_heading(*self._text(node))
            elif isinstance(node, nodes.TextElement):  # Code and comments have no running text.
                self.paragraphs.add(*self._text(node))
            elif isinstance(node, nodes.Element):
                if isinstance(node, _ITEMS):
                    self.paragraphs.end()
                self.blocks(node)

    def _text(self, element: nodes.Element) -> tuple[list[Part], int | None]:
        """Returns the words and formulas of a paragraph or a table's row, and its first line."""
        parts: list[Part] = []
        first = None
        for node in element.findall(lambda node: isinstance(node, Inline | Directive)):
            assert isinstance(node, Inline | Directive)
            first = first or node["line"]
            if isinstance(node, Inline):
                parts += [*self._inlines.parts(node.rawsource, node["line"]), " "]
            else:
                parts += self._directive_parts(node)
        return parts, first

    def _directive(self, node: Directive) -> None:
        if node["name"] == "default-role":
            role = node["argument"].lower()
            self._inlines.roles[""] = self._inlines.roles.get(role, role) if role else ""
        elif node["name"] == "raw" and node["argument"] == "latex":
            self.paragraphs.passages.define(node["text"])
        if not _is_substituted(node):
            self.paragraphs.add(self._directive_parts(node), node["line"])
        if node.children:
            self.paragraphs.end()
            self.blocks(node)
            self.paragraphs.end()

    def _directive_parts(self, node: Directive) -> list[Part]:
        """Returns the words and formulas of a directive, other than those of its children."""
        text, line = node["text"], node["line"]
        match node["name"]:
            case "math":
                equations = (Math(source, line=at) for source, at in equations_in(text, line))
                return [part for math in equations for part in (math, " ")]
            case "raw" if node["argument"] == "latex":
                return list(raw_formulas(text, line))
            case "image" | "figure" if tex := tex_in_address(node["argument"]):
                return [Math(tex, line=line)]
            case "replace" if node["substitution"]:
                return list(self._inlines.parts(text.rstrip(), line))
            case "unicode":
                with suppress(ValueError):
                    characters = "".join(map(unicode_code, text.partition(" .. ")[0].split()))
                    return [characters.encode(errors="replace").decode()]
        return []

    def _malformed(self, message: nodes.system_message) -> None:
        """Reads the text that docutils gave up on, such as a table whose borders do not meet."""
        if message["level"] >= _ERROR_LEVEL:
            for block in message.findall(nodes.literal_block):
                line = message.get("line") or 1
                self.paragraphs.add_heading(list(self._inlines.parts(block.astext(), line)), line)


def _is_substituted(node: Directive) -> bool:
    return bool(node["substitution"]) and len(node["text"]) <= _LONGEST_SUBSTITUTION
