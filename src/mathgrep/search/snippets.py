"""The stretch of a passage that shows best why it was found."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate, groupby
from typing import NamedTuple

from mathgrep.context.reading import parse
from mathgrep.context.words import WORD
from mathgrep.document import Math, Passage

LENGTH = 240
"""Characters, roughly."""
_LONGEST_FORMULA = 120
"""What a formula counts towards the length at most, so that a long one still has some words."""
_PIECE = re.compile(rf"{WORD.pattern}|\s+|.")


class Fragment(NamedTuple):
    content: str | Math
    marked: bool = False

    def __str__(self) -> str:
        if isinstance(self.content, str):
            return self.content
        return f"${' '.join(parse(self.content).latex.split())}$"


def excerpt(passage: Passage, is_marked: Callable[[str | Math], bool]) -> list[Fragment]:
    """The stretch with most marked words and formulas, which stand near its middle."""
    pieces = [Fragment(piece, is_marked(piece)) for piece in _pieces(passage.parts)]
    ends = [0, *accumulate(map(_length, pieces))]
    marks = [at for at, piece in enumerate(pieces) if piece.marked] or [0]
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
    before, after = [Fragment("…")] * (start > 0), [Fragment("…")] * (end < len(pieces))
    return list(_joined([*before, *pieces[start:end], *after]))


def as_text(fragments: Iterable[Fragment]) -> str:
    """With formulas between dollars, and what matched between double stars."""
    return "".join(f"**{one}**" if one.marked else str(one) for one in fragments).strip()


def _pieces(parts: Iterable[str | Math]) -> Iterator[str | Math]:
    for part in parts:
        if isinstance(part, Math):
            yield part
        else:
            yield from (" " if piece.isspace() else piece for piece in _PIECE.findall(part))


def _length(piece: Fragment) -> int:
    content = piece.content
    return len(content) if isinstance(content, str) else min(len(content.source), _LONGEST_FORMULA)


def _joined(pieces: list[Fragment]) -> Iterator[Fragment]:
    runs = groupby(pieces, lambda piece: (isinstance(piece.content, str), piece.marked))
    for (is_text, marked), run in runs:
        yield from [Fragment("".join(map(str, run)), marked)] if is_text else run
