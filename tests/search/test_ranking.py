import inventing
import pytest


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


@pytest.mark.parametrize("by", ["passage", "document"])
def test_with_words_the_formula_counts_for_more_than_its_notation(index, by):
    formulas = {
        "as written": r"\vec F=m\vec a",
        "other notation": "F=ma",
        "other formula": r"\vec F=q\vec E+\vec a",
    }
    index.add(
        {"id": name, "text": f"The force is ${formulas[name]}$."} for name in sorted(formulas)
    )
    hits = index.search(r"force $\vec F=m\vec a$", by=by)
    assert [hit.document for hit in hits] == list(formulas)
    assert hits[0].score > hits[1].score > hits[2].score


def test_trees_too_large_to_align_are_still_ranked(index):
    long = "+".join(f"x_{{{n}}}" for n in range(2000))
    assert ranked(index, f"${long}$", [long + "+y", long]) == [long, long + "+y"]
