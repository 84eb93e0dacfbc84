"""Pairs the brackets and bars of a row."""

from collections.abc import Sequence

from msgspec.structs import replace

from mathgrep.formula.layout import OPERAND_ENDS, SCRIPTS, Box, Role, Row
from mathgrep.formula.limits import MAX_DEPTH, UnreadableError
from mathgrep.formula.symbols import Level

_BRA_REACH = 40
"""How many boxes past `⟨a|` a `⟩` is looked for."""

_ANGLES = ("⟨", "⟩")


def fenced(brackets: str, inside: Row, spaced: bool = False) -> Row:
    """A row between brackets, or what that is another way to write."""
    if inside:
        first = inside[0]
        if brackets == "()" and first.level == Level.MODULO:
            return inside
        if len(inside) == 1 and first.rows:
            if brackets == "()" and first.text == "atop":
                return (replace(first, text="binom", spaced=spaced),)
            if brackets == first.text == "||":
                return (replace(first, text="‖‖", spaced=spaced),)
    return (Box(Role.FENCE, Role.FENCE, brackets, (inside,), 0, spaced),)


def pair(boxes: Sequence[Box]) -> list[Box]:
    """The row with each pair of brackets, and what lies between them, as one box.

    Any bracket closes any other, for the sake of `[0, 1)`. One that has no partner holds the row
    as far as its end. A bar is taken to open, until that proves wrong.
    """
    row: list[Box] = []
    opened: list[int] = []
    for position, box in enumerate(boxes):
        role = box.role
        if role == Role.OPEN:
            opened.append(len(row))
            row.append(box)
        elif role == Role.CLOSE:
            _close_bracket(row, opened, box.text)
        elif role == Role.BAR:
            if len(opened) > MAX_DEPTH:
                raise UnreadableError
            _place_bar(row, opened, box, boxes[position + 1 : position + _BRA_REACH])
        else:
            row.append(box)
            if role == Role.TABLE and _is_cases(row, boxes[position + 1 : position + 2]):
                _close(row, opened, "")
    while opened:
        if row[opened[-1]].role == Role.BAR:
            _make_infix(row, opened.pop(), Level.RELATION)
        else:
            _close(row, opened, "")
    return row


def _is_cases(row: list[Box], ahead: Sequence[Box]) -> bool:
    return (
        len(row) > 1
        and (row[-2].role, row[-2].text) == (Role.OPEN, "{")
        and not (ahead and ahead[0].text == "}")
    )


def _close(row: list[Box], opened: list[int], closer: str) -> None:
    start = opened.pop()
    opener = row[start]
    row[start:] = fenced(opener.text + closer, tuple(row[start + 1 :]), opener.spaced)


def _close_bracket(row: list[Box], opened: list[int], closer: str) -> None:
    while opened and row[opened[-1]].role == Role.BAR:
        if closer == "⟩" and not (len(opened) > 1 and row[opened[-2]].text == "⟨"):
            break  # The bar begins a ket.
        _make_infix(row, opened.pop(), Level.COLON)
    if opened:
        _close(row, opened, closer)
    else:
        row[:] = fenced(closer, tuple(row))


def _make_infix(row: list[Box], position: int, level: int) -> None:
    """A lone bar is "given" or "such that" within brackets, and "divides" outside them."""
    bar = row[position]
    row[position] = Box(Role.INFIX, Role.INFIX, bar.text, (), level, bar.spaced)


def _place_bar(row: list[Box], opened: list[int], bar: Box, ahead: Sequence[Box]) -> None:
    after_operand = bool(row) and row[-1].role in OPERAND_ENDS
    innermost = row[opened[-1]].text if opened else ""
    if innermost == bar.text and _can_close(row, opened[-1], after_operand):
        _close(row, opened, bar.text)
    elif after_operand and ahead and ahead[0].role in SCRIPTS:
        row.append(Box(Role.POSTFIX, Role.POSTFIX, bar.text))
    elif innermost == "⟨" and after_operand and bar.text == "|":
        if next((box.text for box in ahead if box.text in _ANGLES), "") == "⟩":
            row.append(bar)
            _make_infix(row, -1, Level.COLON)
        else:
            _close(row, opened, bar.text)
    else:
        opened.append(len(row))
        row.append(bar)


def _can_close(row: list[Box], start: int, after_operand: bool) -> bool:
    if not after_operand:
        return len(row) == start + 2  # As in |⋅|.
    if start and row[start - 1].role in OPERAND_ENDS:
        # The bars of `a|b, c|d` are no pair.
        return not any(0 < box.level <= Level.RELATION for box in row[start + 1 :])
    return True
