"""Tells where in the index to look for everything that is equivalent to a query."""

import cmath
import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import combinations, combinations_with_replacement, islice, product
from typing import NamedTuple

from mathgrep.formula import Node
from mathgrep.matching.equivalence import fingerprints
from mathgrep.matching.equivalence.arithmetic import FLOATS, UNDEFINED, Number, evaluate
from mathgrep.matching.equivalence.conventions import MIRRORS
from mathgrep.matching.equivalence.expressions import (
    Expression,
    UnclearError,
    parts,
    subtract,
    variables,
    whole,
)
from mathgrep.matching.equivalence.fingerprints import (
    MAX_DEGREE,
    NOWHERE,
    POINTS,
    RELATIONS,
    Family,
)
from mathgrep.matching.equivalence.points import Point, smooth_points, spread_points
from mathgrep.matching.equivalence.reading import Reader
from mathgrep.matching.equivalence.sampling import CHEAP_BITS, values_at
from mathgrep.matching.equivalence.solutions import boundary, unknown_of
from mathgrep.matching.equivalence.statements import (
    DEFINES,
    as_equation,
    is_relation,
    may_be_statement,
    read_side,
    read_statement,
)

_ROUNDING = 0.25
"""The error, in steps of the scale, that a query allows for."""
_TURNS = 0, -1, 1
_MAX_BRANCHES = 3**6
_MAX_TAGGED_NAMES = 4


class Lookup(NamedTuple):
    """Describes the formulas that have all these fingerprints and contain all these subtrees."""

    terms: tuple[int, ...] = ()
    subtrees: tuple[Node, ...] = ()
    roots: tuple[str, ...] = ("",)
    """The label of such a formula's root begins with one of these."""

    def test(self) -> Callable[[bytes], bool]:
        """Returns a quick test that the code of every such formula passes."""
        roots = tuple(label.encode() for label in self.roots)
        codes = [subtree.code.encode() for subtree in self.subtrees]
        return lambda code: code.startswith(roots, 1) and all(one in code for one in codes)


def lookups(tree: Node) -> list[Lookup]:
    """Any other formula that is equivalent, or has an equivalent side, fits one of these."""
    tree = as_equation(tree)
    if found := list(dict.fromkeys(_by_meaning(tree))):
        return found
    if tree.children and tree.label in MIRRORS:
        return [Lookup((), tree.children, _roots(tree))]
    return [Lookup((), (tree,), ("=",))]


def _roots(relation: Node) -> tuple[str, ...]:
    return relation.label, DEFINES if relation.label == "=" else MIRRORS[relation.label]


def _by_meaning(tree: Node) -> Iterator[Lookup]:
    if not may_be_statement(tree):
        if expression := read_side(tree, Reader()):
            yield from map(Lookup, _by_value(Family.VALUE, [expression]))
        return
    with suppress(UnclearError, RecursionError):
        yield from map(Lookup, _by_solutions(tree))
    if not is_relation(tree):
        return
    left, right = (read_side(side, Reader()) for side in tree.children)
    if left and right:
        yield from map(Lookup, _by_value(RELATIONS[tree.label], [left, right]))
    elif side := left or right:
        # A side with no value, such as f(x), is a side of every equivalent too.
        kept = (tree.children[bool(left)],)
        sets = _by_value(Family.VALUE, [side]) if tree.label == "=" else [()]
        yield from (Lookup(terms, kept, _roots(tree)) for terms in sets)


def _near(family: Family, value: float | None) -> list[tuple[int, ...]]:
    if value is None or not math.isfinite(value):
        return []
    return [(fingerprints.term(family, value, error),) for error in (-_ROUNDING, _ROUNDING)]


