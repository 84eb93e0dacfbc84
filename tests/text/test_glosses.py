import pytest

from mathgrep.formula import parse
from mathgrep.text import glosses
from mathgrep.text.descriptions import Description
from mathgrep.text.glosses import REACH
from mathgrep.text.graph import subject

USE = "x^2+7"


def environment(name: str, text: str) -> str:
    return f"\\begin{{{name}}}\n{text}\n\\end{{{name}}}\n\n"


@pytest.fixture
def hit(index, write):
    """Indexes a LaTeX document, and returns the hit of one of its formulas."""

    def found(text, source=USE):
        index.add(write("a.tex", text))
        return next(one for one in index.search(f"${source}$", k=20) if one.source == source)

    return found


@pytest.mark.parametrize(
    ("text", "source", "gloss"),
    [
        ("Let $q$ be an odd prime.", "q", "odd prime"),
        ("Here $c$ is the speed of light.", "c", "speed of light"),
        ("Here $y=ax+b$ is the regression line.", "y=ax+b", "regression line"),
        ("Let $q$ be odd.", "q", None),
        ("Here $v$ is a constant known as the viscosity.", "v", None),
        ("There is a unique $q$ with this property.", "q", None),
        ("Let $E$ be an expression.", "E", None),
        ("Choose the same point $p$ again.", "p", None),
        ("Consider the two vectors $u$ and $v$.", "u", None),
        ("Consider the constant $-2$.", "-2", None),
    ],
)
def test_only_a_noun_phrase_that_stands_alone_is_shown(hit, text, source, gloss):
    found = hit(text, source)
    assert found.gloss == gloss
    assert found.descriptions


@pytest.mark.parametrize(
    ("definition", "use", "symbols"),
    [
        ("Let $x$ be the mass.", USE, {"x": "mass"}),
        ("Let $x=ab$ be the area.", USE, {"x": "area"}),
        (r"Let $x\in G$ be a generator.", USE, {"x": "generator"}),
        ("Let $f(t)$ be the density.", "2f(t)+1", {"f(t)": "density"}),
        (r"Let $\Delta t$ be the time step.", r"v\Delta t+1", {r"\Delta t": "time step"}),
        ("Let $x_i$ be a sample.", "x_j+1", {"x_i": "sample"}),
        (r"Use the quadratic formula $x=\frac{-b+\sqrt{D}}{2a}$.", USE, {}),
        ("Consider the vertical asymptote $x=2$.", USE, {}),
        (r"Let $2\pi$ be the period.", r"2\pi+x", {}),
        ("Let $a+b$ be the width.", r"\sqrt{a+b}", {}),
        ("Let $x_0$ be the origin.", "x_j+1", {}),
        ("Let $x$ be the mass.", r"x_1+\hat{x}+x'", {}),
        ("Let $x$ be the mass. Let $x$ be odd.", USE, {}),
    ],
)
def test_the_legend_has_symbols_that_were_named(hit, definition, use, symbols):
    assert hit(f"{definition} Then ${use}$ grows.", use).symbols == symbols


LET, THEN = "Let $x$ be the mass.\n\n", f"Then ${USE}$ grows.\n\n"


@pytest.mark.parametrize(
    ("text", "holds"),
    [
        (LET + THEN, True),
        (f"We have $${USE}$$ where $x$ is the mass.", True),
        (LET + environment("theorem", THEN), True),
        (environment("theorem", LET) + environment("proof", THEN), True),
        (environment("exercise", LET + THEN), True),
        (THEN + LET, False),
        (LET + "Time passes.\n\n" * REACH + THEN, False),
        (LET + "\\section{Waves}\n\n" + THEN, False),
        (LET + environment("exercise", THEN), False),
        (environment("exercise", LET) + environment("exercise", THEN), False),
        (environment("example", LET) + THEN, False),
        (
            environment("lemma", LET) + environment("lemma", "So.") + environment("proof", THEN),
            False,
        ),
    ],
)
def test_a_definition_holds_within_its_scope(hit, text, holds):
    assert hit(text).symbols == ({"x": "mass"} if holds else {})


def test_a_description_that_is_not_shown_still_finds_the_formula(index, write):
    text = "Let $q$ be odd.\n\n" + "Time passes. " * 10 + "\n\n# Later\n\nThen $q^2+1$ grows."
    index.add(write("a.md", text))
    hits = index.search("odd", by="formula")
    assert [(one.source, one.gloss, one.symbols) for one in hits] == [
        ("q", None, {}),
        ("q^2+1", None, {}),
    ]
    assert "glossary" not in hits._repr_html_().rpartition("</style>")[2]


def test_a_word_that_is_also_the_label_of_a_branch_is_its_own_subject():
    tree = parse(r"\text{relations}").tree
    assert subject(tree) is tree


@pytest.mark.parametrize("latex", ["2", "-2", r"-\frac{1}{2}"])
def test_a_number_gets_no_gloss_whatever_its_sign(latex):
    assert glosses.gloss(parse(latex), [Description("slope", "slope")]) is None
