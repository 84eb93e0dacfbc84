"""Reads the notations for derivatives, and decides which letters they hold constant."""

from mathgrep.formula import Kind, Node
from mathgrep.matching.equivalence.conventions import CONSTANTS, COORDINATES, PRIMED
from mathgrep.matching.equivalence.expressions import (
    Expression,
    UnclearError,
    derivative,
    parts,
    variables,
)
from mathgrep.matching.equivalence.spelling import base_of, factors_of, is_slashed

SIGNS = "d", "∂"
_ORDERS = {str(order): order for order in range(1, 21)}


def is_operator(node: Node) -> bool:
    """Whether the node is a d/dx whose operand follows it."""
    if node.label != "/" or len(node.children) != 2:
        return False
    above, below = node.children
    return base_of(above).label in SIGNS and factors_of(below)[0].label in SIGNS


def _with_order(node: Node) -> tuple[Node, int]:
    if node.label != "^" or not node.children:
        return node, 1
    base, order = node.children
    if order.label not in _ORDERS:
        raise UnclearError
    return base, _ORDERS[order.label]


def split(fraction: Node) -> tuple[str, list[tuple[Node, int]], list[Node]]:
    """Splits a derivative into its d or ∂, its variables with their orders, and its operand."""
    (first, *operand), below = map(list, map(factors_of, fraction.children))
    sign, total = _with_order(first)
    by = []
    while len(below) > 1 and below[0].label == sign.label:
        by.append(_with_order(below[1]))
        del below[:2]
    left_over = below and (operand or not is_slashed(fraction))
    if sign.kind is not Kind.SYMBOL or left_over or total != sum(order for _, order in by):
        raise UnclearError
    return sign.label, by, operand + below


def primes(script: Node) -> int:
    """Counts the primes in a superscript. Returns 0 if it holds anything else."""
    marks = factors_of(script)
    return len(marks) if all(mark.label == "′" for mark in marks) else 0


def primed(expression: Expression, order: int) -> Expression:
    """Differentiates for a prime, if only one letter can be meant as the variable."""
    names = variables(expression) - CONSTANTS or {"x"}
    if len(names) > 1 or not names <= PRIMED or order > len(_ORDERS):
        raise UnclearError
    return differentiated(expression, [(("variable", names.pop()), order)], "d")[0]


def differentiated(
    expression: Expression, by: list[tuple[Expression, int]], sign: str
) -> tuple[Expression, int]:
    """Returns a derivative and its size. Refuses letters that may be functions of the variable."""
    if any(variable[0] != "variable" for variable, _ in by):
        raise UnclearError
    present = variables(expression)
    others = present - {variable[1] for variable, _ in by}
    independent = CONSTANTS | COORDINATES if sign == "∂" else CONSTANTS
    if others and (others == present or any(name[0] not in independent for name in others)):
        raise UnclearError
    size = 0
    for (_, name), order in by:
        for _ in range(order):
            expression = derivative(expression, name)
            size = sum(1 for _ in parts(expression))
    return expression, size
