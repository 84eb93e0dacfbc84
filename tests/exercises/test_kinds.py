"""Exercises get the names that a teacher would give them."""

from random import Random

import inventing
import numpy as np
import pytest

import mathgrep
from mathgrep.exercises import sort_exercises
from mathgrep.exercises.pieces import exercise_of
from mathgrep.formula import parse
from mathgrep.matching.algebra.analysis import analyse
from mathgrep.matching.algebra.traits import Trait
from mathgrep.matching.forest import Forest

NAMED = {
    "Arithmetic": ["$345+678$", r"$3+4\times(8-2)^2$", r"$12\times4=?$", "Berechne 12 : 4"],
    "Fractions": [r"$\frac34+\frac56$", "Write 0.75 as a fraction.", "3/4 : 1/2"],
    "Decimals": [r"$0.3\times1.2$"],
    "Missing numbers": [r"$3+\square=10$"],
    "Ratios": ["$3:4=x:12$"],
    "Radicals": [r"$\sqrt{50}+\sqrt8$", "$8^{2/3}$", r"$\sqrt[3]{-8}$"],
    "Laws of exponents": ["$(2x^3)^2x^{-4}$"],
    "Collecting like terms": ["Simplify $4x+3-2x$"],
    "Expanding brackets": ["$3(x-2)$"],
    "Multiplying polynomials": ["$(x-2)(x+5)$", "Expand $(x-4)^2$"],
    "Common factors": ["Factor $6x-9$", "Klammere aus: 6x + 9"],
    "Factoring quadratics": ["Factorise $x^2-9$"],
    "Rational expressions": [r"$\frac{x^2-9}{x+3}$", r"$\frac1d+\frac2c$"],
    "Linear equations": ["$x/4+3=9$", "$x(x+2)=x^2+6$", r"$\sqrt2x=3^2$", "$5e-2=13$", "$2i+3=9$"],
    "Quadratic equations": ["$3t^2=12t$", "$2g(g-1)=4$", "$(x-2)(x+7)=0$", "$(x+1)^3=x^3$"],
    "Polynomial equations": ["$x^4-5x^2+4=0$", "$x^{100}=1$"],
    "Rational equations": [r"$\frac3x+1=5$", "$x^{-1}=4$"],
    "Radical equations": [r"$3\sqrt x-2=10$", "$x^{3/2}=27$"],
    "Exponential equations": ["$e^{2x}=7$", "$4^{x-2}=8^x$"],
    "Logarithmic equations": [r"$\log_2(x-1)=3$"],
    "Absolute value equations": ["$3|x+2|-1=11$"],
    "Linear inequalities": ["$2x+3<11$", r"$-1<2x+3\le9$"],
    "Quadratic inequalities": ["$x^2-4>0$"],
    "Linear systems": ["$x+y=3,x-y=1$", r"$\begin{cases}x+y=3\\x-y=1\end{cases}$"],
    "Nonlinear systems": ["$x^2+y^2=9,y=x-3$"],
    "Rearranging formulas": ["$V=lwh$", "Solve for y: $3x+2y=6$"],
    "Straight lines": ["$y=2x-1$"],
    "Circles": ["$(x-1)^2+y^2=25$"],
    "Ellipses": [r"$\frac{x^2}4+\frac{y^2}9=1$"],
    "Hyperbolas": ["$4x^2=y^2+4$"],
    "Parabolas": ["$y^2=8x$"],
    "Quadratic functions": ["$f(x)=x^2-1$", "$y=x^2-1$"],
    "Trigonometric equations": [r"$\sin2x=2\sin x$", "2 sen x = 1", r"$2\sin x=1,0\le x<2\pi$"],
    "Trigonometric identities": [r"$\sin2x=2\sin x\cos x$", r"$1+\tan^2t=\sec^2t$"],
    "Trigonometric values": [r"$\sin\frac\pi6$"],
    "Triangles": ["sin 35° = x/12", "cos 20° = 7/x"],
    "Function notation": ["(f + g)(x)", "g(f(3))"],
    "Complex numbers": ["$(2+3i)(1-i)$", r"$2+\sqrt{-9}$"],
    "Polar equations": [r"$r=2\sin\theta$", r"$r^2=9\cos2\theta$"],
    "Limits": [r"$\lim_{x\to0}\frac{\sin x}x$"],
    "Derivatives": [
        r"$\frac d{dx}\cos2x$",
        "Differentiate $y=x^2$",
        "Deriva x²",
        "Find $f'(x)$ if $f(x)=x^3$",
    ],
    "Differential equations": ["$y''+4y=0$"],
    "Indefinite integrals": [r"$\int x^2\,dx$", "Integrate $x^2$"],
    "Definite integrals": [r"$\int_0^1x\,dx$"],
    "Series": [r"$\sum_{n=1}^\infty2^{-n}$", r"$1+3+5+\dots+99$"],
    "Sequences": ["$a_n=a_{n-1}+2$", r"$2,4,8,\dots$", "Find the nth term of 5, 8, 11"],
    "Matrices": [r"$2\begin{pmatrix}1&2\\3&4\end{pmatrix}$"],
    "Determinants": [r"$\begin{vmatrix}1&2\\3&4\end{vmatrix}$"],
    "Word problems": [
        "The sum of two numbers is 20 and their difference is 4. Find them.",
        "Ann is $x$ years old, and her brother is twice as old as she was a year ago. How old?",
    ],
    "Other exercises": [r"$\nabla\cdot E=\rho$"],
}


