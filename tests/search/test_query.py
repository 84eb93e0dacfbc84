import re
from functools import partial

import pytest

import mathgrep
from mathgrep import Error
from mathgrep.formula import parse
from mathgrep.search.query import LONGEST_QUERY, read_query


@pytest.mark.parametrize(
    ("text", "words", "formulas"),
    [
        (r"variance of $\sum_i X_i$", "variance of", [r"\sum_i X_i"]),
        (r"$$a$$ or \(b\) or \[c\]", "or or", ["a", "b", "c"]),
        ("root <math><msqrt><mi>x</mi></msqrt></math>", "root", [r"\sqrt x"]),
        (r"$\text{if $x$}$", "", [r"\text{if $x$}"]),
        ("x^2+y^2", "", ["x^2+y^2"]),
        (r"\alpha", "", [r"\alpha"]),
        ("sin(x)/x", "", [r"\frac{\sin x}{x}"]),
        ("E=mc^2", "", ["E=mc^2"]),
        ("x^10", "", ["x^{10}"]),
        ("$x^10$", "", ["x^{1}0"]),
        ("a-b", "", ["a-b"]),
        ("n!", "", ["n!"]),
        ("f(x)", "", ["f(x)"]),
        ("x²", "", ["x^2"]),
        ("k-means", "k means", []),
        ("learning rate", "learning rate", []),
        ("Bayes' theorem (proof)", "Bayes theorem proof", []),
        ("what is x^2?", "what is", ["x^2"]),
        ("integral of sin(x)/x on [0,1]", "integral of on 0 1", [r"\frac{\sin x}{x}"]),
        ("solve x^2 + 1 = 0 for x", "solve for x", ["x^2+1=0"]),
        (r"\sigma-algebra", "algebra", [r"\sigma"]),
        ("L^2 norm", "norm", ["L^2"]),
        ("input/output", "input output", [r"\frac{input}{output}"]),
        ("a^2 = abc", "", ["a^2=abc"]),
        (r"\int xyz dx", "", [r"\int xyz dx"]),
        (r"x \text{ for all } y", "", [r"x \text{ for all } y"]),
        ("x^2-sqrt(y)", "", [r"x^2-\sqrt y"]),
        ("«Cauchy—Schwarz» costs $400", "Cauchy Schwarz costs 400", []),
        ("学习率", "学习率", []),
        ("αβ", "αβ", [r"\alpha\beta"]),
        ("C*-algebra", "algebra", ["C^*"]),
        ("derivative of sin x", "derivative of sin x", [r"\sin x"]),
        ("cosx", "cosx", [r"\cos x"]),
        ("log t-test", "log t test", []),
        ("pi", "pi", [r"\pi"]),
        ("qvB", "qvB", ["qvB"]),
        ("LSTM", "LSTM", []),
        ("log n", "log n", [r"\log n"]),
    ],
)
def test_words_are_told_from_formulas(text, words, formulas):
    query = read_query(text)
    assert query.words == tuple(words.split())
    assert [found.code for found in query.formulas] == [parse(latex).code for latex in formulas]


@pytest.mark.parametrize("text", ["", " \n", "$$ $$", r"$\,$", "<math></math>"])
def test_an_empty_query_is_an_error(text):
    with pytest.raises(Error, match="empty"):
        read_query(text)


def test_an_overlong_query_is_refused():
    with pytest.raises(Error, match="longer than"):
        read_query("x" * (LONGEST_QUERY + 1))


@pytest.mark.parametrize("text", ["\frac{a}{b}", "so $\theta$", "a\beta", "\nabla f", "(a\right)"])
def test_a_backslash_that_became_an_escape_is_an_error(text):
    for call in read_query, partial(mathgrep.compare, "x"):
        with pytest.raises(mathgrep.Error, match="was read as an escape"):
            call(text)


@pytest.mark.parametrize("text", ["there\nexists\tan odd\fpage\r\nangle", "see\neq. 3\text"])
def test_white_space_before_a_word_is_no_lost_backslash(text):
    assert read_query(text).words == tuple(re.findall(r"\w+", text))


def test_words_that_the_index_lacks_find_no_formula(index):
    index.add({"id": "a", "text": "So $x$."})
    assert not index.search("unheard", by="formula")