def _by_solutions(tree: Node) -> Iterator[tuple[int, ...]]:
    """Finds statements in the same one variable: of a low degree by their roots, and all others."""
    statement = read_statement(tree, Reader())
    if not (name := unknown_of(statement)):
        return
    if not (places := boundary(statement, name)):
        return  # What holds always or never is equivalent only to its own multiples.
    yield (fingerprints.condition_tag(name),)
    first, near = (Fraction(point[name]) for point in POINTS[0])
    for degree in range(len(places), MAX_DEGREE + 1):
        for roots in combinations_with_replacement(places, degree):
            with suppress(ArithmeticError):
                ratio = float(math.prod((first - root) / (near - root) for root in roots))
                for family in dict.fromkeys(RELATIONS.values()):
                    yield from _near(family, ratio)


def _by_value(family: Family, sides: list[Expression]) -> Iterator[tuple[int, ...]]:
    expression = sides[0] if len(sides) == 1 else subtract(*sides)
    try:
        names = tuple(sorted(variables(expression)))
    except UnclearError:
        return
    unmeasured, needed = [NOWHERE], _essential_variables(expression, names)
    for at in range(NOWHERE if names else 1):
        value = fingerprints.measure(sides, at)
        if at and value == 0:
            # Very many formulas have a side that is 0, but few are measured at this later point.
            for pair in combinations(range(NOWHERE + 1), 2):
                if at in pair:
                    tags = fingerprints.point_tags(family, pair, needed)
                    yield fingerprints.term(family, 0), *tags
        else:
            yield from _near(family, value)
        if value is None:
            unmeasured.append(at)
            yield from _near(family, _precise_measure(expression, names, at, len(sides)))
    if 0 in unmeasured and len(sides) == 1:
        for value in _continuations(expression):
            yield from _near(family, value)
    for pair in *combinations(sorted(unmeasured), 2), (NOWHERE, NOWHERE):
        yield tuple(fingerprints.point_tags(family, pair, needed))


def _precise_measure(
    expression: Expression, names: tuple[str, ...], at: int, points: int
) -> float | None:
    """Does what `fingerprints.measure` does, for a formula whose steps floats cannot hold."""
    some = [Point({name: Fraction(one[name]) for name in names}) for one in POINTS[at][:points]]
    with suppress(UnclearError, RecursionError, *UNDEFINED):
        values, _ = values_at(*[(expression, point) for point in some])
        return float(values[0] if points == 1 else values[0] / values[1])
    return None


def _essential_variables(expression: Expression, names: tuple[str, ...]) -> list[str]:
    """Some variables on which the value surely depends, so that every equivalent has them."""
    found = []
    for name in names[:_MAX_TAGGED_NAMES]:
        for point in *smooth_points(names), *spread_points(names):
            moved = Point(point.values | {name: point.values[name] * Fraction(63, 64)})
            with suppress(UnclearError, RecursionError):
                jobs = (expression, point), (expression, moved)
                (a, b), arithmetic = values_at(*jobs, most=CHEAP_BITS)
                if a is not None and b is not None:
                    found += [name] * bool(arithmetic.sum(a, -b))
                    break
    return found


def _continuations(expression: Expression) -> set[float]:
    """The real values at the first point, which is outside the domain, on the nearest branches.

    A formula with no corners that equals the expression on its domain has one of these values.
    """
    turns: Iterator[int] = iter(())

    def logarithm(x: Number) -> complex:
        return cmath.log(x) + 2j * math.pi * next(turns, 0)

    def power(base: Number, exponent: Number) -> Number:
        if exponent == round(exponent.real) or not base:
            return base**exponent
        return cmath.exp(exponent * logarithm(base))

    def either_sign(x: Number) -> Number:
        return -x if next(turns, 0) else x

    operations: dict[str, Callable[..., Number]]
    operations = {**FLOATS, "ln": logarithm, "^": power, "abs": either_sign}
    count = sum(
        part[0] in ("ln", "abs") or (part[0] == "^" and whole(part[2]) is None)
        for part in parts(expression)
    )
    values = set()
    for choice in islice(product(_TURNS, repeat=count), _MAX_BRANCHES):
        turns = iter(choice)
        with suppress(*UNDEFINED, RecursionError):
            value = evaluate(expression, operations, POINTS[0][0])
            if abs(value.imag) <= 1e-9 * abs(value.real):
                values.add(value.real)
    return values
