"""Finds where two formulas are written differently."""

from collections.abc import Callable, Hashable, Iterator
from difflib import SequenceMatcher

from mathgrep.formula.layout import Box, Row
from mathgrep.formula.parts import Part

Pair = tuple[Part, Part]


def between(first: Row, second: Row) -> tuple[list[Part], list[Part]]:
    """Returns the parts of each layout that have no counterpart in the other."""
    pairs = list(_unlike(first, second))
    return [one for one, _ in pairs if one.layout], [one for _, one in pairs if one.layout]


def _unlike(first: Row, second: Row) -> Iterator[Pair]:
    """Equal boxes are paired first. Of the rest, two fractions or two powers are looked into."""
    for is_equal, *rest in _aligned(Part(first, 0, len(first)), Part(second, 0, len(second)), _all):
        if is_equal:
            continue
        for is_alike, left, right in _aligned(rest[0], rest[1], _frame):
            if not is_alike:
                yield left, right
                continue
            for one, other in zip(left.layout, right.layout, strict=True):
                for rows in zip(one.rows, other.rows, strict=True):
                    yield from _unlike(*rows)


def _aligned(
    left: Part, right: Part, key: Callable[[Box], Hashable]
) -> Iterator[tuple[bool, Part, Part]]:
    """Cuts two parts into stretches that face each other, and tells whether their keys agree."""
    keys = [*map(key, left.layout)], [*map(key, right.layout)]
    for change, start, end, other_start, other_end in SequenceMatcher(None, *keys).get_opcodes():
        yield change == "equal", _cut(left, start, end), _cut(right, other_start, other_end)


def _cut(part: Part, start: int, end: int) -> Part:
    return Part(part.row, part.start + start, part.start + end)


def _frame(box: Box) -> Hashable:
    """What a box looks like without its contents."""
    return (box.role, box.text, len(box.rows)) if box.rows else box.text


def _all(box: Box) -> Hashable:
    return _frame(box), tuple(tuple(map(_all, row)) for row in box.rows)
