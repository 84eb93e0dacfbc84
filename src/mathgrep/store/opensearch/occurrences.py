"""Where formulas occur. Nothing of this is stored with a formula, so writers need not agree."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import islice
from operator import attrgetter

from mathgrep.store.opensearch import rows
from mathgrep.store.opensearch.cluster import Cluster, Json
from mathgrep.store.opensearch.rows import OCCURRENCE, WINDOW, all_of, having, having_any
from mathgrep.store.values import Occurrence

_FEW = 20
"""Formulas with no more occurrences than this have them fetched together."""
_READ_AHEAD = 200


class Occurrences:
    """Those in some places, remembered for the length of one search."""

    def __init__(self, cluster: Cluster, places: Sequence[Json] = ()) -> None:
        self._cluster, self._places = cluster, places
        self.known: dict[int, tuple[list[Occurrence], int]] = {}
        """Each formula's first occurrences, and how many it has."""

    def locate(self, formulas: Collection[int]) -> None:
        """Learn of these formulas' first occurrences, and their counts."""
        unknown = iter([key for key in formulas if key not in self.known])
        while some := list(islice(unknown, WINDOW)):
            search = rows.select(self._of(some), "value") | {
                "size": len(some),
                "sort": ["order"],
                "collapse": {"field": "holds"},
                "aggs": {"counts": {"terms": {"field": "holds", "size": len(some)}}},
            }
            (reply,) = self._cluster.search(search)
            counts = {
                one["key"]: one["doc_count"] for one in reply["aggregations"]["counts"]["buckets"]
            }
            found: dict[int, tuple[list[Occurrence], int]] = {key: ([], 0) for key in some}
            for hit in rows.hits_of(reply):
                (key,) = hit["fields"]["holds"]
                found[key] = [OCCURRENCE.load(hit)], counts[key]
            self.known |= found

    def first(self, formula: int, limit: int) -> tuple[list[Occurrence], int]:
        self.locate([formula])
        found, total = self.known[formula]
        if len(found) < min(limit, total):
            if total <= _FEW:
                self._fetch_all(formula)
            else:
                query = all_of(having("holds", formula), *self._places)
                hits = rows.scan(self._cluster, rows.select(query, "value", first="order"), limit)
                self.known[formula] = list(map(OCCURRENCE.load, hits)), total
            found, total = self.known[formula]
        return found[:limit], total

    def _fetch_all(self, formula: int) -> None:
        """And those of other formulas that this search has found, which may be wanted next."""
        others = (
            key for key, (some, total) in self.known.copy().items() if len(some) < total <= _FEW
        )
        keys = {formula, *islice(others, _READ_AHEAD)}
        found = defaultdict(list)
        for hit in rows.scan(self._cluster, rows.select(self._of(keys), "value", "holds")):
            found[hit["fields"]["holds"][0]].append(OCCURRENCE.load(hit))
        for key, some in found.items():
            self.known[key] = sorted(some, key=attrgetter("place")), len(some)

    def _of(self, formulas: Collection[int]) -> Json:
        return all_of(having_any("holds", formulas), *self._places)
