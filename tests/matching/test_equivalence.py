import json
import time
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import mathgrep
from mathgrep.formula import parse
from mathgrep.matching.equivalence import equivalent, index_terms, lookups, matches
from mathgrep.matching.equivalence.fingerprints import condition_tag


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
    35\%  ~  \frac{7}{20}
    12.5\%  ~  0.125
    20\%\times 50  ~  10
    33\frac13\%  ~  1/3
    10\%+5\%  ~  15\%
    1+5\%  ~  1.05
    0.(45)  ~  5/11
    0{,}(3)  ~  1/3
    1{,}\overline{27}  ~  14/11
    0.(09)  ~  1/11
    0.1\overline{6}  ~  1/6
    -1.\bar3  ~  -4/3
    .\overline{3}x  ~  x/3
    0.\dot{1}4285\dot{7}  ~  1/7
    0.1666\ldots  ~  1/6
    0.\overline9  ~  1
    \gcd(18,24)  ~  6
    \operatorname{lcm}(4,6,2^3)  ~  24
    x^2\times x^3  ~  x^5
    3a\times 4b  ~  12ab
    l\times w\times h  ~  lwh
    a\times(b+c)  ~  a\times b+a\times c
    x^{-1}  ~  1/x
    2m+3m  ~  5m
    e^{\ln(x-1)}+1  ~  x
    \sqrt{x-5000}^2+y  ~  x+y-5000
    \sqrt{x-50}^2+x  ~  |x-50|+x
    \sqrt{1-(x-20)^2}^2  ~  1-(x-20)^2
    \sqrt{4-4(x-20)^2}  ~  2\sqrt{1-(x-20)^2}
    \ln(-x)+1  ~  \ln(-ex)
    \sin(\arcsin(x-9))  ~  x-9
    200!/199!  ~  200
    10^{20}+1-10^{20}  ~  1
    x^2=f(x)  ~  f(x)=x^2
    f(x)=2(x+1)  ~  f(x)=2x+2
    f(x,y)=(x+y)^2  ~  x^2+2xy+y^2=f(x,y)
    g'(t)=\sqrt{4t-8}  ~  g'(t)=2\sqrt{t-2}
    f(x):=2(x+1)  ~  f(x)=2x+2
    4h=2d  ~  2h=d
    1/0.\overline3  ~  3
    f(x)<2(x+1)  ~  2x+2>f(x)
    \int_0^1 f(x)\,dx=1/2  ~  0.5=\int_0^1 f(x)\,dx
    \vec F=m\vec a  ~  m\vec a=\vec F
    A\subset B  ~  B\supset A
    a\approx f(b)  ~  f(b)\approx a
    a=f(b)=c  ~  f(b)=c=a
    a<f(x)<b  ~  b>f(x)>a
    y=\tan x  ~  y=\frac{\sin x}{\cos x}
    y=\frac{1}{2x}  ~  2y=\frac1x
    y=\sqrt{4x-200}  ~  y=2\sqrt{x-50}
    2^x=8  ~  x=3
    4^x=2^{x+3}  ~  3=x
    \log_2x+\log_2(x-2)=3  ~  x=4
    \sqrt{x+2}=x  ~  x=2
    \sqrt{x+5}-\sqrt{x}=1  ~  2x=8
    \frac{x^2-1}{x-1}=5  ~  x+1=5
    (x-\pi)^2=0  ~  x=\pi
    x^2=2  ~  x=\pm\sqrt2
    x^2-x=6  ~  x=3\text{ or }x=-2
    |x-1|=|x+3|  ~  x=-1
    |x|<3  ~  -3<x<3
    x^2\le9  ~  x\in[-3,3]
    |x|>3  ~  x<-3\lor x>3
    1<2x+1\le5  ~  2\ge x>0
    x^2>0  ~  x\ne0
    \frac1x<0  ~  x<0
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
    e^{1000}  ~  1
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
    35\%  ~  35
    0.(45)  ~  0.45
    \gcd(18,24)  ~  3
    1 km  ~  100 m
    3m^2  ~  3m
    j+1  ~  j+2
    f(x)=2x+1  ~  f(x)=2x+2
    (x^2-4)/(x-2)=4  ~  x=2
    (x^2-4)/(x-2)=4  ~  x+2=4
    \ln x^2=2  ~  2\ln x=2
    \sqrt{x}^2=-1  ~  x=-1
    \sqrt{x}^2<1  ~  x<1
    y=\ln x^2  ~  y=2\ln x
    y=\frac{9x^2-1}{3x-1}  ~  y=3x+1
    \tan x\cos x=1  ~  \sin x=1
    \sin x<1/2  ~  \sin x\le1/2
    x^2=4  ~  x=2
    (x-2)(x-10^{12})=0  ~  x=2
    (x-3)(x-3.0000000001)=0  ~  x=3
    |x|<3  ~  -3<x\le3
    x+y=1  ~  x+y=2
    n<3  ~  n\le3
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
    7\%3  ~  0.21
    50+10\%  ~  55
    0.1(6)  ~  1/6
    \gcd(a,b)  ~  1
    r\times p  ~  p\times r
    r\times p  ~  -p\times r
    r\times p  ~  r\cdot p
    2r\times 3p  ~  3p\times 2r
    qv\times B  ~  qB\times v
    f^{-1}  ~  1/f
    g^{-1}g  ~  1
    e^{j\pi}  ~  -1
    j^2  ~  -1
    x=j^2  ~  x=-1
    1 km  ~  1000 m
    1\,\mathrm{km}  ~  1000\,\mathrm{m}
    18 km/h  ~  5 m/s
    1 kWh  ~  3.6\times10^6 J
    1 mm  ~  1 m^2
    d=2 h  ~  d=7200 s
    100^\circ C  ~  212^\circ F
    f(x)=x^2  ~  g(x)=x^2
    \int f=x+C  ~  \int f=x+1+C
    z^3=1  ~  z=1
    x^2=-1  ~  x^2=-4
    n<3  ~  n\le2
    x^2+y^2=0  ~  x^2+y^2\le0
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


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    folder = tmp_path_factory.mktemp("equivalents")
    formulas = [*{one for pair in EQUIVALENT + DIFFERENT for one in pair}, "f(x)=y=x^2+2x+1"]
    lines = (json.dumps({"id": str(n), "latex": one}) for n, one in enumerate(sorted(formulas)))
    (folder / "formulas.jsonl").write_text("\n".join(lines), "utf-8")
    index = mathgrep.Index(folder / "index")
    index.add(folder / "formulas.jsonl")
    return index


