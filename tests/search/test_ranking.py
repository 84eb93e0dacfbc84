from random import Random

import inventing
import numpy as np
import pytest

import mathgrep
from mathgrep import formula
from mathgrep.search.formulas import effort_at
from mathgrep.search.ranking import Ranker


def ranked(index, query, formulas):
    index.add(inventing.records(sorted(formulas)))
    return [hit.source for hit in index.search(query, k=len(formulas))]


@pytest.mark.parametrize(
    "expected",
    [
        ["x^2+y^2", "y^2+x^2", "a^2+b^2", "a^2+a^2"],
        ["x^2+1", "1+x^2", "t^2+1", "x^3+1"],
        ["x^2", "y^2", "x^3"],
        ["x^3", "y^3", "x^2"],
        [r"\frac{a}{a+b}", r"\frac{p}{p+q}", r"\frac{p}{q+r}"],
        [r"\sin x+\cos x", r"\cos x+\sin x", r"\sin t+\cos t", r"\sin t+\cos u"],
        [r"\sqrt{x^2+1}", r"\int_0^1\frac{t\,dx}{\sqrt{x^2+1}}=\ln(1+\sqrt2)t", r"\sqrt{x^2-1}"],
        ["b+c", "a+b+c+d", "b-c"],
        ["AB", "AB=I", "BA"],
        [r"\alpha", r"\alpha+1", r"\sin(\alpha+1)=\frac12"],
    ],
    ids=lambda expected: expected[0],
)
def test_the_order_is_the_one_that_people_expect(index, expected):
    assert ranked(index, f"${expected[0]}$", expected) == expected


def test_a_formula_is_one_hit_however_it_is_spelt(index):
    mathml = "<math><msqrt><mi>x</mi></msqrt></math>"
    index.add(inventing.records([r"\sqrt x", "√x", r"\sqrt{ {x} }"]), {"id": "m", "mathml": mathml})
    (hit,) = index.search("sqrt(x)")
    assert (hit.id, hit.count, hit.score) == ("0", 4, 1)
    assert [place.id for place in hit.occurrences] == ["0", "1", "2", "m"]


@pytest.mark.parametrize("broken", [r"\frac{a+(b}{\zeta", r"\unheardof{x}+\zeta", r"\left(\zeta^"])
def test_a_formula_that_cannot_be_parsed_is_found_whole_and_by_its_symbols(index, broken):
    index.add(inventing.records(["a+b", broken]))
    assert index.search(f"${broken}$")[0].source == broken
    assert index.search(r"\zeta")[0].source == broken


def test_each_formula_of_a_query_counts(index):
    found = ranked(index, r"$x^2$ $\sin y$", ["x^2", r"x^2=\sin y", r"\sin y"])
    assert found[0] == r"x^2=\sin y"


def test_trees_too_large_to_align_are_still_ranked(index):
    long = "+".join(f"x_{{{n}}}" for n in range(2000))
    assert ranked(index, f"${long}$", [long + "+y", long]) == [long, long + "+y"]


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    random = Random(1)
    formulas = [inventing.formula(random) for _ in range(12_000)]
    index = mathgrep.Index(tmp_path_factory.mktemp("corpus"))
    index.add(inventing.records(formulas))
    return index, formulas


def test_a_formula_finds_itself_first(corpus):
    index, formulas = corpus
    for latex in Random(2).sample(formulas, 200):
        assert mathgrep.compare(index.search(f"${latex}$")[0].latex, f"${latex}$").identical


def test_ranks_do_not_depend_on_how_many_hits_are_wanted(corpus):
    index, _ = corpus
    random = Random(3)
    for _ in range(20):
        query = f"${inventing.formula(random)}$"
        longest = [(hit.id, hit.score) for hit in index.search(query, k=1500)]
        assert [score for _, score in longest] == sorted((s for _, s in longest), reverse=True)
        for offset, k in (0, 1), (0, 10), (0, 11), (5, 20), (0, 1000), (990, 20):
            hits = index.search(query, k=k, offset=offset)
            assert [(hit.id, hit.score) for hit in hits] == longest[offset : offset + k]


def test_pruned_search_is_nearly_as_good_as_scoring_every_formula(corpus, monkeypatch):
    index, formulas = corpus
    # This corpus is small, so the budget has to shrink with it to prune anything.
    effort = effort_at(0, [])._replace(postings=5_000)
    monkeypatch.setattr("mathgrep.search.formulas.effort_at", lambda *_: effort)
    codes = list({formula.parse(latex).code for latex in formulas})
    random = Random(4)
    shares = []
    for _ in range(60):
        query = inventing.formula(random)
        ranker = Ranker(index._store.snapshot(), formula.parse(query).code)
        exhaustive = np.sort(ranker.scores(codes))[-10:]
        shares.append(sum(hit.score for hit in index.search(f"${query}$")) / exhaustive.sum())
    assert max(shares) <= 1 + 1e-9
    assert np.mean(shares) > 0.97
