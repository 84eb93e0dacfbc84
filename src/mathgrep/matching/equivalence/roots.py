"""Finds every zero of an expression along one variable, or refuses.

An equation is rewritten, as at school, until only polynomials are left to solve. Squaring and the
like add false roots, which do no harm, because the caller tests each place that it is given.
"""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import reduce

from mathgrep.matching.equivalence.arithmetic import Number
from mathgrep.matching.equivalence.expressions import (
    ONE,
    TWO,
    ZERO,
    Expression,
    UnclearError,
    add,
    multiply,
    number,
    parts,
    replaced,
    subtract,
    variables,
)
from mathgrep.matching.equivalence.polynomials import MAX_DEGREE, Polynomial, Polynomials
from mathgrep.matching.equivalence.sampling import CHEAP_BITS, arithmetic_of

ROOT_BITS = 2 * CHEAP_BITS
"""Roots are more precise than the arithmetic that tests them, to which they are exact."""
_MAX_REWRITES = 200
_RATIONAL = "+", "−", "·", "/", "variable"
_ZERO_WITH_OPERAND = "−", "/", "^", "abs", "odd root", "asin", "atan"
_INVERSES: dict[str, Callable[..., Expression]] = {
    "exp": lambda y: ("ln", y),
    "ln": lambda y: ("exp", y),
    "asin": lambda y: ("sin", y),
    "atan": lambda y: ("/", ("sin", y), ("cos", y)),
    "odd root": lambda y, n: ("^", y, n),
    "^": lambda y, n: ("^", y, ("/", ONE, n)),
}
"""For each function, the first operand at which it has the value y."""
_SOLVABLE = {*_RATIONAL, *_INVERSES, "abs"}


def is_beyond_solver(expression: Expression) -> bool:
    """Whether a variable stands in a function that is never solved for, such as a sine."""
    return any(part[0] not in _SOLVABLE and variables(part) for part in parts(expression))