def found(index, latex):
    return [tree(hit.source) for hit in index.search(f"${latex}$", match="equivalent", k=999)]


@pytest.mark.parametrize("pair", EQUIVALENT, ids=str)
def test_the_search_finds_what_is_equivalent(index, pair):
    for a, b in pair, reversed(pair):
        assert tree(b) in found(index, a)


@pytest.mark.parametrize("pair", EQUIVALENT, ids=str)
def test_equivalent_formulas_are_confirmed(pair):
    for a, b in map(tree, pair), map(tree, reversed(pair)):
        assert equivalent(a, b) is True
        assert matches(a, b) is b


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


@pytest.mark.parametrize(
    ("a", "b", "reason"),
    [
        ("(x+1)^2", "x^2+1", "At x = 2, the first is 9 and the second is 5."),
        ("x_1/3", "x_1", "At x_1 = 2, the first is 2/3 and the second is 2."),
        ("1+10^{-30}", "1", "They differ by 1e−30."),
        ("x^2=4", "x=2", "At x = −2, the first holds and the second does not."),
        ("(x^2-4)/(x-2)=4", "x=2", "At x = 2, the second holds and the first is not defined."),
        (
            "(x^2-1)/(x-1)",
            "x+1",
            "They are equal where both are defined, but only the second is defined at x = 1.",
        ),
        ("2^x=8", "x=3", "They have the same real solutions."),
        ("1 km", "1000 m", "The answer depends on whether the letters are variables or units."),
        ("j^2", "-1", "The answer depends on whether j is the imaginary unit."),
    ],
)
def test_a_verdict_has_a_reason(a, b, reason):
    compared = mathgrep.compare(a, b)
    assert compared.reason == compared.as_json()["reason"] == reason


def test_identical_trees_need_no_value():
    assert equivalent(tree(r"\int f(x)\,dx"), tree(r"\int f\left(x\right)\mathrm{d}x")) is True
    assert equivalent(tree("dy/dx"), tree(r"\frac{dy}{dx}")) is True


