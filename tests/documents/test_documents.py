import os
from itertools import product
from pathlib import Path

import pytest

import mathgrep
from mathgrep import Error
from mathgrep.store.names import Names


@pytest.fixture
def notes(index, write):
    write(
        "notes/a.txt", "Circles\n\nThe area is $\\pi r^2$,\nwith radius $r$.\n\nAgain $\\pi r^2$."
    )
    write("notes/sub/b.txt", "A sphere has $4\\pi r^2$.\n\nA disc has $\\pi r^2$.")
    write("notes/subway.txt", "Möbius walked around a band, in $t$ seconds.")
    index.add("notes")
    return index


def ids(hits):
    return [hit.id for hit in hits]


def test_a_hit_leads_to_its_file_and_line(notes, monkeypatch):
    hit = notes.search(r"\pi r^2")[0]
    assert (hit.id, hit.document, hit.line, hit.count) == ("notes/a.txt#1", "notes/a.txt", 3, 3)
    assert [(place.document, place.line) for place in hit.occurrences] == [
        ("notes/a.txt", 3),
        ("notes/a.txt", 6),
        ("notes/sub/b.txt", 3),
    ]
    assert hit.snippet == r"The area is **$\pi r^2$**, with radius $r$."
    monkeypatch.chdir("notes/sub")
    assert notes.search(r"\pi r^2")[0].document == "../a.txt"


def test_by_passage_and_by_document(notes):
    hits = notes.search(r"4\pi r^2", by="passage")
    assert ids(hits) == [
        "notes/sub/b.txt#p1",
        "notes/a.txt#p2",
        "notes/a.txt#p3",
        "notes/sub/b.txt#p2",
    ]
    hits = notes.search(r"4\pi r^2", by="document")
    assert [(hit.id, hit.latex) for hit in hits] == [
        ("notes/sub/b.txt", r"4\pi r^2"),
        ("notes/a.txt", r"\pi r^2"),
    ]


def test_words_find_passages(notes):
    (hit,) = notes.search("circle")
    assert (hit.id, hit.line, hit.latex, hit.snippet) == ("notes/a.txt#p1", 1, None, "**Circles**")
    hit = notes.search(r"disc $\pi r^2$")[0]
    assert (hit.line, hit.snippet) == (3, r"A **disc** has **$\pi r^2$**.")


def test_a_search_can_be_kept_within_a_path(notes):
    hit = notes.search(r"\pi r^2", in_="notes/sub")[0]
    assert (hit.id, hit.count) == ("notes/sub/b.txt#2", 1)
    assert not notes.search("t", in_="notes/sub")
    assert ids(notes.search("area disc", in_="notes/a.txt")) == ["notes/a.txt#p2"]
    with pytest.raises(Error, match="nothing is indexed"):
        notes.search("x", in_="elsewhere")


def test_removing_touches_no_file_and_naming_the_path_again_undoes_it(notes, write):
    notes.add(write("notes/r.jsonl", [{"id": "one", "latex": "a"}, {"id": "two", "latex": "b"}]))
    assert notes.remove("notes/sub", "one").removed == 2
    assert notes.search(r"\pi r^2")[0].count == 2
    assert not notes.search("a")
    with pytest.raises(Error, match="nothing is indexed"):
        notes.remove("notes/a.txt", "notes/sub")
    assert notes.add("notes").added == 0
    assert notes.add("notes/sub", "notes/r.jsonl").added == 2


def test_only_the_given_folders_lose_documents(notes, write, tmp_path):
    for name in "notes/a.txt", "notes/sub/b.txt":
        (tmp_path / name).unlink()
    assert notes.add("notes/sub").removed == 1
    assert notes.info().documents == 2


def test_a_file_that_turns_unreadable_keeps_its_documents(notes, write):
    notes.add(write("notes/r.jsonl", [{"id": "one", "latex": "a"}]))
    write("notes/r.jsonl", "{")
    assert [problem.path for problem in notes.add("notes").skipped] == ["notes/r.jsonl"]
    assert ids(notes.search("a")) == ["one"]


