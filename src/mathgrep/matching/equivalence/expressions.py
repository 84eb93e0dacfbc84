"""Represents what a formula computes in a few primitive operations, and differentiates it."""

from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from typing import Any

Expression = tuple[Any, ...]
"""An operation's name and its operands, or `("number", digits)`, or `("variable", name)`.

These are plain tuples, because indexing builds millions of them and uses them as cache keys.
"""

LEAVES = ("number", "variable")
MAX_SIZE = 3000
"""The most operations and leaves that an expression may have."""


class UnclearError(Exception):
    """No verdict is possible: the meaning is in doubt, or the work would be too great."""


def number(value: int) -> Expression:
    """A whole number."""
    return "number", str(value)


ZERO, ONE, TWO = map(number, range(3))
PI: Expression = ("pi",)
E: Expression = ("exp", ONE)


def add(*terms: Expression) -> Expression:
    """Builds a sum, leaving out zero terms."""
    kept = [term for term in terms if term != ZERO] or [ZERO]
    return ("+", *kept) if len(kept) > 1 else kept[0]


def multiply(*factors: Expression) -> Expression:
    """Builds a product, leaving out factors of one. A zero factor makes it zero."""
    kept = [ZERO] if ZERO in factors else [factor for factor in factors if factor != ONE] or [ONE]
    return ("·", *kept) if len(kept) > 1 else kept[0]


def subtract(a: Expression, b: Expression) -> Expression:
    return a if b == ZERO else add(a, ("−", b))


def square_root(a: Expression) -> Expression:
    return "^", a, ("/", ONE, TWO)


def whole(expression: Expression) -> int | None:
    """Returns the value of an expression that is a literal integer, or else None."""
    if expression[0] == "−":
        return -value if (value := whole(expression[1])) is not None else None
    return int(expression[1]) if expression[0] == "number" and "." not in expression[1] else None


def raised(base: Expression, exponent: Expression) -> Expression:
    """Builds a power. An odd root of a negative base is real, however it is written."""
    if base is E:
        return "exp", exponent
    negative = exponent[0] == "−"
    fraction = exponent[1] if negative else exponent
    if fraction[0] == "/" and (top := whole(fraction[1])) and (bottom := whole(fraction[2])):
        ratio = Fraction(-top if negative else top, bottom)
        if ratio.denominator % 2:
            return "^", ("odd root", base, number(ratio.denominator)), number(ratio.numerator)
    return "^", base, exponent


def parts(expression: Expression) -> Iterator[Expression]:
    """Yields the expression and its subexpressions. Raises `UnclearError` past `MAX_SIZE`."""
    waiting = [expression]
    for _ in range(MAX_SIZE):
        part = waiting.pop()
        yield part
        if part[0] not in LEAVES:
            waiting += part[1:]
        if not waiting:
            return
    raise UnclearError


def variables(expression: Expression) -> set[str]:
    """Returns the names of the expression's variables."""
    return {part[1] for part in parts(expression) if part[0] == "variable"}


def replaced(expression: Expression, changes: Mapping[Expression, Expression]) -> Expression:
    """Returns the expression with some of its parts replaced."""
    if expression in changes or expression[0] in LEAVES:
        return changes.get(expression, expression)
    return expression[0], *[replaced(part, changes) for part in expression[1:]]


def cross(a: Expression, b: Expression) -> Expression:
    """One component of a cross product, in which every variable is a vector."""
    second = {("variable", name): ("variable", f"{name}′") for name in variables(("·", a, b))}
    return subtract(("·", a, replaced(b, second)), ("·", replaced(a, second), b))


_DERIVATIVES: dict[str, Callable[[Expression], Expression]] = {
    "−": lambda _: ("−", ONE),
    "exp": lambda u: ("exp", u),
    "ln": lambda u: ("/", ONE, u),
    "sin": lambda u: ("cos", u),
    "cos": lambda u: ("−", ("sin", u)),
    "asin": lambda u: ("/", ONE, square_root(subtract(ONE, ("^", u, TWO)))),
    "atan": lambda u: ("/", ONE, add(ONE, ("^", u, TWO))),
    "abs": lambda u: ("/", u, ("abs", u)),
}


def derivative(expression: Expression, name: str) -> Expression:
    """The derivative by one variable, with the others held constant."""
    operation, *operands = expression
    if operation in LEAVES:
        return ONE if expression == ("variable", name) else ZERO
    slopes = [derivative(operand, name) for operand in operands]
    if all(slope == ZERO for slope in slopes):
        return ZERO
    if operation in _DERIVATIVES:
        return multiply(_DERIVATIVES[operation](operands[0]), slopes[0])
    match operation, operands, slopes:
        case "+", _, _:
            return add(*slopes)
        case "·", _, _:
            others = ([*operands[:i], *operands[i + 1 :]] for i in range(len(operands)))
            return add(*[multiply(du, *rest) for du, rest in zip(slopes, others, strict=True)])
        case "/", [u, v], [du, dv]:
            return "/", subtract(du, ZERO if dv == ZERO else ("/", multiply(u, dv), v)), v
        case "^", [u, v], [du, dv]:
            n = whole(v)
            lower = ONE if n == 1 else ("^", u, number(n - 1) if n else subtract(v, ONE))
            return add(multiply(v, lower, du), multiply(expression, ("ln", u), dv))
        case "odd root", [u, n], [du, _]:
            return "/", multiply(expression, du), multiply(n, u)
    raise UnclearError
