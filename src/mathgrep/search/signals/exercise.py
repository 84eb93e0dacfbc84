"""Scores formulas by how alike they are to solve: by their shapes, kinds, traits and numbers.

Unlike the default scorer, this gives nothing for containing the query. A quadratic equation that
stands inside a larger formula is another exercise.
"""

from collections.abc import Sequence

import numpy as np

from mathgrep.formula import Kind
from mathgrep.matching import terms
from mathgrep.matching.algebra.analysis import analyse
from mathgrep.matching.algebra.distance import distance
from mathgrep.matching.algebra.kinds import kinds_of
from mathgrep.matching.alignment import align
from mathgrep.matching.forest import Forest, Indices, Scores
from mathgrep.matching.plain import spelt_plainly
from mathgrep.matching.terms import Family, Terms
from mathgrep.search.signals.formulas import BoundedScorer, Shares
from mathgrep.search.trees import QueryTree
from mathgrep.search.tuning import Tuning
from mathgrep.store.protocol import Snapshot
from mathgrep.store.queries import MOST_WEIGHT, FormulaQuery, Linear

_OF_SHAPE = np.isin(range(len(Family)), [Family.SYMBOL, Family.GENERAL_PATH, Family.BRANCH_PATH])
"""The families of terms that mostly survive a change of letters and numbers."""


class ExerciseScorer(BoundedScorer):
    """The likeness of two trees is lowered by a factor for each other way in which they differ."""

    def __init__(self, snapshot: Snapshot, query: QueryTree, tuning: Tuning) -> None:
        super().__init__(snapshot, query, tuning.effort)
        self._tuning, self._credits = tuning.exercise, tuning.credits
        self.analysis = analyse([query.formula.code], query.tree)
        self._kind = kinds_of(self.analysis.traits)
        self._terms = query.distinct_terms[_OF_SHAPE[query.all_terms.families]][:MOST_WEIGHT]
        self._term_weights = np.ones(len(self._terms), np.int64)
        self._gain = self._tuning.most_gain / len(self._terms)
        is_symbol = query.plain_terms.families == Family.SYMBOL
        weights = query.idf[: len(is_symbol)][is_symbol]
        is_datum = query.plain.nodes["kind"] <= Kind.NUMBER.value
        weights = np.where(is_datum, np.minimum(weights, self._tuning.most_idf), weights)
        self._node_weights = weights / weights.sum()

    def score_codes(self, codes: Sequence[bytes], shares: Shares | None = None) -> Scores:
        query, tuning, forest = self.query, self._tuning, Forest.decode(codes)
        plain = spelt_plainly(forest)
        shared = shares.weights if shares else self._shared(forest, plain)
        aligned, fits, _ = align(query.plain, self._node_weights, plain, self._credits)
        aligned[fits < 0] = 1  # These are too large to align, so their terms alone count.
        covered = np.minimum(aligned, self._gain * shared)
        length = np.maximum(forest.sizes / query.size, covered)
        likeness = covered / (tuning.coverage + (1 - tuning.coverage) * length)

        theirs = analyse(codes, forest)
        is_one_kind = kinds_of(theirs.traits) == self._kind
        apart = distance(self.analysis, theirs, is_one_kind, tuning.distance)
        scores: Scores = (likeness * np.exp(-apart)).round(12)
        return scores

    def _shared(self, forest: Forest, plain: Forest) -> Indices:
        found = terms.united(terms.extract(plain), terms.extract(forest))
        return terms.shared(self._terms, self._term_weights, Terms(found.distinct(), found.starts))

    def bounding_query(self) -> FormulaQuery:
        """The query's score is the likeness that a perfect alignment would give."""
        coverage = self._tuning.coverage
        return FormulaQuery(
            self._terms,
            self._term_weights,
            limits=(Linear(per_weight=self._gain), Linear(1)),
            norm=Linear(coverage, per_node=(1 - coverage) / self.query.size),
        )