def test_a_side_of_an_equation_matches(index):
    query, chain = tree("(x+1)^2"), tree("f(x)=y=x^2+2x+1")
    assert matches(query, chain) is chain.children[2]
    assert chain in found(index, "(x+1)^2")
    assert matches(query, tree("y<x^2+2x+1")) is None


def test_wildcards_have_no_value():
    pattern = parse("?a+1", wildcards=True).tree
    assert equivalent(pattern, pattern) is None


@pytest.mark.parametrize("latex", HUGE, ids=lambda latex: latex[:20])
def test_huge_formulas_are_answered_at_once(latex):
    a, b = tree(latex), tree(latex + "+1")
    start = time.process_time()
    assert equivalent(a, b) is not True
    assert len(index_terms(a)) <= 3
    assert time.process_time() - start < 1


PIECES = r"""x y n i A e d 0 1 2 0.5 + - / ^ _ = < ! ' ( ) | { } \frac \sqrt \sin \log \binom
    \times \div \cdot \partial \sum_{k=-1}^2 \frac{d}{dx} \lfloor \rfloor \circ \pi"""


@given(st.lists(st.sampled_from(PIECES.split()), max_size=10).map(" ".join))
def test_nothing_is_equivalent_to_itself_plus_one(latex):
    a = tree(latex)
    assert all(0 <= term < 2**32 for term in index_terms(a))
    if a.label not in "=<":
        assert equivalent(tree(f"({latex})"), tree(f"({latex})+1")) is not True


def test_a_bare_underscore_beside_a_cross_has_no_value():
    assert equivalent(parse(r"A\times\_").tree, parse("x").tree) is None


@pytest.mark.parametrize("latex", ["0.5()", r"0.5(\quad)"])
def test_empty_brackets_after_a_decimal_have_no_value(latex):
    assert index_terms(tree(latex)) == []


SAME_SOLUTIONS = [
    ["x=3", "(x-3)^2=0", r"x^2+9\le 6x", "2^x=8", r"\sqrt{x+1}=2", "x^3=27"],
    ["x^2=4", "|x|=2", r"x=\pm 2", "(x-2)(2x+4)=0", "x^4=16"],
    ["-1<x<3", "|x-1|<2", "x^2<2x+3", r"\frac{x(2-x)}{3}>-1"],
    [r"x\ne 5", "(x-5)^2>0", "|x-5|>0"],
    ["x^2+1=0", "2x^2=-2"],
    [r"2\sin x=1", r"\sin x=0.5"],
]


def test_statements_of_any_degree_find_all_that_have_their_solutions(write, tmp_path):
    index = mathgrep.Index(tmp_path / "statements")
    index.add(write("a.md", "\n\n".join(f"${one}$" for some in SAME_SOLUTIONS for one in some)))
    for some in SAME_SOLUTIONS:
        for query in some:
            assert index.search(f"${query}$", match="equivalent").total == len(some), query


@pytest.mark.parametrize("latex", ["2x=7", "(x-1)(x+4)<5x", r"\cos x=x"])
def test_a_search_for_a_root_need_not_try_every_statement(latex):
    assert condition_tag("x") not in index_terms(tree(latex))


@pytest.mark.parametrize(
    ("latex", "is_tried"), [("ab=0", False), (r"e^{-x^2} + \ln(x-50) - \ln(x-50)", True)]
)
def test_a_value_that_underflows_does_not_try_every_equation_with_zero(latex, is_tried):
    terms = set(index_terms(tree(latex)))
    assert any(terms >= set(one.terms) for one in lookups(tree("e^{-x^2}"))) == is_tried


SLOTS = r"\sum_{#}^3k \prod_{k=#}^3k \log_{#}x \gcd{#} \frac{d}{#}x 0.5{#} |{#}| f{#}=x x\in{#}"


@pytest.mark.parametrize("frame", SLOTS.split())
def test_a_lone_sign_is_not_taken_for_its_operation(frame):
    for sign in "=", "+", "<", "/", ",", "()", r"\text{=}", r"\text{()}", r"\sum":
        found = tree(frame.replace("#", sign))
        index_terms(found), lookups(found)
        assert not equivalent(found, tree("x=1"))
