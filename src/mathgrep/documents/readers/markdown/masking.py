"""Replaces each formula with a placeholder, before the text is parsed as Markdown."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mathgrep.documents.readers.delimiters import Delimited
from mathgrep.documents.readers.markdown.spans import spans_in

# Unicode keeps these two for a program's own use, and Markdown's entities cannot spell them.
_OPEN, _CLOSE = "\ufdd0", "\ufdd1"
_MARK = re.compile(rf"{_OPEN}(\d+){_CLOSE}")

_DISPLAYED = re.compile(r"\$\$|\\\\?\[|\\begin|\{[{%][^}]*?(?:display(?!=\W?false)|\}\n)")
_OPENS_A_LINE = re.compile(r"(?:\$\$?|\\\\?[(\[]|\{[{%][^}]*+\}\}?)[ \t]*+\n")
_QUOTED = re.compile(r"[ \t]*+(?:(?:[-*+]|\d++[.)]) ++)?((?:>[ \t]*+)*+)")


class Formula(NamedTuple):
    span: Delimited
    line: int | None
    """The line in the file, or None if it is that of the words before it."""
    written: str
    """The formula as it was written, with its delimiters."""

    @property
    def is_displayed(self) -> bool:
        return bool(_DISPLAYED.match(self.written))


class Masked:
    def __init__(self, text: str, line: int, *, runs_code: bool) -> None:
        self.formulas: list[Formula] = []
        self.lines = [line]
        """For each line of the masked text, the line of the file where it begins."""
        text = text.replace(_OPEN, "").replace(_CLOSE, "")
        kept: list[str] = []
        position = depth = 0
        for span in spans_in(text, runs_code=runs_code):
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


def _quote_depth(line: str) -> int:
    quoted = _QUOTED.match(line)
    return quoted[1].count(">") if quoted else 0


def _unquoted(span: Delimited, written: str, depth: int) -> tuple[Delimited, str]:
    """Strips the `>` signs of a block quote from a formula of several lines."""
    signs = re.compile(rf"\n(?:[ \t]*+>){{1,{depth}}}")
    begins_line = bool(_OPENS_A_LINE.match(written))
    source = signs.sub("\n", "\n" * begins_line + span.source).strip()
    return span._replace(source=source), signs.sub("\n", written)
