"""What is printed can be pasted, is safe in a page, and says what the source said."""

import shutil
import subprocess
from xml.etree import ElementTree

import pytest

from mathgrep.formula import parse, read, to_latex
from mathgrep.formula.notation import ams, commands
from mathgrep.formula.notation.fonts import FONTS, in_font
from mathgrep.formula.notation.symbols import OVER_ACCENTS, UNDER_ACCENTS


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        (r"\dfrac{a}{b} \leq  c", r"\dfrac{a}{b} \leq  c"),
        (r"x\in\R^n", r"x \in \mathbb{R}^n"),
        (r"\def\h{\frac12}(\h)", r"\left(\frac{1}{2}\right)"),
        (r"\frac{a}{b", r"\frac{a}{b}"),
        ("sqrt(alpha)<=x^10", r"\sqrt{\alpha} \le x^{10}"),
        ("<math><mi>sin</mi><mover><mi>θ</mi><mo>^</mo></mover></math>", r"\sin\hat{\theta}"),
        (
            r"\mathsf{isequiv}(f)\vcentcolon\equiv\mathsf{pr}_1",
            r"\mathsf{isequiv}(f) :\equiv \mathsf{pr}_1",
        ),
        (r"\mathscr D\lt\cancel{x}\tag1", r"\mathcal{D} < x"),
        (r"\begin{align*}a&=b\\&=c\end{align*}", r"\begin{aligned}a&=b\\&=c\end{aligned}"),
        (r"\foo  x", r"\foo  x"),
        (r"\hat\mathcal F_\mbox{in}", r"\hat{\mathcal{F}}_{\text{in}}"),
        ("$a\n\n+b$", "a\n+b"),
        (r"x^\sqrt2", r"x^{\sqrt{2}}"),
        (r"\R\xrightarrow{f}B", r"\mathbb{R} \xrightarrow{f} B"),
        ("$∑_{j=1} β_j X_j$", r"\sum_{j=1}\beta_j X_j"),
        ("𝓖+A_ǁ+Ν+■", r"\boldsymbol{\mathcal{G}}+A_{\parallel}+N+\blacksquare"),
        ("√2+∛(x+1)", r"\sqrt{2}+\sqrt[3]{x+1}"),
        ("(1 2 3)", r"(1\ 2\ 3)"),
        ("<math><mn>7</mn><mtext>years</mtext></math>", r"7\text{ years}"),
        ("<math><mn>7</mn><mtext>μm</mtext></math>", r"7\ \mu\text{m}"),
    ],
)
def test_latex(text, latex):
    assert read(text).latex == latex


def test_a_matrix_too_wide_for_amsmath_is_an_array():
    cells = " & ".join("α" * 11)
    printed = parse(rf"\begin{{pmatrix}}{cells}\end{{pmatrix}}").latex
    assert printed.startswith(r"\left(\begin{array}{ccccccccccc} \alpha &")


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="LaTeX is not installed")
def test_latex_sets_every_sign_that_is_printed(tmp_path):
    names = sorted(commands.SIGN_NAMES | ams.OTHER_SIGN_NAMES | commands.OPERATORS)
    signs = [to_latex(parse(f"a\\{name} b").layout) for name in names]
    accents = [parse(rf"\R\{name}{{ab}}").latex for name in OVER_ACCENTS | UNDER_ACCENTS]
    letters = ["".join(in_font(letter, font) for letter in "AB") for font in FONTS]
    others = [parse(f"a {text} b").latex for text in (*ams.SUBSTITUTES, *letters)]
    body = "".join(f"${latex}$\n\n" for latex in signs + accents + others)
    preamble = r"\documentclass{article}\usepackage{amsmath,amssymb}\begin{document}"
    (tmp_path / "a.tex").write_text(rf"{preamble}{body}\end{{document}}", "utf-8")
    command = ["pdflatex", "-draftmode", "-interaction=nonstopmode", "a.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, check=False)
    assert done.returncode == 0, done.stdout.decode(errors="replace")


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
