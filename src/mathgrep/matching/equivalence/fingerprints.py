"""Makes the index terms by which a formula's equivalents find it.

The main term is the formula's rounded value at the first of some fixed points where it has one.
A formula with corners, such as a root, also has its value at the next such point. A formula that a
value cannot be trusted to find gets *tags* too: terms that many formulas share, and whose formulas
a search tries one by one. `candidates` is the other half of this scheme.
"""

import math
from collections.abc import Iterable
from contextlib import suppress
from enum import IntEnum
from zlib import crc32

from mathgrep.formula import Node
from mathgrep.matching.equivalence.arithmetic import FLOATS, REALS, UNDEFINED, evaluate
from mathgrep.matching.equivalence.expressions import LEAVES, Expression, UnclearError, whole
from mathgrep.matching.equivalence.points import coordinate
from mathgrep.matching.equivalence.reading import Reader
from mathgrep.matching.equivalence.roots import is_beyond_solver
from mathgrep.matching.equivalence.statements import (
    as_equation,
    is_relation,
    may_be_statement,
    names_in,
    read_condition,
    read_side,
)
from mathgrep.runtime.caches import Cache

_STEPS_PER_E = 300_000
"""Values are rounded on a logarithmic scale, with this many steps for each factor of e."""
_ZERO = -1e9
"""A position on the scale that no other float can have."""
_FLOAT_TOLERANCE = 1e-3
_MAX_NAMES = 10_000
MAX_DEGREE = 2
"""Up to this degree, real roots (if there are any) fix a polynomial up to a constant factor."""
_SCALES = 0.77, 61, 4.3, -61, 0.77, 3e3, -0.77, 0.013
"""The size of the variables at each fixed point. All avoid 1, where many formulas' terms cancel."""
_NOT_ANALYTIC = frozenset(["abs", "floor", "ln", "odd root", "asin", "atan"])

FixedPoint = Cache[str, float]


class Family(IntEnum):
    """What a term says of a formula."""

    VALUE = 0
    EQUATION = 1
    DISEQUATION = 2
    STRICT_INEQUALITY = 3
    INEQUALITY = 4
    TAG = 5


_VALUE = Family.VALUE
RELATIONS = {
    "=": Family.EQUATION,
    "≠": Family.DISEQUATION,
    **dict.fromkeys("<>", Family.STRICT_INEQUALITY),
    **dict.fromkeys("≤≥", Family.INEQUALITY),
}


def _pair(seed: int, scale: float) -> tuple[FixedPoint, FixedPoint]:
    first = Cache[str, float](lambda name: scale * coordinate(name, seed), _MAX_NAMES)
    near = Cache[str, float](
        lambda name: first[name] * (0.5 + 0.4 * coordinate(name, -1 - seed)), _MAX_NAMES
    )
    return first, near


POINTS = [_pair(seed, scale) for seed, scale in enumerate(_SCALES)]
"""The fixed points. Each has a neighbour, since a relation is measured at two."""
NOWHERE = len(POINTS)
"""Stands for the point of a formula that has a value at none of them."""


def term(family: Family, value: float, error: float = 0) -> int:
    """The term for a value without its sign. `error` is in steps of the scale."""
    place = _STEPS_PER_E * math.log(abs(value)) if value else _ZERO
    return _hashed(family, round(place + error))


def _tag(words: tuple[object, ...]) -> int:
    return _hashed(Family.TAG, crc32(" ".join(map(str, words)).encode(errors="replace")))


def _hashed(family: Family, number: int) -> int:
    """A term of 32 bits. Within a family, numbers that differ in their low 32 bits stay apart."""
    return (number * 0x9E3779B1 + family * 0x632BE5AB) % 2**32


_TAGS = Cache(_tag, _MAX_NAMES)


def point_tags(family: Family, at: tuple[int, int], names: Iterable[str]) -> list[int]:
    """The tags of a formula that is measured at these points only, and has these variables."""
    return [_TAGS[family, at, name] for name in ("", *names)]


def condition_tag(name: str) -> int:
    """The tag of a statement in this variable alone that may be solved, but is of no low degree."""
    return _TAGS["condition", name]


def value_at(expression: Expression, point: FixedPoint) -> float | None:
    try:
        value: float = evaluate(expression, REALS, point)
    except (*UNDEFINED, RecursionError):
        return None
    return value if math.isfinite(value) else None


