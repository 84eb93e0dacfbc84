"""What is only spelling vanishes, and what carries meaning stays."""

import json
from pathlib import Path

import pytest

import mathgrep
from mathgrep.formula import form, read

PAIRS = [
    pair
    for pair in map(json.loads, Path(__file__).with_name("pairs.jsonl").read_bytes().splitlines())
    if "identical" in pair or "same_form" in pair
]


def math(markup: str) -> str:
    return f"<math>{markup}</math>"


def apply(operator: str, *operands: str) -> str:
    """Content MathML, in which a bare operand is a name or a number."""
    parts = [
        part if "<" in part else f"<cn>{part}</cn>" if part.isdigit() else f"<ci>{part}</ci>"
        for part in operands
    ]
    return f"<apply><{operator}/>{''.join(parts)}</apply>"


X = "<bvar><ci>x</ci></bvar>"
BOUNDS = "<lowlimit><cn>0</cn></lowlimit><uplimit><ci>n</ci></uplimit>"
POSITIVE = f"<condition>{apply('gt', 'x', '0')}</condition>"

IDENTICAL = [
    (r"\frac{a+b}{2}", r"{a+b \over 2}", "(a+b)/2", r"\cfrac{a+b}2", r"\nicefrac{a+b}{2}"),
    (r"\frac34", "¾", "3/4"),
    (r"x^{-12}", "x⁻¹²", "x^-12", "x**(-12)", "$x⁻¹²$"),
    (r"a_{n+1}", "aₙ₊₁", "a_(n+1)"),
    (r"x_{1}^{2}", "x₁²", r"{x_1}^2", r"{x^2}_1", "x^2_1"),
    (r"2^{3^{4}}", "2^3^4"),
    (r"e^{\sin x}", "e^sin(x)", r"\mathrm{e}^{\sin(x)}"),
    (r"\sqrt{x+1}", "√(x+1)", "sqrt(x+1)", r"$√{(x+1)}$", "$sqrt(x+1)$"),
    (r"\sqrt[3]{x}", "∛x", "cbrt(x)", r"\root 3 \of x"),
    (r"2\pi r", "2*pi*r", "2πr", r"2\cdot\pi\,r", "2·π·r"),
    (r"\pi * x", r"\pi*x", r"\pi\ast x"),
    (r"A^{*}", "A^*", r"A^\ast"),
    (r"a\le b", "a<=b", r"a\leqslant b", "a ≦ b", r"$a<=b$"),
    (r"a\ne b", "a!=b", "a≠b", r"a\not = b"),
    (r"a\notin B", r"a\not\in B", "a∉B"),
    (r"a\nmid b", r"a\not| b", r"a\not\mid b"),
    (r"a\coloneqq b", "a:=b", "a≔b"),
    (r"f\colon A\to B", r"f:A\longrightarrow B", "f: A -> B"),
    (r"p\implies q", r"p\Rightarrow q", "p => q"),
    (r"p\land\lnot q", r"p\wedge\neg q", r"p\and\neg q"),
    (r"\|x\|", r"\lVert x\rVert", "||x||", r"\left\Vert x\right\Vert", r"\norm{x}", "‖x‖"),
    (r"\big|x\big|", "abs(x)", r"\vert x\vert", r"\abs{x}"),
    (r"\lfloor x\rfloor", "floor(x)", "⌊x⌋"),
    (r"\langle a,b\rangle", r"\left<a,b\right>", r"\lang a,b\rang", r"\big<a,b\big>", "<a,b>"),
    (r"\{x\mid x>0\}", r"\left\{x\,\middle|\,x>0\right\}", r"\lbrace x|x\gt0\rbrace"),
    (r"(a)", r"\Bigl(a\Bigr)", r"\big{(}a\big{)}", r"\left( a \right)"),
    (r"\mathbb R^n", r"\R^n", "ℝⁿ", r"\mathds{R}^n", r"{\Bbb R}^n"),
    (r"\mathbf{v}", r"{\bf v}", r"\boldsymbol v", r"\bm{v}", r"\bold v", "𝐯", r"\textbf{v}"),
    (r"\mathcal{L}", r"\mathscr L", r"{\cal L}", "ℒ", math('<mi mathvariant="script">L</mi>')),
    (r"\mathfrak{I}", r"\frak I", r"{\frak I}", math('<mi mathvariant="fraktur">I</mi>')),
    (r"\mathbf{AB}", math('<mstyle mathvariant="bold"><mi>A</mi><mi>B</mi></mstyle>')),
    ("x", r"\mathit{x}", r"\mathrm x", r"\text{x}", "𝑥", r"\color{teal}{x}", r"\boxed{x}", "x."),
    (r"\varepsilon", r"\epsilon", "epsilon"),
    (r"\hat{x}", r"\widehat x", "x̂", math("<mover><mi>x</mi><mo>^</mo></mover>")),
    (r"\bar{x}", r"\overline x", "x̄", math('<menclose notation="top"><mi>x</mi></menclose>')),
    (r"\tilde{x}", r"\widetilde x", math("<mover><mi>x</mi><mo>~</mo></mover>")),
    (r"\vec{x}", r"\overrightarrow x", math("<mover><mi>x</mi><mo>&rarr;</mo></mover>")),
    (r"\dot{x}", "ẋ"),
    ("f''(x)", r"f^{\prime\prime}(x)", "f″(x)", "f’’(x)"),
    (r"{f'}^2", "$f'^2$", r"f^{\prime 2}"),
    (r"a_1,\dots,a_n", r"a_1,\cdots,a_n", "a_1,...,a_n", "a₁,…,aₙ", r"a_1,\dotsc,a_n"),
    ("1000000", r"1\,000\,000", "1{,}000{,}000", "1,000,000", math("<mn>1,000,000</mn>")),
    ("0.5", ".5", "0{,}5"),
    ("0.375", "0{,}375", "0,375", math("<mn>0,375</mn>")),
    ("2.05", "2{,}05", "2,05"),
    ("1234.567", "1234{,}567", r"1\,234{,}567", "1.234{,}567", "1{,}234.567", "1 234.567"),
    ("3.14159265", r"3.141\,592\,65", r"3{,}141\,592\,65", r"3.14159\ 265"),
    ("x_{0,100}", r"x_{0,\,100}"),
    ("[0, 100]", math("<mo>[</mo><mn>0,100</mn><mo>]</mo>"), r"[0,\,100]"),
    (
        "(1,2,3)",
        r"(1\,2\;3)",
        r"(1~2\quad3)",
        r"\begin{aligned}(1\quad2\ 3)\end{aligned}",
        math('<mo>(</mo><mn>1 2</mn><mspace width="thinmathspace"/><mn>3</mn><mo>)</mo>'),
    ),
    (r"\boldsymbol{\mathcal G}", "𝓖", math('<mi mathvariant="bold-script">G</mi>')),
    (
        "u=3v",
        r"\begin{array}{c}u=3v.\end{array}",
        math(
            "<mtable><mtr><mtd/><mtd><mi>u</mi><mo>=</mo><mn>3</mn><mi>v</mi></mtd></mtr></mtable>"
        ),
    ),
    (r"\sum_i x", r"\sum_{\substack{i}}x"),
    ("x=1,y", math('<mi>x</mi><mo>=</mo><mn>1</mn><mspace linebreak="newline"/><mi>y</mi>')),
    ("x+y", math('<mi>x</mi><mo linebreak="newline"/><mo>+</mo><mi>y</mi>')),
    (r"\log_2 n", "log_2(n)", r"\mathrm{log}_2\,n", r"\text{log}_{2}n", "$log_2 n$"),
    (r"2\sin x", "$2sinx$", r"2\operatorname{sin}\left(x\right)"),
    (r"\operatorname{lcm}(a,b)", "$lcm(a,b)$", r"\mathrm{lcm}(a,b)", r"\lcm(a,b)"),
    (r"\operatorname{Pic}(X)", r"\mathrm{Pic}(X)", r"\mathop{\rm Pic}(X)", r"\mbox{Pic}(X)"),
    (r"v_{\text{out}}", r"v_\mathrm{out}", r"v_{\rm out}", r"v_\mathit{out}"),
    (r"\lim_{x\to0}f", r"\underset{x\to 0}{\lim}f", r"\lim\nolimits_{x\to0}f"),
    (r"\operatorname*{arg\,max}_x f", r"\argmax_x f"),
    (r"\frac{dy}{dx}", r"\frac{\mathrm dy}{\mathrm{d}x}", "dy/dx", r"\dv{y}{x}"),
    (r"\int f\,dx", r"\int f\mathrm{dx}", r"\int f\operatorname{d}\!x", r"\int f\text{ d}x"),
    (r"a\equiv b\pmod n", r"a\equiv b\mod n", r"a\equiv b\ (\text{mod }n)", r"a≡b\ (mod\ n)"),
    (r"30^\circ", "30°", "30^°", math("<msup><mn>30</mn><mo>°</mo></msup>")),
    (r"\liminf_n a", r"\lim\inf_n a", r"\varliminf_n a"),
    (r"f^{(n)}", "f⁽ⁿ⁾"),
    (r"{}^{14}C", "¹⁴C", "^{14}C"),
    (r"\binom nk", r"\dbinom{n}{k}", r"\left({n\atop k}\right)"),
    (r"a\stackrel{f}{\to}b", r"a\xrightarrow{f}b", r"a\overset f\longrightarrow b"),
    (r"\begin{bmatrix}a\\b\end{bmatrix}", r"\left[\begin{array}{c}a\\b\\\end{array}\right]"),
    (r"\begin{vmatrix}a&b\end{vmatrix}", r"\left|\begin{smallmatrix}a&b\end{smallmatrix}\right|"),
    (
        r"\begin{cases}0&\text{if }x<0\\1&\text{otherwise}\end{cases}",
        r"\left\{\begin{array}{ll}0,&\mbox{if $x<0$};\\1,&\mbox{otherwise.}\end{array}\right.",
    ),
    (
        "a=b=c",
        r"\begin{align*}a&=b\\&=c.\end{align*}",
        r"\begin{eqnarray}a&=&b\nonumber\\&=&c\end{eqnarray}",
        r"\begin{equation}\label{e}\begin{split}a&=b\\[2pt]&=c\end{split}\end{equation}",
        "$a&=b=c$",
    ),
    (
        "a=b,c=d",
        r"\begin{gather}a=b,\\c=d\end{gather}",
        r"a=b\\\displaystyle c=d",
        r"a=b,\qquad c=d",
    ),
    (r"x<y", "$x &lt; y$", "$x<y % a comment\n$", r"\def\s#1#2{#1<#2}\s xy", r"x<y\ "),
    (r"\sqrt{a}+\sqrt{b}", r"\newcommand{\r}[1][a]{\sqrt{#1}}\r+\r[b]"),
    ("[a;b)", math('<mfenced open="[" separators=";"><mi>a</mi><mi>b</mi></mfenced>')),
    (r"\alpha\le1", "<m:math><m:mi>&alpha;</m:mi><!-- < --><m:mo>&#x2264;</m:mo><m:mn>1</m:mn>"),
    ("a<b", '<math alttext="b>a"> <mi> a </mi> <mo><![CDATA[<]]></mo> <mi>b</mi> </math>'),
    ("a-(b+c)", math(apply("minus", "a", apply("plus", "b", "c")))),
    ("a-b", math(apply("plus", "a", apply("minus", "b")))),
    ("2*3*(a+b)", math(apply("times", "2", "3", apply("plus", "a", "b")))),
    ("(a*b)^2", math(apply("power", apply("times", "a", "b"), "2"))),
    ("1/n!", math(apply("divide", "1", apply("factorial", "n")))),
    (r"|x|\le\pi", math(apply("leq", apply("abs", "x"), "<pi/>"))),
    (r"\sqrt[3]x", math(apply("root", "<degree><cn>3</cn></degree>", "x"))),
    (r"\log_2 x", math(apply("log", "<logbase><cn>2</cn></logbase>", "x"))),
    (r"\sum_{x=0}^n x", math(apply("sum", X, BOUNDS, "x"))),
    (r"\int_0^n\cos x\,dx", math(apply("int", X, BOUNDS, apply("cos", "x")))),
    (r"\frac{dy}{dx}", math(apply("diff", X, "y"))),
    ("f(x,y)", math("<apply><ci>f</ci><ci>x</ci><ci>y</ci></apply>")),
    ("x+1", math('<apply><csymbol cd="arith1">plus</csymbol><ci>x</ci><cn>1</cn></apply>')),
    (r"\operatorname{mean}(x)", math(apply("mean", "x"))),
    (r"\operatorname{novel}(x,\sin)", math(apply("novel", "x", "<sin/>"))),
    (r"\operatorname{rad}(x)", math('<apply><csymbol definitionURL="a#rad"/><ci>x</ci></apply>')),
    (r"\operatorname{moment}^3(x)", math(apply("moment", "<degree><cn>3</cn></degree>", "x"))),
    (r"\bigcup_{x=0}^n A", math(apply("union", X, BOUNDS, "A"))),
    (r"\max_{x>0}(y)", math(apply("max", X, POSITIVE, "y"))),
    (r"\sum_{x=0,x>0}^n y", math(apply("sum", X, BOUNDS, POSITIVE, "y"))),
    (r"\{|x|\mid x>0\}", math(f"<set>{X}{POSITIVE}{apply('abs', 'x')}</set>")),
    (r"x\mapsto\sin x", math(f"<lambda>{X}{apply('sin', 'x')}</lambda>")),
    ("101_2", math('<cn base="2">101</cn>')),
    ("1/2", math('<cn type="rational">1<sep/>2</cn>')),
    (r"\pmatrix{1&x}", math("<matrix><matrixrow><cn>1</cn><ci>x</ci></matrixrow></matrix>")),
]

