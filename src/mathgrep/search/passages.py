"""Ranks passages and documents: by their words and terms, or by the best formula in them."""

from collections.abc import Callable, Collection, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from mathgrep.search import texts
from mathgrep.search.rounds import Round, in_rounds, quota
from mathgrep.store.protocol import Snapshot
from mathgrep.store.values import Candidate, Occurrence, Paragraph, key_of

_PASSAGES_PER_DOCUMENT = 6
"""How many passages a round takes for each document that it has to rank."""
_EVERY = 10**9


class Spot(NamedTuple):
    """A passage or a document that was found."""

    identity: tuple[int, int] | int
    """The document's key and the passage's index, or the key alone."""
    load: Callable[[], Paragraph | Occurrence]
    """Fetches its best part."""


def by_text(
    snapshot: Snapshot, query: texts.Weighted, documents: bool, formulas: Collection[int] | None
) -> Iterator[tuple[float, Spot]]:
    """Those that have the query's phrases come first, and score 1 more."""

    def rank(phrases: bool, depth: int) -> Round[Spot]:
        limit = quota(depth) * (_PASSAGES_PER_DOCUMENT if documents else 1)
        found = snapshot.matching_paragraphs(query.asked(phrases, formulas), limit)
        scores, best, weights = dict[int, float](), dict[int, int](), dict[int, float]()
        keys = found.documents if documents else range(len(found.scores))
        for at, (key, score) in enumerate(zip(keys, found.scores, strict=True)):
            weight = weights.get(key, 1.0)
            best.setdefault(key, at)
            scores[key] = scores.get(key, 0.0) + weight * score
            weights[key] = weight * texts.TUNING.further_passage

        def ranked() -> Iterator[tuple[float, tuple[int, int] | int, Spot]]:
            for key in sorted(scores, key=scores.__getitem__, reverse=True):
                at = best[key]
                identity = key if documents else (found.documents[at], found.passages[at])
                spot = Spot(identity, partial(found.row, at))
                yield phrases + query.share(scores[key]), identity, spot

        return ranked(), len(found.scores) < limit

    for phrases in (True, False) if query.phrases else (False,):
        yield from in_rounds(partial(rank, phrases))


def by_formulas(
    snapshot: Snapshot, formulas: Iterable[tuple[float, Candidate]], documents: bool
) -> Iterator[tuple[float, Spot]]:
    for score, formula in formulas:
        for occurrence in snapshot.occurrences(key_of(formula.code), _EVERY)[0]:
            key = occurrence.place.document
            identity = key if documents else (key, occurrence.passage)
            yield score, Spot(identity, partial(_itself, occurrence))


def _itself(occurrence: Occurrence) -> Occurrence:
    return occurrence
