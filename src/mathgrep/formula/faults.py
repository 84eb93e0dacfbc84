"""Finds the faults that a formula's layout and tree still show, for reporting to the user."""

from collections.abc import Iterator

from mathgrep.formula.layout import Role, Row
from mathgrep.formula.notation.symbols import sides
from mathgrep.formula.parsing.repairs import MISSING_OPERAND
from mathgrep.formula.parts import preorder
from mathgrep.formula.tree import Kind, Node

UNREADABLE = "the notation is beyond repair or too large, so it was read as a row of symbols"
UNCLOSED_BRACKET = "a ( had no partner, so it was closed at the end"
NOT_UNDERSTOOD = "a part was not understood, so it was read as symbols"
_MAY_LACK_OPERAND = "row", "pre_", "pre^"
"""A table may have blank cells, and a script may be written alone."""


def faults_in(layout: Row, tree: Node) -> Iterator[str]:
    """Describes the unknown commands, unpaired brackets and missing operands of a formula."""
    yield from _faults_in_row(layout)
    for node in preorder(tree):
        is_blank = (one.kind is Kind.SYMBOL and not one.label for one in node.children)
        if node.label not in _MAY_LACK_OPERAND and any(is_blank):
            yield MISSING_OPERAND


def _faults_in_row(row: Row) -> Iterator[str]:
    for box in row:
        if box.text.startswith("\\"):
            yield f"{box.text} is an unknown command and was read as a symbol; expand any macros"
        # One brace beside a table, as of cases, needs no partner.
        elif box.role == Role.FENCE and len(box.text) == 1 and not _has_table(box.rows[0]):
            edge = "closed at the end" if sides(box.text)[0] else "opened at the start"
            yield f"a {box.text} had no partner, so it was {edge}"
        for inner in box.rows:
            yield from _faults_in_row(inner)


def _has_table(row: Row) -> bool:
    return any(box.role == Role.TABLE for box in row)
