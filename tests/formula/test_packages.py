"""A package's command gives the tree of what one would write without the package."""

import pytest

from mathgrep.formula import parse

SQUARE = r"\begin{matrix} A & B \\ C & D \end{matrix}"

SPELLINGS = [
    (r"\dv{f}{x}", r"\frac{df}{dx}"),
    (r"\dv[2]{f}{x}", r"\frac{d^2f}{dx^2}"),
    (r"\dv{x} f", r"\frac{d}{dx} f"),
    (r"\pdv*{f}{x}{y}", r"\frac{\partial^2 f}{\partial x\partial y}"),
    (r"\int f \dd[3]{x}", r"\int f\,d^3x"),
    (r"\qty(a+b)\qty[c]\qty{d}", r"(a+b)[c]\{d\}"),
    (r"\abs*{x}+\norm[\big]{y}", r"|x|+\|y\|"),
    (r"\braket{a}{b}", r"\langle a|b\rangle"),
    (r"\braket{a|b}", r"\langle a|b\rangle"),
    (r"\ev{H}{\psi}", r"\langle\psi|H|\psi\rangle"),
    (r"\mqty(a & f(b) \\ c & d)", r"\begin{pmatrix}a & f(b) \\ c & d\end{pmatrix}"),
    (r"\curl\vb{E}", r"\nabla\times\bm E"),
    (r"\SI{9.8}{\metre\per\second\squared}", r"9.8\,\mathrm{m}\,\mathrm{s}^{-2}"),
    (r"\qty[mode=text]{3e8}{\kilo\metre}", r"3\times10^{8}\,\mathrm{km}"),
    (r"\si{kg.m/s^2}", r"\mathrm{kg}\,\mathrm{m}/\mathrm{s}^2"),
    (r"\unit{\square\cm}", r"\mathrm{cm}^2"),
    (r"\SI{5}{\percent}", r"5\%"),
    (r"\num{1,5e-3}", r"1.5\times 10^{-3}"),
    (r"\ang{30}", r"30^\circ"),
    (r"\ang A", r"\angle A"),
    (r"\ce{2H2 + O2 -> 2H2O}", r"2\mathrm{H}_2+\mathrm{O}_2\to 2\mathrm{H}_2\mathrm{O}"),
    (r"\ce{SO4^2- + Na+}", r"\mathrm{SO}_4^{2-}+\mathrm{Na}^+"),
    (r"\ce{A <=>[$k$] B}", r"A\xrightleftharpoons{k}B"),
    (r"\xymatrix@C=1em{A\ar[r]^-{f}\ar@{-->}[d]_g & B\ar@/^/[d]|\hole \\ C & *+[F]{D}}", SQUARE),
    (r"\xymatrix{A\ar@<1ex>[r]^\mathrm{id} & B \\ C\rtwocell^f_g{t} & D}", SQUARE),
    (r'\begin{tikzcd}[sep=1em]A\arrow[r,"{[f]}"] & B\dar{g} \\ C & D\end{tikzcd}', SQUARE),
    (r"\begin{CD}A @>f>> B \\ @VV{V}V @| \\ C @= D\end{CD}", SQUARE),
    (r"A\buildrel f\over\to B", r"A\overset{f}{\to}B"),
    (r"p\mathbin{\raisebox{1pt}{$\cdot$}}q", r"p\cdot q"),
    (r"\inferrule*[right=R]{A}{B}", r"\frac{\substack{A}}{B}"),
    (r"a=b \tag{by $x_{i^{2}}$}\qedhere", "a=b"),
    (r"a=b \eqno(1)", "a=b"),
    (r"a &= b", "a=b"),
    (r"x \text{ for \emph{all} $y_{i^{2}}$}", r"x\text{ for all }y_{i^2}"),
    (r"\newcommand\dv{v}\dv", "v"),
]


@pytest.mark.parametrize(("written", "plain"), SPELLINGS)
def test_a_package_changes_only_the_spelling(written, plain):
    formula = parse(written)
    assert formula.parsed
    assert formula.code == parse(plain).code


@pytest.mark.parametrize("source", [r"\dv{f}{x}", r"\ce{H2O}", r"\xymatrix{A\ar[r] & B}"])
def test_what_needs_a_package_is_printed_without_it(source):
    printed = parse(source).latex
    assert printed != source
    assert parse(printed).code == parse(source).code


def test_no_definition_is_left_for_the_converter():
    assert not parse(r"\let\a\relax\csname\endcsname def\x{\x}\x").parsed
