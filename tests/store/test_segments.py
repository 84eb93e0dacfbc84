"""The embedded store's segments of formulas, over many small updates."""

from random import Random

import inventing
import pytest

from mathgrep import Error, Index


@pytest.fixture(autouse=True)
def _small_segments(monkeypatch):
    monkeypatch.setattr("mathgrep.store.embedded.formulas.writer.CAPACITY", 32)


def hits(index, query):
    return [(hit.id, hit.score, hit.count) for hit in index.search(query, k=40)]


def test_many_updates_give_the_hits_of_a_fresh_index_from_few_files(index):
    random, records = Random(1), {}
    formulas = [inventing.formula(random) for _ in range(150)]
    for _ in range(30):
        added = {str(random.randrange(200)): random.choice(formulas) for _ in range(15)}
        index.add({"id": id, "latex": latex} for id, latex in added.items())
        records |= added
        gone = random.sample(sorted(records), 5)
        index.remove(gone)
        records = {id: latex for id, latex in records.items() if id not in gone}
    fresh = Index(":memory:")
    fresh.add({"id": id, "latex": latex} for id, latex in records.items())
    assert index.info() == fresh.info()
    for latex in formulas[:20]:
        assert hits(index, f"${latex}$") == hits(fresh, f"${latex}$")
    assert len(list(index.location.glob("*/*.formulas"))) <= index.info().distinct // 16 + 5
    index.remove(records.keys())
    assert not index.search("x")
    assert not list(index.location.glob("*/*.formulas"))


def test_a_failed_update_leaves_no_segment_behind(index, write, monkeypatch):
    monkeypatch.setattr("mathgrep.indexing.pipeline._BATCH_BYTES", 1)
    index.add({"id": "kept", "latex": "y"})
    before = set(index.location.glob("*/*.formulas"))
    records = [{"id": n, "latex": f"x^{{{n}}}", "padding": " " * 9000} for n in (*range(90), 0)]
    with pytest.raises(Error, match="already used"):
        index.add(write("a.jsonl", records))
    assert set(index.location.glob("*/*.formulas")) == before


def test_an_error_in_the_thread_that_builds_a_segment_fails_the_update(index, monkeypatch):
    def exhausted(_codes):
        raise Error("out of room")

    index.add({"id": "kept", "latex": "y"})
    monkeypatch.setattr("mathgrep.indexing.update.terms_of", exhausted)
    with pytest.raises(Error, match="out of room"):
        index.add({"id": n, "latex": f"x^{{{n}}}"} for n in range(63))
    assert index.info().documents == 1
