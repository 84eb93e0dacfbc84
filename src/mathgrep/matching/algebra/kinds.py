"""The kinds of exercise that teachers know by name. A new kind is one more row."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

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
    is_broad: bool = False
    """Whether it takes many different methods, so that likeness of trees splits it further."""


_RELATION = T.EQUATION | T.INEQUALITY
_FUNCTION_OF_UNKNOWN = T.IN_ROOT | T.IN_EXPONENT | T.IN_LOGARITHM | T.IN_BARS | T.IN_TRIGONOMETRY
_NOT_POLYNOMIAL = _FUNCTION_OF_UNKNOWN | T.IN_DENOMINATOR
_SYSTEM = T.EQUATIONS | T.TWO_UNKNOWNS
_CURVE = T.EQUATION | T.TWO_UNKNOWNS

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


def _by_shape(noun: str, needs: int) -> list[ExerciseKind]:
    return [
        ExerciseKind(f"{shape} {noun}", needs | trait, is_broad=trait == T.IN_TRIGONOMETRY)
        for shape, trait in _SHAPES
    ]


OTHER = ExerciseKind("Other exercises", is_broad=True)

KINDS = [
    ExerciseKind("Definite integrals", T.INTEGRAL | T.BOUNDS, is_broad=True),
    ExerciseKind("Indefinite integrals", T.INTEGRAL, is_broad=True),
    ExerciseKind("Limits", T.LIMIT, is_broad=True),
    ExerciseKind("Sums and series", T.SERIES, is_broad=True),
    ExerciseKind("Derivatives", task="differentiating", is_broad=True),
    ExerciseKind("Differential equations", T.DERIVATIVE | T.EQUATION, T.DEGREES, is_broad=True),
    ExerciseKind("Derivatives", T.DERIVATIVE, T.DEGREES, is_broad=True),
    ExerciseKind("Indefinite integrals", task="integrating", is_broad=True),
    ExerciseKind("Limits", task="limits", is_broad=True),
    ExerciseKind("Determinants", T.MATRIX | T.BARS),
    ExerciseKind("Matrices", T.MATRIX, is_broad=True),
    ExerciseKind("Vectors", T.VECTOR),
    ExerciseKind("Sequences", T.SUBSCRIPT | T.EQUATION, T.TRIGONOMETRY | T.IMAGINARY | T.DEGREES),
    OTHER._replace(needs=T.FOREIGN),
    ExerciseKind("Piecewise functions", T.CASES),
    ExerciseKind("Missing numbers", T.BLANK, T.UNKNOWN),
    ExerciseKind("Trigonometric identities", T.EQUATION | T.IN_TRIGONOMETRY, task="proving"),
    ExerciseKind("Proofs", task="proving", is_broad=True),
    ExerciseKind("Pairs of functions", T.DEFINITION | T.EQUATIONS, T.EXPLICIT),
    ExerciseKind("Function notation", T.APPLICATION),
    *_by_shape("functions", T.DEFINITION),
    ExerciseKind("Linear functions", T.DEFINITION),
    ExerciseKind("Sequences", T.EXPLICIT | T.SET | T.LIST),
    ExerciseKind("Complex numbers", T.IMAGINARY),
    ExerciseKind("Triangles", _SYSTEM | T.DEGREES),
    ExerciseKind("Polar equations", _CURVE | T.EXPLICIT | T.THETA),
    ExerciseKind("Systems of inequalities", T.INEQUALITIES | T.TWO_UNKNOWNS, T.EQUATION),
    ExerciseKind(
        "Linear systems in three unknowns",
        _SYSTEM | T.THREE_UNKNOWNS,
        _NOT_POLYNOMIAL | T.QUADRATIC,
    ),
    ExerciseKind("Linear systems", _SYSTEM, _NOT_POLYNOMIAL | T.QUADRATIC),
    ExerciseKind("Nonlinear systems", _SYSTEM),
    ExerciseKind("Rearranging formulas", _CURVE | T.THREE_UNKNOWNS, _FUNCTION_OF_UNKNOWN),
    ExerciseKind("Straight lines", _CURVE, _NOT_POLYNOMIAL | T.QUADRATIC),
    *_by_shape("functions", _CURVE | T.EXPLICIT),
    ExerciseKind("Conic sections", _CURVE, _NOT_POLYNOMIAL | T.CUBIC),
    *_by_shape("equations", T.EQUATION),
    ExerciseKind("Inequalities in two unknowns", T.INEQUALITY | T.TWO_UNKNOWNS),
    *_by_shape("inequalities", T.INEQUALITY),
    ExerciseKind("Inverse trigonometric functions", T.INVERSE_TRIGONOMETRY),
    ExerciseKind("Trigonometric expressions", T.IN_TRIGONOMETRY),
    ExerciseKind("Trigonometric values", T.TRIGONOMETRY),
    ExerciseKind("Logarithms", T.LOGARITHM),
    ExerciseKind("Factorials and combinations", T.FACTORIAL),
    ExerciseKind("Sets", T.SET, T.SUM),
    ExerciseKind("Points and coordinates", T.POINT),
    ExerciseKind("Sequences", T.LIST),
    ExerciseKind("Radicals", T.ROOT),
    ExerciseKind("Partial fractions", T.UNKNOWN, task="partial fractions"),
    ExerciseKind("Dividing polynomials", T.UNKNOWN, task="division"),
    ExerciseKind("Factoring polynomials", T.CUBIC, task="factoring"),
    ExerciseKind("Factoring quadratics", T.QUADRATIC, task="factoring"),
    ExerciseKind("Common factors", T.UNKNOWN, task="factoring"),
    ExerciseKind("Laws of exponents", T.POWER | T.UNKNOWN, T.SUM),
    ExerciseKind("Laws of exponents", T.IN_EXPONENT),
    ExerciseKind("Rational expressions", T.IN_DENOMINATOR),
    ExerciseKind("Multiplying polynomials", T.BRACKETS | T.QUADRATIC),
    ExerciseKind("Expanding brackets", T.BRACKETS | T.UNKNOWN),
    ExerciseKind("Collecting like terms", T.UNKNOWN | T.SUM, task="simplifying"),
    ExerciseKind("Polynomials", T.QUADRATIC),
    ExerciseKind("Linear expressions", T.UNKNOWN),
    ExerciseKind("Angles", T.DEGREES),
    ExerciseKind("Angles", T.PI),
    ExerciseKind("Percentages", T.PERCENT),
    ExerciseKind("Ratios", T.RATIO),
    ExerciseKind("Powers", T.POWER, T.SUM),
    ExerciseKind("Fractions", T.FRACTION, T.POWER),
    ExerciseKind("Decimals", T.DECIMAL),
    ExerciseKind("Arithmetic"),
]
"""An exercise is of the first kind that it fits."""

_NEEDS, _LACKS = np.array([(kind.needs, kind.lacks) for kind in KINDS]).T
_TASKS = np.array([kind.task for kind in KINDS])
_NAMES = [kind.name for kind in KINDS]
_FIRST_OF_NAME = np.array([_NAMES.index(name) for name in _NAMES])


def kinds_of(traits: Indices, tasks: Sequence[str] | str = "") -> Indices:
    """Each exercise's kind, as the first row of `KINDS` with its name. One task may be for all."""
    fits = traits[:, None] & (_NEEDS | _LACKS) == _NEEDS
    fits &= (_TASKS == "") | (np.array(tasks, str)[..., None] == _TASKS)
    kinds: Indices = _FIRST_OF_NAME[fits.argmax(axis=1)]
    return kinds
