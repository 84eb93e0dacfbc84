"""The stretch of a passage that shows best why it was found."""

from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate, compress, count, groupby, pairwise
from typing import NamedTuple

from mathgrep.display.markdown import latex_of
from mathgrep.documents.document import CELL_BREAK, LINE_BREAK, Math, Passage
from mathgrep.runtime.regexes import regex
from mathgrep.text.words import WORD

LENGTH = 240
"""A snippet has about this many characters."""
_LONGEST_FORMULA = 120
"""A formula counts as at most this many characters, so that a long one leaves room for words."""
_PIECE = regex(rf"{WORD.pattern}|\s+|.")


class Fragment(NamedTuple):
    content: str | Math
    marked: bool = False

    def __str__(self) -> str:
        return self.content if isinstance(self.content, str) else f"${latex_of(self.content)}$"


def excerpt(passage: Passage, is_marked: Callable[[str | Math], bool]) -> list[Fragment]:
    """The stretch with most marked words and formulas, which stand near its middle."""
    pieces = list(_pieces(passage.parts))
    marked = list(map(is_marked, pieces))
    ends = [0, *accumulate(map(_length, pieces))]
    marks = list(compress(count(), marked)) or [0]
    first = last = marks[0]
    most = left = 0
    for right, mark in enumerate(marks):
        while ends[mark] - ends[marks[left]] > LENGTH:
            left += 1
        if right - left > most:
            most, first, last = right - left, marks[left], mark
    start, end = first, min(last + 1, len(pieces))
    while ends[end] - ends[start] < LENGTH and (start, end) != (0, len(pieces)):
        start, end = max(0, start - 1), min(len(pieces), end + 1)
    before, after = [("…", False)] * (start > 0), [("…", False)] * (end < len(pieces))
    return list(_joined([*before, *zip(pieces[start:end], marked[start:end], strict=True), *after]))


def as_text(fragments: Iterable[Fragment]) -> str:
    """A snippet with its formulas between dollars, and what matched between double stars."""
    return "".join(f"**{one}**" if one.marked else str(one) for one in fragments).strip()


def _pieces(parts: Iterable[str | Math]) -> Iterator[str | Math]:
    for before, part in pairwise(["", *parts]):
        if isinstance(part, Math):
            yield from (" ", part) if isinstance(before, Math) else (part,)
        else:
            yield from _PIECE.findall(part.replace(LINE_BREAK, " ").replace(CELL_BREAK, " | "))


def _length(piece: str | Math) -> int:
    return len(piece) if isinstance(piece, str) else min(len(piece.source), _LONGEST_FORMULA)


def _joined(pieces: list[tuple[str | Math, bool]]) -> Iterator[Fragment]:
    for (kind, marked), run in groupby(pieces, lambda piece: (type(piece[0]), piece[1])):
        contents = [content for content, _ in run]
        for content in ["".join(map(str, contents))] if kind is str else contents:
            yield Fragment(content, marked)
