"""Drops formulas that have lost their last occurrence, safely while other writers add occurrences.

A writer stores an occurrence and then its formula. Here the formula's version is read first, then
its occurrences are looked for, and it is deleted only if it still has that version. So either the
new occurrence is seen, or the formula is written after the reading and stays.
"""

from itertools import islice

from mathgrep.store.opensearch import engine
from mathgrep.store.opensearch.cluster import Cluster
from mathgrep.store.opensearch.engine import (
    VACANCY,
    WINDOW,
    deletion,
    having,
    having_any,
    key_of_hit,
)


def sweep(cluster: Cluster) -> None:
    search = engine.select(having("kind", VACANCY.name), "value") | {"seq_no_primary_term": True}
    vacancies = engine.scan(cluster, search)
    while some := list(islice(vacancies, WINDOW)):
        formulas = list({engine.value_of(VACANCY, hit) for hit in some})
        ids = list(map(engine.row_id, formulas))
        stored = cluster.request("POST", "/_mget", {"ids": ids})["docs"]
        cluster.refresh()
        occurring = engine.tally(cluster, having_any("formula", formulas), "formula")
        cluster.write(
            deletion(key, as_in=row)
            for key, row in zip(formulas, stored, strict=True)
            if row["found"] and key not in occurring
        )
        cluster.write(deletion(key_of_hit(hit), as_in=hit) for hit in some)
        cluster.refresh()
