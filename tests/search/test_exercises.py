"""`--rank exercise`, and "more like this"."""

from pathlib import Path

import pytest

import mathgrep
from mathgrep import formula
from mathgrep.exercises.pieces import exercise_of
from mathgrep.exercises.similar import more_like
from mathgrep.search import context
from mathgrep.search.query import read_query
from mathgrep.search.signals.exercise import ExerciseScorer
from mathgrep.search.trees import QueryTree
from mathgrep.search.tuning import TUNING, Effort

BOOK = r"""
# Quadratics

The equation $x^2-5x+6=0$ has two roots, and $5+3=8$.

## Exercises

Solve by completing the square.

1. $x^2-5x+4=0$
2. $x^2+6x+2=0$

Solve by factoring.

3. $t^2-9t+18=0$
4. $x^2-5x+6=0$
5. $t^2-9t+18=0$

Multiply.

6. $(x-2)(x+5)$

Factor.

7. $x^2-5x+6$
8. $(x-2)(x+7)$

Solve.

9. $\sqrt{x^2-5x+6}=0$
10. $5x+6=0$
11. $\begin{cases}x+y=3\\x-y=1\end{cases}$
12. $\begin{cases}2x+y=7\\x-3y=0\end{cases}$
13. The sum of two numbers is 28, and their difference is 13. Find them.
14. A train leaves at noon, and a faster train follows it an hour later. When do they meet?
"""


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    path = tmp_path_factory.mktemp("book") / "book.md"
    path.write_text(BOOK, "utf-8")
    index = mathgrep.Index(":memory:")
    index.add(path)
    return index


def numbers(hits):
    return [int(hit.number) for hit in hits]


def test_a_quadratic_equation_brings_quadratic_equations(book):
    hits = book.search("x^2-5x+6=0", kind="exercise", k=4)
    assert numbers(hits)[0] == 4
    assert set(numbers(hits)) in ({1, 2, 3, 4}, {1, 2, 4, 5})
    assert hits == book.search("x^2-5x+6=0", kind="exercise", rank="exercise", k=4)


def test_the_very_exercise_comes_first_whatever_its_words(index):
    texts = "Find the roots of $x^2-5x+6=0$.", "Solve $x^2-5x+4=0$.", "Look at $x^2-5x+4=0$."
    index.add({"id": at, "text": text} for at, text in enumerate(texts))
    hits = index.search("x^2-5x+6=0", rank="exercise", by="document")
    assert ([hit.id for hit in hits], hits[0].score) == (["0", "1", "2"], 1)


def test_an_instruction_lifts_the_exercises_that_have_it(book):
    def first(query):
        return set(numbers(book.search(query, kind="exercise", by="passage", k=2)))

    assert first("Solve by completing the square $x^2-5x+6=0$") & {1}
    alone, asked = (
        {int(hit.number): hit.score for hit in book.search(query, kind="exercise", by="passage")}
        for query in ("$x^2-5x+6=0$", "Solve by factoring $x^2-5x+6=0$")
    )
    assert asked[3] / asked[1] > alone[3] / alone[1]


def test_another_word_for_the_task_counts(book):
    assert numbers(book.search("Expand $(x-2)(x+7)$", kind="exercise", k=1)) == [6]


def test_several_equations_are_one_system(book):
    hits = book.search("Solve $x+2y=5$ and $x-y=2$", kind="exercise", k=2)
    assert set(numbers(hits)) == {11, 12}


def test_a_word_problem_is_found_by_its_words(book):
    for query in (
        "Two numbers have the sum 20",
        "One of two numbers is $x$, " + "their sum is 9 " * 3,
    ):
        assert numbers(book.search(query, kind="exercise", k=1)) == [13]


@pytest.mark.parametrize("by", ["formula", "occurrence", "passage", "document"])
@pytest.mark.parametrize("query", ["x^2+7x+1=0", "Solve by factoring $x^2+7x+1=0$", "(y+1)(y-1)"])
def test_a_hit_does_not_depend_on_k_or_offset(book, monkeypatch, query, by):
    def listed(**options):
        return [
            (one.id, one.score) for one in book.search(query, rank="exercise", by=by, **options)
        ]

    whole = listed(k=1000)
    effort = Effort(1, 0, formulas_per_exercise=1)
    monkeypatch.setattr(context, "TUNING", TUNING._replace(effort=effort))
    assert whole == [hit for at in range(len(whole) + 1) for hit in listed(k=1, offset=at)]
    assert [score for _, score in whole] == sorted((score for _, score in whole), reverse=True)
    assert listed(k=1000, min=0.3) == [hit for hit in whole if hit[1] >= 0.3]


