import json
import time
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mathgrep.formula import parse
from mathgrep.matching.equivalence import equivalent, index_terms, matches, query_terms


def pairs(text):
    return [tuple(line.strip().split("  ~  ")) for line in text.strip().splitlines()]


def tree(latex):
    return parse(latex).tree


EQUIVALENT = pairs(r"""
    (x+1)^2  ~  x^2+2x+1
    \sin(x)^2  ~  \sin^2x
    (x-1)^6  ~  x^6-6x^5+15x^4-20x^3+15x^2-6x+1
    6\div 4\times 2  ~  3
    0.1+0.2  ~  0.3
    x-x  ~  0
    \sin\pi  ~  0
    \frac{x^2-1}{x-1}  ~  x+1
    \sqrt{x^2}  ~  |x|
    |xy|  ~  |x|\cdot|y|
    \sqrt{x-50}^2  ~  x-50
    \sqrt{4x-200}  ~  2\sqrt{x-50}
    \sqrt{x-2}\sqrt{x-3}  ~  \sqrt{x^2-5x+6}
    \ln(x-7)+\ln(x-9)  ~  \ln((x-7)(x-9))
    \sqrt[3]{-8}  ~  -2
    \sqrt[3]{x^2}  ~  x^{2/3}
    (x^a)^b  ~  x^{ab}
    \lceil x\rceil  ~  -\lfloor -x\rfloor
    \lfloor x+1\rfloor  ~  \lfloor x\rfloor+1
    \log(xy)  ~  \log x+\log y
    \log_2 8  ~  3
    \ln e  ~  1
    e^{(x+1)}  ~  e\cdot e^x
    \sin 30^\circ  ~  \frac12
    \sin 2A  ~  2\sin A\cos A
    \sin x/\cos x  ~  \tan x
    \cosh^2x-\sinh^2x  ~  1
    \arcsin x+\arccos x  ~  \pi/2
    (n+1)!  ~  (n+1)n!
    \binom{n}{k}  ~  \frac{n!}{k!(n-k)!}
    \binom{n}{2}  ~  \frac{n(n-1)}{2}
    \frac{100!}{99!}  ~  100
    (-1)^{n+1}  ~  -(-1)^n
    \frac{d^2}{dx^2}x^3  ~  6x
    \frac{d}{dx}x^n  ~  nx^{n-1}
    \frac{d}{dx}\arctan x  ~  \frac{1}{1+x^2}
    \frac{d}{dx}\ln|x|  ~  1/x
    d/dx(x^x)  ~  x^x(1+\ln x)
    \frac{\partial^2}{\partial x\partial y}x^2y^2  ~  4xy
    (\sin x)''  ~  -\sin x
    \sum_{i=1}^3 a_i  ~  a_1+a_2+a_3
    \prod_{k=1}^5 k  ~  5!
    A+B  ~  B+A
    x(y+z)  ~  xy+xz
    Ax+B=0  ~  Ax=-B
    (1+i)^2  ~  1+2i+i^2
    2x=4  ~  x=2
    A=\pi r^2  ~  \pi r^2-A=0
    -2x<4  ~  x>-2
    1+1=2  ~  2=1+1
""")

DIFFERENT = pairs(r"""
    |x-100|  ~  100-x
    |x-10^{12}|  ~  10^{12}-x
    |(x-100)(x-100.01)|  ~  (x-100)(x-100.01)
    \sqrt{x^2-2000x+1000000}  ~  1000-x
    |x+y|  ~  |x|+|y|
    (x^3)^{1/3}  ~  |x|
    x+10^{-30}  ~  x
    x+10^{-300}  ~  x
    x^{50}+1  ~  x^{50}
    e^{-1000}  ~  0
    \tanh 200  ~  1
    \cos(10^{-50})  ~  1
    \lfloor x/1000\rfloor  ~  0
    \lceil x+0.37\rceil  ~  \lfloor x+0.37\rfloor+1
    \arcsin(\sin(x/1000))  ~  x/1000
    \arctan x+\arctan(1/x)  ~  \pi/2
    (2n)!  ~  2n!
    100!+1  ~  100!
    (-1)^n  ~  1
    (-1)^n  ~  (-1)^{n+1}
    x_1  ~  x_2
    x^2=x+1  ~  x^2=x-1
    x<1  ~  x\le 1
    x<1000  ~  x<1001
    x=1  ~  x-1
""")

