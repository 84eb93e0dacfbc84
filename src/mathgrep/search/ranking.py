"""The default ranking: candidates from the inverted index, then scores from their trees."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mathgrep.formula import Kind
from mathgrep.matching import terms
from mathgrep.matching.alignment import Alignments, Fit, align
from mathgrep.matching.forest import Forest, Indices, Scores
from mathgrep.matching.overlap import Measure, nodes_ratios
from mathgrep.matching.patterns import Freedom, fitting
from mathgrep.matching.terms import Family
from mathgrep.store.protocol import Snapshot
from mathgrep.store.values import Candidate, Field, HavingAll, HavingMost, Keyed, Lookup, key_of


class Tuning(NamedTuple):
    """The ranking's constants. `benchmarks/sweep.py` shows what each is worth."""

    coverage: float = 0.8
    """How much more it matters to cover the query than to hold nothing else."""
    alignment: float = 0.6
    """The alignment's share of the score; the shared terms have the rest."""
    symbols: float = 1.5
    """The weight of a symbol's term, beside 1 for a path."""
    general: float = 0.5
    """The weight of a subtree's term, and of a path's in which names are ignored."""


TUNING = Tuning()

# Each fit has a band of scores to itself, so that no resemblance outranks a formula that holds
# the query. By `Fit`, whose UNKNOWN comes last.
_FLOORS = np.array([0.0, 0.75, 0.85, 0.9, 0.0])
_BANDS = np.array([0.75, 0.1, 0.05, 0.09, 0.75])
_MOST_TERMS = 500
_MOST_ESSENTIAL_TERMS = 12


class Effort(NamedTuple):
    """How hard to look."""

    postings: int
    """The rarest terms are looked up, until their lists are this long together."""
    resembling: int
    """Candidates that share most terms with the query."""
    containing: int
    """Candidates that may contain it; these can be too long to be among the others."""
    aligned: int
    """Candidates whose trees are aligned; the rest are scored by their terms alone."""


