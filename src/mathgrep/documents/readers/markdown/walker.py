"""Turns the blocks of masked Markdown into passages."""

import re
from collections import deque

from markdown_it.token import Token

from mathgrep.documents.document import CELL_BREAK, Math
from mathgrep.documents.readers.boxes import add_caption, add_heading, is_box
from mathgrep.documents.readers.delimiters import formulas_in
from mathgrep.documents.readers.directives import box_name, equations_in, is_listing
from mathgrep.documents.readers.markdown.fences import Fence, fence_of
from mathgrep.documents.readers.markdown.inline import Inlines
from mathgrep.documents.readers.markdown.masking import Masked
from mathgrep.documents.readers.markdown.nesting import Nesting
from mathgrep.documents.readers.markdown.running import add_text, without_tags
from mathgrep.documents.readers.markdown.syntax import MAX_DEPTH, PARSER
from mathgrep.documents.readers.markers import BULLET
from mathgrep.documents.readers.parts import Label, Part, is_shown, write
from mathgrep.documents.readers.structure.drafts import Break
from mathgrep.documents.readers.structure.titles import title_of

_DEFINITION = re.compile(r"\\(?:(?:re)?newcommand|providecommand|def|DeclareMathOperator)\b")
_CALLOUT = re.compile(r"\[!(?P<name>[\w-]++)[^\]\n]*+\][+-]?(?!\S)[ \t]*+(?P<title>.*+)\n?")
_TABLE_CAPTION = re.compile(r"(?:[Tt]able)?:(?![\w-]++:|:)")
_LABEL_OF_LAST = re.compile(r":label:|\^[a-zA-Z\d-]++\Z")
"""The labels of d2l and Obsidian follow what they label. Those of MyST and HTML go before it."""
_CONTAINERS = ("blockquote", "list_item", "container", "table")


