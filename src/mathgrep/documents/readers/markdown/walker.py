"""Turns the blocks of masked Markdown into passages."""

import html
import re
from collections.abc import Iterator
from typing import Any

from markdown_it.token import Token

from mathgrep.documents.readers.addresses import tex_in_address
from mathgrep.documents.readers.delimiters import Delimited, formulas_in
from mathgrep.documents.readers.directives import equations_in
from mathgrep.documents.readers.markdown.masking import Formula, Masked
from mathgrep.documents.readers.markdown.syntax import (
    MAX_DEPTH,
    PARSER,
    count_options,
    fence_of,
    without_extensions,
)
from mathgrep.documents.readers.passages import Passages

_HAS_MARKUP = re.compile(r"[\\`*_\[<&~]")
_DEFINITION = re.compile(r"\\(?:(?:re)?newcommand|providecommand|def|DeclareMathOperator)\b")
_TAG = re.compile(r"<(/?)([a-zA-Z][a-zA-Z\d]*)")
_HIDDEN_TAGS = frozenset({"code", "pre", "script", "style", "svg", "nav"})
_DIVIDING_TAGS = re.compile(r"p|div|li|tr|h[1-6]|d[td]|summary|blockquote|(?:fig)?caption")
_SPACING_TAGS = frozenset({"br", "td", "th"})
_ENTITY = re.compile(r"&(?:lt|gt|amp);")
_SENTENCE_ENDS = tuple(".!?。！？")

_Part = str | Formula | None
"""A part is words or a formula, or None for a break between two passages."""


class Walker:
    def __init__(self, masked: Masked, passages: Passages) -> None:
        self.title: str | None = None
        """The first heading."""
        self._masked = masked
        self._passages = passages
        self._links: dict[str, Any] = {}
        self._ending = ""
        """The passage's last character, which decides whether a display continues it."""
        self._after_display = False

    def blocks(self, text: str, offset: int = 0, depth: int = 0) -> None:
        """Reads a piece of the masked text that begins `offset` lines into it."""
        previous = ""
        for token in PARSER.parse(text, self._links):
            row = offset + token.map[0] if token.map else offset
            if token.type == "inline":
                self._inline(token.content, row, previous)
            elif token.type == "html_block":
                self._end()
                self._add([_unescaped(part) for part in self._parts(token.content)], row)
                self._end()
            elif token.type == "fence":
                self._fence(token, row, depth)
            elif not token.type.startswith(("paragraph", "td", "th_")):
                self._end()
            previous = token.type

    def _inline(self, text: str, row: int, opener: str) -> None:
        if _DEFINITION.match(text):  # Pandoc accepts definitions outside formulas.
            self._passages.define(self._masked.restored(text))
            return
        parts = list(self._parts(text))
        if opener == "paragraph_open":
            self._paragraph(parts, row)
        elif opener in ("td_open", "th_open"):
            self._add([*parts, " "], row)
        else:
            self._end()
            self._add(parts, row)
            self._end()
            if opener == "heading_open" and not self.title:
                written = (p.written if isinstance(p, Formula) else p or " " for p in parts)
                self.title = " ".join("".join(written).split()) or None

    def _paragraph(self, parts: list[_Part], row: int) -> None:
        """Adds a paragraph. It joins the previous passage if only a display divides them."""
        shown = [part for part in parts if part and not (isinstance(part, str) and part.isspace())]
        if not shown:
            return
        first, last = shown[0], shown[-1]
        if self._after_display:
            continues = self._ending == "," or (
                isinstance(first, str) and _continues_sentence(first)
            )
        else:
            continues = isinstance(first, Formula) and first.is_displayed
        if continues and self._ending and self._ending not in _SENTENCE_ENDS:
            self._passages.words("\n", None)
        else:
            self._end()
        self._add(parts, row)
        self._after_display = isinstance(last, Formula) and last.is_displayed
        self._ending = (last.span.source if isinstance(last, Formula) else last).rstrip()[-1:]

    def _fence(self, token: Token, row: int, depth: int) -> None:
        content, argument = fence_of(token.markup, token.info)
        if content == "code" or depth == MAX_DEPTH:
            self._end()
            return
        lines = token.content.split("\n")
        options = count_options(lines)
        body, body_row = "\n".join(lines[options:]), row + 1 + options
        if content == "prose":
            self._inline(argument, row, "")
            self.blocks(body, body_row, depth + 1)
            self._end()
        elif content == "math":
            self._equations(argument, row, split=False)
            self._equations(body, body_row, split="{" in token.info)
        else:
            self._passages.define(self._masked.restored(body))
            self._add([part for part in self._masked.parts(body) if isinstance(part, Formula)], row)

    def _equations(self, text: str, row: int, *, split: bool) -> None:
        """Adds a math fence. With `split` (MyST), blank lines separate its formulas."""
        if text := self._masked.restored(text).rstrip():
            for source, line in equations_in(text, self._masked.lines[row], split=split):
                self._paragraph([Formula(_whole(source), line, f"$${source}$$")], row)

    def _parts(self, text: str) -> Iterator[_Part]:
        """The words and formulas of inline text."""
        text = without_extensions(text)
        if _HAS_MARKUP.search(text):
            yield from self._shown(PARSER.inline.parse(text, PARSER, self._links, []))
        else:
            yield from self._masked.parts(text)

    def _shown(self, tokens: list[Token]) -> Iterator[_Part]:
        hidden = None
        for token in tokens:
            if token.type == "html_inline":
                tag = _TAG.match(token.content)
                closes, name = (tag[1], tag[2].lower()) if tag else ("", "")
                if hidden:
                    hidden = None if closes and name == hidden else hidden
                elif name in _HIDDEN_TAGS and not closes:
                    hidden = name
                elif name in _SPACING_TAGS:
                    yield " "
                elif _DIVIDING_TAGS.fullmatch(name):
                    yield None
            elif hidden:
                continue
            elif token.type == "image":
                # A formula's picture is still here only if its address is given by reference.
                if tex := tex_in_address(str(token.attrs["src"])):
                    yield Formula(Delimited(0, 0, tex), None, f"${tex}$")
                else:
                    yield from self._shown(token.children or [])
            elif token.type == "code_inline":
                yield self._masked.restored(token.content)
            elif token.type.endswith("break"):
                yield "\n"
            else:
                yield from self._masked.parts(token.content)

    def _add(self, parts: list[_Part], row: int) -> None:
        line = self._masked.lines[row]
        for part in parts:
            if part is None:
                self._end()
            elif isinstance(part, str):
                self._passages.words(part, line)
                line += part.count("\n")
            else:
                line = part.line or line
                self._passages.formula(part.span.source, part.span.notation, line)
                line += part.written.count("\n")

    def _end(self) -> None:
        self._passages.end()
        self._ending = ""


def _whole(source: str) -> Delimited:
    """Returns a fence's formula without the dollars that people often add around it."""
    span = next(formulas_in(source), None)
    return span if span and span[:2] == (0, len(source)) else Delimited(0, len(source), source)


def _continues_sentence(words: str) -> bool:
    """Whether the words can continue a sentence, because they do not begin with a capital."""
    return not words.lstrip()[0].isupper()


def _unescaped(part: _Part) -> _Part:
    """Decodes the entities in a formula within HTML, as a browser does before MathJax reads it."""
    if not isinstance(part, Formula) or part.span.notation == "mathml":
        return part
    source = _ENTITY.sub(lambda entity: html.unescape(entity[0]), part.span.source)
    return part._replace(span=part.span._replace(source=source))
