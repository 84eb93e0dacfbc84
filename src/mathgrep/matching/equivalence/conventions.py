"""What names and letters mean by custom. A new function is one more entry here."""

from collections.abc import Callable
from enum import Enum, auto
from string import ascii_lowercase, ascii_uppercase

from mathgrep.matching.equivalence.expressions import (
    ONE,
    PI,
    TWO,
    Expression,
    add,
    number,
    square_root,
    subtract,
)


class Ambiguity(Enum):
    """Notation that has a second reading. A verdict has to hold under both."""

    LOGARITHM = auto()
    """`log` is to base e, or to base 10."""
    MIXED_NUMBER = auto()
    """2½ is a sum, or a product."""
    DIVISOR = auto()
    """`1/2x` divides by 2x, or by 2."""
    INVERSE = auto()
    """sin⁻¹ is arcsin, or 1/sin."""
    ARGUMENT = auto()
    """`sin x/2`, `sin(x)^2` and `cos x(1+y)` are read as they are parsed, or the other way."""
    DERIVATIVE = auto()
    """d/dx takes all the factors after it, or the first."""
    ARCCOT = auto()
    """arccot lies between 0 and π, or between −π/2 and π/2."""


MATRICES = frozenset(ascii_uppercase + "ΓΘΛΞΦΨΩ")
LETTERS = MATRICES | frozenset(ascii_lowercase + "αβγδεζηθϑκλμνξρστυφχψωℓℏ")
"""What may be a real variable. Other fonts are vectors and sets, and Δ and Σ are operators."""
FUNCTION_LETTERS = MATRICES | frozenset("dfghoδζημνπρστφχψω")
"""Taken for a function before any bracket."""
FUNCTIONS_OF_SUMS = FUNCTION_LETTERS | frozenset("pquvw")
"""Taken for a function before a sum in brackets."""
ARGUMENTS = frozenset("hknstτ")
"""A sum with one of these makes a function of x, y and z too, as in x(n−1)."""
VECTORS = frozenset("uvwxyz")
"""Before a capital, these may be rows."""
COEFFICIENTS = frozenset("abc")
"""Taken for a factor before a bracket that holds more than a letter or a number."""
CONSTANTS = frozenset("abckmnpqαβλω")
"""Taken not to depend on the variable of a derivative."""
COORDINATES = frozenset("rstxyzθ")
"""Independent of each other in a partial derivative."""
DIFFERENTIALS = COORDINATES | MATRICES | frozenset("fuvwφμ")
"""Before these, a d or a δ is no factor."""
PRIMED = frozenset("xtzθ")
"""What a prime may differentiate by. In (y²)′ the y is more likely a function."""
COUNTERS = frozenset("ijklmnN")
"""May be meant to be whole numbers."""
MARKS = frozenset("CHTct")
"""On a capital, these are a transpose or a complement."""
TRANSPOSES = frozenset("HT")
"""And these on anything that may be a vector."""

_HALF_PI = "/", PI, TWO
DEGREE = "/", PI, number(180)

Function = Callable[[Expression], Expression]


def _primitive(name: str) -> Function:
    return lambda x: (name, x)


def _reciprocal_of(name: str) -> Function:
    return lambda x: ("/", ONE, FUNCTIONS[name](x))


def _of_reciprocal(name: str) -> Function:
    return lambda x: FUNCTIONS[name](("/", ONE, x))


FUNCTIONS: dict[str, Function] = {
    "exp": _primitive("exp"),
    "ln": _primitive("ln"),
    "sin": _primitive("sin"),
    "cos": _primitive("cos"),
    "tan": lambda x: ("/", ("sin", x), ("cos", x)),
    "cot": lambda x: ("/", ("cos", x), ("sin", x)),
    "sec": _reciprocal_of("cos"),
    "csc": _reciprocal_of("sin"),
    "cosec": _reciprocal_of("sin"),
    "arcsin": _primitive("asin"),
    "arccos": lambda x: subtract(_HALF_PI, ("asin", x)),
    "arctan": _primitive("atan"),
    "arccot": lambda x: subtract(_HALF_PI, ("atan", x)),
    "arcsec": _of_reciprocal("arccos"),
    "arccsc": _of_reciprocal("arcsin"),
    "sinh": lambda x: ("/", subtract(("exp", x), ("exp", ("−", x))), TWO),
    "cosh": lambda x: ("/", add(("exp", x), ("exp", ("−", x))), TWO),
    "tanh": lambda x: subtract(ONE, ("/", TWO, add(("exp", ("·", TWO, x)), ONE))),
    "coth": _reciprocal_of("tanh"),
    "sech": _reciprocal_of("cosh"),
    "csch": _reciprocal_of("sinh"),
    "arcsinh": lambda x: ("ln", add(x, square_root(add(("^", x, TWO), ONE)))),
    "arccosh": lambda x: ("ln", add(x, square_root(subtract(("^", x, TWO), ONE)))),
    "arctanh": lambda x: ("/", ("ln", ("/", add(ONE, x), subtract(ONE, x))), TWO),
}
"""Each function of one argument in primitive operations. None writes its argument thrice."""
FUNCTIONS |= {f"ar{name}": FUNCTIONS[f"arc{name}"] for name in ("sinh", "cosh", "tanh")}

ENCLOSURES: dict[str, Function] = {
    "||": _primitive("abs"),
    "⌊⌋": _primitive("floor"),
    "⌈⌉": lambda x: ("−", ("floor", ("−", x))),
    "!": _primitive("factorial"),
}

CONVERSES = {"=": "=", "≠": "≠", "<": ">", ">": "<", "≤": "≥", "≥": "≤"}
"""Each relation between numbers, and what it becomes when its sides change places."""