def families(*texts):
    groups = sort_exercises([exercise_of(text, str(at)) for at, text in enumerate(texts)])
    return {one.name: sorted(map(int, one.members)) for one in groups}


@pytest.mark.parametrize("name", NAMED)
def test_an_exercise_is_named_by_its_kind(name):
    assert [list(families(text)) for text in NAMED[name]] == [[name]] * len(NAMED[name])


def test_in_a_mixed_list_nothing_is_lost_and_no_equation_joins_another_kind():
    texts = [text for some in NAMED.values() for text in some]
    found = families(*texts)
    assert sorted(at for members in found.values() for at in members) == list(range(len(texts)))
    for name in "Linear equations", "Quadratic equations", "Radical equations", "Word problems":
        assert [texts[at] for at in found[name]] == NAMED[name]


def test_different_methods_split_a_kind_and_usual_verbs_do_not():
    asked = "Solve by factoring", "Solve by completing the square", "Solve by factoring"
    assert families(*(f"{words} $x^2+{n}x=8$" for n, words in enumerate(asked, 2))) == {
        "Quadratic equations: factoring": [0, 2],
        "Quadratic equations: completing the square": [1],
    }
    assert families(r"Evaluate $\frac12+\frac13$", r"Simplify $\frac68$") == {"Fractions": [0, 1]}


def test_a_record_may_have_an_instruction():
    (found,) = mathgrep.group({"id": 1, "latex": "x^2-1", "instruction": "Factor."})
    assert found.as_json()["name"] == "Factoring quadratics"


def test_likeness_splits_a_broad_kind():
    squares = [rf"${n}\sin^2x+{n + 1}\sin x-1=0$" for n in (2, 3, 4)]
    quotients = [rf"$\frac{{\cos(x+\pi)}}{{\sqrt{{\tan x+{n}}}}}=0$" for n in (1, 2)]
    assert families(*squares, *quotients) == {
        "Trigonometric equations, type 1": [0, 1, 2],
        "Trigonometric equations, type 2": [3, 4],
    }


def analysed(formulas):
    codes = [parse(latex).code for latex in formulas]
    return analyse(codes, Forest.decode(codes))


def test_a_quadratic_is_irreducible_unless_its_discriminant_is_a_square():
    terms = [(a, b, c) for a in (1, 2, 6) for b in range(1, 13) for c in range(-12, 13)]
    traits = analysed(f"{a}t^2+{b}t={c}" for a, b, c in terms).traits
    squares = {n * n for n in range(30)}
    expected = [b * b + 4 * a * c not in squares for a, b, c in terms]
    assert (traits & Trait.IRREDUCIBLE != 0).tolist() == expected


def test_any_formula_is_analysed_alike_alone_and_among_others():
    random = Random(2)
    odd = ["", "9" * 400, "x^{" + "9" * 400 + "}", "1/0=x", r"\sin=\sqrt{}", "=", "()", "x^2=y^2/0"]
    formulas = [*odd, *(inventing.formula(random) for _ in range(300))]
    together = np.array(analysed(formulas), dtype=object).T.tolist()
    assert together == [[one[0] for one in analysed([latex])] for latex in formulas]
