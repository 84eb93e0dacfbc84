"""Reads a page on which the sources of some formulas are given.

The symbols of each such formula give way to one word, which goes through the usual steps and is
then exchanged for the formula.
"""

import re
from collections.abc import Iterator
from statistics import median
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from mathgrep.documents.document import Box, Math
from mathgrep.documents.readers.pdf.fonts import Font
from mathgrep.documents.readers.pdf.glyphs import Floats, Page
from mathgrep.documents.readers.pdf.paragraphs import Paragraph, Words, paragraphs_of
from mathgrep.documents.readers.pdf.runs import symbols_of
from mathgrep.documents.readers.pdf.symbols import Kind, Symbol
from mathgrep.documents.readers.pdf.tagged.sources import from_tex
from mathgrep.documents.readers.pdf.tagged.tree import Tree

_STAND_IN = "formula\ufdd0{}\ufdd1"
"""No glyph is read as one of these two characters, which Unicode keeps for a program's own use."""
_FOUND = re.compile(_STAND_IN.format(r"(\d+)"))
_FONT = Font("stand-in")
_USUAL_SIZE = 10


class Given(NamedTuple):
    rows: list[Math]
    boxes: Floats
    """The boxes of the objects that print it."""


def read_page(page: Page, number: int, given: list[Given]) -> list[Paragraph]:
    printed = paragraphs_of(page, number)
    if not given:
        return printed
    symbols, drawings = symbols_of(page), page.drawings.copy()
    places = np.array([(one.left, one.top, one.right, one.bottom) for one in symbols]).reshape(
        -1, 4
    )
    size = median([one.size for one in symbols] or [_USUAL_SIZE])
    members = [np.flatnonzero(_are_inside(places, one.boxes)).tolist() for one in given]
    taken = {at for own in members for at in own}
    prose = {at: one for at, one in enumerate(symbols) if at not in taken}
    order: list[tuple[float, Symbol]] = list(prose.items())
    displays = [m for one in printed for m in one.parts if isinstance(m, Math) and m.display]
    formulas: list[list[Math]] = []
    for (rows, boxes), own in zip(given, members, strict=True):
        drawings[_are_inside(page.drawings, boxes)] = 0
        whole = _around(boxes)
        follows_a_word = bool(own) and _is_just_before(prose.get(own[0] - 1), whole)
        formulas.append(_placed(rows, whole, [] if follows_a_word else displays, number))
        if rows:
            is_display = formulas[-1][0].display
            box = whole if is_display else _first_line(boxes, size)
            at = own[0] if own else _position(box, prose) + 0.5
            beside = (
                [prose.get(own[0] - 1), prose.get(own[-1] + 1)] if own else [prose.get(int(at))]
            )
            order.append((at, _stand_in(len(formulas) - 1, box, beside, size)))
    order.sort(key=lambda pair: pair[0])
    paragraphs = paragraphs_of(page._replace(drawings=drawings), number, [one for _, one in order])
    restored = (replace(one, parts=list(_restored(one, formulas))) for one in paragraphs)
    return [one for one in restored if one.parts]


def given_on(page: Page, number: int, tree: Tree) -> Iterator[Given]:
    if not (marked := page.marked):
        return
    is_taken = np.zeros(len(marked.boxes), bool)
    for rows, identifiers in tree.formulas_on(number - 1, marked):
        is_taken |= (is_own := np.isin(marked.identifiers, identifiers))
        yield Given(rows, marked.boxes[is_own])
    for text, indexes in marked.replaced:
        if not is_taken[indexes].any() and (rows := from_tex(text)):
            fonts = page.font[_are_inside(page.place[:, 4:], marked.boxes[indexes])]
            is_code = all(page.fonts[index].is_monospace for index in set(fonts.tolist()))
            if not (is_code and len(fonts)):
                is_taken[indexes] = True
                yield Given(rows, marked.boxes[indexes])


