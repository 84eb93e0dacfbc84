"""Evaluates a relation at points, to tell an identity from an equation, and conics apart."""

from math import pi

from mathgrep.formula.tree import Kind
from mathgrep.matching.algebra.polynomials import is_whole, square_root
from mathgrep.matching.algebra.signs import OPERATION, ROOT, UNKNOWNS, Operation
from mathgrep.matching.algebra.traits import Trait
from mathgrep.matching.forest import IndexRows, Nodes, ScoreRows, label_of
from mathgrep.runtime.compiled import step

VALUE = -1
"""The column of a node's row, after its polynomial, that holds its value at the latest point."""

_PI = label_of(Kind.SYMBOL, "π")
_SIN, _COS, _TAN, _COT, _SEC, _CSC = (
    label_of(Kind.SYMBOL, name) + 1 for name in ("sin", "cos", "tan", "cot", "sec", "csc")
)
_ROUNDING = 1e-8


@step
def is_identity(nodes: Nodes, facts: IndexRows, rows: ScoreRows, relation: int) -> bool:
    """Whether the sides agree at a point that has nothing special about it."""
    difference = _value(nodes, facts, rows, relation, 0.7319, 0.3137)
    return bool(abs(difference) < _ROUNDING * (1 + abs(rows[relation + 1, VALUE])))


@step
def conic(nodes: Nodes, facts: IndexRows, rows: ScoreRows, relation: int) -> int:
    """The traits of a quadratic in two unknowns, from its terms Ax² + Bxy + Cy²."""
    a = c = both = -_value(nodes, facts, rows, relation, 0.0, 0.0)
    for sign in (-1.0, 1.0):
        a += _value(nodes, facts, rows, relation, sign, 0.0) / 2
        c += _value(nodes, facts, rows, relation, 0.0, sign) / 2
        both += _value(nodes, facts, rows, relation, sign, sign) / 2
    b, least = both - a - c, _ROUNDING * (abs(a) + abs(c) + abs(both))
    discriminant, margin = b * b - 4 * a * c, least * (abs(a) + abs(b) + abs(c))
    traits = Trait.ELLIPSE * (discriminant < -margin) | Trait.HYPERBOLA * (discriminant > margin)
    return int(
        traits | (Trait.ROTATED.value if abs(b) > least else Trait.CIRCLE * (abs(a - c) < least))
    )


@step
def _value(
    nodes: Nodes, facts: IndexRows, rows: ScoreRows, top: int, first: float, others: float
) -> float:
    """The left side minus the right, with one unknown set to `first` and the rest to `others`."""
    lowest = facts[top, UNKNOWNS] & -facts[top, UNKNOWNS]
    for at in range(top + nodes[top]["size"] - 1, top - 1, -1):
        if nodes[at]["arity"]:
            rows[at, VALUE] = _of_branch(nodes, facts, rows, at)
        elif facts[at, UNKNOWNS]:
            rows[at, VALUE] = first if facts[at, UNKNOWNS] == lowest else others
        else:
            rows[at, VALUE] = pi if nodes[at]["label"] == _PI else rows[at, 0]
    return float(rows[top, VALUE])


@step
def _of_branch(nodes: Nodes, facts: IndexRows, rows: ScoreRows, at: int) -> float:
    operation, label = facts[at, OPERATION], nodes[at]["label"]
    value, child = float(rows[at + 1, VALUE]), at + 1
    for _ in range(1, nodes[at]["arity"]):
        child += nodes[child]["size"]
        other = float(rows[child, VALUE])
        if nodes[at]["kind"] == Kind.CALL:
            value = _trigonometric(label, other)
            if facts[at + 1, OPERATION] == Operation.POWER and nodes[at + 1]["size"] > 2:
                value = _power(value, rows[at + 3, VALUE])
        elif operation == Operation.PRODUCT:
            value *= other
        elif operation == Operation.QUOTIENT:
            value = _quotient(value, other)
        elif operation == Operation.POWER:
            value = _power(value, other)
        else:
            value += -other if operation == Operation.RELATION else other
    if label == ROOT:
        return square_root(abs(value))
    return -value if operation == Operation.NEGATION else value


@step
def _quotient(dividend: float, divisor: float) -> float:
    return dividend / divisor if divisor else dividend


@step
def _power(base: float, exponent: float) -> float:
    """Raises to a small whole power. Any other gets a stand-in value that fits no identity."""
    if not (is_whole(exponent) and abs(exponent) < 20):
        return base + exponent
    power = 1.0
    for _ in range(int(abs(exponent))):
        power *= base
    return power if exponent >= 0 else _quotient(1.0, power)


@step
def _trigonometric(label: int, angle: float) -> float:
    """Uses Taylor series and the double-angle formulas, as a kernel cannot call the C library."""
    small = angle / 4096
    sine, cosine = small - small**3 / 6 + small**5 / 120, 1 - small**2 / 2 + small**4 / 24
    for _ in range(12):
        sine, cosine = 2 * sine * cosine, cosine * cosine - sine * sine
    above = sine if label in (_SIN, _TAN) else cosine if label in (_COS, _COT) else 1.0
    return _quotient(
        above, cosine if label in (_TAN, _SEC) else sine if label in (_COT, _CSC) else 1.0
    )
