"""A paper in the style of the AMS has small capitals, run-in headings and drawn ends of proofs."""

from pathlib import Path

import pytest

from mathgrep.documents.readers import pdf
from mathgrep.formula import parse

PATH = Path(__file__).with_name("samples") / "paper.pdf"


@pytest.fixture(scope="module")
def paper():
    (document,) = pdf.read(PATH, PATH.parent).documents
    return document


def words_of(passage):
    return "".join(part for part in passage.parts if isinstance(part, str))


def openings(paper, kind):
    return [words_of(one).split()[0] for one in paper.passages if one.kind == kind]


@pytest.mark.parametrize(
    "latex",
    [
        r"f(n) \le 2^n \text{ for } n > 3",
        "g(n) = 0",
        "n < 0",
        r"\bar{x_i} + 1",
        r"\bar{x}_i + \hat{A}_i",
        r"v = \mathrm{km}/\mathrm{min}",
        r"\mathbf{K}",
        r"a_n = 1 \quad\text{and}\quad b_n = 2",
        r"x^n = \underbrace{x \cdots x}_{n \text{ factors}}",
        r"\operatorname{cl}_X M",
        r"\left\{{n \atop k}\right\} \le k^n",
        r"v = \begin{pmatrix} a & -b & c \end{pmatrix}",
        r"y = \underbrace{\frac{b-a}{n}}_{\text{the width of one step}} + 1",
        r"\int f(x) \ \mathrm{d}x",
    ],
)
def test_a_formula_is_read_whole(paper, latex):
    assert parse(latex).code in {parse(math.source).code for _, math in paper.formulas()}


def test_cases_of_three_columns_are_an_array_since_latex_allows_cases_only_two(paper):
    (source,) = [math.source for _, math in paper.formulas() if math.source.startswith("s =")]
    assert source.startswith(r"s = \left\{ \begin{array}{lll} 1 &")


def test_headings_make_the_sections_and_the_title_makes_none(paper):
    assert paper.title == "COUNTING PARTITIONS"
    headings = [one.blocks[-1] for one in paper.passages if one.kind == "heading"]
    assert [(one.number, one.name) for one in headings[1:]] == [
        ("1", "Bounds"),
        ("1.1", "Small cases"),
        ("2", "Braces"),
    ]
    (first,) = [one for one in paper.passages if words_of(one).startswith("We count")]
    assert first.section == ("Bounds", "Small cases")


def test_a_theorem_lasts_as_long_as_its_italics(paper):
    assert openings(paper, "theorem") == ["Theorem", "Moreover,"]


def test_a_title_on_its_own_line_is_one_passage_with_its_statement(paper):
    (example,) = [one for one in paper.passages if one.kind == "example"]
    assert example.blocks[-1].name == "Pairs"
    assert words_of(example) == "Example 2 (Pairs) A set of two things has two partitions."


def test_a_proof_lasts_up_to_its_drawn_square(paper):
    assert openings(paper, "proof") == ["Proof.", "Then"]


def test_a_sentence_goes_on_past_the_footnotes_and_the_running_head(paper):
    texts = [words_of(one) for one in paper.passages]
    (at,) = [at for at, text in enumerate(texts) if "the name of Stirling, who" in text]
    assert texts[at + 1 : at + 3] == ["The first note is short.", "The second note is short too."]
    assert sum("WRITER" in text for text in texts) == 1


def test_an_ordinal_is_a_word(paper):
    assert any("the 2nd edition" in words_of(one) for one in paper.passages)


def test_numbers_in_columns_are_a_table_even_without_rules(paper):
    assert [one.kind for one in paper.passages[-2:]] == ["table", "table"]
    assert not any("quad 0" in math.source for _, math in paper.formulas())
