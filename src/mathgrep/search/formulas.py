"""Ranks the distinct formulas for a query's formulas."""

from collections.abc import Iterator, Sequence

import numpy as np

from mathgrep.search.ranking import Effort, Ranker
from mathgrep.search.rounds import Round, in_rounds, quota
from mathgrep.store.values import Candidate

FIRST_EFFORT = Effort(postings=30_000, resembling=80, containing=20, aligned=50)
SECOND_EFFORT = Effort(postings=60_000, resembling=1010, containing=100, aligned=250)


def effort_at(depth: int) -> Effort:
    return Effort(*(n * 10 ** (depth - 1) for n in SECOND_EFFORT)) if depth else FIRST_EFFORT


def best_formulas(rankers: Sequence[Ranker]) -> Iterator[tuple[float, Candidate]]:
    """With falling scores. With several rankers, by their mean."""

    def rank(depth: int) -> Round[Candidate]:
        effort = effort_at(depth)
        pool = {found.code: found for ranker in rankers for found in ranker.candidates(effort)}
        if not pool:
            return (), True
        codes = list(pool)
        scores = np.mean([ranker.scores(codes, effort.aligned) for ranker in rankers], axis=0)
        order = np.argsort(-scores, kind="stable")
        codes = [codes[at] for at in order.tolist()]
        ranked = zip(scores[order].tolist(), codes, map(pool.__getitem__, codes), strict=True)
        return ranked, len(pool) < quota(depth)

    return in_rounds(rank)
