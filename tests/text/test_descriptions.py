from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mathgrep.documents.document import Math, Passage
from mathgrep.documents.readers.text import passages_of
from mathgrep.text import descriptions
from mathgrep.text.descriptions import describe

_R = "<math><mi>R</mi></math>"


def described(text: str) -> list[str]:
    """The best description of each formula, or nothing."""
    return [found[0].text if found else "" for found in describe(passages_of(text))]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Let $x$ be a real number.", ["real number"]),
        ("We have $F=ma$, where $m$ is the mass.", ["", "mass"]),
        ("The Fibonacci number $F_n$ grows quickly.", ["Fibonacci number"]),
        ("We write $F_n$ for the Fibonacci number.", ["Fibonacci number"]),
        ("Denote by $G$ the Galois group.", ["Galois group"]),
        ("We denote the spectral radius by $r$.", ["spectral radius"]),
        (r"We halve the learning rate $\eta$ after each epoch.", ["learning rate"]),
        ("Assume that $a$, $b$ and $c$ are integers.", ["integers"] * 3),
        ("Here $m$ and $q$ are the mass and the charge, respectively.", ["mass", "charge"]),
        (
            "So $p$, $V$ and $T$ denote the pressure, volume and temperature, respectively.",
            ["pressure", "volume", "temperature"],
        ),
        ("The width and the height are $w$ and $h$, respectively.", ["width", "height"]),
        ("Here $c$ is the speed of light and $h$ is Planck's constant.",
         ["speed of light", "Planck's constant"]),
        ("Let $M$ be a finite $R$-module.", ["finite $R$-module", ""]),
        ("Let $v$ be a one-hot vector.", ["one-hot vector"]),
        ("Let $v$ be a one - hot vector .", ["one - hot vector"]),
        (r"Let $G$ be a \emph{planar graph}~\cite{tutte}.", ["planar graph"]),
    ],
)  # fmt: skip
def test_the_ways_to_define_a_symbol(text, expected):
    assert described(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Hence $x$ and $y$ commute, and we are done.",
        "Then $f$ maps $A$ onto $B$.",
        "This is the learning rate. $x$ grows.",
        "Consider the learning rate\n\n$x$",
    ],
)
def test_what_is_only_nearby_is_no_description(text):
    assert set(described(text)) == {""}


def test_a_formula_may_be_described_on_both_sides():
    (found,) = describe(passages_of("Let the state space $S$ be a finite set."))
    assert {one.text for one in found} == {"state space", "finite set"}


@pytest.mark.parametrize(
    "ring",
    [Math(_R, "mathml"), Math(r"\ring", "mathml", expanded=_R), Math(r"\ring", expanded="R")],
)
def test_a_formula_within_a_description_is_shown_as_plain_latex(ring):
    passage = Passage(("Let ", Math("M"), " be a finite ", ring, "-module."))
    (module,), nothing = describe([passage])
    assert (module.text, nothing) == ("finite $R$-module", ())


def test_a_long_document_is_described_as_its_passages_are():
    passages = passages_of("Let $G$ be a graph with edge set $E$.\n\nNothing.\n\nThen $G=H$.")
    alone = [found for passage in passages for found in describe([passage])]
    assert alone[0]
    assert describe(passages * 2000) == alone * 2000


@pytest.mark.parametrize("words", [", ", " big red set of ", "-", "\\cite{", "a-" * 50, "<mi "])
def test_an_endless_sentence_is_read(words):
    parts = (words * 5000, Math(words * 5000), *(words, Math("x")) * 5000)
    assert len(describe([Passage(parts)])) == 5001


_WORDS = st.sampled_from(["Let ", " be a ", "set ", " of ", ", ", " and ", ".", "$", "-", "("])
_MATH = st.builds(Math, st.text(max_size=8), st.sampled_from(["latex", "mathml"]))
_TEXT = st.text(st.characters(), max_size=8)
_PASSAGES = st.builds(Passage, st.lists(_WORDS | _TEXT | _MATH, max_size=20).map(tuple))


@settings(derandomize=True, deadline=None)
@given(st.lists(_PASSAGES, max_size=3))
def test_every_formula_has_an_answer(passages):
    found = describe(passages)
    assert len(found) == sum(isinstance(part, Math) for one in passages for part in one.parts)
    assert all(text and text == text.strip() for own in found for text, _ in own)


def test_the_weights_are_small():
    files = Path(descriptions.__file__).parent.glob("*.npy")
    assert 0 < sum(file.stat().st_size for file in files) < 3_000_000