def _are_inside(places: Floats, boxes: Floats) -> NDArray[np.bool_]:
    """Whether the middle of each place lies in one of the boxes."""
    x, y = (places[:, 0] + places[:, 2]) / 2, (places[:, 1] + places[:, 3]) / 2
    near = np.flatnonzero((y >= boxes[:, 1].min()) & (y <= boxes[:, 3].max()))
    inside, x, y = np.zeros(len(places), bool), x[near], y[near]
    for left, top, right, bottom in boxes.tolist():
        inside[near] |= (left <= x) & (x <= right) & (top <= y) & (y <= bottom)
    return inside


def _around(boxes: Floats) -> Box:
    (left, top), (right, bottom) = boxes[:, :2].min(0).tolist(), boxes[:, 2:].max(0).tolist()
    return left, top, right, bottom


def _first_line(boxes: Floats, size: float) -> Box:
    """A formula goes on in the next line where an object stands lower and left of its start."""
    is_back = (boxes[1:, 2] < boxes[:-1, 0] - 10 * size) & (boxes[1:, 1] > boxes[:-1, 1])
    return _around(boxes[: int(is_back.argmax()) + 1] if is_back.any() else boxes)


def _is_just_before(one: Symbol | None, box: Box) -> bool:
    left, top, _, bottom = box
    if not one or one.kind is not Kind.WORD:
        return False
    return top < one.baseline < bottom + 1 and 0 < left - one.right < one.size


def _position(box: Box, prose: dict[int, Symbol]) -> int:
    """The index of the symbol that a picture follows: the last one left of it, or above it."""
    left, top, _, bottom = box
    before = [
        (min(one.baseline, top), one.left, at)
        for at, one in prose.items()
        if one.baseline < top or (one.baseline < bottom + 1 and one.left < left)
    ]
    return max(before)[2] if before else -1


def _stand_in(index: int, box: Box, beside: list[Symbol | None], size: float) -> Symbol:
    left, top, right, bottom = box
    level = [one for one in beside if one and top < one.baseline < bottom + 0.3 * size]
    baseline = (top + bottom) / 2 + 0.25 * size
    if level:
        baseline, size = max([(one.baseline, one.size) for one in level], key=lambda pair: pair[1])
    text, height = _STAND_IN.format(index), (baseline - 0.7 * size, baseline)
    return Symbol(text, Kind.WORD, _FONT, left, right, *height, baseline, size, is_prose=True)


def _placed(rows: list[Math], box: Box, displays: list[Math], page: int) -> list[Math]:
    """Gives the rows their places and numbers, from the displays that the glyphs there make."""
    left, top, right, bottom = box
    seen = [
        one
        for one in displays
        if one.box
        and left < (one.box[0] + one.box[2]) / 2 < right
        and top < (one.box[1] + one.box[3]) / 2 < bottom
    ]
    rounded = round(left, 1), round(top, 1), round(right, 1), round(bottom, 1)
    if len(seen) != len(rows):
        number = next(filter(None, [one.number for one in seen]), None)
        seen = [Math("", display=bool(seen), number=number, box=rounded)]
        seen += [replace(seen[0], number=None)] * len(rows)
    return [
        replace(
            row,
            display=row.display or one.display,
            number=row.number or one.number,
            page=page,
            box=one.box,
        )
        for row, one in zip(rows, seen, strict=False)
    ]


def _restored(paragraph: Paragraph, formulas: list[list[Math]]) -> Iterator[Words | Math]:
    for part in paragraph.parts:
        if isinstance(part, Math):
            # Signs beside a given formula may have drawn it into one of their own.
            inner = [one for index in _FOUND.findall(part.source) for one in formulas[int(index)]]
            yield from inner or [part]
            continue
        first, *others = _FOUND.split(part.text)
        if first:
            yield Words(first, part.style)
        for index, text in zip(others[::2], others[1::2], strict=True):
            yield from (rows := formulas[int(index)])
            for row in rows:
                text = text.replace(f"({row.number})", "", 1) if row.number else text
            if text:
                yield Words(text, part.style)