class Ranker:
    """Finds and scores the formulas that are like one formula."""

    def __init__(self, snapshot: Snapshot, code: bytes) -> None:
        self._snapshot, self.code = snapshot, code
        self._itself = Keyed([key_of(code)])
        self.tree = Forest.decode([code])
        self._terms = terms.extract(self.tree)
        self._words = np.array(terms.spell(self._terms)[0].split(), object)
        frequencies, total = snapshot.frequencies(Field.TERMS, self._words.tolist())
        self._frequencies, self.indexed = np.array(frequencies, np.int64), total
        self._rarest_first = np.argsort(self._frequencies, kind="stable")

        families = self._terms.families
        rarity = np.log(1 + (total + 1) / (self._frequencies + 1))
        by_family = np.full(len(Family), TUNING.general)
        by_family[Family.SYMBOL] = TUNING.symbols
        by_family[Family.PATH] = by_family[Family.BRANCH_PATH] = by_family[Family.REPETITION] = 1
        by_family[Family.FORM] *= len(self.tree.nodes) > 1  # One letter is not like another.
        self._boosts = by_family[families]
        self._term_weights = self._boosts * rarity
        # Every node but a wildcard has one term for its symbol, and they come in order.
        self._node_weights = np.ones(len(self.tree.nodes))
        is_symbol = self.tree.nodes["kind"] != Kind.WILDCARD
        self._node_weights[is_symbol] = rarity[families == Family.SYMBOL]
        self.has_wildcards = not is_symbol.all()

    def candidates(self, effort: Effort) -> list[Candidate]:
        return self._around(Freedom.SURROUND, effort)

    def identical(self) -> list[Candidate]:
        return self._snapshot.formulas(self._itself)

    def possibly_fitting(self, freedom: Freedom, limit: int, postings: int) -> list[Candidate]:
        return self._snapshot.formulas(*self._fitting(freedom, limit, postings))

    def _around(self, freedom: Freedom, effort: Effort) -> list[Candidate]:
        fitting = self._fitting(freedom, effort.containing, effort.postings)
        return self._snapshot.formulas(self._itself, *fitting, self._resembling(effort))

    def _fitting(self, freedom: Freedom, limit: int, postings: int) -> list[Lookup]:
        """The smallest formulas with the rarest of the terms that all that fit must have."""
        essential = terms.essential_to_form if Freedom.RENAME in freedom else terms.essential
        order = self._rarest_first[essential(self.tree, self._terms)[self._rarest_first]]
        if len(order):
            if not (fewest := self._frequencies[order[0]]):
                return []
            # An intersection takes a step in every list for each entry of the shortest.
            order = order[: min(max(1, postings // (2 * fewest)), _MOST_ESSENTIAL_TERMS)]
        return [HavingAll(self._words[order].tolist(), limit)]

    def _resembling(self, effort: Effort) -> Lookup:
        order = self._rarest_first
        order = order[(self._frequencies * self._boosts)[order] > 0][:_MOST_TERMS]
        affordable = np.searchsorted(self._frequencies[order].cumsum(), effort.postings)
        order = order[: affordable + 1]
        weighted = zip(self._words[order].tolist(), self._boosts[order].tolist(), strict=True)
        return HavingMost(list(weighted), effort.resembling)

    def scores(self, codes: Sequence[bytes], aligned: int | None = None) -> Scores:
        """From 0 to 1, which only the identical formula gets."""
        forest = Forest.decode(codes)
        shared = terms.shared(self._terms, self._term_weights, terms.extract(forest))
        shared /= self._term_weights.sum() or 1
        promising = np.argsort(-shared, kind="stable")[:aligned]
        matched, fits, _ = self.align(forest, promising)
        matched = np.where(fits == Fit.UNKNOWN, shared, matched / self._node_weights.sum())
        # The alignment takes a wildcard for any one node, and may miss an exact fit.
        fits = np.minimum(fits, Fit.PARTLY if self.has_wildcards else Fit.REORDERED)
        if self.has_wildcards:
            fits[fitting(self.tree, forest, Freedom.SURROUND | Freedom.RENAME)] = Fit.RENAMED
        fits[fitting(self.tree, forest, Freedom.SURROUND)] = Fit.EXACTLY

        covered = TUNING.alignment * matched + (1 - TUNING.alignment) * shared
        length = np.maximum(forest.sizes / len(self.tree.nodes), covered)
        likeness = covered / (TUNING.coverage + (1 - TUNING.coverage) * length)
        if self.has_wildcards:
            likeness[fits == Fit.EXACTLY] /= 2
            likeness += fitting(self.tree, forest, Freedom.NONE) / 2
        scores: Scores = _FLOORS[fits] + _BANDS[fits] * likeness
        if self.code in codes:
            scores[codes.index(self.code)] = 1
        return scores

    def together(self, scores: Sequence[Scores]) -> Scores:
        """From the scores by each of a query's formulas."""
        mean: Scores = np.mean(scores, axis=0)
        return mean

    def align(self, forest: Forest, chosen: Indices | None = None) -> Alignments:
        return align(self.tree, self._node_weights, forest, chosen)


class OverlapRanker(Ranker):
    """Scores by one of the tree overlapping paper's nodes ratios, to which names are nothing."""

    def __init__(self, snapshot: Snapshot, code: bytes, measure: Measure) -> None:
        super().__init__(snapshot, code)
        self._measure = measure
        self._boosts = terms.essential_to_form(self.tree, self._terms).astype(float)

    def candidates(self, effort: Effort) -> list[Candidate]:
        return self._around(Freedom.RENAME, effort)

    def together(self, scores: Sequence[Scores]) -> Scores:
        best: Scores = np.max(scores, axis=0)  # A mean would be no nodes ratio.
        return best

    def scores(self, codes: Sequence[bytes], aligned: int | None = None) -> Scores:
        return nodes_ratios(self.tree, Forest.decode(codes), self._measure)
