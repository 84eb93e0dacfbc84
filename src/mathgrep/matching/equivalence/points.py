"""Chooses the points at which two expressions are compared.

Any points will do for smooth expressions. Others also need points around each corner, where they
stop being analytic.
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from hashlib import blake2b
from itertools import product
from typing import NamedTuple

from mathgrep.matching.equivalence.arithmetic import FLOATS, UNDEFINED, evaluate
from mathgrep.matching.equivalence.conventions import COUNTERS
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

Names = tuple[str, ...]

_SCALES = 1, 7, 0.1, 60, 1e6
_SIGNED_NAMES = 3
"""Up to this many variables are tried with every combination of signs."""
_WHOLE_VALUES = 3, 4, 1, 2, 5, 6, 0, 7, -1, -2, 8, -3, 12
_STARTS = 1, -1, 300, -300
_MAX_STEPS = 80
_LARGEST = 1e300
_CONVERGED = 1e-13
_DISTANCES = Fraction(1, 37), Fraction(1, 10_000_019)
"""How far to look on either side of a corner, as a fraction of its coordinate."""
_MAX_SEARCHES = 24


class Point:
    """Exact values of the variables. Points are made once and cached, so they hash by identity."""

    __slots__ = ("special", "values")

    def __init__(self, values: dict[str, Fraction], *, special: bool = False) -> None:
        self.values = values
        self.special = special
        """Whether agreement here may be a coincidence, as it is for √x and √−x at 0."""

    @property
    def has_whole_counters(self) -> bool:
        """Whether all letters that may be meant as whole numbers are whole here."""
        return all(x.denominator == 1 for name, x in self.values.items() if name in COUNTERS)


class Zero(NamedTuple):
    """A place where an expression vanishes, and pairs of points on either side, farthest first."""

    at: Point
    around: tuple[Point, ...]


def coordinate(name: str, seed: int) -> float:
    """Returns a pseudo-random value from 0.3 to 0.95 that depends only on the name and seed."""
    digest = blake2b(f"{seed} {name}".encode(errors="replace"), digest_size=6).digest()
    return 0.3 + 0.65 * int.from_bytes(digest) / 2**48


def _generic(names: Names, seed: int, scale: float) -> dict[str, Fraction]:
    return {name: Fraction(scale * coordinate(name, seed)) for name in names}


@lru_cache(256)
def smooth_points(names: Names) -> tuple[Point, ...]:
    """Returns a few random points. Analytic functions that agree there agree everywhere."""
    scales = (1, 3, -2) if names else (1,)
    return tuple(Point(_generic(names, seed, scale)) for seed, scale in enumerate(scales))


@lru_cache(256)
def spread_points(names: Names) -> tuple[Point, ...]:
    """Points of all signs and many sizes."""
    choices = list(product((1, -1), repeat=min(len(names), _SIGNED_NAMES)))
    points = []
    for seed, (scale, signs) in enumerate(product(_SCALES, choices)):
        values = _generic(names, seed, scale)
        for at, name in enumerate(names):
            toss = 1 if not seed or coordinate(name, -seed) > 0.55 else -1
            values[name] *= signs[at] if at < len(signs) else toss
        points.append(Point(values))
    return tuple(points)


@lru_cache(256)
def whole_points(names: Names, *, counters_only: bool) -> tuple[Point, ...]:
    """Points where the counters, or all the variables, are small whole numbers."""
    chosen = [name for name in names if name in COUNTERS or not counters_only]
    points = []
    for seed in range(len(_WHOLE_VALUES) * min(len(chosen), 2)):
        values = _generic(names, seed, 1)
        for at, name in enumerate(chosen):
            place = seed + at * int(1000 * coordinate(name, seed))
            values[name] = Fraction(_WHOLE_VALUES[place % len(_WHOLE_VALUES)])
        points.append(Point(values, special=not counters_only or not all(values.values())))
    return tuple(points)


@lru_cache(256)
def plain_point(names: Names) -> Point:
    """A point of small whole numbers, which is easy to check by hand."""
    return Point({name: Fraction(at + 2) for at, name in enumerate(names)})


def _is_even_power(expression: Expression) -> bool:
    return expression[0] == "^" and (whole(expression[2]) or 1) % 2 == 0


def _is_never_negative(expression: Expression) -> bool:
    operation = expression[0]
    if operation in ("+", "·", "/"):
        return all(map(_is_never_negative, expression[1:]))
    if operation == "^":
        return _is_even_power(expression) or _is_never_negative(expression[1])
    return expression[1][0] != "-" if operation == "number" else operation in ("pi", "exp", "abs")


@lru_cache(1024)
def corners(expression: Expression) -> tuple[tuple[Expression, ...], tuple[Expression, ...]]:
    """Returns an expression's edges, and those among them that are folds.

    An edge is a subexpression that is zero where the expression may stop being analytic. A fold is
    the inside of |…| or of √(…²), with whose sign a formula can change completely.
    """
    edges: list[Expression] = []
    folds: list[Expression] = []
    for operation, *operands in parts(expression):
        if operation == "abs":
            folds.append(operands[0])
        elif operation in ("ln", "odd root") or (operation == "^" and whole(operands[1]) is None):
            edges.append(operands[0])
            if operation == "^":
                factors = operands[0][1:] if operands[0][0] in ("·", "/") else operands[:1]
                folds += [factor[1] for factor in factors if _is_even_power(factor)]
                if not variables(operands[0]) and not _is_never_negative(operands[0]):
                    edges.append(operands[1])
        elif operation in ("asin", "floor"):
            edges += operands[0], subtract(operands[0], ONE), add(operands[0], ONE)
        elif operation == "atan":
            edges += operands[0], *[part[2] for part in parts(operands[0]) if part[0] == "/"]
    folds = [fold for fold in folds if variables(fold) and not _is_never_negative(fold)]
    return tuple(dict.fromkeys(filter(variables, edges + folds))), tuple(folds)


def _secant(expression: Expression, name: str, point: dict[str, float]) -> float | None:
    """Searches for a zero along one variable by the secant method, starting from a point."""

    def height(x: float) -> float:
        return float(evaluate(expression, FLOATS, point | {name: x}).real)

    try:
        a = point[name]
        fa, b = height(a), a * 1.1
    except UNDEFINED:
        return None
    for _ in range(_MAX_STEPS):
        try:
            fb = height(b)
        except UNDEFINED:
            b = (a + b) / 2
            continue
        if not fb or abs(b - a) < _CONVERGED * max(abs(b), _CONVERGED):
            return b
        a, fa, b = b, fb, b * 1e6 if fa == fb else b - fb * (b - a) / (fb - fa)
        if not abs(b) < _LARGEST:
            break
    return None


@lru_cache(1024)
def zeros_along(expression: Expression, name: str, through: Point) -> tuple[Zero, ...]:
    """Some places where an expression vanishes, on the line through a point along one variable."""
    found, base = [], through.values
    if any(abs(x) > _LARGEST for x in base.values()):
        return ()
    floats = {other: float(x) for other, x in base.items()}
    roots = (_secant(expression, name, floats | {name: s * (floats[name] or 1)}) for s in _STARTS)
    # Ten digits make a root such as 0.37 exact, which matters at the step of a floor.
    places = {Fraction(f"{x:.9e}" if abs(x) > 1e-20 else 0) for x in roots if x is not None}
    for place in sorted(places):
        steps = [sign * d * (abs(place) or 1) for d in _DISTANCES for sign in (1, -1)]
        around = tuple(Point(base | {name: place + step}) for step in steps)
        found.append(Zero(Point(base | {name: place}, special=True), around))
    return tuple(found)


def corner_points(edges: list[Expression], names: Names) -> Iterator[Point]:
    """Points at and around the zeros of these expressions."""
    if sum(len(variables(edge)) for edge in edges) > _MAX_SEARCHES:
        raise UnclearError
    for edge in edges:
        for name in sorted(variables(edge)):
            for zero in zeros_along(edge, name, smooth_points(names)[0]):
                yield from (*zero.around, zero.at)
