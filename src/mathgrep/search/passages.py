"""Ranks passages, documents or formulas by the rows in them that match, or by their formulas."""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from mathgrep.choices import By
from mathgrep.search import texts
from mathgrep.search.rounds import Round, in_rounds, quota
from mathgrep.store.protocol import Snapshot
from mathgrep.store.values import Candidate, Matches, Occurrence, Paragraph, TextQuery, key_of

_EVERY = 10**9


class Spot(NamedTuple):
    """A passage, a document or a formula that was found."""

    identity: Hashable
    load: Callable[[], Paragraph | Occurrence]
    """Fetches its best row."""


class Rows(NamedTuple):
    """Where the rows come from, and how they add up."""

    match: Callable[[TextQuery, int], Matches[Any]]
    query: texts.Weighted
    per_hit: int
    """How many a round takes for each hit that it has to rank."""
    further: float = 0
    """In a hit's score, what each of its rows counts beside the next better one."""


def by_rows(rows: Rows, by: By, formulas: Collection[int] | None) -> Iterator[tuple[float, Spot]]:
    """Those that have the query's phrases come first, and score 1 more."""

    def rank(phrases: bool, depth: int) -> Round[Spot]:
        limit = quota(depth) * rows.per_hit
        found = rows.match(rows.query.asked(phrases, formulas), limit)
        scores: dict[Hashable, float] = {}
        best: dict[Hashable, int] = {}
        weights: dict[Hashable, float] = {}
        identities = _identities(found, by)
        for at in sorted(range(len(identities)), key=found.scores.__getitem__, reverse=True):
            key = identities[at]
            if key in best:
                scores[key] += weights[key] * found.scores[at]
                weights[key] *= rows.further
            else:
                scores[key], best[key], weights[key] = found.scores[at], at, rows.further
        ranked = (
            (phrases + rows.query.share(scores[key]), key, Spot(key, partial(found.row, best[key])))
            for key in sorted(scores, key=scores.__getitem__, reverse=True)
        )
        return ranked, len(found.scores) < limit

    for phrases in (True, False) if rows.query.phrases else (False,):
        yield from in_rounds(partial(rank, phrases))


def _identities(found: Matches[Any], by: By) -> Sequence[Hashable]:
    if by == "passage":
        return list(zip(found.documents, found.passages, strict=True))
    return found.documents if by == "document" else found.formulas


def by_formulas(
    snapshot: Snapshot, formulas: Iterable[tuple[float, Candidate]], by: By
) -> Iterator[tuple[float, Spot]]:
    for score, formula in formulas:
        key = key_of(formula.code)
        for occurrence in snapshot.occurrences(key, 1 if by == "formula" else _EVERY)[0]:
            document = occurrence.place.document
            identities = {"formula": key, "passage": (document, occurrence.passage)}
            yield score, Spot(identities.get(by, document), partial(_itself, occurrence))


def _itself(occurrence: Occurrence) -> Occurrence:
    return occurrence
