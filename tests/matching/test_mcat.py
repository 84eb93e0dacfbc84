from xml.etree.ElementTree import fromstring

import pytest

from mathgrep import Error
from mathgrep.formula import parse
from mathgrep.matching import mcat
from mathgrep.search.signals.mcat import RUNS

POSTER = (
    "<math><msubsup><mo>Σ</mo><mrow><mi>i</mi><mo>=</mo><mn>1</mn></mrow><mi>n</mi></msubsup>"
    "<msub><mi>a</mi><mi>i</mi></msub><msup><mi>x</mi><mi>i</mi></msup></math>"
)


def tree(latex):
    return mcat.tree_of(parse(latex))


@pytest.mark.parametrize("given", [fromstring(POSTER), tree(r"\sum_{i=1}^{n} a_i x^i")])
def test_the_worked_example(given):
    opaths, upaths, sisters = (
        [" ".join(tokens).replace("∑", "Σ") for tokens in field] for field in mcat.encode(given)
    )
    assert opaths[:2] == [
        "1#msubsup 1#1#mo#Σ 1#2#1#mi#i 1#2#2#mo#= 1#2#3#mn#1 1#3#mi#n 2#msub 2#1#mi#a 2#2#mi#i"
        " 3#msup 3#1#mi#x 3#2#mi#i",
        "msubsup 1#mo#Σ 2#1#mi#i 2#2#mo#= 2#3#mn#1 3#mi#n",
    ]
    assert upaths[:2] == [
        "#msubsup ##mo#Σ ###mi#i ###mo#= ###mn#1 ##mi#n #msub ##mi#a ##mi#i #msup ##mi#x ##mi#i",
        "msubsup #mo#Σ ##mi#i ##mo#= ##mn#1 #mi#n",
    ]
    assert sisters == ["mo#Σ mi#n", "mi#i mo#= mn#1", "mi#a mi#i", "mi#x mi#i"]


def test_form_sim_is_by_euclidean_distances():
    assert mcat.const_sim(tree("x^2"), tree("x^3")) == pytest.approx(1 / (1 + 2**0.5))
    assert mcat.struct_sim(tree("x^2"), tree("y^3")) == 1
    assert mcat.struct_sim(tree("x"), tree("x+1")) == pytest.approx(1 / (1 + 2**0.5))
    assert mcat.form_sim(tree("x^2"), tree("x^2"), 0.5) == 1


@pytest.mark.parametrize("rank", RUNS)
@pytest.mark.parametrize("by", ["formula", "passage", "document"])
def test_the_runs_say_what_they_need_and_the_index_then_keeps_it(index, write, rank, by):
    index.add(write("a.txt", "Let $r^2$ be the area."), {"id": "bare", "latex": "y_3"})
    with pytest.raises(Error, match="mathgrep index --mcat"):
        index.search("x", rank=rank)
    write("a.txt", "").unlink()  # The fields are made from what the index holds.
    index.add(mcat=True)
    index.add({"id": "later", "text": "Let $v^2$ be the energy."})
    assert index.info().documents == 3
    for query, found in ("area $x^2$", "a.txt"), ("energy $x^2$", "later"), ("y_3", "bare"):
        assert index.search(query, rank=rank, by=by)[0].document == found
