"""A query may use the macros of the indexed documents."""

import pytest

import mathgrep
from mathgrep.documents.macros import restored, saved
from mathgrep.formula.tex import Macros


def found(index, query, **options):
    hits = index.search(query, match="identical", by="occurrence", **options)
    assert hits.total == len(hits)
    return [(hit.path, hit.reading and hit.reading.document) for hit in hits]


@pytest.mark.parametrize(
    ("definitions", "use"),
    [
        (r"\newcommand{\m}[2][n]{#2^{#1}}", r"\m{x} + \m[3]{y}"),
        (r"\def\m(#1,#2){#1-#2}", r"\m(a,b)"),
        (r"\NewDocumentCommand{\m}{s e{_} v}{\IfBooleanTF{#1}{#2}{#3}}", r"\m*_a|b|"),
        (r"\DeclarePairedDelimiter{\m}{|}{|}", r"\m*{x}"),
        (r"\let\old\sin \def\sin{s} \def\m{\old\sin}", r"\m x"),
        (r"\def\m{\@ifnextchar[{\m@a}{\m@b}} \def\m@a[#1]{#1} \def\m@b{0}", r"\m[1] + \m"),
    ],
)
def test_a_saved_macro_expands_as_it_did(definitions, use):
    macros = Macros()
    macros.learn(definitions)
    assert restored(saved(macros)).expand(use) == macros.expand(use) != use


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.tex", r"\newcommand{\op}{\mathsf}\newcommand{\L}[1]{\op{L}(#1)} So $\L{f}$."),
        ("a.md", r"$\newcommand{\L}[1]{\mathsf{L}(#1)}$ So $\L{f}$."),
        ("a.html", r"<p>\(\newcommand{\L}[1]{\mathsf{L}(#1)}\) So \(\L{f}\).</p>"),
        ("a.txt", r"$\newcommand{\L}[1]{\mathsf{L}(#1)}$ So $\mathsf{L}(f)$."),
    ],
)
def test_a_query_has_a_document_s_macros(index, write, name, text):
    index.add(write(name, text))
    for query in r"\L{f}", r"so $\L f$":
        assert (name, name) in found(index, query)
        assert index.search(query).query.repairs == ()
    assert index.search(r"\L{?a}")[0].bindings == {"a": "f"}
    assert index.search(r"\frac{1}{2}").query.readings == ()


def test_each_reading_is_searched_and_named(index, write, command):
    write("n/a.tex", r"\newcommand{\nn}{\mathbb{N}} $x \in \nn$")
    write("n/b.tex", r"\newcommand{\nn}{\mathcal{N}} $x \in \nn$")
    write("n/c.tex", r"$x \in \mathbb{N}$")
    index.add("n")
    expected = [("n/a.tex", "n/a.tex"), ("n/b.tex", "n/b.tex"), ("n/c.tex", "n/a.tex")]
    assert sorted(found(index, r"x \in \nn")) == expected
    assert len(index.search(r"x \in \nn", in_="n/b.tex").query.readings) == 1
    assert found(index, r"x \in \nn", in_="n/c.tex") == [("n/c.tex", "n/a.tex")]
    assert r"read as in n/b.tex: x \in \mathcal{N}" in command("search", r"x \in \nn").out


def test_a_redefined_standard_command_is_read_both_ways(index, write):
    write("n/a.tex", r"\renewcommand{\vec}{\mathbf}\newcommand{\one}{1} $\vec{v}$, $\vec{v}+\one$")
    write("n/b.tex", r"$\vec{v}$, $\vec{v}+1$")
    index.add("n")
    assert found(index, r"\vec{v}") == [("n/b.tex", None), ("n/a.tex", "n/a.tex")]
    assert sorted(found(index, r"\vec{v}+\one")) == [("n/a.tex", "n/a.tex"), ("n/b.tex", "n/a.tex")]


def test_a_macro_that_changes_midway_has_both_meanings(index, write):
    index.add(write("a.tex", r"\def\m{a+1} $\m$ \def\m{b+2} $\m$"))
    assert len(found(index, r"\m")) == 2


def test_an_endless_or_empty_macro_spoils_no_query(index, write):
    write("n/a.tex", r"\def\m{\m\m} Text.")
    write("n/b.tex", r"\def\m{} Text.")
    write("n/c.tex", r"\def\m{y^2} $\m$")
    index.add("n")
    assert found(index, r"\m") == [("n/c.tex", "n/c.tex")]


def test_an_unused_macro_from_outside_the_folder_is_not_stored(write):
    write(
        "main.tex",
        r"\documentclass{book}\def\used{u^2}\def\hidden{h^2}\begin{document}\input{ch/a}\end{document}",
    )
    write("ch/a.tex", r"$\used$")
    index = mathgrep.Index(":memory:")
    index.add("ch")
    assert index.search(r"\used")[0].score == 1
    assert index.search(r"\hidden").query.readings == ()
