"""The facts about a formula that tell how it is solved."""

from enum import IntEnum, auto


class Trait(IntEnum):
    """Each trait is one bit, so that all of a formula's fit into one integer."""

    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: list[int]) -> int:
        return 1 << count

    # What the formula states.
    EQUATION = auto()
    INEQUALITY = auto()
    EQUATIONS = auto()
    """It has several equations."""
    INEQUALITIES = auto()
    DEFINITION = auto()
    """It defines a function, as f(x) = 2x does."""
    EXPLICIT = auto()
    """One side is a letter that the other side lacks, as in y = 2x."""
    ZERO_SIDE = auto()
    BOTH_SIDES = auto()
    """Unknowns stand on both sides."""

    # How many unknowns it has, and its degree in them after expanding. Each means "at least".
    UNKNOWN = auto()
    TWO_UNKNOWNS = auto()
    THREE_UNKNOWNS = auto()
    QUADRATIC = auto()
    CUBIC = auto()
    IRREDUCIBLE = auto()
    """It is a quadratic in one unknown, with no rational roots."""
    IDENTITY = auto()
    """It is a trigonometric equation that holds for all angles."""
    ELLIPSE = auto()
    CIRCLE = auto()
    HYPERBOLA = auto()
    ROTATED = auto()
    """It is a conic with a term in xy."""

    # Where an unknown stands.
    IN_ROOT = auto()
    IN_DENOMINATOR = auto()
    QUADRATIC_DENOMINATOR = auto()
    IN_EXPONENT = auto()
    IN_LOGARITHM = auto()
    IN_BARS = auto()
    IN_TRIGONOMETRY = auto()

    # What else it has.
    SUM = auto()
    BRACKETS = auto()
    """A sum in brackets is a factor, or is raised to a power."""
    FRACTION = auto()
    DECIMAL = auto()
    PERCENT = auto()
    RATIO = auto()
    POWER = auto()
    NEGATIVE_POWER = auto()
    ROOT = auto()
    BARS = auto()
    LOGARITHM = auto()
    TRIGONOMETRY = auto()
    INVERSE_TRIGONOMETRY = auto()
    PI = auto()
    DEGREES = auto()
    THETA = auto()
    EULER = auto()
    IMAGINARY = auto()
    FACTORIAL = auto()
    APPLICATION = auto()
    """It applies or composes the functions f and g."""
    CASES = auto()
    SUBSCRIPT = auto()
    LIST = auto()
    DOTS = auto()
    INTERVAL = auto()
    POINT = auto()
    SET = auto()
    VECTOR = auto()
    MATRIX = auto()
    LIMIT = auto()
    DERIVATIVE = auto()
    INTEGRAL = auto()
    BOUNDS = auto()
    """An integral or a sum has an upper bound."""
    SERIES = auto()
    BLANK = auto()
    FOREIGN = auto()
    """It has a sign that school mathematics does not use."""


NOT_POLYNOMIAL = (
    Trait.IN_ROOT
    | Trait.IN_DENOMINATOR
    | Trait.IN_EXPONENT
    | Trait.IN_LOGARITHM
    | Trait.IN_BARS
    | Trait.IN_TRIGONOMETRY
)
