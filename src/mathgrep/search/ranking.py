"""The default ranking: candidates from the inverted index, then scores from their trees."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mathgrep import terms
from mathgrep.forest import Scores, plant
from mathgrep.similarity.alignment import Credits, Fit, align
from mathgrep.store.protocol import Candidate, Snapshot


class Tuning(NamedTuple):
    """The ranking's constants. `benchmarks/sweep.py` shows what each is worth."""

    coverage: float = 0.8
    alignment: float = 0.5
    rarity: float = 1.0
    node_rarity: float = 0.0
    renamed: float = 0.8
    unlike: float = 0.4
    skipped: float = 0.8
    reordered: float = 0.9
    loose: float = 0.0
    exact: float = 0.0
    whole: float = 0.0
    first_rarity: float = 1.0
    power: float = 1.0
    short: float = 0.0
    number: float = 0.4
    chain: float = 0.4
    cross: float = 0.4
    branch: float = 1.0
    sym: float = 1.0
    f0: float = 1.0
    f1: float = 1.0
    f2: float = 1.0
    f3: float = 1.0
    f4: float = 1.0
    f5: float = 1.0
    f6: float = 1.0
    f7: float = 1.0


class Ranker:
    """Finds and scores the formulas that are like one formula."""

    def __init__(self, snapshot: Snapshot, code: bytes, tuning: Tuning = Tuning()) -> None:
        self._snapshot, self._code, self._tuning = snapshot, code, tuning
        self._tree = plant([code])
        self._terms = terms.extract(self._tree)
        self._words = terms.spell(self._terms)[0].split()
        frequencies, self._total = snapshot.frequencies(self._words)
        self._frequencies = np.array(frequencies)
        self._idf = np.log(1 + (self._total + 1) / (self._frequencies + 1))
        self._family = np.array(tuning[-8:])[self._terms.families]
        self._weights = self._family * self._idf**tuning.rarity

    def candidates(self, limit: int, postings: int) -> list[Candidate]:
        """Ask the store with the rarest terms, as many as fit in a budget of postings."""
        order = np.argsort(self._frequencies, kind="stable")
        order = order[self._frequencies[order] > 0]
        chosen = order[: np.searchsorted(self._frequencies[order].cumsum(), postings) + 1]
        weights = self._family * self._idf ** (self._tuning.first_rarity - 1)
        weights[-1] += self._tuning.whole * weights[chosen].sum()
        weights = weights.tolist()
        return self._snapshot.candidates(
            [(self._words[i], weights[i]) for i in chosen.tolist()], limit
        )

    def scores(self, codes: Sequence[bytes]) -> Scores:
        tuning, forest = self._tuning, plant(codes)
        overlap = (
            terms.shared(self._terms, self._weights, terms.extract(forest)) / self._weights.sum()
        )
        node_weights = self._idf[self._terms.families == 0] ** tuning.node_rarity
        kinds = self._tree.nodes['kind']
        node_weights = node_weights * np.where(kinds >= 6, tuning.branch, np.where(kinds == 3, tuning.sym, 1))
        credits = Credits(tuning.renamed, tuning.unlike, tuning.skipped, tuning.reordered, tuning.number, tuning.chain, tuning.cross)
        matched, fits = align(self._tree, node_weights, forest, credits)
        aligned = np.where(fits == Fit.UNKNOWN, overlap, matched / node_weights.sum())
        covered = tuning.alignment * aligned + (1 - tuning.alignment) * overlap
        excess = np.maximum(forest.sizes / len(self._tree.nodes), covered)
        likeness = covered / (tuning.coverage + (1 - tuning.coverage) * excess**tuning.power)
        likeness *= np.minimum(1, forest.sizes / len(self._tree.nodes)) ** tuning.short
        return (
            likeness + (fits == Fit.LOOSELY) * tuning.loose + (fits == Fit.EXACTLY) * tuning.exact
        )
