"""Retrieves distinct formulas by the upper bound that their terms put on their scores."""

import math
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mathgrep.matching.forest import Indices, Scores
from mathgrep.runtime.threads import cores, in_parts
from mathgrep.search.ranking import Batch
from mathgrep.search.trees import QueryTree
from mathgrep.search.tuning import Effort
from mathgrep.store.protocol import Snapshot
from mathgrep.store.queries import TIER, FormulaMatches, FormulaQuery, Terms

_ROUNDING = 1e-4
"""A store scores in single precision. A bound is raised by this much to be safe from that."""
_DECODING = 40
"""To decode and respell a tree takes as long as to align it with a query of so many nodes."""


class Shares(NamedTuple):
    """For each formula, the weight of the `bounding_query`'s terms that it has, and its tier."""

    weights: NDArray[Any]
    tiers: Indices


class BoundedScorer(ABC):
    """Scores formulas by their trees, and knows how high a formula's terms let it score."""

    def __init__(self, snapshot: Snapshot, query: QueryTree, effort: Effort) -> None:
        self._snapshot, self.query, self.effort = snapshot, query, effort

    def score(self, candidates: Sequence[int]) -> Scores:
        return self.score_in_steps(self._snapshot.codes(candidates), None)

    def score_in_steps(self, codes: Sequence[bytes], shares: Shares | None) -> Scores:
        """A search can be stopped only between calls of kernels, so each call is kept short."""
        work = (self.query.size + _DECODING) * sum(map(len, codes))
        threads = work // self.effort.work_per_thread
        steps = min(len(codes), max(min(threads, cores()), 1 + work // self.effort.work_per_call))
        if steps <= 1:
            return self.score_codes(codes, shares)

        def score(numbers: Sequence[int]) -> Scores:
            scores = []
            for n in numbers:
                own = slice(n * len(codes) // steps, (n + 1) * len(codes) // steps)
                some = shares and Shares(shares.weights[own], shares.tiers[own])
                scores.append(self.score_codes(codes[own], some))
            return np.concatenate(scores)

        return np.concatenate(in_parts(score, range(steps), threads))

    @abstractmethod
    def score_codes(self, codes: Sequence[bytes], shares: Shares | None = None) -> Scores:
        """The scores, from 0 to 1, of the formulas that have these codes.

        `shares` may spare some work, and never change a score.
        """

    @abstractmethod
    def bounding_query(self) -> FormulaQuery:
        """A query that every formula with a score above 0 matches."""

    def bounds(self, tiers: Indices, fractions: Scores) -> Scores:
        """The highest scores of formulas that get these tiers and fractions from the query."""
        return fractions


class FormulaRetriever:
    def __init__(
        self,
        snapshot: Snapshot,
        scorer: BoundedScorer,
        any_of: Sequence[Terms] | None,
        among: Collection[int] | None,
    ) -> None:
        """`any_of` and `among` restrict the formulas, as the same fields of `FormulaQuery` do."""
        self._snapshot, self._scorer, self._any_of, self._among = snapshot, scorer, any_of, among

    def retrieve(self, wanted: int) -> Iterator[Batch]:
        query = self._scorer.bounding_query()._replace(any_of=self._any_of, among=self._among)
        effort = self._scorer.effort
        size: float = min(effort.first_batch + wanted, effort.largest_batch)
        best = np.zeros(0)  # The highest scores so far. Of `wanted` of them, the lowest is first.

        def score(page: FormulaMatches, tiers: Indices, start: int, places: Indices) -> Scores:
            nonlocal best
            at = start + places
            shares = None if page.weights is None else Shares(page.weights[at], tiers[at])
            scores = self._scorer.score_in_steps(page.codes(at), shares)
            best = np.concatenate([best, scores])
            if len(best) >= wanted:
                best = np.partition(best, -wanted)[-wanted:]
            return scores

        for page in self._snapshot.matching_formulas(query, math.ceil(size)):
            raised = page.scores.astype(np.float64) + _ROUNDING
            tiers = (raised / TIER).astype(np.int64)
            bounds, start = self._scorer.bounds(tiers, raised - TIER * tiers), 0
            while start < len(bounds):
                end = min(start + math.ceil(size), len(bounds))
                if len(best) == wanted and bounds[start] >= best[0]:
                    # End the batch at the first bound below the `wanted` best scores so far.
                    end = start + int(np.count_nonzero(bounds[start:end] >= best[0]))
                keys, bound = page.keys[start:end].tolist(), bounds[min(end, len(bounds) - 1)]
                yield Batch(keys, float(bound), partial(score, page, tiers, start))
                start, size = end, min(size * effort.growth, effort.largest_batch)
