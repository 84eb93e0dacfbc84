"""Finds where formulas occur.

A formula's row does not list its occurrences, so several writers can add some at the same time.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import islice
from operator import attrgetter

from mathgrep.store.opensearch import engine
from mathgrep.store.opensearch.cluster import Cluster, Json
from mathgrep.store.opensearch.engine import (
    WINDOW,
    all_of,
    column_of,
    field_name,
    having_any,
)
from mathgrep.store.rows import OCCURRENCE
from mathgrep.store.values import Occurrences

_FEW = 20
"""Formulas with no more occurrences than this have them fetched together."""


class OccurrenceFinder:
    """The occurrences in a scope. What was fetched is remembered for one search."""

    def __init__(self, cluster: Cluster, in_scope: Sequence[Json] = ()) -> None:
        self._cluster, self._in_scope = cluster, in_scope
        self._known: dict[int, Occurrences] = {}

    def first(self, formulas: Collection[int], limit: int) -> dict[int, Occurrences]:
        self._locate(formulas)
        known = self._known
        short = [key for key in formulas if len(known[key].first) < min(limit, known[key].total)]
        self._fetch_all([key for key in short if known[key].total <= _FEW])
        self._fetch_first([key for key in short if known[key].total > _FEW], limit)
        return {key: Occurrences(known[key].first[:limit], known[key].total) for key in formulas}

    def _locate(self, formulas: Collection[int]) -> None:
        """Fetch the first occurrence of each of these formulas, and count its occurrences."""
        unknown = iter([key for key in formulas if key not in self._known])
        while some := list(islice(unknown, WINDOW)):
            by_formula = {"field": field_name("formula")}
            search = engine.select(self._of(some), "value") | {
                "size": len(some),
                "sort": [field_name("order")],
                "collapse": by_formula,
                "aggs": {"counts": {"terms": by_formula | {"size": len(some)}}},
            }
            (reply,) = self._cluster.search(search)
            counts = {
                one["key"]: one["doc_count"] for one in reply["aggregations"]["counts"]["buckets"]
            }
            found = {key: Occurrences([], 0) for key in some}
            for hit in engine.hits_of(reply):
                (key,) = column_of(hit, "formula")
                found[key] = Occurrences([engine.value_of(OCCURRENCE, hit)], counts[key])
            self._known |= found

    def _fetch_first(self, formulas: Collection[int], limit: int) -> None:
        for key in formulas:
            search = engine.select(self._of([key]), "value", first="order")
            first = [
                engine.value_of(OCCURRENCE, hit)
                for hit in engine.scan(self._cluster, search, limit)
            ]
            self._known[key] = Occurrences(first, self._known[key].total)

    def _fetch_all(self, formulas: Collection[int]) -> None:
        search, found = engine.select(self._of(formulas), "value", "formula"), defaultdict(list)
        for hit in engine.scan(self._cluster, search) if formulas else ():
            found[column_of(hit, "formula")[0]].append(engine.value_of(OCCURRENCE, hit))
        for key, some in found.items():
            self._known[key] = Occurrences(sorted(some, key=attrgetter("place")), len(some))

    def _of(self, formulas: Collection[int]) -> Json:
        return all_of(having_any("formula", formulas), *self._in_scope)
