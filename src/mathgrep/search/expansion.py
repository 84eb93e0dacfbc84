"""The ways from a ranked formula to the passages or documents that take its score."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import partial
from itertools import compress

from mathgrep.search.context import SearchContext
from mathgrep.search.filters import Filter
from mathgrep.search.ranking import Scorer
from mathgrep.search.units import keys_by
from mathgrep.store.values import Occurrence, StoredPassage

Loader = Callable[[], Occurrence | StoredPassage]
Units = Iterator[tuple[Hashable, Loader]]
"""The key of each passage or document, with a function that fetches the row to show for it."""


def wherever_it_occurs(context: SearchContext, formula: int) -> Units:
    return _units(context, formula, occurrences_of(context, formula))


def occurrences_of(context: SearchContext, formula: int) -> Iterator[Occurrence]:
    """A formula can occur very often, so more occurrences are fetched only as more are read."""
    given, limit, total = 0, context.tuning.effort.first_occurrences, 1
    while given < total:
        occurrences, total = context.snapshot.occurrences(formula, limit)
        yield from occurrences[given:]
        given, limit = limit, limit * context.tuning.effort.row_growth


def where_it_is_bare(context: SearchContext, formula: int) -> Units:
    """The records that are this formula and have no words."""
    return _units(context, formula, context.snapshot.bare_occurrences(formula))


def where_the_filter_passes(match: Filter, scorer: Scorer, formula: int) -> Units:
    """The formula need not pass itself. Each unit is shown by its best formula that does."""

    def best_passing(unit: Hashable) -> Occurrence:
        passing = list(match.units[unit])
        scores = scorer.score(passing)
        return match.first_occurrence(unit, list(compress(passing, scores == scores.max())))

    return ((unit, partial(best_passing, unit)) for unit in match.units_by_formula[formula])


def _units(context: SearchContext, formula: int, occurrences: Iterable[Occurrence]) -> Units:
    for one in occurrences:
        (key,) = keys_by(context.by, [one.place.document], [one.passage], [formula])
        yield key, partial(itself, one)


def itself(row: Occurrence | StoredPassage) -> Occurrence | StoredPassage:
    """Loads a row that has been fetched already."""
    return row