class Solver:
    """Solves for the variable `name`. The others keep their values."""

    def __init__(self, name: str, values: dict[str, Fraction]) -> None:
        self._unknown = "variable", name
        self._values = dict(values)
        self._arithmetic = arithmetic_of(ROOT_BITS)
        self._polynomials = Polynomials(self._arithmetic)
        self._one = self._value(ONE)
        self._rewrites = 0

    def zeros(self, expression: Expression) -> set[Fraction]:
        """Places that include each lone zero, and each end of a stretch of zeros in the domain."""
        return {self._arithmetic.exactly(x) for x in self._zeros(self._prepared(expression))}

    def _varies(self, expression: Expression) -> bool:
        return self._unknown in parts(expression)

    def _value(self, constant: Expression) -> Number:
        value = self._arithmetic.measure(constant, self._values)[0]
        if value is None:
            raise UnclearError
        return value

    def _constant(self, value: Number) -> Expression:
        name = str(len(self._values))
        self._values[name] = self._arithmetic.exactly(value)
        return "variable", name

    def _prepared(self, expression: Expression) -> Expression:
        """Writes each power with a varying exponent as exp, and refuses what cannot be solved."""
        if expression == self._unknown or not self._varies(expression):
            return expression
        if expression[0] not in _SOLVABLE:
            raise UnclearError
        operation, operands = expression[0], [*map(self._prepared, expression[1:])]
        if operation == "^" and self._varies(operands[1]):
            if self._varies(operands[0]) or self._value(operands[0]) <= 0:
                raise UnclearError
            return "exp", ("·", operands[1], ("ln", operands[0]))
        return operation, *operands

    def _zeros(self, expression: Expression) -> list[Number]:
        self._rewrites += 1
        if self._rewrites > _MAX_REWRITES:
            raise UnclearError
        operation, *operands = expression
        if operation == "exp" or not self._varies(expression):
            return []
        if operation == "·":
            return [x for factor in operands for x in self._zeros(factor)]
        if operation == "ln":
            return self._zeros(subtract(operands[0], ONE))
        if operation in _ZERO_WITH_OPERAND:
            return self._zeros(operands[0])
        functions = list(dict.fromkeys(self._functions(expression)))
        if not functions:
            return self._polynomials.roots(self._ratio(expression, self._unknown)[0])
        return [x for other in self._simpler(expression, functions) for x in self._zeros(other)]

    def _whole_exponent(self, expression: Expression) -> int | None:
        if expression[0] != "^":
            return None
        exponent = self._value(expression[2])
        return int(exponent) if exponent == int(exponent) else None

    def _functions(self, expression: Expression) -> Iterator[Expression]:
        """The outermost parts that vary and are not made by the four operations."""
        if expression != self._unknown and self._varies(expression):
            if expression[0] in _RATIONAL or self._whole_exponent(expression) is not None:
                for operand in expression[1:]:
                    yield from self._functions(operand)
            else:
                yield expression

    def _simpler(self, expression: Expression, functions: list[Expression]) -> list[Expression]:
        """Expressions with fewer functions, whose zeros include those of this one."""
        for function in functions:
            if function[0] == "abs":
                inside = function[1]
                signed = inside, ("−", inside)
                return [inside, *[replaced(expression, {function: one}) for one in signed]]
        operation, inside, *others = function = functions[0]
        if not self._varies(replaced(expression, {function: ONE})):
            heights = self._polynomials.roots(self._ratio(expression, function)[0])
            places = [_INVERSES[operation](self._constant(y), *others) for y in heights]
            values = [self._arithmetic.measure(place, self._values)[0] for place in places]
            return [subtract(inside, self._constant(x)) for x in values if x is not None]
        roots = [one for one in functions if one[0] == "^" and self._value(one[2]) == 0.5]
        if roots:
            root = max(roots, key=lambda one: sum(1 for _ in parts(one)))
            p, q = self._around_root(expression, root)
            return [p, root[1], subtract(("^", p, TWO), multiply(("^", q, TWO), root[1]))]
        return [self._without_logarithms_or_exponentials(expression, functions)]

    def _around_root(self, expression: Expression, root: Expression) -> tuple[Expression, ...]:
        """Returns p and q such that the expression is p + q × root."""
        operation, *operands = expression
        if expression == root:
            return ZERO, ONE
        if root not in parts(expression):
            return expression, ZERO
        if 0 < (exponent := self._whole_exponent(expression) or 0) <= 3:
            operation, operands = "·", operands[:1] * exponent
        pairs = [self._around_root(operand, root) for operand in operands]
        if operation in ("+", "−"):
            return tuple((operation, *column) for column in zip(*pairs, strict=True))
        if operation == "/" and pairs[1][1] == ZERO:
            return tuple(("/", above, operands[1]) for above in pairs[0])
        if operation != "·":
            raise UnclearError
        p, q = pairs[0]
        for r, s in pairs[1:]:
            p, q = add(multiply(p, r), multiply(q, s, root[1])), add(multiply(p, s), multiply(q, r))
            self._varies(("+", p, q))  # This refuses them if they have grown too large.
        return p, q

    def _without_logarithms_or_exponentials(
        self, expression: Expression, functions: list[Expression]
    ) -> Expression:
        """Joins a sum of logarithms into one, or takes the logarithms of two exponentials."""
        rest = replaced(expression, dict.fromkeys(functions, ZERO))
        if self._varies(rest) or not self._is_linear(expression, functions):
            raise UnclearError
        constant, weights = self._value(rest), []
        for function in functions:
            alone = replaced(expression, dict.fromkeys(functions, ZERO) | {function: ONE})
            weights.append(self._value(subtract(alone, rest)))
        kinds = [function[0] for function in functions]
        if kinds == ["exp", "exp"] and all(weights) and not constant:
            shift = "ln", self._constant(abs(weights[0] / weights[1]))
            return add(subtract(functions[0][1], functions[1][1]), shift)
        if set(kinds) == {"ln"} and all(weights):
            least = min(map(abs, weights))
            for unit in least, least / 2, least / 3:
                powers = [round(float(weight / unit)) for weight in weights]
                pairs = zip(weights, powers, strict=True)
                if not any(self._arithmetic.sum(weight, -n * unit) for weight, n in pairs):
                    factors = [
                        ("^", f[1], number(n)) for f, n in zip(functions, powers, strict=True)
                    ]
                    return subtract(("·", *factors), ("exp", self._constant(-constant / unit)))
        raise UnclearError

    def _is_linear(self, expression: Expression, functions: list[Expression]) -> bool:
        """Whether an expression is a constant plus constant multiples of the functions."""
        if expression in functions or not self._varies(expression):
            return True
        operation, *operands = expression
        varying = [*filter(self._varies, operands)] if operation != "variable" else []
        scaled = len(varying) == 1 and (
            operation == "·" or (operation == "/" and varying == operands[:1])
        )
        is_linear = scaled or operation in ("+", "−")
        return is_linear and all(self._is_linear(one, functions) for one in varying)

    def _ratio(self, expression: Expression, unknown: Expression) -> tuple[Polynomial, Polynomial]:
        """The numerator and denominator of an expression that is rational in `unknown`."""
        one, plus, times = self._one, self._polynomials.sum, self._polynomials.product
        if expression == unknown:
            return [0 * one, one], [one]
        if not self._varies(expression):
            return plus([self._value(expression)], []), [one]
        operation, *operands = expression
        ratios = [self._ratio(operand, unknown) for operand in operands]
        p, q = ratios[0]
        if operation == "−":
            return times([-one], p), q
        if operation == "+":
            for r, s in ratios[1:]:
                p, q = (plus(p, r), q) if q == s else (plus(times(p, s), times(r, q)), times(q, s))
            return p, q
        if operation == "/":
            ratios[1] = ratios[1][::-1]
        elif operation == "^":
            exponent = self._whole_exponent(expression) or 0
            if abs(exponent) > MAX_DEGREE:
                raise UnclearError
            ratios = [(p, q) if exponent > 0 else (q, p)] * abs(exponent)
        above = reduce(times, [ratio[0] for ratio in ratios], [one])
        return above, reduce(times, [ratio[1] for ratio in ratios], [one])
