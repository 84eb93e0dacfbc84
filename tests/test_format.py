"""An index of each released format opens whole, and gives what a fresh index would."""

import shutil

import old_indexes
import pytest
from old_indexes import DOCUMENTS, fresh, seen_in, unpacked

from mathgrep import Index
from mathgrep.indexing.files import Stamp
from mathgrep.store.protocol import FORMAT
from mathgrep.store.rows import DOCUMENT, MACRO, OCCURRENCE, PASSAGE, encode

TOTALS = {1: (28, 50), 2: (29, 52)}
"""The documents and formulas of examples/, when each format was released."""


@pytest.mark.parametrize("number", range(1, FORMAT + 1))
def test_it_is_searched_and_updated_without_its_files(number):
    index = Index(unpacked(number))
    assert index.info()[:2] == TOTALS[number]
    hit = index.search("p² + q² = s²")[0]
    assert (hit.id, hit.path, hit.line) == ("pythagoras", "formulas.jsonl", 1)
    assert index.search("learning rate")[0].document == "descent.md"
    assert index.search("x^2 = x + 1", match="equivalent")
    assert index.search("a^2+b^2=c^2", rank="mcat-all-text")[0].id == "pythagoras"
    index.add({"id": "new", "latex": "q^9"})
    assert index.search("q^9")[0].id == "new"
    assert [path.name for path in index.location.iterdir()] == [f"mathgrep-format-{FORMAT}"]


@pytest.mark.parametrize("number", range(1, FORMAT + 1))
def test_it_gives_the_same_hits_as_a_fresh_index(number):
    upgraded = seen_in(Index(unpacked(f"{number}-notes")))
    assert upgraded == seen_in(fresh())


def test_what_is_stored_changes_only_with_the_format():
    stored, new = (
        one._upgrader.snapshot() for one in (Index(unpacked(f"{FORMAT}-notes")), fresh())
    )
    for kind in DOCUMENT, PASSAGE, OCCURRENCE, MACRO:
        assert sorted(map(encode, stored.find(kind, {}))) == sorted(map(encode, new.find(kind, {})))
    (old_segment,), (new_segment,) = stored.formulas.segments, new.formulas.segments
    assert bytes(old_segment.content) == bytes(new_segment.content)


def test_its_files_gain_their_structure_at_the_next_update():
    index, new = Index(unpacked()), fresh()
    index.add("notes")
    hits, expected = (one.search("circle $x^2$", in_="notes").as_json() for one in (index, new))
    assert hits == expected
    assert ["The circle"] in [hit["section"] for hit in hits["hits"]]


@pytest.mark.parametrize(
    "words",
    [["search", "x^2"], ["info"], ["index"], ["index", "notes", "--mcat"], ["remove", "cube"]],
    ids=" ".join,
)
def test_any_command_upgrades_it_once_and_says_so(command, words):
    unpacked()
    shutil.copytree(old_indexes.FORMATS / "notes", "notes")
    outcome = command(*words)
    assert outcome.status == 0
    assert ["upgrading the index" in line for line in outcome.err.splitlines()] == [True]
    after = command("info", "--json")
    assert (after.json["sources"], after.err) == (["notes"], "")
    assert after.json["documents"] == DOCUMENTS - ("remove" in words)


def test_its_files_are_read_again_by_the_next_update_only():
    index, reads = Index(unpacked()), []
    shutil.copytree(old_indexes.FORMATS / "notes", "notes")
    stamps = index._upgrader.snapshot().stamps
    assert len(stamps) == 4
    assert not any(Stamp.decode(stamp).signatures for stamp in stamps.values())
    for _ in range(2):
        changes = index.add("notes", progress=lambda *sizes: reads.append(sizes))
        assert (changes.added, changes.removed, len(reads)) == (0, 0, 4)


def test_a_record_from_python_is_still_replaced_by_its_id():
    changes = Index(unpacked()).add({"id": "cube", "latex": "z^3"})
    assert (changes.added, changes.updated) == (0, 1)


def test_a_record_that_is_only_a_title_is_still_found():
    index = Index(unpacked("1-titles"))
    assert [index.search(word)[0].id for word in ("solitary", "lonely")] == [
        "no-text",
        "no-formula",
    ]
