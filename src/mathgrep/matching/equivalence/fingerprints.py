"""Makes index terms from a formula's rounded value at a fixed point, which equivalents share."""

import math

from mathgrep.formula import Node
from mathgrep.matching.equivalence.arithmetic import FLOATS, UNDEFINED, Number, evaluate
from mathgrep.matching.equivalence.expressions import Expression, UnclearError
from mathgrep.matching.equivalence.points import coordinate
from mathgrep.matching.equivalence.reading import Reader
from mathgrep.matching.equivalence.verdicts import is_relation, sides_of
from mathgrep.runtime.caches import Cache

_STEPS_PER_E = 300_000
"""Values are rounded on a logarithmic scale, with this many steps for each factor of e."""
_ROUNDING = 0.25
"""The error, in steps, that a query allows for."""
_MAX_NAMES = 10_000
_VALUE = "v"
_RELATIONS = {"=": "e", "≠": "n", "<": "l", ">": "l", "≤": "q", "≥": "q"}
_KINDS = list(dict.fromkeys([_VALUE, *_RELATIONS.values()]))
_ZERO = -1e9
_NO_VALUE = 1e9
"""`_ZERO` and `_NO_VALUE` are positions on the scale that no other float can have."""


def _point(seed: int, scale: float) -> Cache[str, float]:
    """Every variable's value at one fixed point."""
    return Cache(lambda name: scale * coordinate(name, seed), _MAX_NAMES)


_FIRST, _SECOND = _point(0, 0.77), _point(1, 4.3)
"""The two fixed points. Both avoid 1, where the terms of many formulas cancel."""


def index_terms(tree: Node) -> list[int]:
    """The terms of a formula and of the sides of its equation. Most formulas have none."""
    terms = [_term(kind, place) for kind, place in _places(tree, sides=True)]
    return terms if len(terms) < 2 else list(dict.fromkeys(terms))


def query_terms(tree: Node) -> list[int]:
    """Returns terms such that any equivalent formula has one, or none if the tree has no value."""
    places = _places(tree, sides=False)
    near = [_term(kind, at + error) for kind, at in places for error in (-_ROUNDING, _ROUNDING)]
    return list(dict.fromkeys(near))


def _term(kind: str, place: float) -> int:
    return _KINDS.index(kind) << 32 | round(place) % 2**32


def _read(tree: Node) -> Expression | None:
    try:
        return Reader().read(tree)
    except (UnclearError, RecursionError):
        return None


def _value(expression: Expression, point: Cache[str, float]) -> Number:
    try:
        return evaluate(expression, FLOATS, point)
    except (*UNDEFINED, RecursionError):
        return math.nan


def _place(value: Number) -> float:
    """Places a value on the scale, without its sign.

    Outside their domain, equivalent formulas may differ in sign.
    """
    size = math.hypot(value.real, value.imag)
    if not size:
        return _ZERO
    return _STEPS_PER_E * math.log(size) if size < math.inf else _NO_VALUE


def _difference(left: Number, right: Number) -> Number:
    try:
        return FLOATS["+"](left, -right)
    except OverflowError:
        return math.nan


def _places(tree: Node, *, sides: bool) -> list[tuple[str, float]]:
    """Returns the kind of each of the tree's terms, and its position on the scale."""
    equal_sides = sides_of(tree) if sides else ()
    relation = is_relation(tree)
    if not relation and not equal_sides:
        expression = _read(tree)
        return [(_VALUE, _place(_value(expression, _FIRST)))] if expression else []
    expressions = [expression for side in tree.children if (expression := _read(side))]
    values = [_value(expression, _FIRST) for expression in expressions]
    places = [(_VALUE, _place(value)) for value in values] if equal_sides else []
    if relation and len(values) == 2:
        # The ratio of left − right at two points is unchanged by a constant factor. An identity has
        # no such ratio, so the value of its sides is used.
        left, right = expressions
        first = _difference(*values)
        second = _difference(_value(left, _SECOND), _value(right, _SECOND))
        places.append((_RELATIONS[tree.label], _place(first / second if second else values[0])))
    return places
