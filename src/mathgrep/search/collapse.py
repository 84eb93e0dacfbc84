"""Makes one hit of each formula, passage or document, from the rankings of a search."""

import heapq
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple

from mathgrep.search.context import SearchContext
from mathgrep.search.plans import Loader, Plan
from mathgrep.search.ranking import Scored
from mathgrep.search.units import keys_by
from mathgrep.store.protocol import Snapshot
from mathgrep.store.values import Occurrence, Place

_FIRST_OCCURRENCES, _GROWTH = 16, 8


class Found(NamedTuple):
    """A formula, a passage or a document, before any of its text is fetched."""

    score: float
    key: Hashable
    load: Loader | None
    """Fetches the row to show for the hit. If it is None, a formula's first occurrence is shown."""
    first: Place | None = None
    """Where a formula first occurs."""


def collapse(
    context: SearchContext, rankings: Iterable[tuple[Plan, Iterable[Scored]]], least: float
) -> Iterator[Found]:
    """Yield each formula, passage or document once, with its best score.

    Those that pass the filter but that no ranking scores come last.
    """
    streams = [_found(context, *ranking) for ranking in rankings]
    merged = heapq.merge(*streams, key=lambda found: -found.score)
    unscored = _found(context, Plan("formula", ()), _passing(context) if least <= 0 else ())
    seen: set[Hashable] = set()
    for found in chain(merged, unscored):
        if found.key not in seen:
            seen.add(found.key)
            yield found


def _passing(context: SearchContext) -> Iterator[Scored]:
    if context.filter:
        yield Scored(context.filter.formulas, [0.0] * len(context.filter.formulas))


def _found(context: SearchContext, plan: Plan, runs: Iterable[Scored]) -> Iterator[Found]:
    for keys, scores in runs:
        if plan.unit != "formula":
            yield from map(Found, scores, keys, map(plan.best_row, keys))
        elif context.by == "formula":
            for score, key, first in _in_reading_order(context.snapshot, keys, scores):
                yield Found(score, key, plan.best_row(key), first)
        else:
            for score, key, _ in _in_reading_order(context.snapshot, keys, scores):
                yield from _where_it_occurs(context, plan, key, score)


def _in_reading_order(
    snapshot: Snapshot, formulas: Sequence[int], scores: Sequence[float]
) -> Iterator[tuple[float, int, Place]]:
    """Of formulas with equal scores, the one that occurs first comes first."""
    places, pairs = snapshot.first_places(formulas), zip(formulas, scores, strict=True)
    ordered = sorted((-score, places[key], key) for key, score in pairs if key in places)
    return ((abs(score), key, place) for score, place, key in ordered)


def _where_it_occurs(
    context: SearchContext, plan: Plan, formula: int, score: float
) -> Iterator[Found]:
    snapshot = context.snapshot
    found = snapshot.bare_occurrences(formula) if plan.only_bare else _every(snapshot, formula)
    for one in found:
        (key,) = keys_by(context.by, [one.place.document], [one.passage], [formula])
        yield Found(score, key, partial(_itself, one))


def _every(snapshot: Snapshot, formula: int) -> Iterator[Occurrence]:
    """A formula's occurrences, of which more are fetched as more are read."""
    given, limit = 0, _FIRST_OCCURRENCES
    while True:
        occurrences, total = snapshot.occurrences(formula, limit)
        yield from occurrences[given:]
        if total <= limit:
            return
        given, limit = limit, limit * _GROWTH


def _itself(occurrence: Occurrence) -> Occurrence:
    return occurrence
