"""Parses the blocks of reStructuredText with docutils, but runs none of its directives or roles.

Those could read files, fetch addresses or change docutils' registries for the whole process. Here
every directive becomes a `Directive` node, and all running text an `Inline` node.
"""

import re
from typing import Any, ClassVar

from docutils import frontend, nodes, utils
from docutils.parsers.rst import Parser, states
from docutils.statemachine import StringList

from mathgrep.documents.readers.boxes import is_box
from mathgrep.documents.readers.directives import (
    CODE_DIRECTIVES,
    NOTES,
    OPTION,
    TABLES,
    UNTITLED,
    box_name,
    label_in,
)

_DIRECTIVE = re.compile(
    r"\.\. ++(?:\|(?P<substitution>[^|]++)\| ++)?(?P<name>\w(?:[\w.+-]|:(?!:))*+) ?::(?: ++|$)"
)
_WITH_ID = re.compile(
    r"(?P<literal>``[^`]*+``)|(?<![\w\]])\[[\w#*.-]++\]_(?!\w)"
    r"|`(?P<link>[^`<]++)<[^`<>]++>`_(?!_)"
)
"""Matches a reference to a footnote or a citation, and a link that has a name."""
_UNPARSED = ("math", "role", "default-role", "unicode")
_SILENT = 5
"""This level is above that of any message, so docutils neither prints one nor stops at one."""


class Inline(nodes.Inline, nodes.TextElement):
    """Running text as it was written, with the attribute `line`."""


class Directive(nodes.General, nodes.Element):
    """A directive with the attributes `name`, `substitution`, `argument`, `text` and `line`.

    Its `text` is its argument and its content, with blank lines in place of the options. Where that
    is prose, it is parsed into the node's children. It also has a `label` and a `title`, or None.
    """


class _Inliner:
    """Stands in for docutils' own, which keeps no lines and can take quadratic time."""

    def init_customizations(self, settings: object) -> None:
        """Compiles no patterns, since `parse` uses none."""

    def adjust_uri(self, uri: str) -> str:
        return uri

    def parse(self, text: str, lineno: int, memo: Any, parent: object) -> Any:
        # These use up ids, on which the id of a later heading may depend.
        for found in _WITH_ID.finditer(text) if "_" in text else ():
            if not found["literal"]:
                memo.document.set_id(nodes.target(names=[found["link"]] if found["link"] else []))
        return [Inline(text, text, line=lineno)], []


class _State:
    """Replaces the directives of a state, and passes that on to the states nested in it."""

    nested_sm_cache: ClassVar[list[Any]] = []
    state_machine: Any
    comment: Any

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.nested_sm_kwargs = {"state_classes": _STATES, "initial_state": "Body"}

    def explicit_construct(self, match: re.Match[str]) -> Any:
        if found := _DIRECTIVE.match(match.string):
            return self._directive(found)
        if match.string.startswith(("_", "["), match.end()):  # A link's target, or a note.
            return super().explicit_construct(match)  # type: ignore[misc]
        return self.comment(match)

    def nested_parse(self, block: StringList, input_offset: int, *rest: Any, **named: Any) -> Any:
        """A block knows its own lines. docutils 0.22 gives a table's cell an offset too many."""
        offset = block.offset(0) if block else input_offset
        return super().nested_parse(block, offset, *rest, **named)  # type: ignore[misc]

    def explicit_list(self, blank_finish: bool) -> None:
        """Leaves the next directive to this state: docutils would copy all later lines."""

    def _directive(self, found: re.Match[str]) -> tuple[list[Directive], bool]:
        block, _, offset, ends_blank = self.state_machine.get_first_known_indented(
            found.end(), strip_top=False
        )
        name = found["name"].lower()
        node = Directive(name=name, substitution=found["substitution"], line=offset + 1)
        node["argument"] = block[0].strip() if block else ""
        lines = _without_options(list(block))
        node["text"], node["title"] = "\n".join(lines), None
        options = (OPTION.match(old) for old, new in zip(block, lines, strict=True) if old != new)
        node["label"] = label_in({o["name"]: o.string[o.end() :].strip() for o in options if o})
        if not (found["substitution"] or name in _UNPARSED or CODE_DIRECTIVES.fullmatch(name)):
            if lines and UNTITLED.fullmatch(name):
                lines[0] = ""
            elif lines and _has_title(name):
                node["title"], lines[0] = lines[0], ""
            self.nested_parse(StringList(lines, items=block.items), offset, node)
        return [node], ends_blank


_STATES = [type(state.__name__, (_State, state), {}) for state in states.state_classes]


def parse(text: str) -> nodes.document:
    settings = frontend.get_default_settings(Parser)
    settings.report_level = settings.halt_level = _SILENT
    settings.auto_id_prefix = "id"  # As in Sphinx.
    document = utils.new_document("", settings)
    lines = [line.expandtabs().rstrip() for line in text.replace("\0", "").split("\n")]
    machine = states.RSTStateMachine(_STATES, "Body")
    try:
        machine.run(lines, document, inliner=_Inliner())  # type: ignore[arg-type]
    finally:
        _State.nested_sm_cache.clear()  # The machines in it would keep the document alive.
    return document


def _has_title(name: str) -> bool:
    return name in TABLES or (is_box(box_name(name)) and not NOTES.fullmatch(name))


def _without_options(lines: list[str]) -> list[str]:
    """Blanks the options, which stand before a directive's first blank line."""
    in_option = False
    for number, line in enumerate(lines[1:], 1):
        if not line:
            break
        in_option = bool(OPTION.match(line)) or (in_option and line.startswith(" "))
        if in_option:
            lines[number] = ""
    return lines