UNCLEAR = pairs(r"""
    2\frac12  ~  2\cdot\frac12
    1/2x  ~  \frac{1}{2x}
    6\div 2(1+2)  ~  1
    \sin x/2  ~  \frac{\sin x}{2}
    \sin(x+1)^2  ~  \sin^2(x+1)
    \sin^{-1}x  ~  \arcsin x
    \log x  ~  \ln x
    i^2  ~  -1
    |i|^2  ~  i^2
    y(t)  ~  ty
    y(t-\tau)  ~  yt-y\tau
    x(n-1)  ~  nx-x
    p(x+1)-p(x-1)  ~  2p
    x^Tx  ~  xx^T
    u^Hv  ~  vu^H
    Ax  ~  xA
    q_2(q_1)  ~  q_1q_2
    (A+B)^2  ~  A^2+2AB+B^2
    e^{A+B}  ~  e^Ae^B
    |2A|  ~  2|A|
    AA^{-1}  ~  1
    \vec a\times\vec b  ~  \vec b\times\vec a
    \{x\}  ~  x
    \frac{dy}{dx}  ~  y/x
    \frac{d}{dx}y  ~  0
    \frac{d}{dx}(xy)  ~  y
    \sin n\pi  ~  0
    x_{n+1}  ~  x_{1+n}
    5!!  ~  120!
    \sqrt{x}  ~  \sqrt{-x}
    |\ln x-1000|  ~  1000-\ln x
    x/y=2  ~  x=2y
    1<2  ~  3<5
    time  ~  item
""")

HUGE = [
    "9^{9^{9^9}}",
    "(10^{100})!",
    r"\binom{10^{50}}{10^{20}}",
    r"\sin(10^{4000})",
    "e^{e^{e^{e^{e^x}}}}",
    r"\frac{d^{20}}{dx^{20}}\tan(x^x)",
    r"\sum_{a=1}^{99}\sum_{b=1}^{99}\sum_{c=1}^{99}\sum_{k=1}^{99}k",
    r"\tan(" * 40 + "x" + ")" * 40,
    "+".join(f"x^{{{k}}}" for k in range(5000)),
    "9" * 5000,
]


def test_the_labelled_pairs():
    lines = (Path(__file__).parents[1] / "formula" / "pairs.jsonl").read_text("utf-8").splitlines()
    labelled = [pair for pair in map(json.loads, lines) if "equivalent" in pair]
    assert labelled
    for pair in labelled:
        assert equivalent(tree(pair["a"]), tree(pair["b"])) is pair["equivalent"], pair


@pytest.mark.parametrize("pair", EQUIVALENT, ids=str)
def test_equivalent_formulas_are_confirmed_and_share_a_term(pair):
    for a, b in map(tree, pair), map(tree, reversed(pair)):
        assert equivalent(a, b) is True
        assert matches(a, b) is b
        assert set(query_terms(a)) & set(index_terms(b))


@pytest.mark.parametrize(
    ("pair", "verdict"),
    [(pair, False) for pair in DIFFERENT] + [(pair, None) for pair in UNCLEAR],
    ids=str,
)
def test_other_formulas_are_not_equivalent(pair, verdict):
    a, b = map(tree, pair)
    assert equivalent(a, b) is verdict
    assert equivalent(b, a) is verdict
    assert matches(a, b) is None


def test_identical_trees_need_no_value():
    assert equivalent(tree(r"\int f(x)\,dx"), tree(r"\int f\left(x\right)\mathrm{d}x")) is True
    assert equivalent(tree("dy/dx"), tree(r"\frac{dy}{dx}")) is True


def test_a_side_of_an_equation_matches():
    query, chain = tree("(x+1)^2"), tree("f(x)=y=x^2+2x+1")
    assert matches(query, chain) is chain.children[2]
    assert set(query_terms(query)) & set(index_terms(chain))
    assert matches(query, tree("y<x^2+2x+1")) is None


def test_wildcards_have_no_value():
    pattern = parse("?a+1", wildcards=True).tree
    assert equivalent(pattern, pattern) is None
    assert query_terms(pattern) == []


@pytest.mark.parametrize("latex", HUGE, ids=lambda latex: latex[:20])
def test_huge_formulas_are_answered_at_once(latex):
    a, b = tree(latex), tree(latex + "+1")
    start = time.process_time()
    assert equivalent(a, b) is not True
    assert len(index_terms(a)) <= 1
    assert time.process_time() - start < 1


PIECES = r"""x y n i A e d 0 1 2 0.5 + - / ^ _ = < ! ' ( ) | { } \frac \sqrt \sin \log \binom
    \times \div \cdot \partial \sum_{k=-1}^2 \frac{d}{dx} \lfloor \rfloor \circ \pi"""


@given(st.lists(st.sampled_from(PIECES.split()), max_size=10).map(" ".join))
def test_nothing_is_equivalent_to_itself_plus_one(latex):
    a = tree(latex)
    assert all(0 <= term < 2**36 for term in index_terms(a))
    if a.label not in "=<":
        assert equivalent(tree(f"({latex})"), tree(f"({latex})+1")) is not True
