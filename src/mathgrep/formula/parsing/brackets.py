"""Pairs the brackets and bars of a row."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from mathgrep.formula.layout import OPERAND_ENDS, PRESCRIPTS, SCRIPTS, Box, Role, Row, attached
from mathgrep.formula.limits import MAX_DEPTH, UnreadableError
from mathgrep.formula.notation.symbols import Level

_LOOKAHEAD = 40
"""How many boxes ahead to look for the end of `⟨a|b⟩` or of `]a, b[`."""

_ANGLES = ("⟨", "⟩")
_SQUARE = ("[", "]")
_MARKS = (*_SQUARE, ",", ";")
_NO_OPERANDS = Role.INFIX + Role.CLOSE + Role.CONNECTIVE + PRESCRIPTS
_PAIRING = Role.OPEN + Role.CLOSE + Role.BAR + Role.TABLE + PRESCRIPTS
"""The roles of the boxes that can open or close a pair, or that depend on one."""
_INTERVAL = re.compile(r"[^][,;]+[,;][^][,;]+[][]")
"""Matches the rest of an interval, after its first bracket."""


def fenced(brackets: str, inside: Row, spaced: bool = False) -> Row:
    """Puts a row between brackets, and normalises special cases: `||x||` becomes `‖x‖`."""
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
    """Returns the row with each pair of brackets, and what lies between them, as one box.

    Any bracket closes any other, so that `[0, 1)` is a pair. An unpaired bracket encloses the row
    as far as its edge. A bar is assumed to open a pair until that proves wrong.
    """
    row: list[Box] = []
    opened: list[int] = []
    for position, box in enumerate(boxes):
        if box.role not in _PAIRING:
            row.append(box)
            continue
        if box.text in _SQUARE and not box.rows:
            box = _orient_square_bracket(
                row, opened, box, boxes[position + 1 : position + _LOOKAHEAD]
            )
        elif (
            box.role in PRESCRIPTS
            and row
            and row[-1].role == Role.FENCE
            and row[-1].text[1:] == "["
        ):
            (box,) = attached([box])  # The script follows a closing [, so it has a base after all.
        role = box.role
        if role == Role.OPEN:
            opened.append(len(row))
            row.append(box)
        elif role == Role.CLOSE:
            _close_bracket(row, opened, box.text)
        elif role == Role.BAR:
            if len(opened) > MAX_DEPTH:
                raise UnreadableError
            _place_bar(row, opened, box, boxes[position + 1 : position + _LOOKAHEAD])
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


def _orient_square_bracket(
    row: list[Box], opened: list[int], bracket: Box, ahead: Sequence[Box]
) -> Box:
    """Decides whether a square bracket opens or closes, as it may face outwards: `]0, 1[`."""
    around = [row[at].text for at in opened[-2:] if row[at].role == Role.OPEN] or [""]
    after_operand = bool(row) and row[-1].role in OPERAND_ENDS
    if bracket.text == "]":
        opens = not after_operand and around[-1] not in _SQUARE and _is_interval(ahead)
        return replace(bracket, role=Role.OPEN) if opens else bracket
    if not (after_operand and around[-1] in _SQUARE and len(row) - opened[-1] < _LOOKAHEAD):
        return bracket
    inside = [*row[opened[-1] + 1 :], bracket]
    closes = around[-1] == "]" or (_is_interval(inside) and _opens_nothing(ahead))
    return replace(bracket, role=Role.CLOSE) if closes else bracket


def _opens_nothing(ahead: Sequence[Box]) -> bool:
    """Whether a `[` before these boxes has nothing to open, unlike the `[` of `f[⋅]`."""
    if ahead and not (ahead[0].role in _NO_OPERANDS or ahead[0].spaced):
        return False
    end = next((at for at, box in enumerate(ahead) if box.text in _SQUARE), None)
    return end is None or ahead[end].text == "[" or _is_interval(ahead[end + 1 :])


def _is_interval(boxes: Sequence[Box]) -> bool:
    return bool(_INTERVAL.match("".join(box.text if box.text in _MARKS else "x" for box in boxes)))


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
    """Makes an unpaired bar an operator: "given" or "such that" in brackets, else "divides"."""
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
        # The bars of `a|b, c|d` are not a pair.
        return not any(0 < box.level <= Level.RELATION for box in row[start + 1 :])
    return True
