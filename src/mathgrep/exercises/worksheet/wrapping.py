"""Cuts a long formula into stretches, between which a line may end.

Neither a browser nor TeX breaks a line within a fraction, a root or tall brackets.
"""

from collections.abc import Iterator
from itertools import chain

from msgspec.structs import replace

from mathgrep.formula.layout import OPERAND_ENDS, PRESCRIPTS, SCRIPTS, Box, Role, Row, compound
from mathgrep.formula.notation.symbols import Level, sides

_STRETCH = 22
"""A formula of no more signs than this stays whole. It fits a line on a phone."""
_LINE = 44
"""A numerator, a denominator or a radicand of more signs than this is set in several lines."""
NOTHING = Box(Role.LETTER, Role.LETTER)
"""An empty operand after a stretch's last sign, which keeps the space around that sign."""


def stretches(row: Row) -> list[Row]:
    return _cut(tuple(map(_folded, row)), _STRETCH)


def width(row: Row) -> int:
    """About how many signs wide a row is."""
    return sum(map(_width_of, row))


def _width_of(box: Box) -> int:
    if not box.rows:
        return len(box.text) + bool(box.level)
    if box.role == Role.TABLE:
        return max(map(_width_of, box.rows[0]), default=0)
    widths = list(map(width, box.rows))
    return max(widths) if box.role == Role.SCHEMA else sum(widths) + len(box.text)


def _folded(box: Box) -> Box:
    if box.role == Role.FENCE:
        return replace(box, rows=(tuple(map(_folded, box.rows[0])),))
    if box.role == Role.SCHEMA and _width_of(box) > _LINE:
        return replace(box, rows=tuple(map(_in_lines, box.rows)))
    return box


def _in_lines(row: Row) -> Row:
    row = tuple(map(_folded, row))
    lines = tuple(compound(Role.CELLS, "", line) for line in _cut(row, _LINE))
    return (compound(Role.TABLE, "", lines),) if len(lines) > 1 else row


def _cut(row: Row, widest: int) -> list[Row]:
    if width(row) <= widest:
        return [row]
    lines, used = [list[Box]()], 0
    for term in _terms(tuple(_opened(row))):
        if lines[-1] and used + width(term) > widest:
            lines[-1] += [NOTHING] * bool(lines[-1][-1].level)
            lines, used = [*lines, []], 0
        lines[-1] += term
        used += width(term)
    return list(map(tuple, lines))


def _opened(row: Row) -> Iterator[Box]:
    """Takes long brackets apart, so that a line may end within them."""
    for box in row:
        is_long = box.role == Role.FENCE and _width_of(box) > _STRETCH
        terms = list(_terms(tuple(_opened(box.rows[0])))) if is_long else []
        if len(terms) < 2 or any(one.role == Role.TABLE for one in box.rows[0]):
            yield box
            continue
        (opener, closer), first, last = sides(box.text), terms[0], terms[-1]
        # Each bracket keeps the term beside it, and so grows as tall as that.
        held = first[:-1] if first[-1].level else first
        yield from (replace(box, text=opener, rows=(held,)),) if opener else held
        yield from chain(first[len(held) :], *terms[1:-1])
        if closer and not sides(closer)[0]:
            yield compound(Role.FENCE, closer, last)
        else:
            yield from (*last, Box(Role.SYMBOL, Role.SYMBOL, closer))


def _terms(row: Row) -> Iterator[Row]:
    """A term ends after a sign that follows an operand, or between two brackets."""
    start = 0
    for at in range(2, len(row)):
        operand, sign, following = row[at - 2 : at + 1]
        is_sign = 0 < sign.level <= Level.PRODUCT and operand.role in OPERAND_ENDS
        is_factor = sign.role == following.role == Role.FENCE
        if (is_sign or is_factor) and following.role not in SCRIPTS + PRESCRIPTS:
            yield row[start:at]
            start = at
    yield row[start:]
