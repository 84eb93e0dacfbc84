"""Retrieves distinct formulas by the upper bound that their terms put on their scores."""

import math
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Sequence

import numpy as np

from mathgrep.matching.forest import Scores
from mathgrep.runtime.threads import in_parts
from mathgrep.search.ranking import Batch
from mathgrep.search.trees import QueryTree
from mathgrep.search.tuning import Effort
from mathgrep.store.protocol import Snapshot
from mathgrep.store.queries import TIER, FormulaQuery, Terms

_ROUNDING = 1e-4
"""A store scores in single precision. A bound is raised by this much to be safe from that."""


class BoundedScorer(ABC):
    """Scores formulas by their trees, and knows how high a formula's terms let it score."""

    def __init__(self, snapshot: Snapshot, query: QueryTree, effort: Effort) -> None:
        self._snapshot, self.query, self.effort = snapshot, query, effort

    def score(self, candidates: Sequence[int]) -> Scores:
        codes = self._snapshot.codes(candidates)
        parts = self._work(codes) // self.effort.work_per_thread
        return np.concatenate(in_parts(self._score_in_steps, codes, parts))

    def _score_in_steps(self, codes: Sequence[bytes]) -> Scores:
        """A search can be stopped only between calls of kernels, so each call is kept short."""
        steps = 1 + self._work(codes) // self.effort.work_per_call
        size = math.ceil(len(codes) / steps)
        if size >= len(codes):
            return self.score_codes(codes)
        starts = range(0, len(codes), size)
        return np.concatenate([self.score_codes(codes[at : at + size]) for at in starts])

    def _work(self, codes: Sequence[bytes]) -> int:
        return self.query.size * sum(map(len, codes))

    @abstractmethod
    def score_codes(self, codes: Sequence[bytes]) -> Scores:
        """The scores, from 0 to 1, of the formulas that have these codes."""

    @abstractmethod
    def bounding_query(self) -> FormulaQuery:
        """A query that every formula with a score above 0 matches."""

    def bound(self, tier: int, fraction: float) -> float:
        """The highest score of a formula that gets this tier and fraction from `bounding_query`."""
        return fraction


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
        size = min(effort.first_batch + effort.per_hit * wanted, effort.largest_batch)
        for keys, scores in self._snapshot.matching_formulas(query, size):
            start = 0
            while start < len(keys):
                end = min(start + size, len(keys))
                tier, fraction = divmod(float(scores[min(end, len(keys) - 1)]) + _ROUNDING, TIER)
                yield Batch(keys[start:end].tolist(), self._scorer.bound(int(tier), fraction))
                start, size = end, min(math.ceil(size * effort.growth), effort.largest_batch)
