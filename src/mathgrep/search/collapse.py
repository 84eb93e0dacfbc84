"""Makes one hit of each formula, passage or document, from the rankings of a search."""

import heapq
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain

from msgspec import Struct

from mathgrep.runtime.cancellation import checkpoint
from mathgrep.search.choices import By
from mathgrep.search.context import SearchContext
from mathgrep.search.expansion import Loader, itself, occurrences_of
from mathgrep.search.plans import Plan
from mathgrep.search.ranking import Scored
from mathgrep.store.protocol import Snapshot
from mathgrep.store.values import Place


class Found(Struct, frozen=True):
    """A formula, a passage or a document, before any of its text is fetched."""

    score: float
    key: Hashable
    load: Loader | None
    """Fetches the row to show for the hit. If it is None, a formula's first occurrence is shown."""
    first: Place | None = None
    """Where a formula first occurs."""
    by: By | None = None
    """The unit of this hit, if that differs from the unit that the search ranks."""
    label: str | None = None
    """The label by which it was found, if the query is a label."""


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
        checkpoint()
        if found.key not in seen:
            seen.add(found.key)
            yield found


def at_each_place(context: SearchContext, formula: Found) -> Iterator[Found]:
    """A ranked formula's occurrences in reading order, each with the formula's score."""
    assert isinstance(formula.key, int)
    for one in occurrences_of(context, formula.key):
        yield Found(formula.score, one.place, partial(itself, one), by="occurrence")


def _passing(context: SearchContext) -> Iterator[Scored]:
    if context.filter:
        yield Scored(context.filter.formulas, [0.0] * len(context.filter.formulas))


def _found(context: SearchContext, plan: Plan, runs: Iterable[Scored]) -> Iterator[Found]:
    for keys, scores in runs:
        if plan.unit != "formula":
            pairs = zip(scores, keys, strict=True)
            for score, key in sorted(pairs, key=lambda pair: (-pair[0], plan.arrival(pair[1]))):
                yield Found(score, key, plan.best_row(key))
        elif context.by == "formula":
            ordered, row = _in_reading_order(context.snapshot, keys, scores), plan.best_row
            yield from [Found(abs(score), key, row(key), first) for score, first, key in ordered]
        else:
            for score, _, key in _in_reading_order(context.snapshot, keys, scores):
                yield from (Found(abs(score), *unit) for unit in plan.expand(context, key))


def _in_reading_order(
    snapshot: Snapshot, formulas: Sequence[int], scores: Sequence[float]
) -> list[tuple[float, Place, int]]:
    """Each formula's negated score, first place and key. Among equals, the earlier comes first."""
    places, pairs = snapshot.first_places(formulas), zip(formulas, scores, strict=True)
    return sorted([(-score, places[key], key) for key, score in pairs if key in places])
