"""What every store must do. Each test runs on the embedded store and on OpenSearch."""

from pathlib import Path
from random import Random

import inventing
import pytest

from mathgrep import Error, Index
from mathgrep.documents.document import Document, Math, Passage
from mathgrep.store.values import (
    Entry,
    Field,
    HavingAll,
    HavingMost,
    Keyed,
    Mention,
    Occurrence,
    Paragraph,
    Place,
    Scope,
    Text,
    TextQuery,
    Totals,
    Version,
    document_key,
    key_of,
)

EXAMPLES = Path(__file__).parents[2] / "examples"
BEYOND_A_WINDOW = 10_050


@pytest.fixture(params=["index", "remote"], ids=["embedded", "opensearch"])
def either(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def store(either):
    return either._store


def entry(file, name, formulas, words="", line=1, weight=1.0):
    """A record of one passage. A formula's code is its terms."""

    def place(number):
        return Place(file, line, name, "record", number)

    context = Text({Field.CONTEXT: words}, weight)
    mentions = [
        Mention(Occurrence(place(n), Math(one)), key(one), one.encode(), "", one != "?", context)
        for n, one in enumerate(formulas, 1)
    ]
    paragraph = Paragraph(place(0), 0, Passage((words,))), Text({Field.WORDS: words}, weight)
    header = Document((), name, "record", line, title=name.upper())
    return Entry(file, document_key(file, name), 7, header, ("plain",), [paragraph], mentions)


def key(formula):
    return key_of(formula.encode())


def change(store, add=(), remove=()):
    with store.update(lambda codes: [f"{code.decode()} " for code in codes]) as writer:
        for document in remove:
            writer.remove(document_key(*document))
        writer.add(add)
    return store.snapshot()


def codes(found):
    return [one.code.decode() for one in found]


def test_what_goes_in_comes_out(store):
    first, second = entry("f", "one", ["a", "?", "a"], "héllo"), entry("g", "one", ["a"], line=4)
    snapshot = change(store, [first, second])
    assert snapshot.totals() == Totals(documents=2, formulas=4, distinct=2, unparsed=1)
    assert snapshot.traits() == {"plain"}
    assert (snapshot.count_having("plain"), snapshot.count_having("other")) == (2, 0)
    assert snapshot.header(first.key) == first.header
    assert snapshot.paragraphs(first.key) == [first.paragraphs[0][0]]
    occurrences = [mention.occurrence for mention in first.mentions]
    assert snapshot.occurrences_in(first.key, 0) == occurrences
    assert snapshot.occurrences(key("a"), 2) == (occurrences[::2], 3)
    assert snapshot.occurrences(key("none"), 2) == ([], 0)
    assert snapshot.versions("g") == {"one": Version(7, 4)}
    assert (snapshot.count_documents("f"), snapshot.count_documents("none")) == (1, 0)
    homes = {"f": Version(7, 1), "g": Version(7, 4)}
    assert snapshot.records_named(["one", "two"]) == {"one": homes, "two": {}}


def test_stamps_are_replaced_and_forgotten(store):
    for stamps in {"f": b"1", "g": b"2"}, {"f": b"3", "g": None}:
        with store.update(list) as writer:
            for file, stamp in stamps.items():
                writer.stamp(file, stamp)
    assert store.snapshot().stamps() == {"f": b"3"}


def test_lookups(store):
    common = [f"c x{n}" for n in range(20)]
    snapshot = change(store, [entry("f", "1", ["r c p q s t u v w", "r C<=", "r c", *common])])
    tokens = ["c", "r", "C<=", "c<="]
    assert snapshot.frequencies(Field.TERMS, tokens) == ([22, 3, 1, 0], 23)
    assert snapshot.frequencies(Field.INHERITED, ["c"]) == ([0], 23)
    best = snapshot.formulas(HavingMost([("c", 1), ("r", 1)], 3))
    assert codes(best)[0] == "r c"
    assert set(codes(best)[1:]) == {"r C<=", "r c p q s t u v w"}
    together = HavingAll(["r", "c"], 5), HavingMost([], 5), Keyed([]), Keyed([key("c x3"), 1])
    assert codes(snapshot.formulas(*together)) == ["r c", "r c p q s t u v w", "c x3"]


def test_a_text_score_is_the_sum_of_weights_times_the_rows_weight(store):
    texts = [("red red fox", 2), ("fox red", 3), ("fox", 1), ("hen", 9)]
    entries = [entry("f", str(n), [one], one, weight=w) for n, (one, w) in enumerate(texts)]
    snapshot = change(store, entries)
    unknown = [(Field.WORDS, f"w{n}", 0.1) for n in range(1100)]  # Beyond the limit on clauses.
    query = TextQuery([*unknown, (Field.WORDS, "red", 2), (Field.WORDS, "fox", 0.5)])

    def scores(**options):
        return pytest.approx(snapshot.matching_paragraphs(query._replace(**options), 9).scores)

    assert scores() == [7.5, 5, 0.5]
    assert scores(weighted=False) == [2.5, 2.5, 0.5]
    assert scores(phrases=[(Field.WORDS, [["hen"], ["red", "fox"]])]) == [5]
    assert scores(formulas=[key("fox"), key("hen")]) == [0.5]
    assert scores(formulas=[]) == []
    assert scores(tokens=[]) == []
    found = snapshot.matching_occurrences(TextQuery([(Field.CONTEXT, "fox", 1)]), 1)
    assert found[1:4] == ([entries[1].key], [0], [key("fox red")])
    assert found.row(0) == entries[1].mentions[0].occurrence


def test_a_formulas_first_place_follows_its_occurrences(store):
    def firsts(**changes):
        snapshot = change(store, **changes)
        found = snapshot.formulas(HavingAll([], 9))
        assert snapshot.totals().distinct == len(found)
        return {one.code.decode(): one.first.file for one in found}

    assert firsts(add=[entry("m", "1", ["a", "b"])]) == {"a": "m", "b": "m"}
    assert firsts(add=[entry("c", "1", ["a"]), entry("z", "1", ["b"])]) == {"a": "c", "b": "m"}
    replaced = firsts(remove=[("m", "1")], add=[entry("m", "1", ["n"])])
    assert replaced == {"a": "c", "b": "z", "n": "m"}
    assert firsts(remove=[("c", "1"), ("m", "1")]) == {"b": "z"}


def test_a_scope_hides_all_else(store):
    entries = [entry(file, name, ["a", file + name], "word") for file in "fg" for name in "12"]
    snapshot = change(store, entries).within(Scope(frozenset(), frozenset({("g", "2")})))
    found = snapshot.formulas(HavingAll([], 9))
    assert {(one.code, one.first.document) for one in found} == {
        (code, entries[3].key) for code in (b"a", b"g2")
    }
    assert snapshot.occurrences(key("a"), 9)[1] == 1
    query = TextQuery([(Field.WORDS, "word", 1)])
    assert snapshot.matching_paragraphs(query, 9).documents == [entries[3].key]


def test_long_lists_are_complete(store):
    many = [f"t {n}" for n in range(BEYOND_A_WINDOW)]
    snapshot = change(store, [entry("f", "1", [*many, *["same"] * BEYOND_A_WINDOW], "word")])
    assert sorted(codes(snapshot.formulas(HavingAll(["t"], 10**9)))) == sorted(many)
    scoped = snapshot.within(Scope(frozenset({"f", *map(str, range(70_000))}), frozenset()))
    ends = [pick(many, key=key) for pick in (min, max)]
    assert set(codes(scoped.formulas(Keyed(list(map(key, ends)))))) == set(ends)
    found, total = snapshot.occurrences(key("same"), 10**9)
    assert [one.place.number for one in found] == list(range(total + 1, 2 * total + 1))
    assert total == BEYOND_A_WINDOW
    matches = snapshot.matching_occurrences(TextQuery([(Field.CONTEXT, "word", 1)]), 10**9)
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
    monkeypatch.setattr("mathgrep.indexing.update._BATCH_BYTES", 1)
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
