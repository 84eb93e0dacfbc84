"""Finds where expressions stop being defined, and the points at which they may change sign."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from itertools import islice, pairwise

from mathgrep.matching.equivalence import points
from mathgrep.matching.equivalence.arithmetic import Number
from mathgrep.matching.equivalence.expressions import (
    ONE,
    Expression,
    UnclearError,
    add,
    parts,
    subtract,
    variables,
    whole,
)
from mathgrep.matching.equivalence.points import Names, Point
from mathgrep.matching.equivalence.roots import ROOT_BITS, Solver
from mathgrep.matching.equivalence.sampling import CHEAP_BITS, arithmetic_of, values_at

_SAME_PLACE = Fraction(1, 2**CHEAP_BITS)
_MAX_SECANT_STEPS = 20
MAX_LINES = 24
"""The most lines that are searched for zeros in one comparison."""

Guard = tuple[str, Expression]
"""An operation, and an expression at whose zeros that operation's domain may end."""


def _factors(expression: Expression) -> Iterator[Expression]:
    """Expressions whose zeros, taken together, are those of this one."""
    operation, *operands = expression
    if operation in ("·", "−", "abs", "/") or (operation == "^" and (whole(operands[1]) or 0) > 0):
        for operand in operands if operation == "·" else operands[:1]:
            yield from _factors(operand)
    elif operation != "exp":
        yield expression


@lru_cache(1024)
def guards(expression: Expression) -> tuple[Guard, ...]:
    """Two expressions with the same guards have the same domain."""
    found: list[Guard] = []
    for operation, *operands in parts(expression):
        exponent = whole(operands[1]) if operation == "^" else None
        if operation == "/" or (exponent is not None and exponent <= 0):
            found += [("/", factor) for factor in _factors(operands[operation == "/"])]
        elif operation == "ln":
            found.append((operation, operands[0]))
        elif operation == "^" and exponent is None:
            found.append((f"^{operands[1]}", operands[0]))
        elif operation == "asin":
            found += ("asin", subtract(operands[0], ONE)), ("asin", add(operands[0], ONE))
        elif operation in ("factorial", "binomial"):
            found += [(operation, add(operand, ONE)) for operand in operands]
    return tuple(dict.fromkeys(guard for guard in found if variables(guard[1])))


def _distinct(places: Iterable[Fraction]) -> list[Fraction]:
    kept: list[Fraction] = []
    for x in sorted(places):
        if not kept or x - kept[-1] > _SAME_PLACE * abs(x):
            kept.append(x)
    return kept


def _between(left: Fraction, right: Fraction) -> Fraction:
    """A number between two others, which is whole if it can be."""
    nearest = 0 if left < 0 < right else left // 1 + 1 if left >= 0 else -(-right // 1) - 1
    inside = min(nearest - left, right - nearest) > _SAME_PLACE * abs(nearest)
    return Fraction(nearest) if inside else (left + right) / 2


@lru_cache(1024)
def cuts(expressions: tuple[Expression, ...], name: str, through: Point) -> tuple[Fraction, ...]:
    """Places on a line between which each expression has one sign throughout, or no value.

    The line runs through a point, along one variable. Raises `UnclearError` if some of the places
    cannot be found.
    """
    solver = Solver(name, through.values)
    edges = dict.fromkeys(edge for one in expressions for _, edge in guards(one))
    return tuple(_distinct(x for one in (*expressions, *edges) for x in solver.zeros(one)))


@lru_cache(1024)
def along(places: tuple[Fraction, ...], name: str, through: Point) -> tuple[Point, ...]:
    """The points at these places on a line, and then one in each stretch that they leave."""
    places = tuple(_distinct(places))
    ends = [Fraction(-1), Fraction(1)]
    if places:
        ends = [-2 * abs(places[0]) - 3, *places, 2 * abs(places[-1]) + 3]
    inner = [_between(left, right) for left, right in pairwise(ends)]
    return tuple(Point(through.values | {name: x}) for x in (*places, *inner))


def _polished(expression: Expression, name: str, start: Point) -> Point:
    """Improves an approximate zero by the secant method, as far as that succeeds."""
    arithmetic = arithmetic_of(ROOT_BITS)

    def at(x: Fraction) -> tuple[Fraction, Number]:
        return x, arithmetic.measure(expression, start.values | {name: x})[0]

    first = start.values[name]
    (before, height_before), (x, height) = at(first * (1 + Fraction(1, 10**9))), at(first)
    for _ in range(_MAX_SECANT_STEPS):
        if height == 0:
            return Point(start.values | {name: x})
        if height is None or height_before in (None, height):
            break
        step = arithmetic.exactly(height / (height - height_before)) * (x - before)
        before, height_before = x, height
        x, height = at(Fraction(round((x - step) * 2**ROOT_BITS), 2**ROOT_BITS))
    return start


def on_line(expression: Expression, name: str, through: Point) -> Iterator[Point]:
    """Points of a line at and around the zeros of an expression, as far as they can be found."""
    try:
        yield from along(cuts((expression,), name, through), name, through)
    except UnclearError:
        for zero in points.zeros_along(expression, name, through):
            with suppress(UnclearError):
                yield _polished(expression, name, zero.at)
            yield from zero.around


def gaps(a: Expression, b: Expression, names: Names) -> Iterator[tuple[Point, bool]]:
    """Yields points where only one expression is defined, and whether that one is the first."""
    first, second = guards(a), guards(b)
    unshared = [guard for guard in first + second if (guard in first) != (guard in second)]
    if not unshared:
        return
    lines = [(edge, name) for _, edge in unshared for name in sorted(variables(edge))]
    bases = points.plain_point(names), points.smooth_points(names)[0]
    tried = (
        point
        for base in bases
        for edge, name in islice(dict.fromkeys(lines), MAX_LINES)
        for point in on_line(edge, name, base)
    )
    for some in tried, points.spread_points(names):
        for point in some:
            with suppress(UnclearError):
                (one, other), _ = values_at((a, point), (b, point), most=CHEAP_BITS)
                if (one is None) != (other is None):
                    yield point, other is None
