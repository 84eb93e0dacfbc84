"""What is removed from an index, or edited out of a file, leaves the disk."""

import json
from pathlib import Path

import pytest
import tantivy

from mathgrep import Index
from mathgrep.indexing import jobs
from mathgrep.store.opensearch import expunging

WORD, NUMBER, NAME = "zqxjkvw", "918273645", "Qwyzzx"
SECRET = f"The {WORD} is $x^2 + {NUMBER}$, and $a+b$ too."


def traces(index):
    """Term dictionaries and rows are compressed, so tantivy is asked as well as the bytes."""
    (data,) = index.location.iterdir()
    on_disk = b"".join(file.read_bytes() for file in data.iterdir())
    found = {text for text in (WORD, NUMBER, NAME) if text.encode() in on_disk}
    searcher = tantivy.Index.open(str(data)).searcher()
    found |= {field for field in ("words", "context") if searcher.doc_freq(field, WORD)}
    segments = json.loads((data / "meta.json").read_bytes())["segments"]
    if sum(segment["max_doc"] for segment in segments) > searcher.num_docs:
        found.add("removed rows")
    if any(segment.removed for segment in index._store.snapshot().formulas.segments):
        found.add("removed formulas")
    return found


def hits(index):
    return [(h.id, h.score) for q in ("$a+b$", "$y^7$", "common") for h in index.search(q, k=50)]


@pytest.fixture
def notes(index, write):
    for n in range(20):
        write(f"notes/{n}.md", f"A common line with $y^{{{n}}}$ and $a+b$.")
    write(f"notes/{NAME}.md", SECRET)
    index.add("notes")
    assert traces(index) == {WORD, NUMBER, NAME, "words", "context"}
    return Path("notes")


@pytest.mark.parametrize(
    ("change", "left"),
    [
        pytest.param(lambda index, file: index.remove(file), {NAME}, id="removed"),
        pytest.param(lambda _, file: file.unlink(), set(), id="deleted"),
        pytest.param(lambda _, file: file.write_text("Now $a+b$."), {NAME}, id="edited"),
    ],
)
def test_nothing_is_left_and_the_rest_is_as_it_was(index, notes, change, left):
    """A removed path is remembered, so that the removal lasts."""
    file = notes / f"{NAME}.md"
    change(index, file)
    index.update()
    assert traces(index) == left
    if file.exists() and WORD in file.read_text():
        file.unlink()
    fresh = Index(":memory:")
    fresh.add(notes)
    assert sorted(hits(index)) == sorted(hits(fresh))


def test_a_formula_that_once_moved_leaves_both_its_segments(index, notes, write):
    early = write("a.md", SECRET)
    index.add(early)
    (notes / f"{NAME}.md").unlink()
    index.update()
    index.remove(early)
    assert traces(index) == set()


def test_a_record_leaves_with_its_id(index):
    index.add({"id": NAME, "text": SECRET}, {"id": "other", "text": "Only $a+b$"})
    index.remove(NAME)
    assert traces(index) == set()


def test_only_the_touched_segments_are_copied_and_nothing_is_analysed(
    index, notes, write, monkeypatch
):
    for text in "$q^2$", "$q^3$":
        index.add(write("new.md", text))
    largest = {max(index.location.glob(f"*/*.{one}"), key=size) for one in ("store", "formulas")}
    index.add(write("new.md", "$q^4$"))
    assert all(map(Path.exists, largest))
    monkeypatch.setattr(jobs, "analyse_document", None)
    monkeypatch.setattr("mathgrep.indexing.update.terms_of", None)
    index.remove("new.md")
    assert index.remove(notes / "3.md").removed == 1


def size(file):
    return file.stat().st_size


def test_a_later_update_has_the_cluster_expunge_once(proxy, name, monkeypatch, caplog):
    def watch(request):
        if "_forcemerge" in request.path:
            merges.append(request.path)
            if len(merges) == 1:
                return 403, {"error": {"reason": "no permissions for [indices:admin/forcemerge]"}}
        return request.forward()

    index, merges = Index(f"http://{proxy(watch)}/{name}", replicas=0), []
    monkeypatch.setattr(expunging, "_RETAINED_SECONDS", 0)
    for latex in "xy":
        index.add({"id": "a", "latex": latex})
    with monkeypatch.context() as patch:
        patch.setattr(expunging, "_RETAINED_SECONDS", 3600)
        index.remove("a")
    assert not merges
    for latex in "uvw":
        index.add({"id": "b", "latex": latex})
    assert merges == [f"/{name}/_forcemerge?only_expunge_deletes=true"] * 2
    told = [one.getMessage() for one in caplog.records if one.name == "mathgrep"]
    assert ["indices:admin/forcemerge" in line for line in told] == [True]
