"""The default scorer of formulas: by the terms that they share with the query, and by alignment.

Trees are aligned in plain spelling. The terms of the spelling that they were written in count too.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from mathgrep.formula import Kind
from mathgrep.matching import necessary, terms
from mathgrep.matching.alignment import Credits, Fit, align
from mathgrep.matching.forest import Forest, Indices, Scores
from mathgrep.matching.patterns import Freedom, fitting
from mathgrep.matching.plain import spelt_plainly
from mathgrep.matching.terms import Family, Terms
from mathgrep.runtime.caches import cached_property
from mathgrep.search.signals.formulas import BoundedScorer, Shares
from mathgrep.search.trees import QueryTree
from mathgrep.search.tuning import Tuning
from mathgrep.store.protocol import Snapshot
from mathgrep.store.queries import MOST_WEIGHT, FormulaQuery, Linear

_IN_ANY_ORDER = Credits(renamed=1, unlike=0, skipped=0, reordered=1)
"""With these, an alignment finds the query in any order, and gives nothing for a near miss."""
_UNITS = MOST_WEIGHT // 2
"""The terms' weights are scaled to this sum, and at most this many terms count. Each is rounded
up by less than 1, so the sum stays within `MOST_WEIGHT`."""


class ShapeScorer(BoundedScorer):
    """A formula's `Fit` selects a band of scores, and its likeness places it within that band."""

    def __init__(self, snapshot: Snapshot, query: QueryTree, tuning: Tuning) -> None:
        super().__init__(snapshot, query, tuning.effort)
        self._tuning, self._credits = tuning.shape, tuning.credits
        self._floors = np.array([*tuning.bands[:-1], 1])
        self._widths = np.array([*(high - low for low, high in pairwise(tuning.bands)), 0])
        shortness = min(1, tuning.shape.long_query / max(1, query.size)) ** 0.5
        self._most_gain = 1 + (tuning.shape.most_gain - 1) * shortness

        families = query.all_terms.families
        boosts = np.array([tuning.shape.general] * len(Family))
        boosts[Family.SYMBOL] = tuning.shape.symbols
        boosts[Family.PATH] = boosts[Family.BRANCH_PATH] = boosts[Family.REPETITION] = 1
        boosts[Family.FORM] *= query.size > 1  # One letter is not like another.
        weights = boosts[families] * query.idf
        weights[_UNITS:] = 0
        # Whole numbers add up to the same in any order, and so in any store.
        self._term_weights = np.ceil(weights * (_UNITS / (weights.sum() or 1))).astype(np.int64)
        self._unit = 1 / max(1, int(self._term_weights.sum()))
        # A query that is a wildcard alone has no terms, and every formula has all of them.
        self._least_shared = float(not len(weights))
        is_symbol = query.plain_terms.families == Family.SYMBOL.value
        has_symbol = query.plain.nodes["kind"] != Kind.WILDCARD.value
        self._node_weights = np.ones(len(has_symbol))
        self._node_weights[has_symbol] = query.idf[: len(is_symbol)][is_symbol]
        self._node_weights /= self._node_weights.sum()

    def score_codes(self, codes: Sequence[bytes], shares: Shares | None = None) -> Scores:
        query, tuning, forest = self.query, self._tuning, Forest.decode(codes)
        plain = spelt_plainly(forest)
        weights, tiers = shares or self._shares(forest, plain)
        shared = self._least_shared + self._unit * weights
        aligned, fits, _ = align(query.plain, self._node_weights, plain, self._credits)
        # An alignment adds in single precision, and so may come to a little over 1.
        aligned = np.where(fits == Fit.UNKNOWN.value, shared, np.minimum(aligned, 1))
        fits = np.minimum(np.maximum(fits, 0), tiers)
        if len(at := np.flatnonzero(tiers)):
            some = codes if len(at) == len(codes) else [codes[one] for one in at.tolist()]
            trees = forest if some is codes else Forest.decode(some)
            fits[at] = self._fits(some, trees, tiers[at], fits[at])
            if not query.has_wildcards:  # In plain spelling, x^{1/2} does not show that it has 1/2.
                aligned[fits >= Fit.EXACTLY.value] = 1

        covered = tuning.alignment * aligned + (1 - tuning.alignment) * shared
        covered = np.minimum(covered, self._most_gain * shared)
        length = np.maximum(forest.sizes / query.size, covered)
        likeness = covered / (tuning.coverage + (1 - tuning.coverage) * length)
        if query.has_wildcards:
            likeness[fits == Fit.EXACTLY] *= 1 - tuning.whole_fit
            likeness += tuning.whole_fit * fitting(query.tree, forest, Freedom.NONE)
        return np.where(shared > 0, self._floors[fits] + self._widths[fits] * likeness, 0)

    def _shares(self, forest: Forest, plain: Forest) -> Shares:
        found = terms.united(terms.extract(plain), terms.extract(forest))
        found, tiers = Terms(found.distinct(), found.starts), np.zeros(len(plain.sizes), np.int64)
        for tier, needed in enumerate(self._tiers, 1):
            tiers[terms.shared(needed, np.ones_like(needed), found) == len(needed)] = tier
        return Shares(terms.shared(self.query.distinct_terms, self._term_weights, found), tiers)

    def _fits(
        self, codes: Sequence[bytes], forest: Forest, tiers: Indices, aligned_fits: Indices
    ) -> Indices:
        """How each tree holds the query. Its tier bounds its band."""
        query, possible = self.query, np.minimum(tiers, Fit.REORDERED.value)
        is_exact = tiers >= Fit.EXACTLY.value
        if is_exact.any():
            is_exact &= fitting(query.tree, forest, Freedom.SURROUND)
        if query.has_wildcards:  # The alignment takes a wildcard for any one node.
            fits = Fit.RENAMED * fitting(query.tree, forest, Freedom.SURROUND | Freedom.RENAME)
        else:
            fits = aligned_fits
            # The best alignment may have kept the order at the price of a mismatch.
            if len(unsure := np.flatnonzero((fits < possible) & ~is_exact)):
                some = Forest.decode([codes[at] for at in unsure.tolist()])
                fits[unsure] = np.maximum(fits[unsure], self._fits_in_any_order(some))
        fits = np.where(is_exact, Fit.EXACTLY.value, np.minimum(fits, possible))
        if not query.has_wildcards and query.formula.code in codes:
            fits[list(map(query.formula.code.__eq__, codes))] = Fit.IDENTICAL.value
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
    def _tiers(self) -> list[Indices]:
        return [
            self.query.rarest(needed, self._tuning.band_terms)
            for needed in self._necessary().values()
        ]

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
                Linear(least, per_weight=self._most_gain * self._unit),
                Linear(
                    max(least, tuning.alignment), per_weight=(1 - tuning.alignment) * self._unit
                ),
            ),
            norm=Linear(tuning.coverage, per_node=(1 - tuning.coverage) / query.size),
            tiers=self._tiers,
        )

    def bounds(self, tiers: Indices, fractions: Scores) -> Scores:
        if self.query.has_wildcards:
            fractions = fractions + self._tuning.whole_fit * (1 - fractions) * (
                tiers == Fit.EXACTLY
            )
        bounds: Scores = self._floors[tiers] + self._widths[tiers] * fractions
        return bounds


def _in_any_order(query: Forest, others: Forest) -> Indices:
    return align(query, np.ones(len(query.nodes)), others, _IN_ANY_ORDER).fits
