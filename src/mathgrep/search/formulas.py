"""One round of ranking distinct formulas, for each relation that can be searched by."""

from collections.abc import Iterable, Sequence
from itertools import compress

from mathgrep.formula import Formula, Kind
from mathgrep.matching import equivalence
from mathgrep.matching.forest import Forest
from mathgrep.matching.patterns import Freedom, fitting
from mathgrep.search.ranking import Effort, Ranker
from mathgrep.search.rounds import Round, quota
from mathgrep.store.protocol import Snapshot
from mathgrep.store.values import Candidate, HavingMost, key_of
from mathgrep.text.context import parse

_USUAL_INDEX = 333_000
"""Formulas. A larger index has more near misses to look past, and gets more effort."""
_POSTINGS_PER_CANDIDATE = 1000
_BATCH = 2000
_EQUATION = bytes([Kind.BAG]) + b"="
"""How the code of one begins."""


def effort_at(depth: int, rankers: Sequence[Ranker]) -> Effort:
    growth = max([1, *(ranker.indexed / _USUAL_INDEX for ranker in rankers)])
    if not depth:
        return Effort(max(30_000, int(6_700 * growth)), resembling=80, containing=20, aligned=50)
    postings, aligned, wider = 60_000 * growth, 250 * growth, growth**0.3
    return Effort(
        *(int(n * 10 ** (depth - 1)) for n in (postings, 1010 * wider, 100 * wider, aligned))
    )


def similar(rankers: Sequence[Ranker], depth: int) -> Round[Candidate]:
    effort = effort_at(depth, rankers)
    pool = {found.code: found for ranker in rankers for found in ranker.candidates(effort)}
    return _ranked(rankers, pool, effort), len(pool) < quota(depth)


def fitting_pattern(ranker: Ranker, freedom: Freedom, depth: int) -> Round[Candidate]:
    """Every formula that fits is in some round: the last takes all that have the right terms."""
    pool = {one.code: one for one in ranker.identical()}
    limit, found = _filter_limit(depth), []
    if freedom != Freedom.NONE or ranker.has_wildcards:
        found = ranker.possibly_fitting(freedom, limit, _POSTINGS_PER_CANDIDATE * limit)
    for start in range(0, len(found), _BATCH):
        batch = found[start : start + _BATCH]
        fits = fitting(ranker.tree, Forest.decode([one.code for one in batch]), freedom)
        pool |= {one.code: one for one in compress(batch, fits.tolist())}
    return _ranked([ranker], pool, effort_at(depth, [ranker])), len(found) < limit


def equivalents(
    snapshot: Snapshot, ranker: Ranker, query: Formula, verdicts: dict[bytes, bool], depth: int
) -> Round[Candidate]:
    """Those that share a value with the query are confirmed one by one, as they are wanted."""

    def is_confirmed(code: bytes) -> bool:
        if code not in verdicts:
            (first,), _ = snapshot.occurrences(key_of(code), 1)
            verdicts[code] = equivalence.matches(query.tree, parse(first.math).tree) is not None
        return verdicts[code]

    limit = _filter_limit(depth)
    values = [(term, 1) for term in equivalence.query_terms(query.tree)]
    if values:
        found = likely = snapshot.formulas(HavingMost(values, limit))
    else:  # A formula that has no value to look up can still be a side of an equation.
        found = ranker.possibly_fitting(Freedom.SURROUND, limit, _POSTINGS_PER_CANDIDATE * limit)
        likely = [one for one in found if one.code.startswith(_EQUATION) and query.code in one.code]
    pool = {one.code: one for one in ranker.identical() + likely}
    ranked = _ranked([ranker], pool, effort_at(0, [ranker]))
    return (item for item in ranked if is_confirmed(item[1])), len(found) < limit


def _filter_limit(depth: int) -> int:
    return int(100 * 8**depth)


def _ranked(
    rankers: Sequence[Ranker], pool: dict[bytes, Candidate], effort: Effort
) -> Iterable[tuple[float, bytes, Candidate]]:
    """Of equals, the one that occurs first comes first, in whatever order a store gave them."""
    if not pool:
        return ()
    codes = list(pool)
    scores = rankers[0].together([ranker.scores(codes, effort.aligned) for ranker in rankers])
    places = (found.first for found in pool.values())
    order = sorted(zip((-scores).tolist(), places, codes, strict=True))
    return ((-score, code, pool[code]) for score, _, code in order)