def measure(sides: list[Expression], at: int) -> float | None:
    """The number that stands for an expression, or for a relation with two sides, at a point.

    The ratio of left − right at two points is unchanged by a constant factor.
    """
    first, near = POINTS[at]
    if len(sides) == 1:
        return value_at(sides[0], first)
    heights = []
    for point in first, near:
        left, right = value_at(sides[0], point), value_at(sides[1], point)
        if left is None or right is None:
            return None
        heights.append(FLOATS["+"](left, -right))
    # An identity has no such ratio, so the value of its sides is used.
    ratio = heights[0] / heights[1] if heights[1] else left
    return ratio if ratio is not None and math.isfinite(ratio) else None


def plainly_differ(a: Expression, b: Expression) -> bool:
    """Whether floats are enough to see that two expressions differ, at one of the fixed points."""
    for point, _ in POINTS:
        if (x := value_at(a, point)) and (y := value_at(b, point)):
            return not math.isclose(x, y, rel_tol=_FLOAT_TOLERANCE, abs_tol=_FLOAT_TOLERANCE)
    return False


def _survey(expression: Expression, names: set[str]) -> bool:
    """Adds the variables to `names`, and tells whether any operation is not analytic everywhere."""
    operation = expression[0]
    if operation == "variable":
        names.add(expression[1])
        return False
    if operation == "number":
        return False
    has_corner = operation in _NOT_ANALYTIC or (operation == "^" and whole(expression[2]) is None)
    for operand in expression[1:]:
        if operand[0] == "variable":
            names.add(operand[1])
        elif _survey(operand, names):
            has_corner = True
    return has_corner


def _degree(expression: Expression) -> float:
    """A bound on the degree of a polynomial. It is infinite for any other expression."""
    operation = expression[0]
    if operation in ("variable", "number"):
        return int(operation == "variable")
    degrees = [_degree(operand) for operand in expression[1:]]
    if not any(degrees):
        return 0
    if operation in ("+", "−"):
        return max(degrees)
    if operation == "·" or (operation == "/" and not degrees[1]):
        return sum(degrees)
    power = whole(expression[2]) if operation == "^" else None
    return degrees[0] * power if power and 0 < power <= MAX_DEGREE else math.inf


def _terms(family: Family, sides: list[Expression]) -> list[int]:
    names: set[str] = set()
    for side in sides:
        has_corner = _survey(side, names)
    # Equivalent relations have one domain, so they are measured at the same points.
    has_corner = has_corner and len(sides) == 1 and bool(names)
    terms, measured = [], []
    for at in range(NOWHERE if names else 1):
        if (value := measure(sides, at)) is not None:
            terms.append(term(family, value))
            measured.append(at)
            if len(measured) > has_corner:
                break
    if has_corner or measured != [0]:
        first, second, *_ = *measured, NOWHERE, NOWHERE
        terms += point_tags(family, (first, second), names)
    if len(sides) == 2 and len(names) == 1:
        is_found_by_roots = measured == [0] and _degree(("+", *sides)) <= MAX_DEGREE
        with suppress(UnclearError):
            if not is_found_by_roots and not any(map(is_beyond_solver, sides)):
                terms.append(condition_tag(*names))
    return terms


def _value_terms(expression: Expression) -> list[int]:
    return [*_OF_LEAVES[expression]] if expression[0] in LEAVES else _terms(_VALUE, [expression])


_OF_LEAVES = Cache[Expression, list[int]](lambda leaf: _terms(_VALUE, [leaf]), _MAX_NAMES)
"""Most equations have a side that is one letter or number."""


def index_terms(tree: Node) -> list[int]:
    """The terms of a formula and of the sides of its equation. Most formulas have none."""
    try:
        return _index_terms(as_equation(tree), Reader())
    except RecursionError:
        return []


def _index_terms(tree: Node, reader: Reader) -> list[int]:
    if not may_be_statement(tree):
        expression = read_side(tree, reader)
        return _value_terms(expression) if expression else []
    terms: list[int] = []
    sides, is_equation, has_two_sides = [], tree.label == "=", is_relation(tree)
    for child in tree.children if is_equation or has_two_sides else ():
        if side := read_side(child, reader):
            sides.append(side)
            terms += _value_terms(side) if is_equation else ()
    if has_two_sides and len(sides) == 2:
        terms += _terms(RELATIONS[tree.label], sides)
    elif not has_two_sides or reader.has_met_either_sign:
        with suppress(UnclearError):
            terms.append(condition_tag(*names_in(read_condition(tree, reader))))
    return list(dict.fromkeys(terms))
