"""Whoever types a formula is told what had to be mended in it, and only then."""

import pytest

import mathgrep
from mathgrep.formula import read


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("x^", "nothing after it"),
        ("$x_$", "nothing after it"),
        ("$x^2^3$", "two subscripts or superscripts"),
        ("x+", "missing"),
        (r"\frac{a}", "missing"),
        (r"\left(x\right)^{2", "braces"),
        ("sqrt(x", "a ( had no partner"),
        ("e^(x", "a ( had no partner"),
        ("x]+1", "a ] had no partner"),
        (r"\left(x)", r"\left or \right"),
        (r"\alpha$", "out of place"),
        (r"\begin{nothing}a\end{nothing}", "environment"),
        (r"\fract{a}{b}", r"\fract is an unknown command"),
        ("{" * 100 + "x" + "}" * 100, "row of symbols"),
        ("<math><msup><mi>x</mi></msup></math>", "<msup> takes 2 children"),
        ("<math><mrow><mi>x</mi></math>", "a tag had no partner"),
        ("<math><merror><mi>x</mi></merror></math>", "not understood"),
    ],
)
def test_a_fault_is_told_once(text, told):
    (repair,) = read(text).repairs
    assert told in repair


@pytest.mark.parametrize(
    "text",
    [
        "sqrt(x)+[0,1)",
        r"f(\cdot)+A^*+{}^{14}C+\left.g\right|_0",
        r"a\text{ if $x>0$}\hskip 2pt",
        r"\begin{cases}&b\\c\end{cases}",
        "?a^2+?",
        '<?xml version="1.0"?><m:math><m:msup><m:mi>x</m:mi> <m:mrow/></m:msup><!-- --></m:math>',
    ],
)
def test_a_sound_formula_needs_no_repairs(text):
    assert read(text, wildcards=True).repairs == []


def test_a_comparison_tells_which_formula_was_mended():
    found = mathgrep.compare("x", "x^")
    told = "In the second formula, a ^ or _ had nothing after it, so it was dropped."
    assert found.as_json()["repairs"] == [told]
    assert told in found._repr_html_()


def test_a_search_tells_what_was_mended_in_its_query():
    index = mathgrep.Index(":memory:")
    index.add({"id": "a", "latex": r"\sqrt{x}"})
    hits = index.search("root $\\sqrt{x$")
    assert hits.as_json()["query"]["repairs"] == [*hits.query.repairs]
    assert "braces" in hits.query.repairs[0]
    assert "braces" in hits._repr_html_()
    assert not index.search("sqrt(x)").query.repairs
