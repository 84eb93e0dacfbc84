"""The signs of school mathematics: how each is evaluated, and which traits it gives a formula."""

from collections.abc import Iterator
from enum import IntEnum, auto
from functools import cache

import numpy as np

from mathgrep.formula.tree import Kind
from mathgrep.matching.algebra.traits import Trait as T  # noqa: N817
from mathgrep.matching.forest import IndexRows, label_of


class Operation(IntEnum):
    OTHER = auto()
    """Nothing is known of its value, except whether that depends on an unknown."""
    CONSTANT = auto()
    BLANK = auto()
    FUNCTION = auto()
    FUNCTION_LETTER = auto()
    SUM = auto()
    NEGATION = auto()
    PRODUCT = auto()
    QUOTIENT = auto()
    POWER = auto()
    SUBSCRIPT = auto()
    BRACKETS = auto()
    BRACE = auto()
    TABLE = auto()
    LIST = auto()
    RELATION = auto()


KEY, OPERATION, TRAITS, TRAITS_WITH_UNKNOWN = range(4)
"""The columns of `signs()`. Each node gets such a row too, with two columns of its own."""
UNKNOWNS = KEY
"""In a node's row, a bit for each letter in its subtree."""
IS_STATED = 4
"""In a node's row, whether the node is a statement of its own, with only lists above it."""
NOTHING = label_of(Kind.SYMBOL, "")
"""The label of a missing operand."""
ROOT = label_of(Kind.FIXED, "√")
LEAF = 1 << 40
"""A leaf's key is its label with this bit flipped, since a branch may have the same label."""

_Row = tuple[str, Operation, int, int]
"""Signs, their operation, their traits, and the further traits if they apply to an unknown."""

_LEAVES: list[_Row] = [
    (
        "sin cos tan cot sec csc cosec sen tg ctg",
        Operation.FUNCTION,
        T.TRIGONOMETRY,
        T.IN_TRIGONOMETRY,
    ),
    (
        "arcsin arccos arctan arccot arcsec arccsc arctg",
        Operation.FUNCTION,
        T.TRIGONOMETRY | T.INVERSE_TRIGONOMETRY,
        T.IN_TRIGONOMETRY,
    ),
    ("log ln lg", Operation.FUNCTION, T.LOGARITHM, T.IN_LOGARITHM),
    ("exp sinh cosh tanh", Operation.FUNCTION, T.POWER, T.IN_EXPONENT),
    ("cis", Operation.FUNCTION, T.IMAGINARY | T.TRIGONOMETRY, 0),
    ("det", Operation.FUNCTION, T.MATRIX | T.BARS, 0),
    ("lim", Operation.FUNCTION, T.LIMIT, 0),
    ("∫ ∬ ∭ ∮", Operation.FUNCTION, T.INTEGRAL, 0),
    ("∑", Operation.FUNCTION, T.SERIES, 0),
    ("f g", Operation.FUNCTION_LETTER, 0, 0),
    ("θ", Operation.OTHER, T.THETA, 0),
    ("e", Operation.CONSTANT, T.EULER, 0),
    ("∞ $ £ € + −", Operation.CONSTANT, 0, 0),
    ("… ⋯", Operation.CONSTANT, T.DOTS, 0),
    ("π", Operation.CONSTANT, T.PI, 0),
    ("i", Operation.CONSTANT, T.IMAGINARY, 0),
    ("∘ ° ∠ ∡", Operation.CONSTANT, T.DEGREES, 0),
    ("%", Operation.CONSTANT, T.PERCENT, 0),
    ("′ ∂", Operation.CONSTANT, T.DERIVATIVE, 0),
    ("𝐢 𝐣 𝐤 𝐮 𝐯 𝐰", Operation.OTHER, T.VECTOR, 0),
    ("_ □ ◻ ☐ ?", Operation.BLANK, T.BLANK, 0),
]
_BRANCHES: list[_Row] = [
    ("+", Operation.SUM, T.SUM, 0),
    ("− ± ∓", Operation.NEGATION, 0, 0),
    ("· × ∗ *", Operation.PRODUCT, 0, 0),
    ("/", Operation.QUOTIENT, T.FRACTION, 0),
    ("÷", Operation.QUOTIENT, 0, 0),
    (":", Operation.QUOTIENT, T.RATIO, 0),
    ("^", Operation.POWER, 0, 0),
    ("_", Operation.SUBSCRIPT, 0, 0),
    ("√", Operation.OTHER, T.ROOT, T.IN_ROOT),
    ("||", Operation.OTHER, T.BARS, T.IN_BARS),
    ("! binom", Operation.OTHER, T.FACTORIAL, 0),
    ("∘", Operation.OTHER, T.APPLICATION, 0),
    ("vec ⟨⟩", Operation.OTHER, T.VECTOR, 0),
    ("∪ ∩ ∖ ⊂ ⊆", Operation.OTHER, T.SET, 0),
    ("→ ≠ ≈ ∈ ∣ |", Operation.OTHER, 0, 0),
    ("[) (]", Operation.OTHER, T.INTERVAL, 0),
    ("() []", Operation.BRACKETS, 0, 0),
    ("{}", Operation.BRACKETS, T.SET, 0),
    ("{", Operation.BRACE, 0, 0),
    ("table", Operation.TABLE, 0, 0),
    (", ;", Operation.LIST, T.LIST, 0),
    ("row clause relations ∧ ∨", Operation.LIST, 0, 0),
    ("= ≡", Operation.RELATION, T.EQUATION, 0),
    ("< > ≤ ≥", Operation.RELATION, T.INEQUALITY, 0),
]


@cache
def signs() -> IndexRows:
    """A row for each sign, sorted by key. The last row stands for any other sign."""
    rows = sorted([*_rows(Kind.SYMBOL, _LEAVES), *_rows(Kind.FIXED, _BRANCHES)])
    return np.array([*rows, (np.iinfo(np.int64).max, Operation.OTHER, T.FOREIGN, 0)], np.int64)


def _rows(kind: Kind, table: list[_Row]) -> Iterator[tuple[int, ...]]:
    flip = LEAF * (kind < Kind.FIXED)
    for text, *rest in table:
        yield from ((label_of(kind, sign) ^ flip, *rest) for sign in text.split())