def test_filters_and_patterns_work_among_exercises(book):
    hits = book.search("Solve $x^2-5x+6$", kind="exercise", match="contains")
    assert (set(numbers(hits)), hits.total) == ({4, 7, 9}, 3)
    assert numbers(book.search(r"\sqrt{?a}=0", kind="exercise", k=1)) == [9]


def test_the_hits_are_those_that_scoring_everything_gives(monkeypatch):
    lines = Path(__file__).with_name("textbook.txt").read_text("utf-8").splitlines()
    sources = [line.split(" | ")[1] for line in lines]
    index = mathgrep.Index(":memory:")
    index.add({"id": at, "latex": latex} for at, latex in enumerate(sources))
    codes = list({formula.parse(latex).code for latex in sources})
    monkeypatch.setattr(context, "TUNING", TUNING._replace(effort=Effort(2, 0)))
    snapshot = index._upgrader.snapshot()
    for latex in ["x", "2", "x+1=2", *sources[::9]]:
        scorer = ExerciseScorer(snapshot, QueryTree(snapshot, formula.parse(latex)), TUNING)
        best = sorted(filter(None, scorer.score_codes(codes).tolist()), reverse=True)[:5]
        assert [hit.score for hit in index.search(f"${latex}$", rank="exercise", k=5)] == best


def test_more_like_this_leaves_out_repeats(book):
    asked, listed = exercise_of("x² – 5x + 6 = 0"), exercise_of("x^2 + 6x + 2 = 0")
    hits = more_like(book, asked, without=[listed])
    assert [hit.latex for hit in hits[:2]] == ["x^2-5x+4=0", "t^2-9t+18=0"]
    assert len({hit.latex for hit in hits}) == len(hits)
    assert {2, 4}.isdisjoint(numbers(hits))
    assert more_like(book, asked, without=[listed], k=1, offset=1) == hits[1:2]


def test_a_system_is_a_repeat_however_it_is_written(book):
    assert numbers(more_like(book, [exercise_of("$x+y=3$, $x-y=1$")], k=1)) == [12]


def test_more_like_a_word_problem_or_nothing(book):
    own = exercise_of("The sum of two numbers is 28, and their difference is 13. Find them.")
    assert 13 not in numbers(more_like(book, own))
    assert numbers(more_like(book, exercise_of("When does the faster train meet it?"))) == [14]
    assert more_like(book, exercise_of("…")) == more_like(book, []) == []


def test_more_like_this_keeps_to_the_task():
    index = mathgrep.Index(":memory:")
    texts = ["Divide $x^3-1$ by $6x-8$.", "Factor $14y-21$.", "Evaluate $7-9$.", "Evaluate $y$."]
    index.add({"id": str(at), "text": f"Exercise {at + 1}. {one}"} for at, one in enumerate(texts))
    assert [hit.formula.latex for hit in more_like(index, exercise_of("Factor 6x - 9"))] == [
        "14y-21"
    ]
    assert index.search("Evaluate 5 - 8", kind="exercise")[0].formula.latex == "7-9"


@pytest.mark.parametrize(
    ("query", "formulas"),
    [
        ("Evaluate 5 - 8", ["5-8"]),
        ("Factor 6x-9", ["6x-9"]),
        ("Euler 1707 - 1783", []),
        ("Lemma 3 - a proof", []),
    ],
)
def test_a_dash_among_words_is_a_minus_only_between_short_operands(query, formulas):
    assert [one.latex for one in read_query(query).formulas] == formulas


def test_more_like_this_keeps_to_the_topic(book):
    assert numbers(more_like(book, exercise_of("Solve 2x + 3 = 0"))) == [10]
    assert more_like(book, exercise_of("Solve |5x + 6| = 0")) == []
