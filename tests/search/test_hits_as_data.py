"""Hits can be pickled, compared and made into a table, and are fetched in batches."""

import copy
import pickle
import shutil
from xml.etree import ElementTree

import pandas as pd
import pytest

from mathgrep.formula import reading
from mathgrep.search.batch import Batch
from mathgrep.text import context

NOTE = """# Circles

**Theorem 1** (Area). The area $A$ of a circle with radius $r$ is $$A = \\pi r^2.$$

Again, $A = \\pi r^2$ and $x^2$.
"""


@pytest.fixture
def notes(index, write):
    index.add(write("circles.md", NOTE), {"id": "bare", "latex": r"y ≤ 2"})
    return index


@pytest.mark.parametrize("query", [r"?a = \pi r^2", "area of a circle", "y <= 2"])
def test_pickled_hits_keep_every_field_without_their_index(notes, query):
    pickled, hits = pickle.dumps(notes.search(query)), notes.search(query)
    expected, shown = hits.as_json(), hits._repr_html_()
    shutil.rmtree(notes.location)
    loaded = pickle.loads(pickled)
    assert loaded.as_json() == expected
    assert loaded._repr_html_() == shown
    assert loaded == hits
    assert pickle.loads(pickle.dumps(loaded[0])) == copy.deepcopy(hits[0]) == hits[0]
    assert len({*loaded, *hits}) == len(hits) > 0


def test_a_shown_passage_can_be_pickled(notes):
    shown = notes.show(notes.search("area")[0].id, around=1)
    assert pickle.loads(pickle.dumps(shown)).as_json() == shown.as_json()


def test_pandas_makes_a_row_of_each_hit(notes):
    hits = notes.search(r"\pi r^2")
    table = pd.DataFrame(hits)
    assert list(table.columns) == list(hits[0].as_json())
    assert list(table.columns[:3]) == ["id", "score", "latex"]
    assert table["latex"].tolist() == [hit.latex for hit in hits]
    assert table["section"][0] == ["Circles"]


def test_the_json_follows_a_change_to_the_list(notes):
    hits = notes.search("r^2")
    assert len(hits.as_json()["hits"]) > 1
    del hits[1:]
    assert len(hits.as_json()["hits"]) == 1


def test_showing_a_hit_parses_nothing(notes, monkeypatch):
    hits = notes.search("y <= 2") + notes.search("x^2")
    monkeypatch.setattr(reading, "parse", None)
    monkeypatch.setattr(context, "_cached_parse", None)
    assert hits[0].latex == r"y \le 2"
    assert any(hit.latex == "x^2" and "$x^2$" in hit.text for hit in hits)


@pytest.mark.parametrize(
    "latex",
    [
        r"\sum_{i<n} \text{<script>} a_i",
        r"\cancel{x} + \text{\textbf{b}}",
        r"\mbox{if} \operatorname{<img src=x onerror=y>} \href{javascript:x}{y}",
        "(" * 40 + "x" + "!" * 500,
        r"\def\a{\a}\a",
    ],
)
def test_the_mathml_of_a_hit_is_mathml_core_alone(index, latex):
    index.add({"id": "one", "latex": latex, "title": "strange"})
    root = ElementTree.fromstring(index.search("strange")[0].mathml)
    for element in root.iter():
        assert element.tag.startswith("{http://www.w3.org/1998/Math/MathML}m")
        assert not {"class", "href", "src", "onerror"} & element.attrib.keys()


@pytest.mark.parametrize("by", ["formula", "passage", "document", "occurrence"])
def test_a_hit_is_the_same_in_any_batch(index, write, monkeypatch, by):
    lines = (f"Let $x^{{{n % 7}}} + {n % 11}$ be odd, like $x^2$.\n\n" for n in range(40))
    index.add(write("a.md", "".join(lines)), write("b.md", "Odd is $x^2 + 1$."))
    together = index.search("odd $x^2$", by=by, k=60).as_json()
    monkeypatch.setattr(Batch, "SIZE", 1)
    assert index.search("odd $x^2$", by=by, k=60).as_json() == together


def test_what_matched_is_the_query_formula_that_passed_the_filter(index):
    index.add({"id": "one", "latex": r"x^2 + \sin y"})
    assert index.search(r"$t^3$ $\sin y$", match="contains")[0].matched == r"\sin y"
