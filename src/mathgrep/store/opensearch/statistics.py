"""Counts the rows that have a token, over all shards, in one round trip."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from mathgrep.store.opensearch.cluster import Cluster
from mathgrep.store.opensearch.engine import field_name

_ABSENT = "\x01"
"""A token that no row has. If none of a shard's rows has a field, the shard counts the made-up
row instead. This token then appears in its answer, which is therefore ignored."""
_PATH = "/_mtermvectors?filter_path=docs.error,docs.found,docs.term_vectors.*.terms.*.doc_freq"


class Statistics:
    """Reads the shards' dictionaries, which is much cheaper than counting by searches.

    Term vectors give the figures of a single shard. So each shard is shown a made-up row that
    has the tokens, and their answers are added up.
    """

    def __init__(self, cluster: Cluster, routes: Sequence[str]) -> None:
        self._cluster, self._routes = cluster, routes
        self._known: dict[str, Counter[str]] = defaultdict(Counter)

    def listed(self, field: str, tokens: Sequence[str], kind: str) -> tuple[list[int], int]:
        """How many rows the shards list with each token, and of this kind."""
        known = self._known[field]
        unknown = [token for token in tokens if token not in known]
        if unknown or kind not in self._known["kind"]:
            counts = self._count({field: " ".join([_ABSENT, *unknown]), "kind": [_ABSENT, kind]})
            known.update({token: counts[field][token] for token in unknown})
            self._known["kind"][kind] = counts["kind"][kind]
        return [known[token] for token in tokens], self._known["kind"][kind]

    def _count(self, row: dict[str, str | list[str]]) -> dict[str, Counter[str]]:
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        if not self._routes:
            return counts
        fields = {field_name(field): field for field in row}
        named = {name: row[field] for name, field in fields.items()}
        asked = {"doc": named, "term_statistics": True, "fields": list(named)}
        asked |= dict.fromkeys(("field_statistics", "positions", "offsets", "payloads"), False)
        body = {"docs": [asked | {"routing": route} for route in self._routes]}
        for shard in self._cluster.request("POST", _PATH, body)["docs"]:
            for name, vector in shard.get("term_vectors", {}).items():
                if _ABSENT not in (terms := vector["terms"]):
                    counts[fields[name]].update(
                        {token: one["doc_freq"] for token, one in terms.items()}
                    )
        return counts
