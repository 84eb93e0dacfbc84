"""Puts a verdict's evidence into words."""

from collections.abc import Iterable
from decimal import Decimal, localcontext
from fractions import Fraction
from typing import NamedTuple

from mathgrep.formula import Node, to_latex
from mathgrep.formula.parts import preorder
from mathgrep.matching.equivalence.points import Point
from mathgrep.matching.equivalence.spelling import subscripted_name
from mathgrep.matching.equivalence.statements import is_relation, stand_in

_DIGITS = 6
_NOISE = Fraction(1, 10**40)
_MOST_NAMES = 8
ORDINALS = "first", "second"


class Verdict(NamedTuple):
    """Whether two formulas are equivalent, or None if that is unknown, and a sentence on why."""

    equivalent: bool | None
    reason: str


def _numeral(value: Fraction) -> tuple[str, bool]:
    """Writes a number as a simple fraction or to six digits, and tells whether that is exact."""
    with localcontext(prec=_DIGITS):
        rounded = (Decimal(value.numerator) / value.denominator).normalize()
    simple, error = value.limit_denominator(100), abs(value) * _NOISE
    is_exact = abs(value - Fraction(rounded)) <= error
    if not is_exact and abs(value - simple) <= error and abs(value) < 10 ** (2 * _DIGITS):
        text, is_exact = str(simple), True
    else:
        text = f"{rounded:f}" if -_DIGITS < rounded.adjusted() < 2 * _DIGITS else f"{rounded:e}"
    return text.replace("-", "−"), is_exact


def amounts(a: Fraction, b: Fraction) -> str:
    """Says what two different values are, or by how much they differ if they look alike."""
    numerals = [_numeral(value) for value in (a, b, abs(a - b))]
    first, second, gap = ("about " * (not is_exact) + text for text, is_exact in numerals)
    if numerals[0][0] == numerals[1][0]:
        return f"they differ by {gap}"
    return f"the first is {first} and the second is {second}"


class Wording:
    """Names the variables of some trees as they were written."""

    def __init__(self, trees: Iterable[Node]) -> None:
        self._written: dict[str, Node] = {}
        for tree in trees:
            subscripted = (one for one in preorder(tree) if one.label == "_" and one.children)
            self._written |= {subscripted_name(one): one for one in subscripted}
            if is_relation(tree):
                self._written |= {stand_in(side)[1]: side for side in tree.children}

    def name(self, name: str) -> str:
        return to_latex(self._written[name].layout) if name in self._written else name

    def point(self, point: Point) -> str:
        numerals = {self.name(name): _numeral(x) for name, x in point.values.items()}
        values = [f"{name} {'≈='[exact]} {text}" for name, (text, exact) in numerals.items()]
        return ", ".join(values[:_MOST_NAMES] + ["…"] * (len(values) > _MOST_NAMES))

    def at(self, point: Point, fact: str) -> str:
        """A sentence that says what is so at a point."""
        return f"At {self.point(point)}, {fact}." if point.values else f"{fact.capitalize()}."
