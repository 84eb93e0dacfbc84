import pytest
from hypothesis import given
from hypothesis import strategies as st

from mathgrep.documents.readers.delimiters import formulas_in


def sources(text):
    return [span.source for span in formulas_in(text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"$a$, $$b$$, \(c\) and \[d\]", ["a", "b", "c", "d"]),
        ("$ b $ and $c $, or $ d$", ["b", "c", "d"]),
        ("$2$3", ["2"]),
        ("$1$-$2$ and the $3$rd", ["1", "2", "3"]),
        ("$a$$b$", ["a", "b"]),
        ("$$a$$$$b$$", ["a", "b"]),
        ("$a +\nb$", ["a +\nb"]),
        ("a $ABC$ or $AB = CD$", ["ABC", "AB = CD"]),
        ("设$2n$为$3$的", ["2n", "3"]),
        ('$P(y=$"cat"$)<1$', ["P(y=", ")<1"]),
        (r"$\text{if $x$ is {odd}}$", [r"\text{if $x$ is {odd}}"]),
        (r"$\raisebox{1pt}{$x$}$", [r"\raisebox{1pt}{$x$}"]),
        (r"$\{$ and $\}$", [r"\{", r"\}"]),
        (r"$\text{a$ and $b$", [r"\text{a", "b"]),
        (r"$p = \$5$", [r"p = \$5"]),
        (r"$a\\$ b", [r"a\\"]),
        (r"\[a \\[2pt] b\]", [r"a \\[2pt] b"]),
        ("$$\na\n\n+ b\n$$", ["a\n\n+ b"]),
        ("it costs $5, so $x$ is small", ["x"]),
        (r"pay $5 ($\alpha$ each)", [r"\alpha"]),
        ("costs 14$; with tax it is $1.2c$ in all", ["1.2c"]),
        ("pay **14$** ($x$ each), or 3$, $y$", ["x", "y"]),
        ("kostet 14 $, also $ x $", ["x"]),
        ("10$^3$, 2$-$3, 2$ x $ and Lemma 2 $ ab = c $", ["^3", "-", "x", "ab = c"]),
        ("measured in $ for each $x$", ["x"]),
        ("a $ alone\n\nand $x$", ["x"]),
        ("$$ a\n\nThe next paragraph has $x$.\n\n$$\ny\n$$", ["x", "y"]),
        ("$$ a\n\n$$b$$", ["b"]),
        (r"\[ a and \[b\]", ["b"]),
        ("\\[ a\n\nThe next paragraph has $x$ \\]", ["x"]),
        ("\\begin{align} a\n\nThe next paragraph has $x$.", ["x"]),
        (r"$$\begin{cases}a\end{cases}$$", [r"\begin{cases}a\end{cases}"]),
        (r"\begin{theorem}$x$\end{theorem}", ["x"]),
    ],
)
def test_formulas_are_found(text, expected):
    assert sources(text) == expected


@pytest.mark.parametrize(
    "formula",
    [
        r"\begin{equation}a\end{equation}",
        r"\begin{align*}a &= \begin{cases}b\end{cases}\end{align*}",
        r"\begin{pmatrix}\begin{pmatrix}a\end{pmatrix} & b\end{pmatrix}",
        r"\begin{eqnarray}a \mbox{ if $b$}\end{eqnarray}",
        '<m:math display="block"><m:mi>$a$</m:mi></m:math>',
    ],
)
def test_environments_and_elements_are_kept_whole(formula):
    assert sources(f"so {formula} holds") == [formula]


@pytest.mark.parametrize(
    "text",
    [
        "costs $400, or $300 used",
        "$5-$10",
        "$5/$10 or $1.50–$2",
        "US$ 5 and US$ 6",
        "US$5-US$6",
        "from $ 5 to $ 6",
        "5$ or 6$",
        "Tea is **12$**, and cake is **18$** today.",
        "<b>12$</b> or <b>18$</b>",
        "**$12**, or **$18**",
        "售价$5，原价$10",
        "$HOME and $PATH",
        "$HOME/bin:$PATH",
        "${HOME} and ${PATH}",
        "$first, $second",
        "table$left and table$right",
        "Price ($) and cost ($)",
        "| $5 | $6 |",
        "- paid in $\n- refunds in $",
        r"\$a\$",
        "<math> is an element",
    ],
)
def test_prose_stays_prose(text):
    assert sources(text) == []


@given(st.lists(st.sampled_from([*"$\\{}[]()a5 \n", r"\text", r"\begin{CD}", r"\end{CD}"])))
def test_spans_are_in_order_and_hold_their_sources(pieces):
    text, position = "".join(pieces), 0
    for span in formulas_in(text):
        assert position <= span.start < span.end <= len(text)
        assert span.source in text[span.start : span.end]
        position = span.end
