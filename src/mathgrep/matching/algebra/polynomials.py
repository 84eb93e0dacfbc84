"""Arithmetic for kernels on polynomials in one letter, each of which is a row of coefficients."""

from mathgrep.matching.forest import ScoreRows
from mathgrep.runtime.compiled import step

TERMS = 6
"""The number of coefficients in a row. The last one also holds all the higher powers."""
_ROUNDING = 1e-9


@step
def put(rows: ScoreRows, at: int, coefficient: float, power: int) -> None:
    for term in range(TERMS):
        rows[at, term] = coefficient if term == power else 0.0


@step
def add(rows: ScoreRows, at: int, other: int, factor: float) -> None:
    """Add a multiple of another row. Terms that cancel leave exactly 0."""
    for term in range(TERMS):
        total = rows[at, term] + factor * rows[other, term]
        rows[at, term] = total if abs(total) > _ROUNDING * abs(rows[at, term]) else 0.0


@step
def multiply(rows: ScoreRows, at: int, other: int) -> None:
    for term in range(TERMS - 1, -1, -1):
        own, rows[at, term] = rows[at, term], 0.0
        for theirs in range(TERMS if own else 0):
            rows[at, min(term + theirs, TERMS - 1)] += own * rows[other, theirs]


@step
def degree(rows: ScoreRows, at: int) -> int:
    term = TERMS - 1
    while term and not rows[at, term]:
        term -= 1
    return term


@step
def is_whole(number: float) -> bool:
    return abs(number) < 1e15 and abs(number) - int(abs(number) + 1e-6) < 1e-6


@step
def has_rational_roots(rows: ScoreRows, at: int) -> bool:
    """Whether a quadratic has rational roots. The factor 60 allows for simple fractions."""
    discriminant = rows[at, 1] * rows[at, 1] - 4 * rows[at, 2] * rows[at, 0]
    return bool(discriminant >= 0 and is_whole(60 * square_root(discriminant)))


@step
def square_root(number: float) -> float:
    """A kernel cannot call the C library, so this is Heron's method."""
    root = 1 + number
    for _ in range(40):
        root = (root + number / root) / 2
    return root
