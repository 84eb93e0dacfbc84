"""Polynomials in one variable, as lists of precise coefficients from the constant term upwards."""

from itertools import pairwise, zip_longest

from mathgrep.matching.equivalence.arithmetic import Number, Precise
from mathgrep.matching.equivalence.expressions import UnclearError

Polynomial = list[Number]

MAX_DEGREE = 16
_MAX_STEPS = 600


class Polynomials:
    """Arithmetic on polynomials, in which whatever cancels to within rounding becomes zero."""

    def __init__(self, arithmetic: Precise) -> None:
        self._sum = arithmetic.sum

    def sum(self, p: Polynomial, q: Polynomial) -> Polynomial:
        total = [self._sum(*pair) for pair in zip_longest(p, q, fillvalue=0)]
        while total and not total[-1]:
            total.pop()
        return total

    def product(self, p: Polynomial, q: Polynomial) -> Polynomial:
        if len(p) + len(q) - 2 > MAX_DEGREE:
            raise UnclearError
        total: Polynomial = []
        for power, coefficient in enumerate(p):
            total = self.sum(total, [0] * power + [coefficient * other for other in q])
        return total

    def _value(self, p: Polynomial, x: Number) -> Number:
        return self._sum(*[coefficient * x**power for power, coefficient in enumerate(p)])

    def roots(self, p: Polynomial) -> list[Number]:
        """The real roots in order. Between two roots of the derivative there is at most one."""
        if len(p) < 3:
            return [-p[0] / p[1]] if len(p) == 2 else []
        if not p[0]:
            return sorted({0 * p[-1], *self.roots(p[1:])})
        slope = [power * coefficient for power, coefficient in enumerate(p)][1:]
        # This is a little beyond Fujiwara's bound on the size of the roots.
        ratios = (abs(coefficient / p[-1]) for coefficient in reversed(p[:-1]))
        bound = 3 * max(ratio ** (1 / n) for n, ratio in enumerate(ratios, 1))
        turns = [(x, self._value(p, x)) for x in (-bound, *self.roots(slope), bound)]
        found = [x for x, height in turns if not height]
        for (left, before), (right, after) in pairwise(turns):
            if before * after < 0:
                found.append(self._root(p, slope, *((left, right) if after > 0 else (right, left))))
        return sorted(found)

    def _root(self, p: Polynomial, slope: Polynomial, below: Number, above: Number) -> Number:
        """Newton's method, kept between a place where p is below zero and one above."""
        x = (below + above) / 2
        for _ in range(_MAX_STEPS):
            height, rise = self._value(p, x), self._value(slope, x)
            if not height:
                return x
            below, above = (x, above) if height < 0 else (below, x)
            x = x - height / rise if rise else below
            if not min(below, above) < x < max(below, above):
                x = (below + above) / 2
        raise UnclearError
