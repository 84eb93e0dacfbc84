"""What every store must do. Each test runs on the embedded store and on OpenSearch."""

from pathlib import Path
from random import Random

import inventing
import numpy as np
import pytest

from mathgrep import Error, Index
from mathgrep.documents.document import Document, Math, Passage
from mathgrep.store.embedded import EmbeddedStore
from mathgrep.store.queries import TIER, Bonus, FormulaQuery, Linear, TextQuery
from mathgrep.store.rows import BARE, OCCURRENCE, PASSAGE
from mathgrep.store.terms import FormulaTerms
from mathgrep.store.values import (
    AnalysedDocument,
    AnalysedOccurrence,
    Field,
    Occurrence,
    Place,
    Scope,
    StoredPassage,
    Tokens,
    Totals,
    Version,
    document_key,
    facet,
    key_of,
)

EXAMPLES = Path(__file__).parents[2] / "examples"
BEYOND_A_WINDOW = 10_050


@pytest.fixture(params=["index", "remote"], ids=["embedded", "opensearch"])
def either(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def store(either):
    """These tests write stamps of their own, which name no further files."""
    if isinstance(either._store, EmbeddedStore):
        return EmbeddedStore(either.location, dependencies=lambda _: ())
    return either._store


def entry(file, name, formulas, words="", line=1, weight=1.0, tag="plain"):
    """A record of one passage. A formula's code is its terms."""

    def place(number):
        return Place(file, line, name, "record", number)

    context = Tokens({Field.CONTEXT: words}, weight)
    occurrences = [
        AnalysedOccurrence(
            Occurrence(place(n), Math(one)), key(one), one.encode(), [], one != "?", context
        )
        for n, one in enumerate(formulas, 1)
    ]
    passage = StoredPassage(place(0), 0, Passage((words,))), Tokens({Field.WORDS: words}, weight, 4)
    header = Document((), name, "record", line, title=name.upper())
    return AnalysedDocument(
        file, document_key(file, name), 7, header, (tag,), [passage], occurrences
    )


def key(formula):
    return key_of(formula.encode())


def terms(text):
    return np.array([key(word) % 2**32 for word in text.split()], np.int64)


def analyse(codes):
    each = [terms(code.decode()) for code in codes]
    sizes = np.array(list(map(len, each)), np.int64)
    return FormulaTerms(np.concatenate([terms(""), *each]), np.cumsum([0, *sizes]), sizes)


def change(store, add=(), remove=()):
    with store.update(analyse) as writer:
        for document in remove:
            writer.remove(document_key(*document))
        writer.add(writer.encode(add))
    return store.snapshot()


def scored(snapshot, **query):
    """The score of each formula that matches, by its code, the best first."""
    pages = snapshot.matching_formulas(FormulaQuery(**query), 2)
    found = [pair for page in pages for pair in zip(*map(np.ndarray.tolist, page[:2]), strict=True)]
    codes = snapshot.codes([key for key, _ in found])
    assert len(set(codes)) == len(codes)
    return {code.decode(): score for code, (_, score) in zip(codes, found, strict=True)}


def first_places(snapshot):
    return {code: snapshot.first_places([key(code)])[key(code)] for code in scored(snapshot)}


def test_what_goes_in_comes_out(store):
    first, second = entry("f", "one", ["a", "?", "a"], "héllo"), entry("g", "one", ["a"], line=4)
    snapshot = change(store, [first, second])
    assert snapshot.totals() == Totals(documents=2, formulas=4, distinct=2, unparsed=1)
    assert list(snapshot.tags()) == ["plain"]
    assert snapshot.count({"tag": ["plain"]}, {"tag": ["other"]}, {"kind": [BARE]}) == [2, 0, 0]
    assert snapshot.header(first.key) == first.header
    assert snapshot.passages(first.key) == [first.passages[0][0]]
    occurrences = [one.occurrence for one in first.occurrences]
    assert snapshot.occurrences_in(first.key, 0) == occurrences
    assert snapshot.occurrences(key("a"), 2) == (occurrences[::2], 3)
    assert snapshot.occurrences(key("none"), 2) == ([], 0)
    assert snapshot.versions("g") == {"one": Version(7, 4)}
    assert (snapshot.count_documents("f"), snapshot.count_documents("none")) == (1, 0)
    homes = {"f": Version(7, 1), "g": Version(7, 4)}
    assert snapshot.records_named(["one", "two"]) == {"one": homes, "two": {}}


def test_stamps_are_replaced_and_forgotten(store):
    for stamps in {"f": b"1", "g": b"2"}, {"f": b"3", "g": None}:
        with store.update(analyse) as writer:
            for file, stamp in stamps.items():
                writer.stamp(file, stamp)
    assert store.snapshot().stamps == {"f": b"3"}


def test_a_formulas_score_is_its_tier_and_its_fraction(store):
    common = [f"c x{n}" for n in range(20)]
    snapshot = change(store, [entry("f", "1", ["r c p q s t u v", "r z", "r c", "n", *common])])
    counts, total = snapshot.term_frequencies(terms("c r z absent"))
    assert (counts.tolist(), total) == ([22, 3, 1, 0], 24)
    assert snapshot.frequencies(Field.INHERITED, ["c"]) == ([0], 24)
    query = {
        "terms": terms("r c"),
        "weights": np.array([4, 1]),
        "limits": (Linear(per_weight=2 / 8), Linear(0.25, per_weight=1 / 8)),
        "norm": Linear(per_node=0.5),
        "tiers": [terms("r c"), terms("z")],
    }
    expected = {"r z": 2 * TIER + 0.75, "r c": TIER + 0.875, "r c p q s t u v": TIER + 0.875 / 4}
    found = scored(snapshot, **query)
    assert list(found)[:3] == list(expected)
    assert found == pytest.approx(expected | dict.fromkeys(common, 0.25), abs=2e-4)
    assert set(scored(snapshot, **query, any_of=[terms("r p"), terms("x3")])) == {
        "r c p q s t u v",
        "c x3",
    }
    assert set(scored(snapshot, **query, among=[key("r z"), key("n"), 1])) == {"r z"}
    assert scored(snapshot, any_of=[]) == {}
    assert snapshot.codes([1, key("n")]) == [b"", b"n"]


def test_no_formula_is_lost_to_a_query_with_very_many_terms(store):
    snapshot = change(store, [entry("f", "1", ["w0 a", "w1499 a"])])
    weights, limit = np.linspace(40, 20, 1500, dtype=int), Linear(per_weight=1 / 60_000)
    words = " ".join(f"w{n}" for n in range(1500))
    found = scored(snapshot, terms=terms(words), weights=weights, limits=(limit, limit))
    assert list(found) == ["w0 a", "w1499 a"]
    assert found["w1499 a"] >= weights[-1] / 60_000 - 1e-6


def test_statistics_and_tags_leave_out_what_was_removed(store):
    kept = [entry("f", str(n), [f"a k{n}"], "mean") for n in range(7)]
    gone = [entry("g", str(n), [f"a g{n}"], "mean skew", tag="french") for n in range(3)]
    change(store, kept + gone)
    snapshot = change(store, remove=[("g", str(n)) for n in range(3)])
    for field in Field.WORDS, Field.CONTEXT:
        assert snapshot.frequencies(field, ["mean", "skew"]) == ([7, 0], 7)
    counts, total = snapshot.term_frequencies(terms("a g0 k0"))
    assert (counts.tolist(), total) == ([7, 0, 1], 7)
    assert list(snapshot.tags()) == ["plain"]


def test_a_text_score_is_the_sum_of_weights_times_the_rows_weight(store):
    texts = [("red red fox", 2), ("fox red", 3), ("fox", 1), ("hen", 9)]
    entries = [entry("f", str(n), [one], one, weight=w) for n, (one, w) in enumerate(texts)]
    snapshot = change(store, entries)
    unknown = [(Field.WORDS, f"w{n}", 0.1) for n in range(1100)]  # Beyond the limit on clauses.
    query = TextQuery([*unknown, (Field.WORDS, "red", 2), (Field.WORDS, "fox", 0.5)])

    def scores(**options):
        return pytest.approx(snapshot.matching(PASSAGE, query._replace(**options), 9).scores)

    assert scores() == [7.5, 5, 0.5]
    assert scores(factor=None) == [2.5, 2.5, 0.5]
    assert scores(phrases=[(Field.WORDS, [["hen"], ["red", "fox"]])]) == [5]
    assert scores(among={"mentions": [key("fox"), key("hen")]}) == [0.5]
    assert scores(among={"mentions": []}) == []
    assert scores(factor="prior") == [10, 10, 2]
    bonus = Bonus(Field.WORDS, [["hen"], ["red", "fox"], ["red", "red"]], 3)
    assert scores(bonuses=[bonus]) == [11, 7.5, 0.5]
    assert scores(tokens=[]) == []
    found = snapshot.matching(OCCURRENCE, TextQuery([(Field.CONTEXT, "fox", 1)]), 1)
    assert found[1:4] == ([entries[1].key], [0], [key("fox red")])
    assert found.value(0) == entries[1].occurrences[0].occurrence


def test_a_formulas_first_place_follows_its_occurrences(store):
    def firsts(**changes):
        snapshot = change(store, **changes)
        found = first_places(snapshot)
        assert snapshot.totals().distinct == len(found)
        return {code: place.file for code, place in found.items()}

    assert firsts(add=[entry("m", "1", ["a", "b"])]) == {"a": "m", "b": "m"}
    assert firsts(add=[entry("c", "1", ["a"]), entry("z", "1", ["b"])]) == {"a": "c", "b": "m"}
    replaced = firsts(remove=[("m", "1")], add=[entry("m", "1", ["n"])])
    assert replaced == {"a": "c", "b": "z", "n": "m"}
    assert firsts(remove=[("c", "1"), ("m", "1")]) == {"b": "z"}


def test_a_scope_hides_all_else(store):
    entries = [entry(file, name, ["a", file + name], "word") for file in "fg" for name in "12"]
    snapshot = change(store, entries).within(Scope(frozenset(), frozenset({("g", "2")})))
    found = first_places(snapshot)
    assert {code: one.document for code, one in found.items()} == dict.fromkeys(
        ["a", "g2"], entries[3].key
    )
    assert snapshot.occurrences(key("a"), 9)[1] == 1
    query = TextQuery([(Field.WORDS, "word", 1)])
    assert snapshot.matching(PASSAGE, query, 9).documents == [entries[3].key]


BOOK = r"""\newtheorem{lemma}{Lemma} \newcommand{\sq}[1]{#1^2}
\section{Squares}
A square is $\sq{x}$.
\begin{lemma}[Signs]\label{lem:sign} A square $\sq{x}$ is never $-1$. \end{lemma}
"""


def test_facets_hide_the_passages_and_occurrences_that_lack_them(either, write):
    either.add(write("a.tex", BOOK), write("b.tex", BOOK), {"id": "bare", "latex": "x^2"})
    whole, theorems = either._store.snapshot(), frozenset({facet("kind", "theorem")})
    (square,) = whole.columns({"kind": [BARE]}, "formula")[0]
    scope = either._names.scopes(whole, ["b.tex"])[0]
    for snapshot, count in (
        (whole.within(None, (theorems,)), 2),
        (whole.within(scope, (theorems,)), 1),
    ):
        found, total = snapshot.occurrences(square, 9)
        assert ([one.place.number for one in found], total) == ([2] * count, count)
        assert snapshot.first_places([square]) == {square: found[0].place}
        assert snapshot.bare_occurrences(square) == []
        query = TextQuery([(Field.WORDS, "squar", 1)])
        assert list(snapshot.matching(PASSAGE, query, 9).passages) == [2] * count
        assert [one.index for one in snapshot.labelled("lem:sign")] == [2] * count
        assert sum(len(page.keys) for page in snapshot.matching_formulas(FormulaQuery(), 9)) == 2
    neither = whole.within(None, (theorems, frozenset({facet("kind", "text")})))
    assert neither.occurrences(square, 9) == ([], 0)


def test_labels_and_macros_come_and_go_with_their_document(either, write):
    either.add(write("a.tex", BOOK), {"id": "r", "latex": "y^2"})
    ((_, document, _),) = (one for one in either._store.snapshot().documents() if one[0])
    assert [(macro.name, macro.body) for macro in document.macros] == [(r"\sq", "#1^2")]
    assert either.search(r"\sq{y}", match="identical")[0].id == "r"
    assert (
        either.show(either.search("lem:sign")[0].id, around=1).before[0].text
        == "A square is $x^2$."
    )
    either.remove("a.tex")
    assert either._store.snapshot().labelled("lem:sign") == []
    assert either.search(r"\sq{y}").query.readings == ()


def test_long_lists_are_complete(store):
    many = [f"t {n}" for n in range(BEYOND_A_WINDOW)]
    snapshot = change(store, [entry("f", "1", [*many, *["same"] * BEYOND_A_WINDOW], "word")])
    assert sorted(scored(snapshot, any_of=[terms("t")])) == sorted(many)
    scoped = snapshot.within(Scope(frozenset({"f", *map(str, range(70_000))}), frozenset()))
    ends = [pick(many, key=key) for pick in (min, max)]
    assert set(scored(scoped, among=list(map(key, ends)))) == set(ends)
    found, total = snapshot.occurrences(key("same"), 10**9)
    assert [one.place.number for one in found] == list(range(total + 1, 2 * total + 1))
    assert total == BEYOND_A_WINDOW
    matches = snapshot.matching(OCCURRENCE, TextQuery([(Field.CONTEXT, "word", 1)]), 10**9)
    assert len(matches.scores) == 2 * total


def test_an_update_after_changes_counts_them(either, write):
    write("notes/a.md", "One $x^2$")
    gone = write("notes/b.md", "Two $y^3$")
    assert either.add("notes", {"id": "r", "latex": "z"}).added == 3
    gone.unlink()
    changes = either.add("notes", {"id": "r", "latex": "x^2"})
    assert (changes.added, changes.updated, changes.removed, changes.unchanged) == (0, 1, 1, 1)
    (hit,) = either.search("x^2", in_="notes")
    assert (hit.id, hit.count) == ("notes/a.md#1", 1)
    assert either.remove("r").removed == 1
    assert either.info() == Totals(1, 1, 1, 0)


def test_a_record_that_is_a_formula_can_be_viewed(either):
    either.add({"id": "one", "latex": "x^2"})
    assert [entry.formula.latex for entry in either.view("one").entries] == ["x^2"]
    with pytest.raises(Error, match="no such document"):
        either.view("another")


def test_equal_scores_come_in_reading_order(either, write):
    either.add(write("a.jsonl", inventing.records(f"y={n}1x+1" for n in range(1, 7))))
    assert [hit.id for hit in either.search("y=3x+1", match="same-form")] == list("012345")


def test_a_late_bad_line_leaves_nothing_of_its_file(either, write, monkeypatch):
    monkeypatch.setattr("mathgrep.store.opensearch.writer._BATCH_ROWS", 1)
    monkeypatch.setattr("mathgrep.indexing.pipeline._BATCH_BYTES", 1)
    records = [{"id": n, "latex": "x", "padding": " " * 20_000} for n in (*range(40), 0)]
    with pytest.raises(Error, match="already used"):
        either.add(write("a.jsonl", records))
    either.add({"id": "good", "latex": "y"})
    assert either.info().documents == 1


def test_both_stores_give_the_same_hits(remote):
    random, local = Random(1), Index(":memory:")
    formulas = [inventing.formula(random) for _ in range(300)]
    for index in local, remote:
        index.add(EXAMPLES, inventing.records(formulas), mcat=True)
    searches = [
        ("variance $\\sum x_i$", {}),
        ('"sample variance"', {"by": "formula"}),
        ("heat equation", {"by": "document"}),
        ("variance $x_i^2$", {"rank": "mcat-all-text"}),
        ("$\\sqrt{?a}$", {"match": "contains"}),
        ("$p^2+q^2=s^2$", {"match": "same-form"}),
        ("$r^2-y^2=x^2$", {"match": "equivalent"}),
        (f"${formulas[0]}$", {"match": "identical"}),
    ]
    for query, options in searches:
        ours, theirs = (
            {hit.id: hit.as_json() for hit in index.search(query, k=999, **options)}
            for index in (local, remote)
        )
        assert ours, query
        assert ours.keys() == theirs.keys()
        for name, hit in ours.items():
            assert theirs[name] == hit | {"score": pytest.approx(hit["score"], abs=1e-5)}


@pytest.mark.parametrize("match", ["contains", "equivalent"])
def test_a_filter_takes_very_many_formulas(either, match):
    either.add(inventing.records(["a_{7}^b+c_{7}^d", "x"]))
    query = " ".join(f"$a_{{{n}}}^b+c_{{{n}}}^d$" for n in range(90))
    hits = either.search(query, match=match)
    assert ([hit.id for hit in hits], hits.total) == (["0"], 1)


def test_a_title_outlasts_another_analysis_of_its_record(either):
    either.add({"id": "empty", "latex": r"\,", "title": "Lonely"})
    either.add(mcat=True)
    assert [hit.id for hit in either.search("lonely")] == ["empty"]


def test_a_hit_that_has_since_been_removed_from_a_cluster_says_so(remote):
    remote.add({"id": "a", "text": "variance"}, {"id": "b", "text": "Take $x^2$ now."})
    hits = remote.search("variance $x^2$", match="contains", by="document")
    remote.remove("b")
    with pytest.raises(Error, match="search again"):
        hits.as_json()
