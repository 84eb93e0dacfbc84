"""Upgrades on OpenSearch. The old release is played by the requests that it once sent."""

import json
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from types import SimpleNamespace

import pytest
from old_indexes import DOCUMENTS, REQUESTS, fresh, seen_in

from mathgrep import Error, Index
from mathgrep.indexing import rebuild, upgrade
from mathgrep.store.migrations import lease, opensearch
from mathgrep.store.opensearch import Cluster, cluster
from mathgrep.store.protocol import FORMAT

RECORD = {"id": "new", "latex": "q^9"}
REPLACE = REQUESTS["replace"][:5]
"""The intent, the removal, the rows, the formulas, and the intent's deletion."""


class OldRelease:
    def __init__(self, server, name):
        self._server, self._name = server, name
        self.ask("PUT", "", REQUESTS["create"])
        assert self.send(*REQUESTS["load"])

    def ask(self, method, path, body=None):
        return self._server.ask(method, f"/{self._name}{path}", body)[1]

    def send(self, *bulks):
        """Whether all was written. Like the old release, this stops at the first failure."""
        return not any(self.ask("POST", "/_bulk?refresh", one.encode())["errors"] for one in bulks)

    def rows(self):
        self.ask("POST", "/_refresh")
        return self.ask("POST", "/_count", {"query": {"exists": {"field": "key"}}})["count"]

    def format(self):
        return self.ask("GET", "/_mapping")[self._name]["mappings"]["_meta"]["mathgrep_format"]


class Killed(BaseException):
    pass


@pytest.fixture(autouse=True)
def _without_waiting(monkeypatch):
    monkeypatch.setattr(opensearch, "_QUIET_SECONDS", 0)
    monkeypatch.setattr(opensearch, "_QUIET_SECONDS_AFTER_WRITES", 0)
    monkeypatch.setattr(upgrade, "_POLL_SECONDS", 0.02)


@pytest.fixture
def old(server, name):
    return OldRelease(server, name)


def during_the_rebuild(monkeypatch, interfere):
    """Call a function once, just before the first rebuild begins."""

    def interfered_with(*arguments):
        monkeypatch.setattr(rebuild, "rebuild", original)
        interfere()
        original(*arguments)

    original = rebuild.rebuild
    monkeypatch.setattr(rebuild, "rebuild", interfered_with)


def unordered(seen):
    """On a cluster, hits with equal scores come in an order that depends on their files' paths."""
    totals, lists = seen
    return totals, [sorted(map(json.dumps, hits)) for hits in lists]


def test_it_gives_the_same_hits_as_a_fresh_index(old, url, name, proxy):
    def note(request):
        paths.append(request.path)
        return request.forward()

    paths = []
    upgraded = seen_in(Index(f"http://{proxy(note)}/{name}"))
    assert (old.format(), old.rows()) == (FORMAT, 0)
    assert all(path.startswith(f"/{name}") for path in paths)
    assert unordered(upgraded) == unordered(seen_in(fresh(f"{url}-fresh")))


def test_files_stay_with_their_machine(old, url, monkeypatch):
    assert Index(url).add(RECORD).added == 1
    assert (Index(url).sources(), Index(url).info().documents) == ([], DOCUMENTS + 1)
    monkeypatch.setenv("MATHGREP_MACHINE", "east")
    assert Index(url).sources() == ["/srv/notes"]


def test_a_kill_at_any_write_loses_nothing(old, url, monkeypatch):
    """Each attempt is killed one write later than the one before, and sends nothing after that."""

    def mortal(self, method, path, *rest):
        is_write = method != "GET" and ("_bulk" in path or method != "POST")
        if killed or (is_write and next(writes) == last):
            killed.append(path)
            raise Killed
        return send(self, method, path, *rest)

    monkeypatch.setattr(lease, "_EXPIRY_SECONDS", 0)
    monkeypatch.setattr(lease, "_RENEWAL_SECONDS", 600)
    send, rows, last = Cluster._send, old.rows(), -1
    while old.format() == 1:
        assert old.rows() == rows
        writes, killed, last = count(), [], last + 2
        with monkeypatch.context() as patch:
            patch.setattr(Cluster, "_send", mortal)
            with pytest.raises(Killed):
                Index(url).info()
    assert last > 10
    assert old.rows() == rows
    assert Index(url).info() == fresh().info()
    Index(url).add(RECORD)
    assert old.rows() == 0