@pytest.mark.parametrize(
    "options", [{"k": 0}, {"k": "1"}, {"offset": -1}, {"by": "page"}, {"min": "high"}]
)
def test_a_bad_option_is_named(notes, options):
    with pytest.raises(Error, match=f"^{next(iter(options))}: "):
        notes.search("x", **options)


def test_searching_files_directly_leaves_nothing_behind(command, write, tmp_path):
    write("a.txt", "So\n$e^{-x^2}$.")
    assert command("search", "e^(-t^2)", "a.txt").out.startswith("a.txt:2 ")
    assert command("search", "x", write("a.pdf", "")).is_error("a.pdf", "PDF")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.pdf", "a.txt"]


def test_extract(command, write):
    found = command("extract", write("a.txt", "So\n$ \\unheardof x $.")).json
    expected = {"document": "a.txt", "line": 2, "source": r"\unheardof x", "parsed": False}
    assert found.items() >= expected.items()


def test_a_scope_follows_updates_and_takes_whole_names(index, write):
    index.add(write("a/one.md", "$x$"), write("ab/two.md", "$x$"), write("b.md", "$x$"))
    assert [(hit.id, hit.count) for hit in index.search("x", in_="a")] == [("a/one.md#1", 1)]
    assert index.search("x", in_="b.md")[0].id == "b.md#1"
    index.add(write("a/more.md", "$x$"))
    assert [(hit.id, hit.count) for hit in index.search("x", in_="a")] == [("a/more.md#1", 2)]


@pytest.mark.parametrize("query", ["x^2+7", "y^3+7", "z"])
def test_a_large_scope_gives_its_own_formulas_at_their_first_places_there(index, write, query):
    sums = {letter: "\n".join(f"${letter}^2+{n}$ $z$" for n in range(1500)) for letter in "xy"}
    index.add(write("a.txt", "$x^2+7$ $z$ $y^3+7$"), write("b/x.txt", sums["x"]))
    index.add(write("b/y.txt", sums["y"]))
    hits = index.search(query, in_="b", k=30)
    assert all(one.path.startswith("b/") for hit in hits for one in hit.occurrences)
    expected = {"x^2+7": ("b/x.txt#15", 1), "y^3+7": ("b/y.txt#15", 1), "z": ("b/x.txt#2", 3000)}
    assert (hits[0].id, hits[0].count) == expected[query]


def test_a_file_is_stored_under_its_shortest_path_from_the_index():
    folders = [
        Path("/", *names) for size in range(4) for names in product(["a", "ab"], repeat=size)
    ]
    for root, path in product(folders, repeat=2):
        assert Names(root).stored(path) == os.path.relpath(path, root)


def test_a_row_of_an_alignment_can_be_pasted_alone(index, write):
    index.add(write("a.md", r"So \begin{align} a &= b \\ &= c^2 \end{align}"))
    hit = index.search("c^2")[0]
    assert (hit.source, hit.latex) == ("&= c^2", "= c^2")
    assert hit.snippet == "So $a = b$ **$= c^2$**"


def test_a_path_may_begin_at_home(write, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(write("home/notes/a.md", "$x$").parents[1]))
    index = mathgrep.Index("~/index")
    index.add("~/notes")
    assert index.location == tmp_path / "home/index"
    assert index.search("x", in_="~/notes")[0].path == "home/notes/a.md"
    assert index.remove(["~/notes"]).removed == 1


@pytest.mark.parametrize(
    "call",
    [
        lambda index: mathgrep.Index(3),
        lambda index: index.search("x", in_=[3]),
        lambda index: index.remove(3),
        lambda index: index.add("a.md", progress=True),
        lambda index: list(mathgrep.extract(None)),
    ],
)
def test_an_argument_of_the_wrong_type_is_an_error(index, write, call):
    index.add(write("a.md", "$x$"))
    with pytest.raises(mathgrep.Error, match="must be"):
        call(index)
