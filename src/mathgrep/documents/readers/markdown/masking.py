"""Replaces each formula with a placeholder, before the text is parsed as Markdown."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mathgrep.documents.document import Math
from mathgrep.documents.readers.delimiters import Delimited
from mathgrep.documents.readers.markdown.spans import spans_in
from mathgrep.documents.readers.parts import Part

# Unicode keeps these two for a program's own use, and Markdown's entities cannot spell them.
_OPEN, _CLOSE = "\ufdd0", "\ufdd1"
_MARK = re.compile(rf"{_OPEN}(\d+){_CLOSE}")

_DISPLAYED = re.compile(r"\\\\\[|\{[{%][^}]*?(?:display(?!=\W?false)|\}\n)")
"""Matches the displays that only Markdown has: doubled backslashes, and shortcodes."""
_OPENS_A_LINE = re.compile(r"(?:\$\$?|\\\\?[(\[]|\{[{%][^}]*+\}\}?)[ \t]*+\n")
_QUOTED = re.compile(r"[ \t]*+(?:(?:[-*+]|\d++[.)]) ++)?((?:>[ \t]*+)*+)")
_LABEL = re.compile(
    r"""
    [ ]++ \( (?: (?P<number> \d++ (?:\.\d++)*+ [a-z]? ) | (?P<myst> [\w:.-]++ ) ) \) (?=[ ]*+$)
    | (?= [\s*)\].,]*+ :eqlabel:` (?P<d2l> [^`]++ ) `
        | \s*+ \{ [ ]*+ \# (?P<pandoc> [^\s{}]++ ) )
    """,
    re.VERBOSE | re.MULTILINE,
)
"""Matches the label or number after a display. What is not consumed here is dropped as markup."""


class Hidden(NamedTuple):
    """What a placeholder stands for."""

    parts: tuple[Part, ...]
    written: str
    """The text as it was written, such as a formula with its delimiters."""


class Masked:
    def __init__(self, text: str, line: int, *, runs_code: bool) -> None:
        self._hidden: list[Hidden] = []
        self.lines = [line]
        """For each line of the masked text, the line of the file where it begins."""
        text = text.replace(_OPEN, "").replace(_CLOSE, "")
        kept: list[str] = []
        position = depth = line_start = 0
        for span in spans_in(text, runs_code=runs_code):
            before, written = text[position : span.start], text[span.start : span.end]
            line = self._count_lines(before, line)
            if not kept or "\n" in before:
                line_start = position + before.rfind("\n") + 1
                depth = _quote_depth(before.rpartition("\n")[2])
            if depth and "\n" in written:
                span, written = _unquoted(span, written, depth)
            is_display = span.display or bool(_DISPLAYED.match(written))
            position, label, number = span.end, None, None
            if is_display and (after := _LABEL.match(text, position)):
                label, number = after["myst"] or after["d2l"] or after["pandoc"], after["number"]
                position, written = after.end(), written + after[0]
            column = span.start - line_start + 1
            math = Math(span.source, span.notation, line, None, column, is_display, label, number)
            kept += before, self.hide(written, math)
            if breaks := written.count("\n"):
                line, line_start = line + breaks, text.rfind("\n", 0, position) + 1
        self._count_lines(text[position:], line)
        self.text = "".join(kept) + text[position:]

    def hide(self, written: str, *parts: Part) -> str:
        """Returns a placeholder for the parts."""
        self._hidden.append(Hidden(parts, written))
        return f"{_OPEN}{len(self._hidden) - 1}{_CLOSE}"

    def parts(self, text: str) -> Iterator[Part]:
        """The words of a piece of the masked text, and what its placeholders stand for."""
        for index, part in enumerate(_MARK.split(text)):
            if index % 2:
                yield from self._hidden[int(part)].parts
            elif part:
                yield part

    def restored(self, text: str) -> str:
        """A piece of the masked text as it was written."""
        return _MARK.sub(lambda mark: self._hidden[int(mark[1])].written, text)

    def _count_lines(self, text: str, line: int) -> int:
        last = line + text.count("\n")
        self.lines += range(line + 1, last + 1)
        return last


def _quote_depth(line: str) -> int:
    quoted = _QUOTED.match(line)
    return quoted[1].count(">") if quoted else 0


def _unquoted(span: Delimited, written: str, depth: int) -> tuple[Delimited, str]:
    """Strips the `>` signs of a block quote from a formula of several lines."""
    signs = re.compile(rf"\n(?:[ \t]*+>){{1,{depth}}}")
    begins_line = bool(_OPENS_A_LINE.match(written))
    source = signs.sub("\n", "\n" * begins_line + span.source).strip()
    return span._replace(source=source), signs.sub("\n", written)
