"""The shape of the tree. `[label child …]` is a branch, and a missing operand is a blank."""

import pytest

from mathgrep.formula import Kind, is_known_name, parse, read, to_latex

TREES = {
    "a-b+c": "[+ a [− b] c]",
    r"-2ab\pm c": "[+ [− [· 2 a b]] [± c]]",
    r"a\cdot -b": "[· a [− b]]",
    "f(x+y)": "[· f [() [+ x y]]]",
    r"a/b\cdot c": "[· [/ a b] c]",
    "(a+b)^2": "[^ [() [+ a b]] 2]",
    "x_i^2": "[^ [_ x i] 2]",
    r"x\in]0,1[^n": "[∈ x [^ [][ [, 0 1]] n]]",
    r"[0,\infty[\cup]a;b]": "[∪ [[[ [, 0 ∞]] []] [; a b]]]",
    r"[x,f[\cdot]]": "[[] [, x [· f [[] ⋅]]]]",
    "[a,b[-1]]": "[[] [, a [· b [[] [− 1]]]]]",
    r"D[a\|\cdot],c[d]": "[, [· D [[] [‖ a ⋅]]] [· c [[] d]]]",
    r"3\times10^8 m": "[· [× 3 [^ 10 8]] m]",
    r"1/2\times10^3": "[× [/ 1 2] [^ 10 3]]",
    r"q\vec v\times\mathbf B": "[· q [× [vec v] 𝐁]]",
    r"2x\times3y": "[× [· 2 x] [· 3 y]]",
    r"\nabla\times\mathbf A(x)": "[× ∇ [· 𝐀 [() x]]]",
    "n!!": "[! [! n]]",
    r"{}_6^{14}C": "[pre^ [pre_ C 6] 14]",
    "R^a{}_b": "[^ [_ R b] a]",
    r"f:A\times B\to C": "[: f [→ [× A B] C]]",
    r"a<b<c": "[< a b c]",
    r"0<x\le y=z": "[relations [< 0 x] [≤ x y] [= y z]]",
    r"p\land q\implies x\in A\cup B": "[⇒ [∧ p q] [∈ x [∪ A B]]]",
    r"\forall x\in A\ \exists y": "[, [∀ [∈ x A]] [∃ y]]",
    r"x=1\text{ and }y=2": '[, [= x 1] [clause "and" [= y 2]]]',
    r"a\equiv b\pmod n": "[≡ a [mod b n]]",
    r"A\otimes_R B": "[_ [⊗ A B] R]",
    "=x": "[=  x]",
    r"f(\cdot,x)": "[· f [() [, ⋅ x]]]",
    "A^+": "[^ A +]",
    r"\sin 2x\cos x": "[· [call sin [· 2 x]] [call cos x]]",
    r"\log_2\log n": "[call [_ log 2] [call log n]]",
    r"\sin(x)^2": "[^ [call sin x] 2]",
    r"\sum_i a_ib+c": "[+ [call [_ ∑ i] [· [_ a i] b]] c]",
    r"\int\sin x\,dx": "[call ∫ [· [call sin x] d x]]",
    r"r\cos\theta\,d\theta": "[· r [call cos θ] d θ]",
    r"\sin x\frac{dx}{dt}": "[· [call sin x] [/ [· d x] [· d t]]]",
    r"\sin kd": "[call sin [· k d]]",
    r"\max(a,b)c": "[· [call max [, a b]] c]",
    "|x|+|y|": "[+ [|| x] [|| y]]",
    "||x|-|y||": "[|| [+ [|| x] [− [|| y]]]]",
    "P(X=1|Y)": "[· P [() [| [= X 1] Y]]]",
    r"\{x||x|<1\}": "[{} [| x [< [|| x] 1]]]",
    r"a|b\implies a|c": "[⇒ [| a b] [| a c]]",
    r"\langle a|H|b\rangle": "[⟨⟩ [| a H b]]",
    r"|a\rangle\langle b|": "[· [|⟩ a] [⟨| b]]",
    r"\left.f\right|_A": "[_ [| f] A]",
    "x=(a+b": "[= x [( [+ a b]]]",
    "a+b)=c": "[= [) [+ a b]] c]",
    "f()": "[· f [()]]",
    r"\begin{cases}1&x\\0\end{cases}": "[{ [table [row 1 x] [row 0]]]",
}

PATTERNS = {
    "?a^2+?b": "[+ [^ ?a 2] ?b]",
    r"\qvar{*1*}_i": "[_ ?*1* i]",
    r"\frac{?}{2}=?": "[= [/ ? 2] ?]",
    r"\sin?": "[call sin ?]",
    r"f\circ g=g\circ f?": "[= [∘ f g] [∘ g f]]",
    r"\text{rate \qvar{r}}": '[· "rate" ?r]',
}


@pytest.mark.parametrize(("latex", "tree"), TREES.items())
def test_tree(latex, tree):
    formula = parse(latex)
    assert (repr(formula.tree), formula.parsed) == (tree, True)


@pytest.mark.parametrize(("latex", "tree"), PATTERNS.items())
def test_wildcards(latex, tree):
    pattern = parse(latex, wildcards=True)
    assert repr(pattern.tree) == tree
    assert parse(to_latex(pattern.layout), wildcards=True).tree == pattern.tree


def test_wildcards_in_plain_notation():
    assert repr(read("sqrt(?a)*? = 2^?b", wildcards=True).tree) == "[= [· [√ ?a] ?] [^ 2 ?b]]"


def test_a_question_mark_is_a_sign_unless_wildcards_are_asked_for():
    assert [leaf.kind for leaf in parse("?a").tree.children] == [Kind.SYMBOL, Kind.VARIABLE]


def test_code():
    assert parse("x+2").code == b"\x09+\x01x\x022\x00"


@pytest.mark.parametrize("latex", ["", "  ", r"\quad\,", "{}", r"\label{a}"])
def test_an_empty_formula_has_no_code(latex):
    assert (parse(latex).code, parse(latex).parsed) == (b"", True)


def test_nodes_know_their_part_of_the_layout():
    left, right = parse(r"2\sin(x)-\frac{a}{b+1}=y^2").tree.children
    parts = [left, right, *left.children, left.children[1].children[0].children[1]]
    assert [to_latex(part.layout) for part in parts] == [
        r"2\sin(x)-\frac{a}{b+1}",
        "y^2",
        r"2\sin(x)",
        r"-\frac{a}{b+1}",
        "b+1",
    ]


def test_known_names():
    words = ["sin", "sqrt", "abs", "pi", "Gamma", "variance", "x"]
    assert list(filter(is_known_name, words)) == words[:5]
