"""The filters of `--match`. Each tells which formulas match the query's, and gives no scores."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Sequence
from functools import reduce
from itertools import compress
from operator import or_
from typing import Any

import numpy as np

from mathgrep.formula import Formula
from mathgrep.matching import necessary
from mathgrep.matching.forest import Flags, Forest
from mathgrep.matching.patterns import Freedom, fitting
from mathgrep.matching.terms import extract
from mathgrep.runtime.caches import cached_property
from mathgrep.search.choices import By, Match
from mathgrep.search.trees import QueryTree
from mathgrep.search.tuning import Effort
from mathgrep.search.units import earliest, keys_by, rows_around
from mathgrep.store.protocol import Snapshot
from mathgrep.store.queries import FormulaQuery, Terms
from mathgrep.store.rows import OCCURRENCE, Selection
from mathgrep.store.values import Occurrence
from mathgrep.text.context import parse

_PATTERNS = {
    "identical": (Freedom.NONE, necessary.for_identity),
    "same-form": (Freedom.RENAME, necessary.for_same_form),
    "contains": (Freedom.SURROUND, necessary.to_contain),
}


class Filter(ABC):
    def __init__(
        self, snapshot: Snapshot, trees: Sequence[QueryTree], by: By, effort: Effort
    ) -> None:
        self._snapshot, self._trees, self._by, self._effort = snapshot, trees, by, effort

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
        query, batch = FormulaQuery(any_of=self.term_sets), self._effort.largest_batch
        pages = self._snapshot.matching_formulas(query, batch)
        keys, passing = [key for page in pages for key in page.keys.tolist()], list[int]()
        for start in range(0, len(keys), batch):
            some = keys[start : start + batch]
            passing += compress(some, self.accepts(some).tolist())
        return passing

    @cached_property
    def units(self) -> dict[Hashable, set[int]]:
        """Maps the key of each passage or document that passes to its formulas that pass."""
        units = defaultdict[Hashable, set[int]](set)
        for unit, formula in self._occurrences({"formula": self.formulas}):
            units[unit].add(formula)
        return dict(units)

    @cached_property
    def units_by_formula(self) -> dict[int, list[Hashable]]:
        """Maps every formula in the passages or documents that pass to those that it is in."""
        units = defaultdict[int, list[Hashable]](list)
        selection = {**rows_around(self._by, self.units), "kind": [OCCURRENCE.name]}
        for unit, formula in self._occurrences(selection):
            if unit in self.units:
                units[formula].append(unit)
        return dict(units)

    def _occurrences(self, selection: Selection) -> Iterator[tuple[Hashable, int]]:
        columns = self._snapshot.columns(selection, "document", "passage", "formula")
        return zip(keys_by(self._by, *columns), columns[-1], strict=True)

    def accepts_units(self, keys: Sequence[Any]) -> Flags:
        """Which of these formulas, passages or documents pass, whichever the search is by."""
        if self._by == "formula":
            return self.accepts(keys)
        return np.array([key in self.units for key in keys])

    def first_occurrence(self, unit: Hashable, formulas: Collection[int]) -> Occurrence:
        """Where one of these formulas first occurs in a passage or a document."""
        selection: Selection = {**rows_around(self._by, [unit]), "formula": formulas}
        return earliest(self._snapshot.find_in_scope(OCCURRENCE, selection))

    def count(self) -> int:
        """How many hits there are."""
        return len(self.formulas if self._by == "formula" else self.units)


class PatternFilter(Filter):
    """Passes the formulas that are the query's, have its form, or contain it."""

    def __init__(
        self, snapshot: Snapshot, trees: Sequence[QueryTree], by: By, effort: Effort, match: Match
    ) -> None:
        if match == "contains":
            trees = [*trees, *(wider for one in trees for _, wider in one.embedded)]
        super().__init__(snapshot, trees, by, effort)
        self._freedom, self._necessary = _PATTERNS[match]

    @cached_property
    def term_sets(self) -> list[Terms]:
        return [
            one.rarest(self._necessary(one.tree, one.terms), self._effort.filter_terms)
            for one in self._trees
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

    def __init__(
        self, snapshot: Snapshot, trees: Sequence[QueryTree], by: By, effort: Effort
    ) -> None:
        super().__init__(snapshot, trees, by, effort)
        from mathgrep.matching import equivalence  # No other search waits for this import.

        self._lookups = [equivalence.lookups(one.formula.tree) for one in trees]
        self._tests = [lookup.test() for some in self._lookups for lookup in some]
        self._verdicts: dict[int, bool] = {}

    @cached_property
    def term_sets(self) -> list[Terms]:
        sets, most = [], self._effort.filter_terms
        for one, lookups in zip(self._trees, self._lookups, strict=True):
            sets.append(one.rarest(necessary.for_identity(one.tree, one.terms), most))
            for lookup in lookups:
                needed = [np.array(lookup.terms, np.int64)]
                for subtree in lookup.subtrees:
                    part = Forest.decode([subtree.code.encode()])
                    needed.append(one.rarest(necessary.to_contain(part, extract(part)), most))
                sets.append(np.unique(np.concatenate(needed)))
        return sets

    def accepts(self, formulas: Sequence[int]) -> Flags:
        unknown = [key for key in formulas if key not in self._verdicts]
        self._verdicts |= dict.fromkeys(unknown, False)
        possible = list(compress(unknown, map(self._may_pass, self._snapshot.codes(unknown))))
        for key in self._snapshot.first_places(possible):  # A cluster then fetches them at once.
            for first in self._snapshot.occurrences(key, 1)[0]:
                self._verdicts[key] = self.passes(parse(first.math))
        return np.array([self._verdicts[key] for key in formulas])

    def passes(self, formula: Formula) -> bool:
        from mathgrep.matching import equivalence

        return any(equivalence.matches(one.formula.tree, formula.tree) for one in self._trees)

    def _may_pass(self, code: bytes) -> bool:
        """A test that spares the parsing of most formulas that merely contain the query's."""
        is_asked = any(code == one.formula.code for one in self._trees)
        return is_asked or any(test(code) for test in self._tests)


def filter_for(
    match: Match, snapshot: Snapshot, trees: Sequence[QueryTree], by: By, effort: Effort
) -> Filter | None:
    if match == "equivalent":
        return EquivalenceFilter(snapshot, trees, by, effort)
    return None if match == "similar" else PatternFilter(snapshot, trees, by, effort, match)
