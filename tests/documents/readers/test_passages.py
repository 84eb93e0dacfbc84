"""What every reader gets: macros that hold through a document, and alignments row by row."""

import pytest

from mathgrep.documents.document import Document, Math
from mathgrep.documents.readers.passages import Passages


def formulas(*sources, definitions=""):
    passages = Passages()
    passages.define(definitions)
    for source in sources:
        passages.latex(source, 1)
    return [math for _, math in Document(passages.finish()).formulas()]


EXPANSIONS = [
    (r"\newcommand{\R}{\mathbb{R}}", r"\R^n \Rightarrow", r"\mathbb{R}^n \Rightarrow"),
    (r"\newcommand*\f[2][n]{#2_#1}", r"\f{a}+\f[k]b", "a_n+b_k"),
    (r"\newcommand\a{x}\providecommand\a{y}\providecommand\b{z}", r"\a\b", "xz"),
    (r"\def\pair(#1,#2){#2-#1}", r"\pair({a,b},c)", "c-{a,b}"),
    (r"\def\f#1{\alpha#1}", r"\f x", r"\alpha x"),
    (r"\def\a{x}\let\b=\a\def\a{y}", r"\a\b", "yx"),
    (r"\let\old\sqrt\renewcommand\sqrt[1]{\old{#1\,}}", r"\sqrt2", r"\sqrt{2\,}"),
    (r"\DeclareMathOperator*{\argmax}{arg\,max}", r"\argmax_x", r"\operatorname*{arg\,max}_x"),
    (r"\DeclarePairedDelimiter\abs{|}{|}", r"\abs*{a}\abs[\big]{b}", "|a||b|"),
    (r"\DeclarePairedDelimiterX\ip[2]{(}{)}{#1\delimsize|#2}", r"\ip*{a}{b}", "(a|b)"),
    (r"\NewDocumentCommand\f{s O{1} m}{\IfBooleanT{#1}{-}#3^#2}", r"\f*{a}\f[2]b", "-a^1b^2"),
    (r"\NewDocumentCommand\f{o}{f\IfNoValueF{#1}{_#1}}", r"\f+\f[i]", "f+f_i"),
    (r"\NewDocumentCommand\f{e{_} r()}{#1:#2}", r"\f_i(g(x))", "i:g(x)"),
    (r"\newenvironment{v}{\begin{bmatrix}}{\end{bmatrix}}", r"\begin{v}a\end{v}",
     r"\begin{bmatrix}a\end{bmatrix}"),
    (r"\def\f{\@ifnextchar\bgroup\g{f}}\def\g#1{g#1}", r"\f{x}+\f", "gx+f"),
    (r"\def\f#1{\if\relax\detokenize{#1}\relax 0\else(#1)\fi}", r"\f{}+\f{x}", "0+(x)"),
    (r"\def\N{\ensuremath{N}\xspace}", r"\N", "N"),
    (r"\def\make#1{\def#1##1{##1!}}", r"\make\f\f n", "n!"),
    (r"\expandafter\def\csname a\endcsname{x}", r"\a", "x"),
    (r"\def\s{a+b}", r"\frac1\s+\bar\s", r"\frac1{a+b}+\bar{a+b}"),
    ("\\def\\a{x}% \\def\\a{y}\n", r"\a", "x"),
]  # fmt: skip


@pytest.mark.parametrize(("definitions", "source", "expanded"), EXPANSIONS)
def test_macros_are_expanded_beside_the_source(definitions, source, expanded):
    assert formulas(source, definitions=definitions) == [Math(source, "latex", 1, expanded)]


def test_a_definition_is_no_formula_and_holds_from_there_on():
    found = formulas(r"\a", r"\def\a{x}", r"\a", r"\beta")
    assert [math.expanded for math in found] == [None, "x", None]


def test_a_macro_that_draws_its_sign_keeps_its_name():
    assert formulas(r"\vec x", definitions=r'\def\vec{\mathaccent"17E}')[0].expanded is None


DOUBLING = "".join(rf"\def\{'a' * n}{{\{'a' * (n + 1)}\{'a' * (n + 1)}}}" for n in range(1, 60))


@pytest.mark.parametrize("runaway", [r"\def\a{\a}", r"\def\a#1{\a{#1#1}}", DOUBLING])
def test_a_runaway_macro_is_left_as_written_and_spares_the_others(runaway):
    found = formulas(r"\a x", r"\b", definitions=runaway + r"\def\b{y}")
    assert [(math.source, math.expanded) for math in found] == [(r"\a x", None), (r"\b", "y")]


ROWS = [
    ("\\begin{align*}\na &= b \\\\[2pt]\n &= c \\label{c}\\\\\n\\end{align*}",
     [(2, "a &= b"), (3, "&= c")]),
    (r"\begin{alignat}{2}a\\b\end{alignat}", [(1, "a"), (1, "b")]),
    ("\\begin{equation}\\label{e}\n\\begin{split}a\\\\\nb\\end{split}.\\end{equation}",
     [(2, "a"), (3, "b")]),
    (r"\begin{gather}\begin{cases}a\\b\end{cases}\\x_{\substack{i\\j}}\end{gather}",
     [(1, r"\begin{cases}a\\b\end{cases}"), (1, r"x_{\substack{i\\j}}")]),
    (r"\begin{aligned}a\\b\end{aligned}=c", [(1, r"\begin{aligned}a\\b\end{aligned}=c")]),
    (r"\begin{multline}a\\+b\end{multline}", [(1, r"a\\+b")]),
    ("\n\n x\n", [(3, "x")]),
]  # fmt: skip


@pytest.mark.parametrize(("source", "rows"), ROWS)
def test_each_row_is_a_formula_at_its_own_line(source, rows):
    assert [(math.line, math.source) for math in formulas(source)] == rows


def test_runs_of_white_space_become_one_space():
    passages = Passages()
    passages.prose("a \n\tb  $x$\n c", 1)
    assert passages.finish()[0].parts == ("a b ", Math("x", line=2), " c")
