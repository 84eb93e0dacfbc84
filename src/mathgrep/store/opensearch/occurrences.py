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
    having,
    having_any,
)
from mathgrep.store.rows import OCCURRENCE
from mathgrep.store.values import Occurrence

_FEW = 20
"""Formulas with no more occurrences than this have them fetched together."""
_READ_AHEAD = 200


class Occurrences:
    """The occurrences in a scope. What was fetched is remembered for one search."""

    def __init__(self, cluster: Cluster, in_scope: Sequence[Json] = ()) -> None:
        self._cluster, self._in_scope = cluster, in_scope
        self.known: dict[int, tuple[list[Occurrence], int]] = {}
        """Each formula's first occurrences, and how many it has."""

    def locate(self, formulas: Collection[int]) -> None:
        """Fetch the first occurrence of each of these formulas, and count its occurrences."""
        unknown = iter([key for key in formulas if key not in self.known])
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
            found: dict[int, tuple[list[Occurrence], int]] = {key: ([], 0) for key in some}
            for hit in engine.hits_of(reply):
                (key,) = column_of(hit, "formula")
                found[key] = [engine.value_of(OCCURRENCE, hit)], counts[key]
            self.known |= found

    def first(self, formula: int, limit: int) -> tuple[list[Occurrence], int]:
        self.locate([formula])
        found, total = self.known[formula]
        if len(found) < min(limit, total):
            if total <= _FEW:
                self._fetch_all(formula)
            else:
                query = all_of(having("formula", formula), *self._in_scope)
                hits = engine.scan(
                    self._cluster, engine.select(query, "value", first="order"), limit
                )
                self.known[formula] = [engine.value_of(OCCURRENCE, hit) for hit in hits], total
            found, total = self.known[formula]
        return found[:limit], total

    def _fetch_all(self, formula: int) -> None:
        """Fetch a formula's occurrences, and those of other hits, which may be wanted next."""
        others = (
            key for key, (some, total) in self.known.copy().items() if len(some) < total <= _FEW
        )
        keys = {formula, *islice(others, _READ_AHEAD)}
        found = defaultdict(list)
        for hit in engine.scan(self._cluster, engine.select(self._of(keys), "value", "formula")):
            found[column_of(hit, "formula")[0]].append(engine.value_of(OCCURRENCE, hit))
        for key, some in found.items():
            self.known[key] = sorted(some, key=attrgetter("place")), len(some)

    def _of(self, formulas: Collection[int]) -> Json:
        return all_of(having_any("formula", formulas), *self._in_scope)
