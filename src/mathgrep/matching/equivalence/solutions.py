"""Compares two statements by their real solutions."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import chain, islice

from mathgrep.matching.equivalence import domains, points
from mathgrep.matching.equivalence.conventions import COUNTERS, IMAGINARY, NOT_ONLY_REAL
from mathgrep.matching.equivalence.expressions import UnclearError, parts, variables
from mathgrep.matching.equivalence.points import Point
from mathgrep.matching.equivalence.reasons import ORDINALS, Verdict, Wording
from mathgrep.matching.equivalence.sampling import CHEAP_BITS, MAX_WORK, Trial, values_at
from mathgrep.matching.equivalence.statements import Statement, differences, names_in, sole_clause

_PROPORTIONAL = Verdict(True, "One is the other with its terms moved, or multiplied by a constant.")
_UNKNOWN = Verdict(None, "No difference was found, but their solutions could not all be compared.")
_MAX_GAPS = 6


def truths(point: Point, *statements: Statement) -> list[bool | None]:
    """Whether each statement holds at a point. It is None where a side has no value."""
    expressions = [one for statement in statements for one in differences(statement)]
    found, _ = values_at(*[(one, point) for one in expressions], most=CHEAP_BITS)
    values = dict(zip(expressions, found, strict=True))
    return [
        any(all(one.holds(values[one.difference]) for one in case) for case in statement)
        or (None if any(values[one] is None for one in differences(statement)) else False)
        for statement in statements
    ]


def unknown_of(statement: Statement) -> str | None:
    """The statement's only variable, if that is surely a real number."""
    name, *others = names_in(statement) or [""]
    return None if others or not name[:1].isalpha() or name[0] in NOT_ONLY_REAL else name


def cuts_of(statement: Statement, name: str) -> tuple[Fraction, ...]:
    """Places between which a statement in one variable is always true or always false."""
    return domains.cuts(differences(statement), name, points.plain_point((name,)))


def boundary(statement: Statement, name: str) -> list[Fraction]:
    """The places at which a statement in one variable begins or ceases to hold."""
    line = domains.along(cuts_of(statement, name), name, points.plain_point((name,)))
    holds = [bool(truths(point, statement)[0]) for point in line]
    count = len(line) // 2  # The cuts come first, and then the stretches around them.
    return [
        line[at].values[name]
        for at in range(count)
        if not holds[at] == holds[count + at] == holds[count + at + 1]
    ]


class StatementPair:
    """Two statements to compare. Without `wording`, no work is spent telling False from None."""

    def __init__(self, a: Statement, b: Statement, wording: Wording | None) -> None:
        self._a, self._b, self._wording = a, b, wording
        self._names = tuple(sorted(names_in(a) | names_in(b)))
        self._expressions = differences(a + b)
        self._size = sum(1 for one in self._expressions for _ in parts(one))
        self._work = 0

    def verdict(self) -> Verdict:
        if len(self._names) == 1:
            with suppress(UnclearError):
                if solved := self._solved(*self._names):
                    return solved
        a, b = sole_clause(self._a), sole_clause(self._b)
        gaps: list[Point] = []
        if a and b:
            trial = Trial(a.difference, b.difference)
            proportional = a.relation == b.relation and trial.proportional(
                positively=a.relation in "<≤"
            )
            if proportional or self._wording:
                found = domains.gaps(a.difference, b.difference, self._names)
                gaps = [point for point, _ in islice(found, _MAX_GAPS)]
            if proportional and not gaps:
                return _PROPORTIONAL
            if proportional and self._wording:
                witness = self._witness(self._near(gaps))
                return self._refuted(witness) if witness else _UNKNOWN
        if not self._wording:
            return _UNKNOWN
        bases = points.plain_point(self._names), *points.smooth_points(self._names)
        if witness := self._witness(chain(self._near(bases), points.spread_points(self._names))):
            return self._refuted(witness)
        if witness := self._witness(self._near(gaps)):
            # As in F = ma and a = F/m, where it is commonly understood that m is not zero.
            where = self._wording.point(witness)
            return Verdict(None, f"They were found to differ only where one has no value: {where}.")
        return _UNKNOWN

    def _solved(self, name: str) -> Verdict | None:
        """Compares all the solutions. Returns None if that proves nothing."""
        base, places = points.plain_point(self._names), tuple[Fraction, ...]()
        tried = set[bool | None]()
        for statement in self._a, self._b:
            places += cuts_of(statement, name)
            tried = set()
            for point in domains.along(places, name, base):
                a, b = map(bool, truths(point, self._a, self._b))
                if a != b:
                    return self._refuted(point, places)
                tried.add(a)
        if len(tried) == 2 and unknown_of(self._a) and unknown_of(self._b):
            return Verdict(True, "They have the same real solutions.")
        if not self._wording or sole_clause(self._a) is None or self._is_scaled():
            return None
        if len(tried) == 2:
            return Verdict(None, "They have the same real solutions, but may have others.")
        return Verdict(
            None, "Both always hold." if True in tried else "Neither has a real solution."
        )

    def _is_scaled(self) -> bool:
        a, b = sole_clause(self._a), sole_clause(self._b)
        return bool(a and b and Trial(a.difference, b.difference).proportional(positively=False))

    def _near(self, bases: Iterable[Point]) -> Iterator[Point]:
        """These points, and those on the lines through them where a statement may change."""
        lines = [(one, name) for one in self._expressions for name in sorted(variables(one))]
        for base in bases:
            yield base
            for expression, name in lines[: domains.MAX_LINES]:
                self._work += MAX_WORK // (4 * domains.MAX_LINES)
                yield from domains.on_line(expression, name, base)

    def _witness(self, candidates: Iterable[Point]) -> Point | None:
        """The first of these points at which just one statement holds."""
        for point in candidates:
            self._work += self._size
            if self._work > MAX_WORK:
                break
            with suppress(UnclearError):
                a, b = truths(point, self._a, self._b)
                if bool(a) != bool(b):
                    return point
        return None

    def _refuted(self, point: Point, places: Iterable[Fraction] = ()) -> Verdict:
        if not self._wording:
            return _UNKNOWN
        if units := IMAGINARY.intersection(self._names):
            return Verdict(None, f"The answer may depend on whether {min(units)} is imaginary.")
        ordered = any(one.relation in "<≤" for case in self._a + self._b for one in case)
        if ordered and COUNTERS.issuperset(self._names) and not point.has_whole_counters:
            # For whole numbers, n < 3 says the same as n ≤ 2.
            beside = [Fraction(x // 1 + step) for x in places for step in (-1, 0, 1)]
            whole = [Point(dict.fromkeys(self._names, x)) for x in beside]
            whole += points.whole_points(self._names, counters_only=True)
            if not (found := self._witness(whole)):
                where = self._wording.point(point)
                return Verdict(None, f"They differ at {where}, but not at the whole numbers tried.")
            point = found
        a, b = truths(point, self._a, self._b)
        fails = "is not defined" if None in (a, b) else "does not"
        fact = f"the {ORDINALS[not a]} holds and the {ORDINALS[bool(a)]} {fails}"
        return Verdict(False, self._wording.at(point, fact))
