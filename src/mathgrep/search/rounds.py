"""Ranks in rounds of growing depth, so that a hit's rank never depends on how many are wanted.

Each round takes its own candidates and fixes the next stretch of the list. The first is small,
since it is the one that most searches need.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from mathgrep.search.ranking import Effort, Ranker
from mathgrep.store.protocol import Candidate


class Round(NamedTuple):
    hits: int
    """The length of the list after this round."""
    effort: Effort


FIRST_ROUND = Round(10, Effort(postings=30_000, resembling=80, containing=20, aligned=50))
SECOND_ROUND = Round(1000, Effort(postings=60_000, resembling=1010, containing=100, aligned=250))


def _rounds() -> Iterator[Round]:
    yield FIRST_ROUND
    later = SECOND_ROUND
    while True:
        yield later
        later = Round(10 * later.hits, Effort(*(10 * figure for figure in later.effort)))


def best_formulas(rankers: Sequence[Ranker], count: int) -> list[tuple[float, Candidate]]:
    """The best `count` formulas, with falling scores. With several rankers, by their mean."""
    ranked: list[tuple[float, Candidate]] = []
    rounds = _rounds()
    while len(ranked) < count:
        this = next(rounds)
        pool = {found.code: found for ranker in rankers for found in ranker.candidates(this.effort)}
        for _, found in ranked:
            pool.pop(found.code, None)
        if not pool:
            break
        codes, formulas = list(pool), list(pool.values())
        scores = np.mean([ranker.scores(codes, this.effort.aligned) for ranker in rankers], axis=0)
        order = np.argsort(-scores, kind="stable")[: min(this.hits, count) - len(ranked)]
        # A formula that an earlier round missed may score more than one that it kept.
        falling = np.minimum(scores[order], ranked[-1][0] if ranked else np.inf)
        ranked += zip(falling.tolist(), map(formulas.__getitem__, order.tolist()), strict=True)
        if len(ranked) < this.hits:
            break
    return ranked
