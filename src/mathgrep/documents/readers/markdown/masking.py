"""Replaces each formula with a placeholder, before the text is parsed as Markdown.

Code blocks are not known yet. Their dollars may be masked too, and then vanish with the block; all
that matters here is that no formula begins in code and ends outside it.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mathgrep.documents.readers.delimiters import Span, formulas_in

# Unicode keeps these two for a program's own use, and Markdown's entities cannot spell them.
_OPEN, _CLOSE = "\ufdd0", "\ufdd1"
_MARK = re.compile(rf"{_OPEN}(\d+){_CLOSE}")

_BARRIER = re.compile(
    r"""
    ^ [ \t>]*+ (?: (?:[-*+]|\d++[.)]) [ ]++ )? (?: `{3,}+ [^`\n]*+ $ | ~{3} | :{3} )
    | \$` (?P<github> [^`]++ ) `\$
    | (?: \{math\} | :math: ) ` (?P<role> [^`]++ ) `
    | (?<![\\`]) (?P<ticks> `{1,4}+ ) (?!`)  # A code span, which ends within its block.
      (?: [^`\n]++ | \n (?! [ \t>]*+ (?:\n|```|~~~) ) | `++ )+? (?P=ticks) (?!`)
    | \\\\\( (?P<inline> (?: (?!\\\\[()]) [^`$\n] )++ ) \\\\\)
    | \\\\\[ (?P<display> (?: (?!\\\\[\[\]]|\n\n) [^`$] )++ ) \\\\\]
    | (?P<address> https?:// [^\s<>(){}$]*+ (?: (?<=[/?&=]) \$ [^\s<>(){}$]*+ )*+ )
    | <!-- | --> (?=[ ]*+$) | </? (?:code|pre|script|style) \b
    """,
    re.VERBOSE | re.MULTILINE,
)
_ESCAPED_BRACKETS = re.compile(
    r"\\\[[\w ,.@-]*+\\\] | \\\((?=[^\W\d_]{3})[\w ,.-]*+\\\)", re.VERBOSE
)
"""Matches brackets that are only escaped for Markdown, as in `[1]` or `(see above)`."""
_QUOTED = re.compile(r"[ \t]*+(?:(?:[-*+]|\d++[.)]) ++)?((?:>[ \t]*+)*+)")


class Formula(NamedTuple):
    span: Span
    line: int
    written: str
    """The formula as it was written, with its delimiters."""

    @property
    def is_displayed(self) -> bool:
        return self.written.startswith(("$$", r"\[", r"\\[", r"\begin"))


class Masked:
    def __init__(self, text: str, line: int) -> None:
        self.formulas: list[Formula] = []
        self.lines = [line]
        """For each line of the masked text, the line of the file where it begins."""
        text = text.replace(_OPEN, "").replace(_CLOSE, "")
        kept: list[str] = []
        position = depth = 0
        for span in _spans(text):
            before, written = text[position : span.start], text[span.start : span.end]
            line = self._count_lines(before, line)
            if not kept or "\n" in before:
                depth = _quote_depth(before.rpartition("\n")[2])
            if depth and "\n" in written:
                span, written = _unquoted(span, written, depth)
            kept += before, f"{_OPEN}{len(self.formulas)}{_CLOSE}"
            self.formulas.append(Formula(span, line, written))
            line, position = line + written.count("\n"), span.end
        self._count_lines(text[position:], line)
        self.text = "".join(kept) + text[position:]

    def parts(self, text: str) -> Iterator[str | Formula]:
        """The words and formulas in a piece of the masked text."""
        for index, part in enumerate(_MARK.split(text)):
            if part:
                yield self.formulas[int(part)] if index % 2 else part

    def restored(self, text: str) -> str:
        """A piece of the masked text as it was written."""
        return "".join(part if isinstance(part, str) else part.written for part in self.parts(text))

    def _count_lines(self, text: str, line: int) -> int:
        last = line + text.count("\n")
        self.lines += range(line + 1, last + 1)
        return last


def _spans(text: str) -> Iterator[Span]:
    position = 0
    for barrier in _BARRIER.finditer(text):
        if barrier["address"] and "$" not in barrier[0]:
            continue
        yield from _delimited(text, position, barrier.start())
        position = barrier.end()
        if source := barrier["github"] or barrier["role"]:
            yield Span(*barrier.span(), source)
        elif source := barrier["inline"] or barrier["display"]:
            # An author who doubles the delimiters' backslashes escapes the formula too.
            yield Span(*barrier.span(), re.sub(r"\\([\\_*])", r"\1", source))
    yield from _delimited(text, position, len(text))


def _delimited(text: str, start: int, end: int) -> Iterator[Span]:
    for span in formulas_in(text[start:end]):
        if not _ESCAPED_BRACKETS.match(text, start + span.start):
            yield Span(start + span.start, start + span.end, span.source, span.notation)


def _quote_depth(line: str) -> int:
    quoted = _QUOTED.match(line)
    return quoted[1].count(">") if quoted else 0


def _unquoted(span: Span, written: str, depth: int) -> tuple[Span, str]:
    """Strips the `>` signs of a block quote from a formula of several lines."""
    signs = re.compile(rf"\n(?:[ \t]*+>){{1,{depth}}}")
    begins_line = "\n" in written.partition(span.source)[0]
    source = signs.sub("\n", "\n" * begins_line + span.source).strip()
    return span._replace(source=source), signs.sub("\n", written)
