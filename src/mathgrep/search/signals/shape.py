"""The default scorer of formulas: by the terms that they share with the query, and by alignment.

Trees are aligned in plain spelling. The terms of the spelling that they were written in count too.
"""

from collections.abc import Sequence

import numpy as np

from mathgrep.formula import Kind
from mathgrep.matching import necessary, terms
from mathgrep.matching.alignment import Credits, Fit, align
from mathgrep.matching.forest import Forest, Indices, Scores
from mathgrep.matching.patterns import Freedom, fitting
from mathgrep.matching.plain import spelt_plainly
from mathgrep.matching.terms import Family, Terms
from mathgrep.runtime.caches import cached_property
from mathgrep.search.signals.formulas import BoundedScorer
from mathgrep.search.trees import QueryTree
from mathgrep.search.tuning import Tuning
from mathgrep.store.protocol import Snapshot
from mathgrep.store.queries import FormulaQuery, Linear

_IN_ANY_ORDER = Credits(renamed=1, unlike=0, skipped=0, reordered=1)
"""With these, an alignment finds the query in any order, and gives nothing for a near miss."""


class ShapeScorer(BoundedScorer):
    """A formula's `Fit` selects a band of scores, and its likeness places it within that band."""

    def __init__(self, snapshot: Snapshot, query: QueryTree, tuning: Tuning) -> None:
        super().__init__(snapshot, query, tuning.effort)
        self._tuning, self._credits = tuning.shape, tuning.credits
        self._floors = np.array([*tuning.bands[:-1], 1])
        self._widths = np.append(np.diff(tuning.bands), 0)

        families = query.all_terms.families
        boosts = np.full(len(Family), tuning.shape.general)
        boosts[Family.SYMBOL] = tuning.shape.symbols
        boosts[[Family.PATH, Family.BRANCH_PATH, Family.REPETITION]] = 1
        boosts[Family.FORM] *= query.size > 1  # One letter is not like another.
        weights = boosts[families] * query.idf
        self._term_weights = weights / (weights.sum() or 1)
        # A query that is a wildcard alone has no terms, and every formula has all of them.
        self._least_shared = float(not len(weights))
        is_symbol = query.plain_terms.families == Family.SYMBOL
        has_symbol = query.plain.nodes["kind"] != Kind.WILDCARD
        self._node_weights = np.ones(len(has_symbol))
        self._node_weights[has_symbol] = query.idf[: len(is_symbol)][is_symbol]
        self._node_weights /= self._node_weights.sum()

    def score_codes(self, codes: Sequence[bytes]) -> Scores:
        query, tuning, forest = self.query, self._tuning, Forest.decode(codes)
        plain = spelt_plainly(forest)
        their_terms = terms.united(terms.extract(plain), terms.extract(forest))
        shared = self._least_shared + terms.shared(query.all_terms, self._term_weights, their_terms)
        aligned, fits, _ = align(query.plain, self._node_weights, plain, self._credits)
        aligned = np.where(fits == Fit.UNKNOWN, shared, aligned)
        fits = self._fits(codes, forest, their_terms, fits)
        if not query.has_wildcards:  # In plain spelling, x^{1/2} no longer shows that it has 1/2.
            aligned[fits >= Fit.EXACTLY] = 1

        covered = tuning.alignment * aligned + (1 - tuning.alignment) * shared
        covered = np.minimum(covered, tuning.most_gain * shared)
        length = np.maximum(forest.sizes / query.size, covered)
        likeness = covered / (tuning.coverage + (1 - tuning.coverage) * length)
        if query.has_wildcards:
            likeness[fits == Fit.EXACTLY] *= 1 - tuning.whole_fit
            likeness += tuning.whole_fit * fitting(query.tree, forest, Freedom.NONE)
        return np.where(shared > 0, self._floors[fits] + self._widths[fits] * likeness, 0)

    def _fits(
        self, codes: Sequence[bytes], forest: Forest, their_terms: Terms, aligned_fits: Indices
    ) -> Indices:
        """How each tree holds the query. It must have the necessary terms, which bound its band."""
        query, possible = self.query, np.zeros(len(codes), np.int64)
        is_exact = fitting(query.tree, forest, Freedom.SURROUND)
        for fit in () if is_exact.all() else (Fit.RENAMED, Fit.REORDERED):
            count = len((needed := self._necessary[fit]).hashes)
            possible[terms.shared(needed, np.ones(count), their_terms) == count] = fit
        if query.has_wildcards:  # The alignment takes a wildcard for any one node.
            fits = Fit.RENAMED * fitting(query.tree, forest, Freedom.SURROUND | Freedom.RENAME)
        else:
            fits = aligned_fits.clip(Fit.PARTLY)
            # The best alignment may have kept the order at the price of a mismatch.
            if len(unsure := np.flatnonzero((fits < possible) & ~is_exact)):
                some = Forest.decode([codes[at] for at in unsure.tolist()])
                fits[unsure] = np.maximum(fits[unsure], self._fits_in_any_order(some))
        fits = np.where(is_exact, Fit.EXACTLY, np.minimum(fits, possible))
        if not query.has_wildcards and query.formula.code in codes:
            fits[[code == query.formula.code for code in codes]] = Fit.IDENTICAL
        return fits

    def _fits_in_any_order(self, forest: Forest) -> Indices:
        fits = _in_any_order(self.query.plain, spelt_plainly(forest))
        if bare := self.query.without_subscripts:
            found = _in_any_order(bare, spelt_plainly(forest, subscripts=False))
            # Without their own subscripts and under other names, xᵢyᵢ would be any product.
            least = Fit.REORDERED if self.query.has_subscripted_letters else Fit.RENAMED
            fits = np.maximum(fits, np.minimum(found, Fit.REORDERED) * (found >= least))
        return fits

    @cached_property
    def _necessary(self) -> dict[Fit, Terms]:
        """For each fit that the query can have, the terms that a formula needs for it."""
        tree, own = self.query.tree, self.query.terms
        contains = necessary.to_contain(tree, own)
        if self.query.has_wildcards:
            renamed = necessary.to_contain_renamed(tree, own, Kind.NUMBER)
            return {Fit.RENAMED: renamed, Fit.REORDERED: contains, Fit.EXACTLY: contains}
        plain = self.query.plain, self.query.plain_terms
        renamed = necessary.to_contain_renamed(*plain, Kind.VARIABLE)
        if bare := self.query.without_subscripts:
            its_terms = self.query.plain_terms if bare is self.query.plain else terms.extract(bare)
            reordered = necessary.despite_subscripts(necessary.to_contain(bare, its_terms))
            if not self.query.has_subscripted_letters:
                renamed = necessary.to_contain_renamed(bare, its_terms, Kind.VARIABLE)
                renamed = necessary.despite_subscripts(renamed)
        else:
            reordered = necessary.to_contain_reordered(*plain)
        return {
            Fit.RENAMED: renamed,
            Fit.REORDERED: reordered,
            Fit.EXACTLY: contains,
            Fit.IDENTICAL: own,
        }

    def bounding_query(self) -> FormulaQuery:
        """The query's score within a tier is the likeness that a perfect alignment would give."""
        query, tuning, least = self.query, self._tuning, self._least_shared
        return FormulaQuery(
            query.distinct_terms,
            self._term_weights,
            limits=(
                Linear(least, per_weight=tuning.most_gain),
                Linear(max(least, tuning.alignment), per_weight=1 - tuning.alignment),
            ),
            norm=Linear(tuning.coverage, per_node=(1 - tuning.coverage) / query.size),
            tiers=[query.rarest(needed) for needed in self._necessary.values()],
        )

    def bound(self, tier: int, fraction: float) -> float:
        if self.query.has_wildcards and tier == Fit.EXACTLY:
            fraction += self._tuning.whole_fit * (1 - fraction)
        return float(self._floors[tier] + self._widths[tier] * fraction)


def _in_any_order(query: Forest, others: Forest) -> Indices:
    return align(query, np.ones(len(query.nodes)), others, _IN_ANY_ORDER).fits
