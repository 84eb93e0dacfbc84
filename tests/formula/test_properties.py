"""What holds for every formula."""

import re
from xml.etree import ElementTree

from hypothesis import given, settings
from hypothesis import strategies as st

from mathgrep.formula import Kind, form, parse, parse_all, to_latex

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=300)


def scraps(text):
    return text.split()


LEAVES = scraps(r"p q x y 1 20 0.5 \alpha \pi \infty \mathbb{R} \text{rate} \dots")
TEMPLATES = scraps(
    r"""@+@ @-@ -@ @\cdot@ @\,@ @=@ @\le@ @,@ @/@ @\to@ @\cup@ (@) [@) \{@\} (|@|) (@)! (@)'
    \frac{@}{@} \binom{@}{@} \sqrt{@} \sqrt[n]{@} (@)^{@} x_{@} \hat{@} \underline{@}
    \sin(@) \operatorname{Pic}(@) \sum_{@}^{@}@ \int@\,dt \lim_{@}@ \forall@ @\pmod{@}
    \begin{pmatrix}@&@\\@&@\end{pmatrix} \begin{cases}@&@\end{cases}"""
)
ELEMENTS = scraps(
    """mrow msub msubsup mover mfrac mroot mtable mtr mtd mfenced mmultiscripts mprescripts
    apply plus minus power int diff bvar degree cn csymbol set piece"""
)
SCRAPS = {
    "latex": scraps(
        r"""{ } ( ) [ ] | ^ _ ' & \\ $ % # ? ?a . , = - / d e 1 x ² √ \ \frac \sqrt \left \right
    \not \text \sin \int \forall \foo \def \over \begin{align} \end{align} \begin{cases}
    \end{cases} \qvar{a} \text{if} \langle \rangle"""
    ),
    "plain": scraps("( ) ^ _ * ** / - | , ! = < > ? x 10 sqrt abs sin pi mod ²"),
    "mathml": [
        *scraps("<mi>x</mi> <mo>(</mo> <mo>|</mo> <mo>′</mo> <mn>1</mn> <mo>=</mo> </a> < & x"),
        *[f"<{name}{end}>" for name in ELEMENTS for end in ("", "/")],
    ],
}


def fill(template, parts):
    return "".join(map("{} {} ".format, template.split("@"), [*parts[: template.count("@")], ""]))


formulas = st.recursive(
    st.sampled_from(LEAVES),
    lambda parts: st.builds(fill, st.sampled_from(TEMPLATES), st.tuples(*[parts] * 4)),
    max_leaves=30,
)


@st.composite
def rubbish(draw):
    notation = draw(st.sampled_from(sorted(SCRAPS)))
    piece = st.sampled_from(SCRAPS[notation])
    return "".join(draw(st.lists(piece | piece | st.characters(), max_size=25))), notation


def walk(node):
    yield node
    for child in node.children:
        yield from walk(child)


@seeded
@given(rubbish(), st.booleans())
def test_any_input_gives_a_sound_formula(source, wildcards):
    formula = parse(*source, wildcards=wildcards)
    for node in walk(formula.tree):
        assert not re.search("[\0-\x1f]", node.label)
        assert node.kind >= Kind.FIXED or not node.children
    assert ElementTree.fromstring(formula.mathml).tag.endswith("math")
    assert isinstance(formula.latex, str)
    assert formula.parsed or formula.repairs


@seeded
@given(formulas)
def test_printing_and_parsing_again_gives_the_same_tree(latex):
    formula = parse(latex)
    assert formula.parsed
    assert parse(to_latex(formula.layout)).tree == formula.tree
    assert parse(formula.mathml, "mathml").tree == formula.tree


@seeded
@given(formulas, st.permutations(["u", "v", r"\beta", r"\mathbf{A}"]))
def test_renaming_keeps_the_form(latex, names):
    renaming = dict(zip("pqxy", names, strict=True))
    renamed = re.sub(r"\b[pqxy](?![a-z])", lambda letter: renaming[letter[0]], latex)
    assert form(parse(renamed.replace("20", "7")).tree) == form(parse(latex).tree)


@seeded
@given(formulas)
def test_a_part_has_the_tree_that_it_has_alone(latex):
    assert parse(rf"y=\sqrt{{{latex}}}").tree.children[1].children == (parse(latex).tree,)


def test_formulas_are_parsed_together_as_they_are_alone():
    sources = [
        ("x^2", "latex"),
        ("{" * 500, "latex"),
        ("<math><mi>y</mi></math>", "mathml"),
        ("", "latex"),
        (r"\frac{a", "latex"),
        ("sqrt(x)", "plain"),
    ]
    together = parse_all(sources)
    assert together == [parse(*source) for source in sources]
    assert [formula.parsed for formula in together] == [True, False, True, True, True, True]
