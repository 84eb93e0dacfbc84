"""Records' own fields, and `--where`, on each store."""

import datetime

import numpy as np
import pytest

from mathgrep import Error

LONG = "long " * 20_000
OWN = {
    "bare": {"year": 2020, "tags": ["a", "b"], "solved": True, "kind": "proof", "part": "1.1"},
    "titled": {"year": "2020", "tags": "b", "by": [{"name": "Gödel"}], "part": "1.10", "no": None},
    "text": {"year": 2021.0, "note": LONG, "solved": False, "sum": "a=b", "big": 2**70},
    "other": {"note": LONG + ".", "part": 1.1, "vector": [0.5] * 40, "empty": ""},
    "none": {},
}
CONTENTS = {
    "bare": {"latex": "x^2"},
    "titled": {"latex": "x^2", "title": "Squares"},
    "text": {"text": "Squares.\n\nMore squares: $x^2$"},
    "other": {"latex": "x^2+1"},
    "none": {"latex": "x^2"},
}
FOUND = [
    ("year=2020", "bare titled"),
    ({"year": 2020}, "bare titled"),
    ("year=2021", "text"),
    ("year=2020.0", "bare"),
    ("tags=a", "bare"),
    ("tags=A", ""),
    (["tags=b", "solved=true"], "bare"),
    (["year=2020", "year=2021"], "bare text titled"),
    ({"solved": False, "year": [2021, 1]}, "text"),
    ("solved=1", ""),
    ("kind=proof", "bare"),
    ("kind=text", ""),
    ("part=1.10", "other titled"),
    ("part=1.1", "bare other"),
    ("by.name=Go\u0308del", "titled"),
    (f"note={LONG}", "text"),
    ("sum=a=b", "text"),
    (f"big={2**70}", "text"),
    (f"big={2**70 + 1}", ""),
    ("empty=", "other"),
    ("vector=0.5", ""),
    ({"tags": []}, ""),
    ({"tags": [], "year": 2020}, ""),
    ([], "bare none other text titled"),
]


@pytest.mark.parametrize("store", ["index", "remote"])
def test_records_are_found_by_their_fields(request, store):
    index = request.getfixturevalue(store)
    index.add({"id": name, **CONTENTS[name], **own} for name, own in OWN.items())
    assert {hit.document: hit.fields for hit in index.search("x^2", by="occurrence")} == OWN
    for where, expected in FOUND:
        for by in "occurrence", "document":
            hits = index.search("x^2", by=by, where=where)
            assert sorted(hit.document for hit in hits) == expected.split(), where
    (hit,) = index.search("x^2", match="identical", where="year=2021")
    assert (hit.id, hit.count) == ("text#1", 1)
    assert [hit.id for hit in index.search("squares", where="tags=b")] == ["titled"]
    assert not index.search("x^2", where="kind=proof", kind="proof")


def test_a_changed_field_changes_the_record(index):
    index.add({"id": 1, "latex": "x", "state": "open"})
    assert index.add({"id": 1, "latex": "x", "state": "closed"}).updated == 1
    assert [len(index.search("x", where={"state": one})) for one in ("open", "closed")] == [0, 1]


def test_values_that_json_lacks_are_kept_plainly(index):
    own = {"day": datetime.date(2020, 1, 2), "n": np.int64(3), "set": {2, 1}, "nan": np.nan}
    index.add({"id": 1, "latex": "x", "half": "\ud83d", **own})
    (hit,) = index.search("x", where={"day": "2020-01-02", "n": 3})
    assert hit.fields == {"day": "2020-01-02", "n": 3, "set": [1, 2], "nan": None, "half": "?"}


def test_bad_fields_and_conditions_are_refused(index):
    endless = []
    endless.append(endless)
    for value, cause in (endless, "nested"), (list(range(10_001)), "10,000 different"):
        with pytest.raises(Error, match=cause):
            index.add({"id": 1, "latex": "x", "own": value})
    index.add({"id": 1, "latex": "x"})
    for where in "year", "=1", {"year": None}, "a=\udcff", 3:
        with pytest.raises(Error, match="where: "):
            index.search("x", where=where)


def test_a_record_whose_id_another_file_has_is_shown_only_by_its_path(index, write, command):
    index.add(write("a.csv", "id,text\n1,Apples\n"), write("b.csv", "id,text\n1,Pears\n"))
    (hit,) = index.search("pears")
    assert index.show(hit.id, path=hit.path).text == "Pears"
    with pytest.raises(Error, match=r"a\.csv and b\.csv both have this id"):
        index.show(hit.id)
    shown = command("show", "1", "--path", "b.csv", "--json", "--index", str(index.location))
    assert shown.json["text"] == "Pears"
