"""Compares expressions by their values at points, at a precision that hides no difference."""

import threading
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache, lru_cache

from mathgrep.matching.equivalence import points
from mathgrep.matching.equivalence.arithmetic import BITS_PER_SPREAD, MAX_BITS, Number, Precise
from mathgrep.matching.equivalence.expressions import Expression, UnclearError, parts, variables
from mathgrep.matching.equivalence.points import Names, Point
from mathgrep.runtime.cancellation import checkpoint

_MIN_BITS = 256
_SPARE_BITS = 96
CHEAP_BITS = 1024
"""A point that the verdict does not depend on is skipped if it needs more bits than this."""
MAX_WORK = 60_000
"""The limit on the number of points times the size of the expressions."""
_MIN_AGREEING_POINTS = 2
"""The number of ordinary points at which two expressions must agree."""

Job = tuple[Expression, Point]


class _Arithmetic(threading.local):
    """A `Precise` has mutable state, so each thread has its own."""

    def __init__(self) -> None:
        self.of = cache(Precise)


_ARITHMETIC = _Arithmetic()


def arithmetic_of(bits: int) -> Precise:
    return _ARITHMETIC.of(bits)


@lru_cache(4096)
def _measure(expression: Expression, point: Point, bits: int) -> tuple[Number | None, int, int]:
    checkpoint()
    return arithmetic_of(bits).measure(expression, point.values)


def values_at(*jobs: Job, most: int = MAX_BITS) -> tuple[list[Number], Precise]:
    """Evaluates all jobs at one sufficient precision. An undefined value is None."""
    bits = _MIN_BITS
    while bits <= most:
        values, least, greatest = zip(*[_measure(*job, bits) for job in jobs], strict=True)
        needed = _SPARE_BITS + BITS_PER_SPREAD * (max(greatest) - min(least))
        if needed <= bits:
            return list(values), arithmetic_of(bits)
        bits = 1 << (needed - 1).bit_length()
    raise UnclearError


class Trial:
    """Two expressions, and the points at which to compare them."""

    def __init__(self, a: Expression, b: Expression) -> None:
        self.a, self.b = a, b
        self.names: Names = tuple(sorted(variables(a) | variables(b)))
        (edges_a, folds_a), (edges_b, folds_b) = points.corners(a), points.corners(b)
        self._edges = list(dict.fromkeys(edges_a + edges_b))
        self._folds = dict.fromkeys(folds_a + folds_b)
        self._tried: list[Point] = []
        self.witness: Point | None = None
        """A point at which `equal` found a difference."""

    def _points(self) -> Iterator[tuple[Point, bool]]:
        """Yields each point, and whether a verdict of True depends on it."""
        yield from ((point, True) for point in points.smooth_points(self.names))
        if self._edges:
            yield from ((point, False) for point in points.spread_points(self.names))
            yield from ((point, True) for point in points.corner_points(self._edges, self.names))
            for only in True, False:
                yield from ((p, False) for p in points.whole_points(self.names, counters_only=only))

    def _samples(self) -> Iterator[tuple[Point, Number, Number, Precise]]:
        """Yields the points where both expressions are defined, with their values there."""
        size = sum(1 for expression in (self.a, self.b) for _ in parts(expression))
        for point, needed in self._points():
            self._tried.append(point)
            if size * len(self._tried) > MAX_WORK:
                raise UnclearError
            try:
                most = MAX_BITS if needed else CHEAP_BITS
                # A search compares one `a` with many formulas, so its values are in the cache.
                if values_at((self.a, point), most=most)[0][0] is None:
                    continue
                (a, b), arithmetic = values_at((self.a, point), (self.b, point), most=most)
            except UnclearError:
                if needed and self._edges:
                    raise
                continue
            if a is not None and b is not None:
                yield point, a, b, arithmetic

    def _is_thorough(self, agreed: list[Point]) -> bool:
        """Whether enough ordinary points agree, and both sides of every fold were tried."""
        support = sum(not point.special for point in agreed)
        return support >= (_MIN_AGREEING_POINTS if self.names else 1) and all(
            map(self._tried_both_signs, self._folds)
        )

    def _tried_both_signs(self, fold: Expression) -> bool:
        signs = set()
        for point in self._tried:
            with suppress(UnclearError):
                if value := _measure(fold, point, _MIN_BITS)[0]:
                    signs.add(value > 0)
            if len(signs) == 2:
                return True
        return False

    def equal(self) -> bool | None:
        """Whether the expressions agree wherever both are defined, or None if that is unclear."""
        agreed = []
        for point, a, b, arithmetic in self._samples():
            if arithmetic.sum(a, -b):
                self.witness = point
                if point.has_whole_counters:
                    return False
                # They must differ for whole n too, as sin nπ may be meant as 0.
                whole = self.differ_among(points.whole_points(self.names, counters_only=True))
                self.witness = whole or point
                return False if whole else None
            agreed.append(point)
        return self._is_thorough(agreed) or None

    def differ_among(self, some: Iterable[Point]) -> Point | None:
        """The first of these points where both expressions are defined and they differ."""
        for point in some:
            with suppress(UnclearError):
                (a, b), arithmetic = values_at((self.a, point), (self.b, point))
                if a is not None and b is not None and arithmetic.sum(a, -b):
                    return point
        return None

    def proportional(self, *, positively: bool) -> bool:
        """Whether both expressions vary, and one is certainly a constant multiple of the other."""
        anchor, varies, agreed = None, False, []
        for point, a, b, _ in self._samples():
            if bool(a) != bool(b) or (positively and a * b < 0):
                return False
            if a and anchor:
                jobs = [(side, at) for at in (point, anchor) for side in (self.a, self.b)]
                (a, b, first_a, first_b), arithmetic = values_at(*jobs)
                if arithmetic.sum(a * first_b, -b * first_a):
                    return False
                varies = varies or bool(arithmetic.sum(a, -first_a))
            elif a:
                anchor = point
            agreed.append(point)
        return varies and self._is_thorough(agreed)