class Walker:
    def __init__(self, masked: Masked, nesting: Nesting) -> None:
        self.title: str | None = None
        """The first heading."""
        self._masked, self._nesting, self._passages = masked, nesting, nesting.passages
        self._inlines = Inlines(masked)
        self._numbers: list[int] = []
        """For each open list, the number of its next item."""

    def blocks(self, text: str, offset: int = 0, depth: int = 0, *, as_table: bool = False) -> None:
        """Reads a piece of the masked text that begins `offset` lines into it."""
        tokens, previous = deque(PARSER.parse(text, self._inlines.links)), ""
        while tokens:
            token = tokens.popleft()
            row = offset + token.map[0] if token.map else offset
            line = self._masked.lines[min(row, len(self._masked.lines) - 1)]
            name, _, edge = token.type.rpartition("_")
            if name in _CONTAINERS and edge == "open":
                self._nesting.level += 1
            elif name in _CONTAINERS:
                self._nesting.leave()
            match token.type:
                case "paragraph_open":
                    text, _ = tokens.popleft().content, tokens.popleft()
                    beside = previous, tokens[0].type if tokens else ""
                    self._paragraph(text, line, "table_close" in beside or "table_open" in beside)
                case "heading_open":
                    self._heading(tokens.popleft().content, int(token.tag[1]), line)
                case "html_block":
                    add_text(self._nesting, self._inlines.html(token.content, line), line)
                case "fence":
                    self._fence(token, row, depth)
                case "code_block":
                    self._passages.omitted("code")
                case "div":
                    self._div(token, tokens, line)
                case "blockquote_open":
                    self._callout(tokens, line)
                case "container_open":
                    self._open(Fence("prose", token.info, token.content), line)
                case "table_open":
                    self._table(line)
                case "tr_open":
                    self._row(tokens, "tr_close", offset, line)
                case "list_item_open" if as_table:
                    self._row(tokens, "list_item_close", offset, line, token.level)
                    self._nesting.leave()
                case _ if "list" in name:
                    self._list(token)
            previous = token.type

    def _parts(self, text: str, line: int) -> list[Part]:
        return without_tags(self._inlines.parts(text, line)) if text else []

    def _open(self, fence: Fence, line: int, closer: str = "") -> None:
        self._nesting.open(fence, self._parts(fence.argument, line), line, closer)

    def _paragraph(self, text: str, line: int, is_beside_table: bool) -> None:
        if _DEFINITION.match(text):  # Pandoc accepts definitions outside formulas.
            self._passages.define(self._masked.restored(text))
        elif is_beside_table and (mark := _TABLE_CAPTION.match(text)):
            add_caption(self._passages, self._parts(text[mark.end() :], line), line, "Table")
        else:
            parts = self._inlines.parts(text, line)
            if _LABEL_OF_LAST.match(text) and isinstance(label := parts[0] if parts else "", Label):
                self._passages.label_last(label.name)
                del parts[0]
            add_text(self._nesting, parts, line)

    def _heading(self, text: str, level: int, line: int) -> None:
        parts = self._parts(text, line)
        add_heading(self._passages, [*parts, *self._nesting.labels()], level, line)
        self._passages.item("", len(self._numbers))
        if not self.title and any(map(is_shown, parts)):
            self.title = title_of(p for p in parts if isinstance(p, str | Math))

    def _list(self, token: Token) -> None:
        if token.type == "list_item_open":
            is_numbered = token.markup in ".)"
            marker = f"{self._numbers[-1]}{token.markup}" if is_numbered else BULLET
            self._numbers[-1] += 1
            self._passages.item(marker, len(self._numbers))
        elif token.nesting > 0:
            self._numbers.append(int(token.attrs.get("start", 1)))
        elif token.type != "list_item_close":
            self._numbers.pop()
            self._passages.item("", len(self._numbers))

    def _table(self, line: int) -> None:
        if not ((block := self._passages.block) and block.kind == "table"):
            self._open(Fence("prose", "table"), line)

    def _row(
        self, tokens: deque[Token], closer: str, offset: int, line: int, level: int | None = None
    ) -> None:
        """Adds a table's row, or the item of a `list-table` that stands for one."""
        parts: list[Part] = []
        while (token := tokens.popleft()).type != closer or level not in (None, token.level):
            if token.type in ("td_open", "th_open") or (
                token.type == "list_item_open" and token.level - 2 == level
            ):
                parts.append(Break(CELL_BREAK))
            elif token.type in ("inline", "html_block"):
                parts += *self._parts(token.content, line), " "
            elif token.type == "fence" and token.map:
                fence = fence_of(token.markup, token.info, token.content)
                parts += self._formulas(fence, token, offset + token.map[0])
        write(self._passages, parts[parts[:1] == [Break(CELL_BREAK)] :], line)
        self._passages.end()

    def _callout(self, tokens: deque[Token], line: int) -> None:
        """Opens the box that a quote's first line asks for, as in `> [!tip] Title`."""
        if tokens[0].type == "paragraph_open" and (found := _CALLOUT.match(tokens[1].content)):
            name = found["name"].lower()
            self._open(Fence("prose", name if is_box(name) else "aside", found["title"]), line)
            tokens[1].content = tokens[1].content[found.end() :]
            if tokens[0].map and tokens[1].content:
                tokens[0].map = [tokens[0].map[0] + 1, tokens[0].map[1]]

    def _div(self, token: Token, following: deque[Token], line: int) -> None:
        fence = fence_of(token.markup, token.info, token.content)
        if not token.info.strip():
            self._nesting.close(":::")
            return
        takes_heading = is_box(box_name(fence.name)) and not (fence.argument or fence.is_directive)
        if takes_heading and following and following[0].type == "heading_open":
            _, title, _ = (following.popleft() for _ in range(3))  # As in Quarto.
            fence = fence._replace(argument=title.content)
        self._open(fence, line, ":::")

    def _fence(self, token: Token, row: int, depth: int) -> None:
        fence, line = fence_of(token.markup, token.info, token.content), self._masked.lines[row]
        if fence.content == "code" or depth == MAX_DEPTH:
            if token.markup != "%%" and is_listing(fence.name):
                self._passages.omitted("figure" if fence.name == "image" else "code")
            if fence.argument:
                labels = [Label(fence.label)] if fence.label else []
                add_caption(self._passages, [*labels, *self._parts(fence.argument, line)], line)
        elif fence.content != "prose":
            write(self._passages, self._formulas(fence, token, row), line)
            self._passages.end()
        elif fence.name.endswith("-end"):
            self._nesting.close("-end")
        elif fence.name.endswith("-start"):
            self._open(fence, line, "-end")
            self.blocks(_body(fence, token), row + 1 + fence.options, depth + 1)
        else:
            self._nesting.level += 1
            self._open(fence, line)
            body, as_table = _body(fence, token), fence.name == "list-table"
            self.blocks(body, row + 1 + fence.options, depth + 1, as_table=as_table)
            self._nesting.leave()

    def _formulas(self, fence: Fence, token: Token, row: int) -> list[Part]:
        """The formulas in a fence. In MyST's `math`, blank lines separate them."""
        body = _body(fence, token)
        if fence.content == "tex":
            self._passages.define(self._masked.restored(body))
        if fence.content != "math":
            found = self._masked.parts(body) if fence.content != "code" else ()
            return [part for part in found if isinstance(part, Math)]
        label = fence.label or next((one.name for one in self._nesting.labels()), None)
        parts: list[Part] = []
        for text, at in (fence.argument, row), (body, row + 1 + fence.options):
            if written := self._masked.restored(text).rstrip():
                first = self._masked.lines[at]
                for source, line in equations_in(written, first, split=fence.is_directive):
                    parts += _displayed(source, line, None if parts else label), " "
        return parts


def _body(fence: Fence, token: Token) -> str:
    return "\n".join(token.content.split("\n")[fence.options :])


def _displayed(source: str, line: int, label: str | None) -> Math:
    """Returns a fence's formula without the dollars that people often add around it."""
    span = next(formulas_in(source), None)
    if span and span[:2] == (0, len(source)):
        return Math(span.source, span.notation, line, display=True, label=label)
    return Math(source, line=line, display=True, label=label)