def test_an_unfinished_upgrade_brings_back_nothing_that_was_replaced_since(old, url, monkeypatch):
    def interrupted(*arguments):
        original(*arguments)
        raise KeyboardInterrupt

    original = rebuild.rebuild
    with monkeypatch.context() as patch:
        patch.setattr(rebuild, "rebuild", interrupted)
        with pytest.raises(KeyboardInterrupt):
            Index(url).info()
    assert old.send(*REPLACE)
    assert Index(url).info() == fresh().info()
    assert {hit.latex for hit in Index(url).search("$?a$", in_="euler")} == {"p^5", "q^5"}


@pytest.mark.parametrize(
    ("sent", "formula"),
    [
        pytest.param(REPLACE[:1], r"e^{i\pi}+1=0", id="only the intent"),
        pytest.param([*REPLACE[:2], REPLACE[2].rsplit('{"index"', 1)[0]], None, id="half the rows"),
        pytest.param(REPLACE[:3], "q^5", id="all the rows"),
    ],
)
def test_an_interrupted_old_update_keeps_what_is_whole(old, url, caplog, sent, formula):
    assert old.send(*sent)
    index = Index(url)
    assert index.info().documents == DOCUMENTS - (formula is None)
    assert ("half written" in caplog.text) == (formula is None)
    assert not formula or index.search(formula)[0].document == "euler"
    assert not index._store.snapshot().intents


def test_it_waits_for_an_update_by_the_old_release(old, url, monkeypatch, caplog):
    def go_on(_seconds):
        assert not left or old.send(left.pop(0))

    left = list(REPLACE)
    monkeypatch.setattr(opensearch, "time", SimpleNamespace(sleep=go_on))
    assert Index(url).search("q^5", match="identical")[0].document == "euler"
    assert not left
    assert "waiting for another process" in caplog.text


def test_the_old_release_is_refused_during_the_upgrade_and_after_it(old, url, monkeypatch):
    accepted = []
    during_the_rebuild(monkeypatch, lambda: accepted.append(old.send(*REPLACE)))
    assert Index(url).info().documents == DOCUMENTS
    assert [*accepted, old.send(*REPLACE)] == [False, False]


def test_a_write_that_was_already_past_the_fence_is_kept(old, url, monkeypatch):
    def arrive_late(*arguments):
        original(*arguments)
        while late:
            old.ask("POST", "/_bulk?pipeline=_none", late.pop(0).encode())

    original, late = rebuild.rebuild, list(REPLACE)
    monkeypatch.setattr(rebuild, "rebuild", arrive_late)
    assert Index(url).search("q^5", match="identical")[0].document == "euler"


def test_writers_that_start_at_once_upgrade_it_once(old, url, caplog):
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda n: Index(url).add({"id": n, "latex": f"q^{n}"}), range(3)))
    assert Index(url).info().documents == DOCUMENTS + 3
    assert caplog.text.count("upgrading the index") == 1


def test_a_stalled_upgrade_does_not_undo_the_work_of_its_successor(old, url, monkeypatch):
    def stall(old_index, *rest):
        monkeypatch.setattr(rebuild, "rebuild", original)
        documents = list(old_index.documents())
        Index(url).remove("cube")
        old_index.documents = lambda: iter(documents)
        original(old_index, *rest)

    original = rebuild.rebuild
    monkeypatch.setattr(lease, "_EXPIRY_SECONDS", 0)
    monkeypatch.setattr(rebuild, "rebuild", stall)
    assert Index(url).info().documents == DOCUMENTS - 1
    assert not old.send(*REPLACE)


@pytest.mark.parametrize("obstacle", ["write", "read_only", "read_only_allow_delete", "user"])
def test_one_that_cannot_be_written_is_searched(old, name, proxy, monkeypatch, caplog, obstacle):
    def guard(request):
        is_read = request.command == "GET" or "_msearch" in request.path or "_mget" in request.path
        return request.forward() if is_read or obstacle != "user" else (403, {})

    monkeypatch.setattr(cluster, "_FIRST_PAUSE", 60)
    index, block = Index(f"http://{proxy(guard)}/{name}"), f"index.blocks.{obstacle}"
    old.ask("PUT", "/_settings", {block: True})
    try:
        assert unordered(seen_in(index)) == unordered(seen_in(fresh()))
        with pytest.raises(Error, match="cannot be upgraded"):
            index.add(RECORD)
    finally:
        old.ask("PUT", "/_settings", {block: None})
    said = [one.message for one in caplog.records if one.name == "mathgrep"]
    assert ["rebuilt in memory" in line for line in said] == [True]
    assert old.format() == 1
    assert old.send(*REPLACE)


def test_a_newer_format_is_refused(old, url, command):
    old.ask("PUT", "/_mapping", {"_meta": {"mathgrep_format": FORMAT + 1}})
    for words in ["info"], ["remove", "cube"]:
        assert command(*words, "--index", url).is_error("from a newer mathgrep")
