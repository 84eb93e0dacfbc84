"""The filters of `--match`. Each tells which formulas match the query's, and gives no scores."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from functools import reduce
from itertools import compress
from operator import or_
from typing import Any

import numpy as np

from mathgrep.formula import Formula, Kind
from mathgrep.matching import equivalence, necessary
from mathgrep.matching.forest import Flags, Forest
from mathgrep.matching.patterns import Freedom, fitting
from mathgrep.runtime.caches import cached_property
from mathgrep.search.choices import By, Match
from mathgrep.search.trees import QueryTree
from mathgrep.search.units import keys_by, rows_in
from mathgrep.store.protocol import Snapshot
from mathgrep.store.queries import FormulaQuery, Terms
from mathgrep.store.rows import OCCURRENCE
from mathgrep.store.values import Occurrence
from mathgrep.text.context import parse

_PATTERNS = {
    "identical": (Freedom.NONE, necessary.for_identity),
    "same-form": (Freedom.RENAME, necessary.for_same_form),
    "contains": (Freedom.SURROUND, necessary.to_contain),
}
_EQUATION = bytes([Kind.BAG]) + b"="
"""The code of an equation begins with this."""
_MOST_TERMS = 12
"""The rarest few of the necessary terms already leave few formulas to check."""
_CHECKED_AT_ONCE = 2000


class Filter(ABC):
    def __init__(self, snapshot: Snapshot, trees: Sequence[QueryTree], by: By) -> None:
        self._snapshot, self._trees, self._by = snapshot, trees, by

    @property
    @abstractmethod
    def term_sets(self) -> list[Terms]:
        """A formula that passes has all the terms of one of these."""

    @abstractmethod
    def accepts(self, formulas: Sequence[int]) -> Flags:
        """Which of these stored formulas pass."""

    @abstractmethod
    def passes(self, formula: Formula) -> bool:
        """Whether a formula passes, stored or not."""

    @cached_property
    def formulas(self) -> list[int]:
        """Every formula that passes."""
        query = FormulaQuery(any_of=self.term_sets)
        pages = self._snapshot.matching_formulas(query, _CHECKED_AT_ONCE)
        keys, passing = [key for page in pages for key in page.keys.tolist()], list[int]()
        for start in range(0, len(keys), _CHECKED_AT_ONCE):
            some = keys[start : start + _CHECKED_AT_ONCE]
            passing += compress(some, self.accepts(some).tolist())
        return passing

    @cached_property
    def units(self) -> dict[Hashable, set[int]]:
        """Maps the key of each passage or document that passes to its formulas that pass."""
        columns = self._snapshot.columns(
            {"formula": self.formulas}, "document", "passage", "formula"
        )
        units = defaultdict[Hashable, set[int]](set)
        for key, formula in zip(keys_by(self._by, *columns), columns[-1], strict=True):
            units[key].add(formula)
        return dict(units)

    def test_for(self, unit: By) -> Callable[[Sequence[Any]], Flags]:
        """Return a function that tells which candidates of this unit pass."""
        if unit == "formula":
            return self.accepts
        return lambda keys: np.array([key in self.units for key in keys])

    def first_occurrence(self, unit: Hashable) -> Occurrence:
        """The first formula that passes in a passage or a document."""
        selection = {**rows_in(self._by, unit), "formula": self.units[unit]}
        return min(self._snapshot.find(OCCURRENCE, selection), key=lambda one: one.place)

    def count(self) -> int:
        """How many hits there are."""
        return len(self.formulas if self._by == "formula" else self.units)


class PatternFilter(Filter):
    """Passes the formulas that are the query's, have its form, or contain it."""

    def __init__(
        self, snapshot: Snapshot, trees: Sequence[QueryTree], by: By, match: Match
    ) -> None:
        super().__init__(snapshot, trees, by)
        self._freedom, self._necessary = _PATTERNS[match]

    @cached_property
    def term_sets(self) -> list[Terms]:
        return [
            one.rarest(self._necessary(one.tree, one.terms), _MOST_TERMS) for one in self._trees
        ]

    def accepts(self, formulas: Sequence[int]) -> Flags:
        return self._fit(self._snapshot.codes(formulas))

    def passes(self, formula: Formula) -> bool:
        return bool(self._fit([formula.code])[0])

    def _fit(self, codes: list[bytes]) -> Flags:
        forest = Forest.decode(codes)
        return reduce(or_, (fitting(one.tree, forest, self._freedom) for one in self._trees))


class EquivalenceFilter(Filter):
    """Passes formulas equal in value to the query's, and equations with a side that is."""

    def __init__(self, snapshot: Snapshot, trees: Sequence[QueryTree], by: By) -> None:
        super().__init__(snapshot, trees, by)
        self._fingerprints = [equivalence.query_terms(one.formula.tree) for one in trees]
        self._verdicts: dict[int, bool] = {}

    @cached_property
    def term_sets(self) -> list[Terms]:
        sets = [np.array([term]) for terms in self._fingerprints for term in terms]
        for one, fingerprints in zip(self._trees, self._fingerprints, strict=True):
            # A formula that has no value to look up can still be a side of an equation.
            terms = necessary.for_identity if fingerprints else necessary.to_contain
            sets.append(one.rarest(terms(one.tree, one.terms), _MOST_TERMS))
        return sets

    def accepts(self, formulas: Sequence[int]) -> Flags:
        unknown = [key for key in formulas if key not in self._verdicts]
        self._verdicts |= dict.fromkeys(unknown, False)
        possible = list(compress(unknown, map(self._may_pass, self._snapshot.codes(unknown))))
        for key in self._snapshot.first_places(possible):  # A cluster then fetches them at once.
            (first,), _ = self._snapshot.occurrences(key, 1)
            self._verdicts[key] = self.passes(parse(first.math))
        return np.array([self._verdicts[key] for key in formulas])

    def passes(self, formula: Formula) -> bool:
        return any(equivalence.matches(one.formula.tree, formula.tree) for one in self._trees)

    def _may_pass(self, code: bytes) -> bool:
        """A test that spares the parsing of most formulas that merely contain the query's."""
        asked = [one.formula.code for one in self._trees]
        has_side = code.startswith(_EQUATION) and any(one in code for one in asked)
        return has_side or code in asked or any(self._fingerprints)


def filter_for(
    match: Match, snapshot: Snapshot, trees: Sequence[QueryTree], by: By
) -> Filter | None:
    if match == "equivalent":
        return EquivalenceFilter(snapshot, trees, by)
    return None if match == "similar" else PatternFilter(snapshot, trees, by, match)
