"""Evaluates expressions, either with fast floats or with arbitrary precision."""

import cmath
import math
import operator
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cache, reduce
from typing import Any

from mathgrep.matching.equivalence.expressions import Expression, UnclearError

Number = Any
"""A float, a complex number or an `mpf`."""
Operations = Mapping[str, Callable[..., Number]]

UNDEFINED = ArithmeticError, ValueError, TypeError
"""The errors that evaluation raises where there is no value. A complex operand is a `TypeError`."""

_FLOAT_NOISE = 1e-13
_FEW_DIGITS_LEFT = 1e-9
_MAX_BITS_BY_FUNCTION = {
    "exp": 8192,
    "power": 8192,
    "ln": 8192,
    "trigonometry": 4096,
    "gamma": 1024,
}
"""The precision beyond which each kind of function is too slow."""
MAX_BITS = 65536
BITS_PER_SPREAD = 4
"""The bits of precision needed for each binary order between the largest and smallest values."""
_MAX_SPREAD = MAX_BITS // BITS_PER_SPREAD


def evaluate(expression: Expression, operations: Operations, point: Mapping[str, Number]) -> Number:
    """The value at a point. Raises one of `UNDEFINED` if there is none."""
    name = expression[0]
    if name == "variable":
        return point[expression[1]]
    if name == "number":
        return operations[name](expression[1])
    if len(expression) == 3:
        _, a, b = expression
        return operations[name](evaluate(a, operations, point), evaluate(b, operations, point))
    return operations[name](*[evaluate(part, operations, point) for part in expression[1:]])


def _float_sum(*terms: Number) -> Number:
    total = sum(terms)
    return 0.0 if abs(total) < _FLOAT_NOISE * abs(terms[0]) else total


def _float_wave(function: Callable[[Number], complex]) -> Callable[[Number], Number]:
    def wave(x: Number) -> Number:
        value = function(x)
        return (value if value.imag else value.real) if abs(value) > _FLOAT_NOISE * abs(x) else 0.0

    return wave


def _float_binomial(n: float, k: float) -> float:
    if n % 1 == k % 1 == 0 and n >= 0:
        if not 0 <= k <= n:
            return 0.0
        return math.exp(math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1))
    return math.gamma(n + 1) / math.gamma(k + 1) / math.gamma(n - k + 1)


FLOATS: Operations = {
    "number": float,
    "pi": lambda: math.pi,
    "+": _float_sum,
    "−": operator.neg,
    "·": lambda *factors: math.prod(factors),
    "/": operator.truediv,
    "^": operator.pow,
    "odd root": lambda x, n: math.copysign(abs(x) ** (1 / n), x),
    "exp": lambda x: math.e**x,
    "ln": lambda x: math.log(abs(x)),
    "sin": _float_wave(cmath.sin),
    "cos": _float_wave(cmath.cos),
    "asin": _float_wave(cmath.asin),
    "atan": _float_wave(cmath.atan),
    "abs": abs,
    "floor": lambda x: float(math.floor(x + _FLOAT_NOISE * abs(x))),
    "factorial": lambda x: math.gamma(x + 1),
    "binomial": _float_binomial,
}
"""The operations on floats. They extend past the real domain, so √(x−50) always has a value."""


def _real_sum(*terms: float) -> float:
    total = _float_sum(*terms)
    if abs(terms[0]) * _FEW_DIGITS_LEFT > max(abs(total), _FEW_DIGITS_LEFT**0.5):
        raise FloatingPointError
    return float(total)


REALS: Operations = {
    **FLOATS,
    "+": _real_sum,
    "^": math.pow,
    "exp": math.exp,
    "ln": math.log,
    "asin": math.asin,
}
"""The operations on floats within the real domain. They fail where large terms cancel."""


@cache
def _context(bits: int) -> Any:
    import mpmath

    context = mpmath.MPContext()
    context.prec = bits
    return context


