"""Retrieves and scores passages, documents or formulas by the tokens of their best rows."""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from functools import partial
from operator import mul
from typing import Any, NamedTuple

import numpy as np

from mathgrep.matching.forest import Scores
from mathgrep.search.choices import By
from mathgrep.search.filters import Filter
from mathgrep.search.ranking import Batch
from mathgrep.search.signals.weighting import WeightedQuery
from mathgrep.search.tuning import Tuning
from mathgrep.search.units import keys_by, rows_around
from mathgrep.store.protocol import Snapshot
from mathgrep.store.queries import RowMatches, TextQuery
from mathgrep.store.rows import PASSAGE, Kind, Selection


class Rows(NamedTuple):
    """A query for passages or for occurrences, and the function that fetches its best rows."""

    kind: Kind[Any]
    query: WeightedQuery
    best: Callable[[TextQuery, int], RowMatches[Any]]

    @staticmethod
    def of(snapshot: Snapshot, kind: Kind[Any], query: WeightedQuery) -> "Rows":
        return Rows(kind, query, partial(snapshot.matching, kind))


class TextSignal:
    """A unit's score is the weighted sum of its best rows' scores, scaled to lie below 1.

    If some of its rows have the query's phrases, only those count, and it gets a bonus.
    """

    def __init__(self, rows: Rows, by: By, match: Filter | None, tuning: Tuning) -> None:
        self._rows, self._by, self._filter, self._effort = rows, by, match, tuning.effort
        counted = tuning.text.best_passages if (by, rows.kind) == ("document", PASSAGE) else 1
        self._shares = [tuning.text.next_passage**n for n in range(counted)]
        self._bonuses = (tuning.text.phrase_bonus, 0) if rows.query.whole.phrases else (0,)
        self._scores: dict[Hashable, float] = {}
        self._best_rows: dict[Hashable, tuple[RowMatches[Any], int]] = {}
        self._arrivals: dict[Hashable, int] = {}

    def retrieve(self, wanted: int) -> Iterator[Batch]:
        among, size = self._passing() if self._filter else {}, self._effort.per_hit * wanted + 1
        for bonus in self._bonuses:
            limit, is_all = size * len(self._shares) ** 2, False
            while not is_all:
                seen, lowest = self._read(bonus, among, limit)
                for key in seen:
                    self._arrivals.setdefault(key, len(self._arrivals))
                # A row that has not been seen scores at most what the last one did.
                unseen, is_all = [lowest] * len(self._shares), not lowest
                bounds = {key: self._total(own + unseen) for key, own in seen.items()}
                keys, start = sorted(bounds, key=bounds.__getitem__, reverse=True), 0
                while (end := 2 * start + size) < len(keys):
                    yield Batch(keys[start:end], bonus + bounds[keys[end]])
                    start = end
                yield Batch(keys[start:], bonus + self._total(unseen))
                limit *= self._effort.row_growth

    def score(self, candidates: Sequence[Any]) -> Scores:
        unknown = [key for key in candidates if key not in self._scores]
        growth = self._effort.row_growth
        for bonus in self._bonuses:
            limit, is_all = growth * len(unknown) * len(self._shares), False
            while unknown and not is_all:
                _, lowest = self._read(bonus, rows_around(self._by, unknown), limit, set(unknown))
                unknown = [key for key in unknown if key not in self._scores]
                limit, is_all = limit * growth, not lowest
        return np.array([self._scores.get(key, 0.0) for key in candidates])

    def arrival(self, key: Hashable) -> int:
        """Orders units with equal scores, as the store orders their best rows."""
        return self._arrivals[key]

    def best_row(self, key: Any) -> Callable[[], Any] | None:
        """Return a function that fetches the row to show for a unit, or None if no row matches."""
        if self._filter and not self._filters_rows:
            return partial(self._best_passing_row, self._filter, key)
        found, at = self._best_rows.get(key, (None, 0))
        return found and partial(found.value, at)

    def _read(
        self, bonus: float, among: Selection, limit: int, only: Collection[Hashable] | None = None
    ) -> tuple[dict[Hashable, list[float]], float]:
        """Fetch the best rows, and note the score of each unit whose best rows are all there.

        Return each unit's rows' scores, and the last row's score or, if no rows are left, 0.
        """
        found = self._rows.best(self._query(bonus, among), limit)
        is_all, seen, firsts = len(found.scores) < limit, dict[Hashable, list[float]](), []
        for at, key in enumerate(keys_by(self._by, *found[1:4])):
            if key not in seen:
                seen[key] = []
                firsts.append(at)
            seen[key].append(found.scores[at])
        for (key, own), first in zip(seen.items(), firsts, strict=True):
            is_known = is_all or len(own) >= len(self._shares)
            if is_known and key not in self._scores and (only is None or key in only):
                self._scores[key], self._best_rows[key] = bonus + self._total(own), (found, first)
        return seen, 0 if is_all else found.scores[-1]

    def _total(self, scores: Iterable[float]) -> float:
        return self._rows.query.scaled(sum(map(mul, self._shares, scores)))

    def _query(self, bonus: float, among: Selection) -> TextQuery:
        whole = self._rows.query.whole
        return whole._replace(phrases=whole.phrases if bonus else (), among=among)

    @property
    def _filters_rows(self) -> bool:
        """Whether a unit passes a filter exactly if each of its rows does."""
        return self._by == ("passage" if self._rows.kind is PASSAGE else "formula")

    def _passing(self) -> Selection:
        """A selection that holds all the rows of the units that pass the filter."""
        assert self._filter
        if self._filters_rows:
            return {self._rows.kind.formula_column: self._filter.formulas}
        return rows_around(self._by, self._filter.units)

    def _best_passing_row(self, match: Filter, key: Any) -> Any:
        """A unit is scored by all of its rows, but is shown by one that passes the filter."""
        among = {**rows_around(self._by, [key]), self._rows.kind.formula_column: match.units[key]}
        for bonus in self._bonuses:
            if (found := self._rows.best(self._query(bonus, among), 1)).scores:
                return found.value(0)
        return match.first_occurrence(key, match.units[key])
