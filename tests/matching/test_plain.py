from random import Random

import inventing
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mathgrep.formula import parse
from mathgrep.formula.parts import preorder
from mathgrep.formula.tree import MARKS
from mathgrep.matching.forest import Forest
from mathgrep.matching.plain import can_do_without_subscripts, spelt_plainly


def decoded(*formulas):
    return Forest.decode([parse(latex).code for latex in formulas])


def plain(latex, **options):
    return spelt_plainly(decoded(latex), **options).nodes.tolist()


@pytest.mark.parametrize(
    "spellings",
    [
        ("F=ma", r"\vec{\mathbf F}=m\vec{\mathbf a}", r"\mathcal F=m\hat a"),
        (r"\theta l", r"\boldsymbol\theta\ell", r"\vartheta\mathsf l"),
        ("e^{-x}", r"\exp(-x)", r"\exp[-x]", r"\exp\{-x\}"),
        (r"\sqrt{1+x}", "(1+x)^{1/2}", "(1+x)^{0.5}", r"[1+x]^{\frac12}"),
        (r"\sqrt[n]{x}", "x^{1/n}"),
        (r"\frac{1}{\sqrt{1-x}}", "(1-x)^{-1/2}"),
        ("a/b", "ab^{-1}", r"\frac1b a", r"a\div b"),
        (r"\frac{kq}{r^2}", r"k\frac{q}{r^2}", "kqr^{-2}"),
        (r"\frac{a}{(b+c)d}", r"\frac{1}{b+c}\frac{a}{d}", "a(b+c)^{-1}d^{-1}"),
        (r"-\frac{a}{b}", r"\frac{-a}{b}"),
        ("a=b", "a:=b", r"a\equiv b", r"a\leftarrow b", r"a\triangleq b"),
        ("a<b<c", "c>b>a"),
        (r"a\le b", r"b\ge a"),
        ("E(X)", "E[X]"),
        ("d_{ij}", "d_{i,j}", "d[i][j]"),
        ("a_{n-1}b", "a[n-1]b"),
        ("abc", r"ab\odot c", "a*bc"),
        (r"\mathrm{softmax}(x)y", "softmax(x)y"),
        (r"m\dot x_i", r"m\frac{dx_i}{dt}", "m dx_i/dt", r"m\frac{d}{dt}x_i", r"m\partial_t x_i"),
        (r"\ddot x", r"\frac{d^2x}{dt^2}", r"\frac{d}{dt}\frac{dx}{dt}", r"\frac{d\dot x}{dt}"),
        ("u_{xy}", r"\frac{\partial^2u}{\partial x\partial y}", r"\partial_x\partial_y u"),
        ("u_t=ku_x", r"\frac{\partial u}{\partial t}=k\frac{\partial u}{\partial x}"),
        (r"\frac{df(x)}{dx}", r"\frac{d}{dx}f(x)"),
    ],
    ids=lambda spellings: spellings[0],
)
def test_notations_for_one_thing_have_one_plain_spelling(spellings):
    first, *others = map(plain, spellings)
    assert others == [first] * len(others)


@pytest.mark.parametrize(
    "latex",
    [
        "f^{-1}(x)",
        r"\sin^{-1}x",
        "f^{(2)}",
        "e^{-x}",
        "h_t=x_t+1",
        "[a,b]",
        r"z\bar z",
        "xyf(x)",
        r"\frac{d}{c}",
        r"\sum_{i=1}^n\frac{a_i}{2}<|x|",
    ],
)
def test_what_means_something_else_stays_as_it_is(latex):
    assert plain(latex) == decoded(latex).nodes.tolist()


def test_a_prime_is_a_derivative_without_its_variable():
    assert plain("y''+f'(x)") == plain(r"\frac{d^2y}{dx^2}+\dot f_1(x)", subscripts=False)
    assert plain(r"\log_2 x_i", subscripts=False) == plain(r"\log_2 x")


@pytest.mark.parametrize(
    ("latex", "verdict"),
    [
        ("x", True),
        ("F_x=ma_x", True),
        ("dy/dx", True),
        ("x_i^2", False),
        ("F_n=aF_{n-1}", False),
        ("x=x_0+vt", False),
        ("u_t=ku_{xx}", False),
    ],
)
def test_subscripts_are_needed_where_they_tell_things_apart(latex, verdict):
    assert can_do_without_subscripts(spelt_plainly(decoded(latex))) == verdict


def test_a_tree_is_spelt_the_same_whatever_stands_beside_it():
    random = Random(4)
    formulas = [inventing.formula(random) for _ in range(200)]
    together = spelt_plainly(decoded(*formulas)).nodes.tolist()
    assert together == [node for latex in formulas for node in plain(latex)]


def test_nested_derivatives_cannot_swell_a_tree():
    latex = "x"
    for _ in range(8):
        latex = rf"\frac{{d^4y}}{{d({latex})^4}}"
    assert len(plain(latex)) <= 10 * len(decoded(latex).nodes)


SAMPLE = (
    r"-\frac{d^2\dddot x_i}{dt^2}\partial_{xy}\exp[\vec a']>u_{xx}^{-1/2}var(2)a[i+1]*b\sqrt{d}"
)
PIECES = sorted({MARKS[node.kind] + node.label for node in preorder(parse(SAMPLE).tree)})


@given(st.lists(st.lists(st.sampled_from(PIECES) | st.just("\0")).map("".join), min_size=1))
def test_damaged_codes_still_give_well_formed_trees(codes):
    forest = spelt_plainly(Forest.decode([code.encode() for code in codes]))
    for nodes in np.split(forest.nodes, forest.starts[1:-1]):
        assert nodes["size"][:1].sum() == len(nodes)
        children = np.bincount(nodes["parent"][1:], minlength=len(nodes))
        assert children.tolist() == nodes["arity"].tolist()