class Precise:
    """Real arithmetic at one precision, which records the magnitudes of the values that it meets.

    A result that is no more than rounding noise becomes zero. The caller must check afterwards that
    the precision was enough for the spread of magnitudes, since only then can no true value have
    been mistaken for noise.
    """

    def __init__(self, bits: int) -> None:
        self._mp = mp = _context(bits)
        self._bits = bits
        self._trusted = bits - bits // BITS_PER_SPREAD
        self._least = self._greatest = 0
        operations: Operations = {
            "number": self._number,
            "pi": lambda: +mp.pi,
            "+": self.sum,
            "−": operator.neg,
            "·": lambda *factors: reduce(lambda a, b: self._tracked(a * b), factors),
            "/": operator.truediv,
            "^": self._power,
            "odd root": lambda x, n: x and mp.sign(x) * self._power(abs(x), 1 / n),
            "exp": self._exp,
            "ln": self._ln,
            "sin": lambda x: self._denoised(self._context_for("trigonometry").sin(x), x),
            "cos": lambda x: self._denoised(self._context_for("trigonometry").cos(x), x),
            "asin": self._asin,
            "atan": lambda x: self._context_for("trigonometry").atan(x),
            "abs": abs,
            "floor": lambda x: mp.floor(self._snapped(x)),
            "factorial": self._factorial,
            "binomial": self._binomial,
        }
        self._operations = {name: self._tracking(f) for name, f in operations.items()}

    def measure(
        self, expression: Expression, point: Mapping[str, Fraction]
    ) -> tuple[Number | None, int, int]:
        """Returns the value (None if undefined) and the lowest and highest binary orders met."""
        self._least = self._greatest = 0
        mpf = self._mp.mpf
        at = {name: self._tracked(mpf(x.numerator) / x.denominator) for name, x in point.items()}
        try:
            value = evaluate(expression, self._operations, at)
        except UNDEFINED:
            value = None
        return value, self._least, self._greatest

    def sum(self, *terms: Number) -> Number:
        """Adds the terms, and returns zero if they cancel to within rounding."""
        return self._denoised(reduce(operator.add, terms), max(terms, key=self._mp.mag))

    def exactly(self, value: Number) -> Fraction:
        """Converts one of this arithmetic's numbers to a fraction."""
        mantissa, exponent = self._mp.frexp(value)
        return int(self._mp.ldexp(mantissa, self._bits)) * Fraction(2) ** int(exponent - self._bits)

    def _tracking(self, operation: Callable[..., Number]) -> Callable[..., Number]:
        return lambda *operands: self._tracked(operation(*operands))

    def _tracked(self, value: Number) -> Number:
        if value:
            order = self._mp.mag(value)
            if order < self._least:
                self._least = order
            elif order > self._greatest:
                self._greatest = order
            if abs(order) > _MAX_SPREAD:
                raise UnclearError
        return value

    def _denoised(self, value: Number, scale: Number) -> Number:
        mp = self._mp
        return mp.zero if mp.mag(value) < mp.mag(scale) - self._trusted else value

    def _snapped(self, x: Number) -> Number:
        """Returns the nearest whole number if x differs from it only by rounding, or else x."""
        if self._mp.isint(x):
            return x
        nearest = self._mp.nint(x)
        return x if self._denoised(x - nearest, x) else nearest

    def _context_for(self, kind: str) -> Any:
        if self._bits > _MAX_BITS_BY_FUNCTION[kind]:
            raise UnclearError
        return self._mp

    def _number(self, digits: str) -> Number:
        units, _, decimals = digits.partition(".")
        value = self._mp.mpf(int(units + decimals))
        return self._tracked(value) / 10 ** len(decimals) if decimals else value

    def _power(self, base: Number, exponent: Number) -> Number:
        mp, exponent = self._mp, self._snapped(exponent)
        if not base:
            if exponent <= 0:
                raise ZeroDivisionError
            return base
        if mp.isint(exponent) and (abs(base) == 1 or abs(exponent) < _MAX_SPREAD):
            return base ** int(exponent)
        if base < 0:
            raise UnclearError if mp.isint(exponent) else ValueError
        if exponent == 0.5:
            return mp.sqrt(base)
        return self._exp(exponent * self._context_for("power").ln(base))

    def _exp(self, x: Number) -> Number:
        if abs(x) > _MAX_SPREAD:
            raise UnclearError
        return self._context_for("exp").exp(x)

    def _ln(self, x: Number) -> Number:
        if x <= 0:
            raise ValueError
        return self._denoised(self._context_for("ln").ln(x), 1)

    def _asin(self, x: Number) -> Number:
        x = self._snapped(x)
        if abs(x) > 1:
            raise ValueError
        return self._context_for("trigonometry").asin(x)

    def _factorial(self, x: Number) -> Number:
        x = self._snapped(x)
        if abs(x) > _MAX_SPREAD:
            raise UnclearError
        if self._mp.isint(x):
            return self._mp.mpf(math.factorial(int(x)))
        return self._context_for("gamma").factorial(x)

    def _binomial(self, n: Number, k: Number) -> Number:
        mp, n, k = self._mp, self._snapped(n), self._snapped(k)
        if max(abs(n), abs(k)) > _MAX_SPREAD:
            raise UnclearError
        if mp.isint(n) and mp.isint(k) and n >= 0:
            return mp.mpf(math.comb(int(n), int(k)) if k >= 0 else 0)
        return self._factorial(n) / self._factorial(k) / self._factorial(n - k)
