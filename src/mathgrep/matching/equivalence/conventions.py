"""These tables say what names and letters conventionally mean. A new function is one more entry."""

from collections.abc import Callable
from enum import Enum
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
    """Notation that has a second reading. A verdict has to hold under both.

    Each value says what the doubt is, in words that follow "The answer depends on".
    """

    LOGARITHM = "whether log is to base e or to base 10"
    MIXED_NUMBER = "whether a number before a fraction is added to it or multiplies it"
    DIVISOR = "how many of the factors after a division sign are in the divisor"
    INVERSE = "whether a function's power −1 is its inverse or its reciprocal"
    INVERSE_LETTER = "whether a letter's power −1 is an inverse function or a reciprocal"
    ARGUMENT = "where a function's argument ends"
    DERIVATIVE = "how many of the factors after d/dx it applies to"
    ARCCOT = "whether arccot lies between 0 and π, or between −π/2 and π/2"
    CROSS = "whether × multiplies numbers or vectors"
    SCHOOL_CROSS = "whether each × multiplies numbers or vectors"
    """As in 3a × 4b or l × w × h. These are vectors only if the other formula has a cross too."""
    PERIOD = "whether the digits in brackets repeat or are a factor"
    PERCENTAGE = "whether a percentage is a share of the term before it"
    UNITS = "whether the letters are variables or units"


MATRICES = frozenset(ascii_uppercase + "ΓΘΛΞΦΨΩ")
LETTERS = MATRICES | frozenset(ascii_lowercase + "αβγδεζηθϑκλμνξρστυφχψωℓℏ")
"""The letters that may be real variables.

Other fonts are vectors or sets; Δ and Σ are operators.
"""
FUNCTION_LETTERS = MATRICES | frozenset("dfghoδζημνπρστφχψω")
"""The letters that are taken for a function before any bracket."""
FUNCTIONS_OF_SUMS = FUNCTION_LETTERS | frozenset("pquvw")
"""The letters that are taken for a function before a sum in brackets."""
ARGUMENTS = frozenset("hknstτ")
"""One of these in a bracketed sum makes a letter in `VECTORS` a function too, as in x(n−1)."""
VECTORS = frozenset("uvwxyz")
"""The letters that may be row vectors when they stand before a capital."""
COEFFICIENTS = frozenset("abc")
"""The letters that are taken for a factor before a bracket with more than a letter or number."""
CONSTANTS = frozenset("abckmnpqαβλω")
"""The letters that are assumed not to depend on the variable of a derivative."""
COORDINATES = frozenset("rstxyzθ")
"""The letters that are independent of each other in a partial derivative."""
DIFFERENTIALS = COORDINATES | MATRICES | frozenset("fuvwφμ")
"""The letters before which a d or a δ is a differential and not a factor."""
PRIMED = frozenset("xtzθ")
"""The variables that a prime may differentiate by. In (y²)′, y is more likely a function."""
COUNTERS = frozenset("ijklmnN")
"""The letters that may be meant as whole numbers."""
MARKS = frozenset("CHTct")
"""The superscripts that mean a transpose or a complement on a capital."""
TRANSPOSES = frozenset("HT")
"""The superscripts that mean a transpose on anything that may be a vector."""
INVERTIBLE = frozenset("fghφψστ")
"""The letters whose power −1 may be an inverse function."""
IMAGINARY = frozenset("ij")
"""The letters that may be the imaginary unit."""
NOT_ONLY_REAL = MATRICES | IMAGINARY | frozenset("fgzζστω")
"""The letters that are often complex numbers, matrices or maps, for which x³ = 1 has more roots."""
SHARES = {"%": number(100), "‰": number(1000)}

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
"""Defines each function in primitive operations. None may use its argument more than twice."""
FUNCTIONS |= {f"ar{name}": FUNCTIONS[f"arc{name}"] for name in ("sinh", "cosh", "tanh")}

ENCLOSURES: dict[str, Function] = {
    "||": _primitive("abs"),
    "⌊⌋": _primitive("floor"),
    "⌈⌉": lambda x: ("−", ("floor", ("−", x))),
    "!": _primitive("factorial"),
}

CONVERSES = {"=": "=", "≠": "≠", "<": ">", ">": "<", "≤": "≥", "≥": "≤"}
"""Each relation between numbers, and what it becomes when its sides change places."""
MIRRORS = CONVERSES | {
    pair[side]: pair[1 - side]
    for pair in ("≈≈", "≡≡", "≅≅", "≃≃", "⇔⇔", "≪≫", "⊂⊃", "⊆⊇", "∈∋")
    for side in (0, 1)
}
"""The same for relations between things of any kind."""
