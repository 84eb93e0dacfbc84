"""Updates on OpenSearch that are interrupted, or that run beside one another."""

from concurrent.futures import ThreadPoolExecutor
from itertools import count

import inventing
import pytest

from mathgrep import Error, Index
from mathgrep.indexing import pipeline
from mathgrep.store.opensearch import Cluster, writer
from mathgrep.store.values import MCAT, Totals


def contents(index):
    hits = index.search("$?a$", match="contains", k=999)
    return index.info(), {hit.latex: hit.ids(99) for hit in hits}


@pytest.mark.parametrize("change_of_mind", [False, True])
def test_an_interrupted_update_is_made_good(remote, write, monkeypatch, change_of_mind):
    """The update is cut short in each of its bulk requests in turn, with half of that written."""

    def lay_out(state):
        write("notes/a.md", f"Both $x^2$ and $y_{state}$" + " and $z$" * state)
        write("notes/b.jsonl", inventing.records(["x^2", f"{state}+w"][: state + 1]))
        write(f"notes/{state}.md", f"Only $u^{state}$")
        write(f"notes/{1 - state}.md", "").unlink()

    def cut_short(cluster, actions):
        if actions and next(requests) == last:
            bulk(cluster, actions[: len(actions) // 2])
            raise Error("cut short")
        bulk(cluster, actions)

    expected, bulk = [], Cluster._bulk
    for state in 0, 1:
        lay_out(state)
        fresh = Index(":memory:")
        fresh.add("notes")
        expected.append(contents(fresh))
    state, last = 1, -1
    while True:
        requests, state, last = count(), 1 - state, last + 1
        lay_out(state)
        try:
            with monkeypatch.context() as patch:
                patch.setattr(Cluster, "_bulk", cut_short)
                remote.add("notes")
            break
        except Error:
            if change_of_mind:
                lay_out(state := 1 - state)
        remote.add("notes")
        assert contents(remote) == expected[state]
    assert last >= 8
    assert not remote._store.snapshot().intents


def test_adding_mcats_fields_goes_on_where_it_stopped(remote, write, monkeypatch):
    def cut_short(self, batch):
        send(self, batch)
        if batch.places:
            raise Error("cut short")

    file, send = write("a.jsonl", inventing.records("abc")), writer.OpenSearchWriter._send
    remote.add(file)
    with monkeypatch.context() as patch:
        patch.setattr(pipeline, "_BATCH_BYTES", 1)
        patch.setattr(writer, "_BATCH_ROWS", 2)
        patch.setattr(writer.OpenSearchWriter, "_send", cut_short)
        with pytest.raises(Error, match="cut short"):
            remote.add(file, mcat=True)
    remote.add(file, mcat=True)
    assert remote._store.snapshot().count({"tag": [MCAT]})[0] == remote.info().distinct == 3


def test_machines_keep_their_own_files_under_one_path(url, write, monkeypatch):
    def machine(name):
        monkeypatch.setenv("MATHGREP_MACHINE", name)
        return Index(url, replicas=0)

    east, west = machine("east"), machine("west")
    only_east = write("notes/east.md", "$e^x$")
    shared = write("notes/a.md", "$x^2$ and $a+b$")
    east.add("notes")
    only_east.unlink()
    write("notes/a.md", "$x^2$")
    assert west.add("notes").removed == 0
    assert west.info() == Totals(documents=3, formulas=4, distinct=3, unparsed=0)
    assert west.search("x^2")[0].ids(9) == [f"east:{shared}#1", "notes/a.md#1"]
    assert west.remove(".").removed == 1
    assert west.remove(f"east:{only_east}").removed == 1
    assert east.search("x^2")[0].ids(9) == ["notes/a.md#1"]


def test_writers_create_and_fill_one_index_at_once(url, write, monkeypatch):
    monkeypatch.setattr(writer, "_BATCH_ROWS", 50)
    formulas = [[f"x^{{{n + shift}}}" for n in range(100)] for shift in (0, 50, 100)]
    files = [write(f"{n}.jsonl", inventing.records(some)) for n, some in enumerate(formulas)]
    with ThreadPoolExecutor(len(files)) as pool:
        list(pool.map(lambda file: Index(url, shards=2, replicas=0).add(file), files))
    assert Index(url).info() == Totals(documents=300, formulas=300, distinct=200, unparsed=0)


def test_a_formula_that_comes_back_while_it_is_swept_stays(remote, url, monkeypatch):
    remote.add({"id": "old", "latex": "x^2"})
    bulk = Cluster._bulk

    def with_a_rival(cluster, actions):
        if any(b"if_seq_no" in action for action in actions):
            monkeypatch.setattr(Cluster, "_bulk", bulk)
            monkeypatch.setattr(writer, "sweep", lambda _: None)
            Index(url).add({"id": "new", "latex": "x^2"})
        bulk(cluster, actions)

    monkeypatch.setattr(Cluster, "_bulk", with_a_rival)
    remote.remove("old")
    assert [hit.id for hit in remote.search("x^2")] == ["new"]


def test_formulas_without_occurrences_neither_show_nor_shorten_a_list(remote, write, monkeypatch):
    short = write("short.jsonl", inventing.records(f"x+{n}" for n in range(150)))
    remote.add(short, {"id": "long", "latex": r"\sqrt{x+1}+\sin y"})
    monkeypatch.setattr(writer, "sweep", lambda _: None)
    remote.remove(short)
    assert remote.info().distinct == 151
    assert [hit.id for hit in remote.search("$x$", match="contains")] == ["long"]
