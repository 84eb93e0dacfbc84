"""Ranks distinct formulas by what the text says about them, and by their shape if one is given."""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial

from mathgrep.search import texts
from mathgrep.search.formulas import effort_at
from mathgrep.search.ranking import Ranker
from mathgrep.search.rounds import Round, in_rounds, quota
from mathgrep.store.protocol import Snapshot
from mathgrep.store.values import Candidate, Keyed, Occurrence, key_of

Meant = tuple[Candidate, Callable[[], Occurrence] | None]
"""A formula, and what fetches the occurrence whose text matches best."""

_OCCURRENCES_PER_FORMULA = 8


def by_meaning(
    snapshot: Snapshot,
    query: texts.Weighted,
    rankers: Sequence[Ranker],
    formulas: Collection[int] | None,
) -> Iterator[tuple[float, Meant]]:
    """The words and each of the rankers count alike. Only `formulas` are found, if given."""

    def rank(depth: int) -> Round[Meant]:
        effort, limit = effort_at(depth, rankers), quota(depth) * _OCCURRENCES_PER_FORMULA
        shaped = [] if formulas is not None else [r.candidates(effort) for r in rankers]
        pool = {key_of(found.code): found for some in shaped for found in some}
        told: dict[int, tuple[float, Callable[[], Occurrence]]] = {}
        is_last = len(pool) < quota(depth)
        for phrases in (True, False) if query.phrases else (False,):
            for among in (formulas, list(pool)) if pool else (formulas,):
                asked = query.asked(phrases, among)._replace(weighted=False)
                found = snapshot.matching_occurrences(asked, limit)
                is_last &= len(found.scores) < limit
                for at, key in enumerate(found.formulas):
                    score = phrases + query.share(found.scores[at])
                    told.setdefault(key, (score, partial(found.row, at)))
        only_told = snapshot.formulas(Keyed(told.keys() - pool.keys()))
        pool |= {key_of(one.code): one for one in only_told}
        scores = [told[key][0] if key in told else 0.0 for key in pool]
        for ranker in rankers if pool else ():
            shapes = ranker.scores([one.code for one in pool.values()], effort.aligned).tolist()
            scores = [score + shape for score, shape in zip(scores, shapes, strict=True)]
        ranked = [
            (score / (1 + len(rankers)), key, (one, told[key][1] if key in told else None))
            for score, (key, one) in zip(scores, pool.items(), strict=True)
        ]
        return sorted(ranked, key=lambda item: (-item[0], item[2][0].first)), is_last

    return in_rounds(rank)
