"""The index on OpenSearch beside the embedded one, and a cluster that loses a node.

It starts its own nodes on this machine, and stops them.
"""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from unittest.mock import patch

import answers
import formula_search
from footprint import footprint, megabytes_on_disk, warm_up
from shared import (
    arguments,
    corpus_files,
    median_and_95th,
    milliseconds,
    print_table,
    read_records,
    scratch,
    write_records,
)
from speed import ids_and_scores, queries_for

from mathgrep import Index
from mathgrep.store.opensearch import Address, Cluster, engine

sys.path.append(str(Path(__file__).resolve().parents[1] / "tools"))
import local_opensearch

SHARDS = 4
FILTERS = "identical", "same-form", "contains", "equivalent"
FILTERED_QUERIES = 25
ALL = 10**6
WARM_UP = 3
"""Passes over the queries before they are timed: Java compiles its code as it runs."""
FAILURE_RECORDS = 30_000


@contextmanager
def running(count: int) -> Iterator[local_opensearch.Nodes]:
    nodes = local_opensearch.start(count)
    try:
        yield nodes
    finally:
        nodes.stop()


def compared(name: str, local: float, remote: float) -> list[str]:
    return [name, f"{local:,.2f}", f"{remote:,.2f}", f"{remote / local:.2f}"]


def loading_table(corpus: Path, folder: Path, url: str) -> None:
    ours = footprint("index", corpus, "--index", folder)
    theirs = footprint("index", corpus, "--index", url, "--shards", SHARDS, "--replicas", 0)
    cluster, totals = Cluster(Address.parse(url)), Index(url).info()
    cluster.request("POST", "/_flush")
    size = cluster.request("GET", "/_stats/store")["_all"]["primaries"]["store"]["size_in_bytes"]
    field = engine.field_name(engine.TERMS)
    one_shard = cluster.request("POST", "/_termvectors", {"doc": {field: "-"}})
    terms = one_shard["term_vectors"][field]["field_statistics"]
    rows = [
        compared("Formulas a second", totals.formulas / ours[0], totals.formulas / theirs[0]),
        compared("mathgrep's peak memory, MB", ours[1], theirs[1]),
        compared("Size, MB", megabytes_on_disk(folder), size / 1e6),
    ]
    print_table([f"Loading {corpus.name}", "Embedded", "OpenSearch", "Ratio"], rows)
    each = f"{size / totals.formulas:.0f}", f"{terms['sum_doc_freq'] / terms['doc_count']:.0f}"
    heading = "Formulas", "Distinct", "Bytes a formula", "Terms a distinct formula", "Same totals"
    print_table(
        heading, [[totals.formulas, totals.distinct, *each, totals == Index(folder).info()]]
    )


def speed_table(local: Index, remote: Index, queries: list[str]) -> None:
    def times(index: Index) -> tuple[float, float]:
        searches = [partial(ids_and_scores, index, query) for query in queries]
        for search in searches * WARM_UP:
            search()
        return median_and_95th(map(milliseconds, searches))

    rows = list(map(compared, ("Median", "95th percentile"), times(local), times(remote)))
    print_table([f"Top 10, {len(queries)} queries, ms", "Embedded", "OpenSearch", "Ratio"], rows)
    trips = []
    for query in queries:
        with patch.object(Cluster, "request", autospec=True, side_effect=Cluster.request) as spy:
            ids_and_scores(remote, query)
        trips.append(spy.call_count)
    print_table(["Round trips, median", "95th percentile"], [median_and_95th(trips)])


def filter_table(local: Index, remote: Index, queries: list[str]) -> None:
    def row(match: str) -> list[object]:
        ours, theirs = (
            [{hit.id for hit in index.search(query, match=match, k=ALL)} for query in queries]
            for index in (local, remote)
        )
        return [match, len(queries), sum(map(set.__eq__, ours, theirs)), sum(map(len, ours))]

    print_table(["Filter", "Queries", "With the same hits", "Hits"], map(row, FILTERS))


def quality_table(local: dict[str, float], remote: dict[str, float]) -> None:
    rows = ([name, local[name], remote[name]] for name in local)
    print_table(["Measure", "Embedded", "OpenSearch"], rows)


def side_by_side(url: str, data: Path, records: list[dict], queries: list[str]) -> None:
    with scratch() as folder:
        warm_up()
        corpus = write_records(folder / "formulas.jsonl", records)
        loading_table(corpus, folder / "formulas", f"{url}/formulas")
        both = Index(folder / "formulas"), Index(f"{url}/formulas")
        quality_table(*(formula_search.figures(index, data) for index in both))
        filter_table(*both, queries[:: len(queries) // FILTERED_QUERIES])
        speed_table(*both, queries)
        corpus = data / "answer-search" / "answers.jsonl.xz"
        loading_table(corpus, folder / "answers", f"{url}/answers")
        both = Index(folder / "answers"), Index(f"{url}/answers")
        quality_table(*(answers.figures(index, data) for index in both))


def losing_a_node(nodes: local_opensearch.Nodes, records: list[dict], queries: list[str]) -> None:
    def kill_half_way(done: int, total: int) -> None:
        if done > total / 2:
            nodes.kill(0)

    with scratch() as folder:
        corpus = write_records(folder / "formulas.jsonl", records)
        local = Index(folder / "formulas")
        local.add(corpus)
        remote = Index(f"{nodes.url}/formulas", shards=SHARDS, replicas=1)
        remote.add(records[0])  # Writing begins with all copies in service.
        remote.remove(records[0]["id"])
        nodes.wait()
        remote.add(corpus, progress=kill_half_way)
        rows = [["Formulas, embedded", local.info().formulas]]
        rows.append(["Same totals after a kill while loading", remote.info() == local.info()])
        nodes.launch(0)
        nodes.wait()

        def found(query: str) -> list[tuple[str, int]]:
            return [(hit.id, hit.count) for hit in remote.search(query)]

        expected, same, slowest = list(map(found, queries)), 0, 0.0
        for number, query in enumerate(queries):
            if number == len(queries) // 4:
                nodes.kill(1)
            start = time.perf_counter()
            same += found(query) == expected[number]
            slowest = max(slowest, time.perf_counter() - start)
        rows.append(["Searches unchanged by a second kill", f"{same} of {len(queries)}"])
        rows.append(["The slowest of them, s", slowest])
        rows.append(["Same totals after it", remote.info() == local.info()])
    print_table(["Three nodes, one replica", ""], rows)


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--records", type=int, help="use only the first so many")
    parser.add_argument("--only", choices=["two-nodes", "failure"])
    options = parser.parse_args()
    records = read_records(*corpus_files(options.data))[: options.records]
    bare = queries_for(options.data, [one for one in records if "latex" in one])
    queries = [rf"\[ {one} \]" for one in bare]
    if options.only != "failure":
        with running(2) as nodes:
            side_by_side(nodes.url, options.data, records, queries)
    if options.only != "two-nodes":
        with running(3) as nodes:
            losing_a_node(nodes, records[:FAILURE_RECORDS], queries)
    print_table(["Load average, 1 min", "5 min", "15 min"], [os.getloadavg()])


if __name__ == "__main__":
    main()
