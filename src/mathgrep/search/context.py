"""What the stages and the hits of one search have in common."""

from dataclasses import dataclass, field

from mathgrep.formula import parse
from mathgrep.matching.algebra.kinds import is_word_problem
from mathgrep.matching.overlap import Measure
from mathgrep.runtime.caches import cached_property
from mathgrep.search.choices import By
from mathgrep.search.filters import Filter, filter_for
from mathgrep.search.options import Options
from mathgrep.search.query import Query, Reading
from mathgrep.search.signals.shape import ShapeScorer
from mathgrep.search.signals.weighting import Weighting
from mathgrep.search.trees import QueryTree
from mathgrep.search.tuning import TUNING, Tuning
from mathgrep.store.names import Names
from mathgrep.store.protocol import Snapshot


@dataclass
class SearchContext:
    snapshot: Snapshot
    names: Names
    query: Query
    options: Options
    reading: Reading | None = None
    """Which reading of the query this is, if the query uses documents' macros."""
    tuning: Tuning = field(default_factory=lambda: TUNING)
    """It is looked up for each search, so that a benchmark can put another in its place."""
    warnings: set[str] = field(default_factory=set)
    """What kept the search from ranking as it should. Its stages add to this."""

    @cached_property
    def by(self) -> By:
        """What is ranked: `--by` if given, else a passage if the query has words, else a formula.

        To list occurrences, their formulas are ranked.
        A query such as `log n` counts as a formula if `--match` or `--rank` needs a formula.
        """
        if self.options.by == "occurrence":
            return "formula"
        needs_formula = self.options.match != "similar" or self.measure is not None
        is_text = self.query.words and not (needs_formula and self.query.is_either)
        return self.options.by or ("passage" if is_text else "formula")

    @property
    def measure(self) -> Measure | None:
        """The measure from the tree overlapping paper that `--rank` names, or None."""
        return Measure.__members__.get(self.options.rank.upper())

    @cached_property
    def trees(self) -> list[QueryTree]:
        return [QueryTree(self.snapshot, formula) for formula in self.query.formulas]

    @cached_property
    def shape_scorers(self) -> list[ShapeScorer]:
        return [ShapeScorer(self.snapshot, tree, self.tuning) for tree in self.trees]

    @cached_property
    def exercise(self) -> QueryTree | None:
        """The formula by which exercises are ranked, if they are ranked by one.

        It is the query's system of equations, or else its largest formula that is no range, as
        0 ≤ x < π is. A pattern is no exercise, and a word problem is told by its words.
        """
        trees = self.trees if self.options.ranks_exercises else []
        if not trees or any(tree.has_wildcards for tree in trees):
            return None
        main = max(trees, key=lambda one: (one.formula.tree.label != "relations", one.size))
        equations = [one.formula for one in trees if one.formula.tree.label == "=" and one.size > 3]
        if len(equations) > 1:
            main = QueryTree(self.snapshot, parse(", ".join(one.latex for one in equations)))
        return None if is_word_problem(len(self.query.words), main.size) else main

    @cached_property
    def weighting(self) -> Weighting:
        return Weighting(self.snapshot, self.query, self.tuning)

    @cached_property
    def filter(self) -> Filter | None:
        return filter_for(
            self.options.match, self.snapshot, self.trees, self.by, self.tuning.effort
        )