DIFFERENT = [
    ("x", r"\mathbf x", r"\mathbb x", r"\mathcal x", r"\mathfrak x", r"\mathsf x", r"\mathtt x"),
    ("x", r"\hat x", r"\bar x", r"\tilde x", r"\vec x", r"\dot x", r"\ddot x", r"\underline x"),
    ("(a)", "[a]", r"\{a\}", "|a|", r"\|a\|", "(a]", "(a", "a)", "a"),
    ("ab", "ba", "$a*b$", r"a\times b", r"a\circ b", "a_b", "a^b", "{}^ba", "a,b"),
    ("23", r"2\cdot3", "2.3", "2,3"),
    ("(123)", r"(1\ 2\ 3)", r"(1\cdot2\cdot3)", "(12 3)"),
    ("1", r"\mathbb1"),
    ("=x", "x=", "x"),
    ("a-b+c", "a-(b+c)", r"a\pm b+c"),
    (r"\sin x^2", r"\sin^2x", r"\sin(x)^2"),
    (r"\begin{matrix}a&b\end{matrix}", r"\begin{matrix}a\\b\end{matrix}"),
]


@pytest.mark.parametrize("pair", PAIRS, ids=lambda pair: pair["a"])
def test_labelled_pairs(pair):
    a, b = read(pair["a"]), read(pair["b"])
    found = {"identical": a.code == b.code, "same_form": form(a.tree) == form(b.tree)}
    assert {**pair, **{name: found[name] for name in found if name in pair}} == pair


