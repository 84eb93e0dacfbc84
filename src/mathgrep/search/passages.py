"""Ranks passages, documents or formulas by the rows in them that match, or by their formulas."""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from mathgrep.search import texts
from mathgrep.search.choices import By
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
    further: float = 0.0
    """In a hit's score, what each of its rows counts beside the next better one."""
    further_rows: int = 0
    """How many more a round takes, to see the lesser rows of its best hits."""


def by_rows(rows: Rows, by: By, formulas: Collection[int] | None) -> Iterator[tuple[float, Spot]]:
    """Those that have the query's phrases come first, and score 1 more."""

    def rank(phrases: bool, depth: int) -> Round[Spot]:
        limit = quota(depth) * rows.per_hit + rows.further_rows
        found = rows.match(rows.query.asked(phrases, formulas), limit)

        def ranked() -> Iterator[tuple[float, Hashable, Spot]]:
            for score, key, at in _grouped(found, by, rows.further):
                yield phrases + rows.query.share(score), key, Spot(key, partial(found.row, at))

        return ranked(), len(found.scores) < limit

    for phrases in (True, False) if rows.query.phrases else (False,):
        yield from in_rounds(partial(rank, phrases))


def _grouped(found: Matches[Any], by: By, further: float) -> Iterator[tuple[float, Hashable, int]]:
    """Each hit's score, its identity and its best row, the best first."""
    keys: Sequence[Hashable] = found.formulas if by == "formula" else found.documents
    if by == "passage":
        keys = list(zip(found.documents, found.passages, strict=True))
    scores = found.scores
    totals: dict[Hashable, float] = {}
    best: dict[Hashable, int] = {}
    for at in sorted(range(len(scores) - 1, -1, -1), key=scores.__getitem__):  # The best last.
        key = keys[at]
        totals[key], best[key] = scores[at] + further * totals.get(key, 0), at
    order = sorted(sorted(best, key=best.__getitem__), key=totals.__getitem__, reverse=True)
    return ((totals[key], key, best[key]) for key in order)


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
