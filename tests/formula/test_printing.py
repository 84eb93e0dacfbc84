"""What is printed can be pasted, is safe in a page, and says what the source said."""

from xml.etree import ElementTree

import pytest

from mathgrep.formula import parse, read


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        (r"\dfrac{a}{b} \leq  c", r"\dfrac{a}{b} \leq  c"),
        (r"x\in\R^n", r"x \in \mathbb{R}^n"),
        (r"\def\h{\frac12}(\h)", r"\left(\frac{1}{2}\right)"),
        (r"\frac{a}{b", r"\frac{a}{b}"),
        ("sqrt(alpha)<=x^10", r"\sqrt{\alpha} \le x^{10}"),
        ("<math><mi>sin</mi><mover><mi>θ</mi><mo>^</mo></mover></math>", r"\sin\hat{\theta}"),
    ],
)
def test_latex(text, latex):
    assert read(text).latex == latex


def test_mathml():
    assert parse("(a)_i^2").mathml == (
        '<math xmlns="http://www.w3.org/1998/Math/MathML"><msubsup><mrow>'
        '<mo stretchy="false">(</mo><mi>a</mi><mo stretchy="false">)</mo>'
        "</mrow><mi>i</mi><mn>2</mn></msubsup></math>"
    )


def test_no_markup_of_a_source_comes_through():
    source = '<math><mi onclick="f()">x</mi><script>y</script><mtext>&lt;img&gt;</mtext></math>'
    elements = list(ElementTree.fromstring(parse(source, "mathml").mathml).iter())
    assert {element.tag.partition("}")[2] for element in elements} <= {"math", "mi", "mo", "mtext"}
    assert not any(element.attrib for element in elements)