@pytest.mark.parametrize("spellings", IDENTICAL, ids=lambda spellings: spellings[0])
def test_spellings_are_identical(spellings):
    formulas = [read(text) for text in spellings]
    assert [formula.tree for formula in formulas] == [formulas[0].tree] * len(formulas)
    assert all(formula.parsed for formula in formulas)


@pytest.mark.parametrize("texts", DIFFERENT, ids=lambda texts: texts[1])
def test_meanings_stay_apart(texts):
    assert len({read(text).code for text in texts}) == len(texts)


@pytest.mark.parametrize(
    ("a", "b", "same"),
    [
        (r"\alpha x^2", r"\mathbf{M} y^{10}", True),
        ("e^x", "a^x", False),
        ("e+x", "a+x", True),
        (r"\pi r", "a r", False),
        (r"\int x\,dx", r"\int x\,ax", False),
        ("c+d", "a+b", True),
        ("x+1", "x+y", False),
    ],
)
def test_form(a, b, same):
    assert (form(read(a).tree) == form(read(b).tree)) is same


@pytest.mark.parametrize(
    ("plain", "latex"),
    [
        ("log2(8)+log10(x)", r"\log_2 8+\log_{10}x"),
        ("2^log2(n)", r"2^{\log_2 n}"),
        ("6.02e23", r"6.02\times10^{23}"),
        ("x=2.5E-03", r"x=2.5\times10^{-3}"),
        ("1/2e+03", r"\frac1{2\times10^3}"),
        ("2e3^2", r"(2\times10^3)^2"),
        ("sqrt 1e4+a÷.5e3", r"\sqrt{1\times10^4}+a\div(0.5\times10^3)"),
        ("v-2e + 2=nlog2(n)", r"v-2e+2=n\log_2 n"),
        ("3e-4+7e+2", r"3\times10^{-4}+7\times10^2"),
        ("(-b +- sqrt(d))/(2a)", r"\frac{-b\pm\sqrt d}{2a}"),
        ("f^+-f^-", "f^{+}-f^{-}"),
        ("W^+-", "W^{+-}"),
        ("u^-+u^+", "u^{-}+u^{+}"),
        ("x_+-x_-", "x_{+}-x_{-}"),
        ("a-+b+ -c", r"a\mp b+-c"),
        ("-b+-sqrt{d}+W^{+-}", r"-b\pm\sqrt d+W^{+-}"),
        ("(1 2 3)", r"(1\ 2\ 3)"),
        ("25 000+1 1/2+2 3^n", r"25000+1\frac12+2\cdot3^n"),
        ("log2 8", r"\log_2 8"),
        ("sqrt{9+x}-sin{x+y}", r"\sqrt{9+x}-\sin(x+y)"),
        ("sum_{n=1}^{oo} V_{int}e^{i pi}", r"\sum_{n=1}^\infty V_{int}e^{i\pi}"),
        ("lim_{x->0} x", r"\lim_{x\to0}x"),
        (r"\sqrt(1-\mu)", r"\sqrt{1-\mu}"),
        ("n!=n(n-1)!", "n!=n(n-1)!"),
        ("5!=120", "5!=120"),
        ("k!=0, k!=m", r"k\ne0,k\ne m"),
        ("z z*=a*b", "zz^*=ab"),
        ("y-1/2 mv^2+x^-1/2 y", r"y-\frac12mv^2+\frac{x^{-1}}{2y}"),
        ("E=mc2+sin2x", r"E=mc^2+\sin2x"),
        ("m1 m2", "m_1m_2"),
        ("3x4", "3x4"),
        ("2sinxcosx+tg x", r"2\sin x\cos x+\tan x"),
        ("√x²+√(y)²", r"\sqrt{x^2}+\sqrt{y}^2"),
        ("|<x,y>|", r"|\langle x,y\rangle|"),
        (r"Σ_{n=1}^9 \Sigma_n", r"\sum_{n=1}^9\Sigma_n"),
        (r"QK^\top+A^\mathsf{T}", "QK^T+A^T"),
        ("2e^3+2e-3x+2e - 1", "2e^3+2e-3x+2e-1"),
    ],
)
def test_what_people_type_is_read_as_they_mean_it(plain, latex):
    assert read(plain).code == read(f"${latex}$").code


def test_on_a_calculator_a_power_after_a_bracket_is_that_of_the_function():
    assert mathgrep.compare("sin(2x+1)^2+cos(2x+1)^2", "1").equivalent is True
    assert mathgrep.compare("ln(x+1)^2", "2ln(x+1)").equivalent is False


def test_text_without_serifs_keeps_its_letters():
    assert read(r"v^{\textsf{T}}").code == read(r"v^{\mathsf{T}}").code
    assert read(r"\textsf{NP}").code != read(r"\textsf{SAT}").code
