"""Turns the running text of masked Markdown into parts."""

import html
import re
from collections.abc import Iterator
from typing import Any, NamedTuple
from urllib.parse import unquote

from markdown_it.token import Token
from msgspec.structs import replace

from mathgrep.documents.document import CELL_BREAK, Math, SpanRole
from mathgrep.documents.readers import typography
from mathgrep.documents.readers.addresses import tex_in_address
from mathgrep.documents.readers.markdown.extensions import without_extensions
from mathgrep.documents.readers.markdown.masking import Masked
from mathgrep.documents.readers.markdown.syntax import PARSER
from mathgrep.documents.readers.parts import Label, Omitted, Part, spanned
from mathgrep.documents.readers.structure.drafts import Break, Edge, Reference

_HAS_MARKUP = re.compile(r"[\\`*_\[<&~]")
_TAG = re.compile(r"<(/?)([a-zA-Z][a-zA-Z\d]*)")
_ID = re.compile(r"""\s(?:id|name)\s*+=\s*+["']?([^\s"'<>\ufdd0]++)""")
_HIDDEN_TAGS = frozenset({"code", "pre", "script", "style", "svg", "nav"})
_DIVIDING_TAGS = re.compile(
    r"p|div|li|tr|h[1-6]|d[td]|summary|blockquote|(?:fig)?caption|table|details"
)
_ROLES: dict[str, SpanRole] = {
    "strong": "strong",
    "b": "strong",
    "em": "emphasis",
    "i": "emphasis",
    "dfn": "term",
}
_ENTITY = re.compile(r"&(?:lt|gt|amp);")


class Tag(NamedTuple):
    """A tag of HTML that divides passages. The tag "figure" encloses a picture's description."""

    name: str
    closes: bool


class Inlines:
    def __init__(self, masked: Masked) -> None:
        self.links: dict[str, Any] = {}
        """The parser's record of the addresses that are given by reference."""
        self._masked = masked

    def parts(self, text: str, line: int) -> list[Part | Tag]:
        text = without_extensions(text, self._masked)
        if not (_HAS_MARKUP.search(text) or typography.is_kept()):
            return list(self._masked.parts(text))
        parts: list[Part | Tag] = []
        counted = 0
        for part in self._shown(PARSER.inline.parse(text, PARSER, self.links, [])):
            if isinstance(part, Math) and part.line is None:
                line, counted = line_after(parts[counted:], line), len(parts)
                parts.append(replace(part, line=line))
            else:
                parts.append(part)
        return parts

    def html(self, text: str, line: int) -> list[Part | Tag]:
        """Decodes the entities in formulas too, as a browser does before MathJax reads them."""
        return [
            replace(part, source=_ENTITY.sub(lambda entity: html.unescape(entity[0]), part.source))
            if isinstance(part, Math) and part.notation == "latex"
            else part
            for part in self.parts(text, line)
        ]

    def _shown(self, tokens: list[Token]) -> Iterator[Part | Tag]:
        hidden = None
        for at, token in enumerate(tokens):
            if token.type == "html_inline":
                tag = _TAG.match(token.content)
                closes, name = (bool(tag[1]), tag[2].lower()) if tag else (False, "")
                if hidden:
                    hidden = None if closes and name == hidden else hidden
                elif name in _HIDDEN_TAGS and not closes:
                    hidden = name
                    if name in ("pre", "svg"):
                        yield Omitted("code" if name == "pre" else "figure")
                elif name:
                    yield from _tag(name, token.content, closes=closes)
            elif hidden:
                continue
            elif token.type == "image":
                yield from self._image(token)
            elif token.type == "code_inline":
                yield from spanned("code", [self._masked.restored(token.content)])
            elif token.type == "link_open":
                yield from _link(str(token.attrs["href"]), tokens[at + 1].type == "link_close")
            elif token.type == "link_close":
                yield Edge("reference", False)
            elif token.tag in _ROLES:
                yield Edge(_ROLES[token.tag], token.nesting > 0)
            elif token.type.endswith("break"):
                yield typography.mark(typography.NEW_LINE, "\n")
            else:
                yield from self._masked.parts(token.content)

    def _image(self, token: Token) -> Iterator[Part | Tag]:
        # A formula's picture is still here only if its address is given by reference.
        if tex := tex_in_address(str(token.attrs["src"])):
            yield Math(tex)
        else:
            yield from (Tag("figure", False), *self._shown(token.children or []))
            yield from (Omitted("figure"), Tag("figure", True))


def line_after(parts: list[Part | Tag], line: int) -> int:
    """The line on which the parts end, if they begin on this one."""
    for part in parts:
        if isinstance(part, str):
            line += part.count("\n")
        elif isinstance(part, Math):
            line = (part.line or line) + part.source.count("\n")
    return line


def _tag(name: str, written: str, *, closes: bool) -> Iterator[Part | Tag]:
    if name in _ROLES:
        yield Edge(_ROLES[name], not closes)
    elif name in ("td", "th"):
        yield " " if closes else Break(CELL_BREAK)
    elif name == "br":
        yield typography.mark(typography.NEW_LINE, " ")
    elif name in ("sup", "sub"):
        script = typography.RAISED if name == "sup" else typography.LOWERED
        yield typography.mark(typography.LEVEL if closes else script)
    elif name == "img":
        yield Omitted("figure")
    elif _DIVIDING_TAGS.fullmatch(name):
        yield Tag(name, closes)
    if named := _ID.search(written):
        yield Label(named[1])


def _link(address: str, is_empty: bool) -> Iterator[Part]:
    """A link within the document is a reference. In MyST, one without words may omit the `#`."""
    target = unquote(address.removeprefix("#"))
    if target.isprintable() and target:
        if is_empty and "/" not in target:
            yield Reference(target, True)
        elif address.startswith("#"):
            yield Edge("reference", True, target)
