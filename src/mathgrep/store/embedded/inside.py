"""The formulas and occurrences that lie in a scope."""

from collections.abc import Sequence

from tantivy import Query, Searcher

from mathgrep.runtime.caches import cached_property
from mathgrep.store.embedded import engine
from mathgrep.store.embedded.engine import all_of, having
from mathgrep.store.embedded.formulas.levels import Flags
from mathgrep.store.embedded.formulas.reader import FormulaReader
from mathgrep.store.rows import OCCURRENCE
from mathgrep.store.values import Facets, Place, Scope


class Inside:
    """A scope's occurrences. All of them are read only for a search that ranks formulas."""

    def __init__(
        self,
        searcher: Searcher,
        formulas: FormulaReader,
        conditions: Sequence[Query],
        scope: Scope | None,
        facets: Facets,
    ) -> None:
        self._searcher, self._formulas, self._conditions = searcher, formulas, conditions
        self._scope, self._facets = scope, facets
        self._by_formula: dict[int, engine.Found] | None = None

    @cached_property
    def flags(self) -> Flags:
        """For every stored formula, whether it occurs in the scope."""
        searcher, by_formula = self._searcher, dict[int, engine.Found]()
        found = engine.every(searcher, all_of(*self._conditions, having("kind", OCCURRENCE.name)))
        for formula, one in zip(engine.column(searcher, "formula", found), found, strict=True):
            by_formula.setdefault(formula, []).append(one)
        self._by_formula = by_formula
        return self._formulas.flags(by_formula)

    def occurrences(self, formula: int) -> engine.Found:
        if self._by_formula is None:
            query = all_of(having("formula", formula), *self._conditions)
            return engine.every(self._searcher, query)
        return self._by_formula.get(formula, [])

    def surely_holds(self, place: Place) -> bool:
        """A place tells its file and its document, but not its facets."""
        return not self._facets and self._scope is not None and self._scope.holds(place)
