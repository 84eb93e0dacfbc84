"""The kinds of exercise that teachers know by name. A new kind is one more row."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mathgrep.matching.algebra.traits import NOT_POLYNOMIAL
from mathgrep.matching.algebra.traits import Trait as T  # noqa: N817
from mathgrep.matching.forest import Indices


class ExerciseKind(NamedTuple):
    name: str
    needs: int = 0
    """A formula of this kind has all of these traits."""
    lacks: int = 0
    """It has none of these."""
    task: str = ""
    """The name of the task that its instruction must ask for, if any."""
    topic: str = ""
    """A kind that is solved in many ways has a topic, whose exercises are clustered by similarity.
    A family of several kinds is named after its topic. A kind with no topic is one family."""


def _broad(
    name: str, needs: int = 0, lacks: int = 0, task: str = "", topic: str = ""
) -> ExerciseKind:
    return ExerciseKind(name, needs, lacks, task, topic or name)


_SHAPES = [
    ("Trigonometric", T.IN_TRIGONOMETRY),
    ("Logarithmic", T.IN_LOGARITHM),
    ("Exponential", T.IN_EXPONENT),
    ("Radical", T.IN_ROOT),
    ("Absolute value", T.IN_BARS),
    ("Rational", T.IN_DENOMINATOR),
    ("Polynomial", T.CUBIC),
    ("Quadratic", T.QUADRATIC),
    ("Linear", T.UNKNOWN),
]
"""Equations, inequalities and functions are named by the hardest place of their unknown."""


def _by_shape(noun: str, needs: int, topic: str = "") -> list[ExerciseKind]:
    return [ExerciseKind(f"{shape} {noun}", needs | one, topic=topic) for shape, one in _SHAPES]


_SYSTEM = T.EQUATIONS | T.TWO_UNKNOWNS
_CURVE = T.EQUATION | T.TWO_UNKNOWNS
_NOT_LINEAR = NOT_POLYNOMIAL | T.QUADRATIC
_FUNCTIONS, _CONICS = "Functions", "Conic sections"
_SEQUENCES, _POWERS = "Sequences and series", "Exponents and radicals"
_TRIGONOMETRY = "Trigonometric expressions"

OTHER = _broad("Other exercises")

KINDS = [
    # Calculus and linear algebra.
    _broad("Definite integrals", T.INTEGRAL | T.BOUNDS),
    _broad("Indefinite integrals", T.INTEGRAL),
    _broad("Limits", T.LIMIT),
    _broad("Series", T.SERIES, topic=_SEQUENCES),
    _broad("Derivatives", task="differentiating"),
    _broad("Differential equations", T.DERIVATIVE | T.EQUATION, T.DEGREES),
    _broad("Derivatives", T.DERIVATIVE, T.DEGREES),
    _broad("Indefinite integrals", task="integrating"),
    _broad("Limits", task="limits"),
    _broad("Determinants", T.MATRIX | T.BARS),
    _broad("Matrices", T.MATRIX),
    _broad("Vectors", T.VECTOR),
    OTHER._replace(needs=T.FOREIGN),
    _broad(
        "Sequences",
        T.SUBSCRIPT | T.EQUATION,
        T.TRIGONOMETRY | T.IMAGINARY | T.THETA,
        topic=_SEQUENCES,
    ),
    _broad("Series", T.DOTS | T.SUM, T.EQUATION, topic=_SEQUENCES),
    _broad("Sequences", T.DOTS, T.SUM, topic=_SEQUENCES),
    # Functions and curves.
    ExerciseKind("Piecewise functions", T.CASES),
    ExerciseKind("Missing numbers", T.BLANK, T.UNKNOWN),
    _broad("Trigonometric identities", T.EQUATION | T.IDENTITY),
    _broad("Trigonometric identities", T.EQUATION | T.IN_TRIGONOMETRY, task="proving"),
    _broad("Proofs", task="proving"),
    _broad("Pairs of functions", T.DEFINITION | T.EQUATIONS, T.EXPLICIT),
    _broad("Function notation", T.APPLICATION, topic=_FUNCTIONS),
    *_by_shape("functions", T.DEFINITION, _FUNCTIONS),
    _broad("Linear functions", T.DEFINITION, topic=_FUNCTIONS),
    # An equation needs an unknown, so e or i is one if no other letter is.
    ExerciseKind("Linear equations", T.EQUATION | T.EULER, T.UNKNOWN | T.POWER | T.LOGARITHM),
    ExerciseKind("Linear equations", T.EQUATION | T.IMAGINARY, T.UNKNOWN | T.POWER | T.BRACKETS),
    _broad("Complex numbers", T.IMAGINARY),
    _broad("Triangles", _SYSTEM | T.DEGREES),
    _broad("Triangles", _SYSTEM | T.EXPLICIT | T.TRIGONOMETRY, T.SUM),
    _broad("Triangles", T.EQUATION | T.UNKNOWN | T.TRIGONOMETRY | T.DEGREES, T.IN_TRIGONOMETRY),
    _broad("Polar equations", _CURVE | T.THETA),
    _broad("Systems of inequalities", T.INEQUALITIES | T.TWO_UNKNOWNS, T.EQUATION),
    ExerciseKind("Linear systems in three unknowns", _SYSTEM | T.THREE_UNKNOWNS, _NOT_LINEAR),
    ExerciseKind("Linear systems", _SYSTEM, _NOT_LINEAR),
    _broad("Nonlinear systems", _SYSTEM),
    ExerciseKind("Rearranging formulas", _CURVE | T.THREE_UNKNOWNS, T.TRIGONOMETRY | T.LOGARITHM),
    ExerciseKind("Rearranging formulas", _CURVE, task="rearranging"),
    ExerciseKind("Straight lines", _CURVE, _NOT_LINEAR),
    *_by_shape("functions", _CURVE | T.EXPLICIT, _FUNCTIONS),
    _broad("Rotated conics", _CURVE | T.ROTATED, topic=_CONICS),
    _broad("Circles", _CURVE | T.CIRCLE, topic=_CONICS),
    _broad("Ellipses", _CURVE | T.ELLIPSE, topic=_CONICS),
    _broad("Hyperbolas", _CURVE | T.HYPERBOLA, topic=_CONICS),
    _broad("Parabolas", _CURVE, NOT_POLYNOMIAL | T.CUBIC, topic=_CONICS),
    # Equations and inequalities.
    _broad("Trigonometric equations", T.EQUATION | T.IN_TRIGONOMETRY),
    *_by_shape("equations", T.EQUATION)[1:],
    ExerciseKind("Inequalities in two unknowns", T.INEQUALITY | T.TWO_UNKNOWNS),
    *_by_shape("inequalities", T.INEQUALITY),
    # Expressions.
    # Many countries write a colon for division.
    ExerciseKind("Arithmetic", T.RATIO, T.UNKNOWN | T.FRACTION | T.POWER, task="evaluating"),
    ExerciseKind("Ratios", T.RATIO, T.SET | T.SUM | T.FRACTION | T.POWER),
    _broad("Inverse trigonometric functions", T.INVERSE_TRIGONOMETRY, topic=_TRIGONOMETRY),
    _broad(_TRIGONOMETRY, T.IN_TRIGONOMETRY),
    _broad("Trigonometric values", T.TRIGONOMETRY, topic=_TRIGONOMETRY),
    _broad("Logarithms", T.LOGARITHM),
    ExerciseKind("Factorials and combinations", T.FACTORIAL),
    ExerciseKind("Sets and intervals", T.SET, T.SUM),
    ExerciseKind("Sets and intervals", T.INTERVAL),
    _broad("Points and coordinates", T.POINT),
    _broad("Sequences", T.LIST, T.UNKNOWN, topic=_SEQUENCES),
    _broad("Radicals", T.ROOT, topic=_POWERS),
    ExerciseKind("Partial fractions", T.UNKNOWN, task="partial fractions"),
    ExerciseKind("Dividing polynomials", T.UNKNOWN, task="division"),
    ExerciseKind("Factoring polynomials", T.CUBIC, task="factoring"),
    ExerciseKind("Factoring quadratics", T.QUADRATIC, task="factoring"),
    ExerciseKind("Common factors", T.UNKNOWN, task="factoring"),
    _broad("Laws of exponents", T.POWER | T.UNKNOWN, T.SUM, topic=_POWERS),
    _broad("Laws of exponents", T.IN_EXPONENT, topic=_POWERS),
    _broad("Rational expressions", T.IN_DENOMINATOR),
    ExerciseKind("Multiplying polynomials", T.BRACKETS | T.QUADRATIC),
    ExerciseKind("Expanding brackets", T.BRACKETS | T.UNKNOWN),
    ExerciseKind("Collecting like terms", T.UNKNOWN, task="simplifying"),
    _broad("Polynomials", T.QUADRATIC),
    ExerciseKind("Linear expressions", T.UNKNOWN),
    # Numbers.
    ExerciseKind("Angles", T.DEGREES),
    ExerciseKind("Angles", T.PI),
    ExerciseKind("Percentages", T.PERCENT),
    _broad("Powers", T.POWER, T.SUM, topic=_POWERS),
    ExerciseKind("Fractions", T.FRACTION, T.POWER),
    ExerciseKind("Decimals", T.DECIMAL),
    ExerciseKind("Arithmetic"),
]
"""An exercise is of the first kind that it fits."""

_STORY_WORDS, _DATUM_NODES = 12, 3
_NEEDS, _LACKS = np.array([(kind.needs, kind.lacks) for kind in KINDS]).T
_TASKS = np.array([kind.task for kind in KINDS])
_IS_FOR_ANY = _TASKS == ""
_NAMES = [kind.name for kind in KINDS]
_FIRST_OF_NAME = np.array([_NAMES.index(name) for name in _NAMES])


def is_word_problem(words: int, size: int) -> bool:
    """Whether an exercise is a story whose formula, of `size` nodes, is at most a given value."""
    return not size or (words >= _STORY_WORDS and size <= _DATUM_NODES)


def kinds_of(traits: Indices, tasks: Sequence[str] = ()) -> Indices:
    """Each exercise's kind, as the first row of `KINDS` with its name."""
    fits = traits[:, None] & (_NEEDS | _LACKS) == _NEEDS
    fits &= _IS_FOR_ANY | (np.array(tasks)[:, None] == _TASKS) if tasks else _IS_FOR_ANY
    kinds: Indices = _FIRST_OF_NAME[fits.argmax(axis=1)]
    return kinds
