"""Scores formulas by a measure of the tree overlapping paper. These ignore variables' names."""

from collections.abc import Sequence

import numpy as np

from mathgrep.matching import necessary
from mathgrep.matching.forest import Forest, Scores
from mathgrep.matching.overlap import Measure, nodes_ratios
from mathgrep.search.signals.formulas import BoundedScorer, Shares
from mathgrep.search.trees import QueryTree
from mathgrep.search.tuning import Effort
from mathgrep.store.protocol import Snapshot
from mathgrep.store.queries import MOST_WEIGHT, FormulaQuery, Linear


class OverlapScorer(BoundedScorer):
    def __init__(
        self, snapshot: Snapshot, query: QueryTree, effort: Effort, measure: Measure
    ) -> None:
        super().__init__(snapshot, query, effort)
        self._measure = measure

    def score_codes(self, codes: Sequence[bytes], shares: Shares | None = None) -> Scores:
        return nodes_ratios(self.query.tree, Forest.decode(codes), self._measure)

    def bounding_query(self) -> FormulaQuery:
        """Bound the number of common nodes by each tree's size, and by their shared terms."""
        query, terms = self.query, np.zeros(0, np.int64)
        # The other measures count nodes whose labels differ, of which the terms tell nothing.
        if self._measure in (Measure.STRUCTURAL, Measure.SUBEXPRESSION):
            terms = necessary.for_common_nodes(query.tree, query.terms).distinct()[:MOST_WEIGHT]
        # Nodes without a term are assumed to be common. The query's root is one of them, which
        # allows for the top node of a common part, whose term the other tree may lack.
        without_terms = query.size - len(terms)
        return FormulaQuery(
            terms,
            np.ones(len(terms), np.int64),
            limits=(Linear(without_terms, per_weight=1), Linear(per_node=1)),
            norm=Linear(query.size / 2, per_node=1 / 2),
        )
