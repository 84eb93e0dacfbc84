"""Lays a formula out as a schoolbook does, with stacked fractions, barred roots and long blanks."""

import re
from collections.abc import Iterator
from itertools import groupby

from msgspec.structs import replace

from mathgrep.exercises.worksheet.wording import BLANK
from mathgrep.formula.layout import PRESCRIPTS, SCRIPTS, Box, Role, Row, compound
from mathgrep.formula.printing.latex import with_barred_roots

# These patterns match a row as a string of its boxes' roles, in which a slash stands for itself.
_FACTOR = "(?:[α0∞ⅆ½○]|ƒ[_^]*+○)[_^!]*+"
_PRODUCT = "[α0∞ⅆ½○ƒ][α0∞ⅆ½○ƒ_^!]*+"
_TERM = re.compile(f"{_PRODUCT}(?:/±?{_PRODUCT})*+")
_FRACTION = re.compile(
    rf"(?:{_FACTOR})++ (?P<slash>/) (?: ⅆα\^? | ±?(?:{_FACTOR}|ƒ[_^]*+α)(?=\Z|ⅆ) )", re.VERBOSE
)
"""Matches a quotient that can be read in one way only. `2/3x` and `1/2/3` keep their slashes."""
_ROLES = {"/": "/", "%": Role.POSTFIX, BLANK: "▭"}
_AWAITED_SIGN = re.compile("(?<=0)▭(?=0)")
"""Matches a blank between two numbers, which parts them as a relation would."""


def stacked(row: Row) -> Row:
    """A slash in a power or an index stays, since a fraction would be too small there."""
    row = with_barred_roots(tuple(_with_blanks(row)))
    row = tuple(box if box.role in SCRIPTS + PRESCRIPTS else _stacked_within(box) for box in row)
    roles = "".join(_ROLES.get(box.text, box.role) if not box.rows else box.role for box in row)
    roles = _AWAITED_SIGN.sub("=", roles).replace("▭", Role.SYMBOL)
    boxes, done = list[Box](), 0
    for term in _TERM.finditer(roles):
        found = _FRACTION.match(roles, *term.span())
        if not found or "/" in roles[found.end() : term.end()]:
            continue
        (start, end), slash = found.span(), found.start("slash")
        start = max(at for at in range(start, slash) if at == start or row[at].spaced)
        above = (replace(row[start], spaced=False), *row[start + 1 : slash])
        fraction = compound(Role.SCHEMA, "/", _bare(above), _bare(row[slash + 1 : end]))
        boxes += *row[done:start], replace(fraction, spaced=row[start].spaced)
        done = end
    return (*boxes, *row[done:])


def _stacked_within(box: Box) -> Box:
    return replace(box, rows=tuple(map(stacked, box.rows))) if box.rows else box


def _bare(row: Row) -> Row:
    """A numerator or a denominator, without brackets that held all of it."""
    is_bracketed = len(row) == 1 and row[0].role == Role.FENCE and row[0].text == "()"
    return row[0].rows[0] if is_bracketed else row


def _with_blanks(row: Row) -> Iterator[Box]:
    for is_blank, boxes in groupby(row, _is_blank):
        if is_blank:
            yield Box(Role.SYMBOL, Role.SYMBOL, BLANK, spaced=next(boxes).spaced)
        else:
            yield from boxes


def _is_blank(box: Box) -> bool:
    if box.text == "underline":
        return not any(box.rows)
    return bool(box.text) and not box.text.strip("_")
