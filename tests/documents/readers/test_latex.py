from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mathgrep.documents.document import Math
from mathgrep.documents.readers import latex
from mathgrep.documents.readers.latex.files import Disk, Members
from mathgrep.documents.readers.latex.project import Project


@pytest.fixture
def read(write, tmp_path):
    def read(text, name="paper.tex"):
        return latex.read(write(name, text), tmp_path)

    return read


def formulas(reading):
    return [math.expanded or math.source for _, math in reading.documents[0].formulas()]


def passages(reading):
    return [
        "".join(f"<{p.source}>" if isinstance(p, Math) else p for p in passage.parts).strip()
        for passage in reading.documents[0].passages
    ]


def main(preamble, body):
    return f"\\documentclass{{book}}{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}\n"


FORMULAS = [
    (r"$a$$b$ $$c$$ \(d\) \[e\] \ensuremath{f} \begin{math}g\end{math}", list("abcdefg")),
    (r"\begin{equation*}a\end{equation*}\begin{eqnarray}b\\c\end{eqnarray}", list("abc")),
    (r"\$4 or \$5, $a\$b$", [r"a\$b"]),
    (r"$a \text{ if $b$} c$ $d$", [r"a \text{ if $b$} c", "d"]),
    ("% $a$\n5\\% $b$ \\\\% $c$\n$d % $\n$", ["b", "d"]),
    (r"\verb|$a%| $b$ \url{x%$} \begin{verbatim}$c$\end{verbatim} $d$", ["b", "d"]),
    (r"\iffalse $a$ \ifx12\fi $b$ \else $c$ \fi", ["c"]),
    (r"\newenvironment{aside}{\comment}{\endcomment}\begin{aside}$a$\end{aside}$b$", ["b"]),
    (r"\def\be{\begin{equation}}\def\ee{\end{equation}}\be a\ee \be b\end{equation}", ["a", "b"]),
    (r"\newenvironment{eq}{\[}{\]}\begin{eq}a\end{eq} $b$", ["a", "b"]),
    (r"\newcommand\eq[1]{\begin{align}#1\end{align}}\eq{a\\b}", ["a", "b"]),
    (r"\newcommand\nc{\newcommand}\nc\R{\ensuremath{R}}the set \R", ["R"]),
    (r"\begin{align}a\\ \intertext{so $b$} c\end{align}", ["a", "b", "c"]),
    (r"\begin{tikzpicture}\node at ($(p)+(q)$) {$a$};\end{tikzpicture}", ["a"]),
    (r"\wideequation{a} \begin{myalign*}b\\c\end{myalign*}", ["a", "b", "c"]),
    (r"\SI{1}{m} of \ce{H2O}", [r"\SI{1}{m}", r"\ce{H2O}"]),
    (r"\xymatrix@C=1em{A & B}", [r"\xymatrix@C=1em{A & B}"]),
    (r"\mintinline[a={]}]{c++}{f{$a}} \mint{sh}|$b| \Verb+$+ \lstinline{{$}} $c$", ["c"]),
    (r"\MakeShortVerb{\|} |$a| $b$ \DeleteShortVerb{\|} $|c|$", ["b", "|c|"]),
    (r"\begin{IEEEeqnarray}[\a]{r{1em}l}a\IEEEyesnumber*\\b\IEEEnonumber\end{IEEEeqnarray}",
     ["a", "b"]),
    (r"\[\begin{IEEEeqnarraybox}[][c]{rCl}a\\b\end{IEEEeqnarraybox}\]", ["a", "b"]),
    (r"\newif\iflong \iflong $a$ \else $b$ \fi", ["a", "b"]),
    ("\\ifx\\a\\b\n\\endinput\n\\fi $a$\n\\endinput\n$b$", ["a"]),
    (r"\newenvironment{e}{\csname equation*\endcsname}{\csname endequation*\endcsname}"
     r"\begin{e}a\end{e} \csname $b$", ["a", "b"]),
    (r"\newcommand\code{\lstinline[style=c]} \code|$a| $b$", ["b"]),
    (r"\newmintinline[sh]{bash}{}\newminted{c}{}\sh{$a} $b$\begin{ccode}$\end{ccode}", ["b"]),
    (r"\def\n#1{\ifcase#1a\or b\else c\fi}$\n0$ $\n1$ $\n5$", ["a", "b", "c"]),
    (r"\begin{dmath}[label={one}]a\end{dmath}", ["a"]),
    (r"\newcommand\pick[3]{\def\it{#3}\iftoggle{#1}{\def\it{#2}}{}\it}\pick{t}{$a$}{$b$}",
     ["a", "b"]),
    (r"\newenvironment{e}{\ifdef\all{\let\comment\relax}{}\comment}{\endcomment}"
     r"\begin{e}$a$\end{e}", ["a"]),
    ("$a\n\nwords $b$", ["a", "b"]),
    ("\\label{open\n\n$a$", ["a"]),
    (main(r"\hypersetup{$a$}", "$b$") + "$c$", ["b"]),
]  # fmt: skip


@pytest.mark.parametrize(("text", "expected"), FORMULAS)
def test_formulas_are_found(read, text, expected):
    assert formulas(read(text)) == expected


WORDS = [
    (r"M\"obius, Erd\H{o}s, {\v C}ech, na\"{\i}ve, Gau\ss{}", ["Möbius, Erdős, Čech, naïve, Gauß"]),
    (r"an \emph{ideal}\index{ideal}~here", ["an ideal here"]),
    ("so\n\\[ a \\]\nholds\n\nNext", ["so <a> holds", "Next"]),
    ("one%\n  word\n% aside\nmore%\n\nNext", ["oneword more", "Next"]),
    (r"\section*{Rings}\begin{itemize}\item a \item[b] c\end{itemize}", ["Rings", "a", "b c"]),
    (r"\unknown{one}{two} {B}ook", ["one two Book"]),
    (r"\begin{thm}[Euler]\label{t} Yes\end{thm}", ["Theorem (Euler). Yes"]),
    (r"\begin{tabular}{ll}a&b\\[1ex]c&d\end{tabular}", ["a\tb", "c\td"]),
    (r"\def\ZF{Zermelo--Fraenkel}\vskip 2pt plus 1fil ``\ZF''", ["“Zermelo–Fraenkel”"]),
]


@pytest.mark.parametrize(("text", "expected"), WORDS)
def test_words_are_free_of_markup(read, text, expected):
    assert passages(read(text)) == expected


def test_lines_hold_across_comments_verbatim_and_arguments(read):
    text = (
        "\\newcommand\\note[1]{\n\n#1\n}% one\n"
        "\\begin{verbatim}\n\n\\end{verbatim}\n"
        "$a$ \\note{x\n$b$\n$c$}\n"
        "$$\nd\n$$ $e$"
    )
    assert [math.line for _, math in read(text).documents[0].formulas()] == [8, 9, 10, 12, 13]


@pytest.mark.parametrize(
    ("text", "title"),
    [
        (main(r"\def\R{R}\title[short]{On $\R$\thanks{Me}\\ too}", r"\maketitle"), "On $R$ too"),
        (main(r"\icmltitle{Nets}", ""), "Nets"),
        (r"\chapter{Sets}\chapter{Maps}", "Sets"),
        (r"\section{Introduction}", None),
    ],
)
def test_titles(read, text, title):
    assert read(text).documents[0].title == title


def test_macros_come_from_other_files_but_formulas_do_not(read, write, tmp_path):
    used = [
        write("book.cls", r"\RequirePackage{mine}"),
        write("mine.sty", r"\def\a{1}"),
        write("parts/defs.tex", r"\def\b{2} $x$ \input{paper} \input{parts/defs}"),
    ]
    reading = read(main(r"\usepackage{tikz}\input parts/defs ", r"$\a\b$ \include{gone}"))
    assert formulas(reading) == ["12"]
    assert {*used, tmp_path / "gone.tex", tmp_path / "tikz.sty"} <= set(reading.dependencies)
    assert reading.warnings == [r"\include{gone}: no such TeX file in the project"]


def test_a_chapter_has_the_macros_in_force_where_it_is_included(read, write):
    book = write("book.tex", main(r"\def\a{1}", r"\include{one}\input{ch/two}\def\a{9}"))
    one = write("one.tex", r"\def\b{2}")
    write("ch/two.tex", r"\input{sections/s}")
    reading = read(r"$\a\b$", "sections/s.tex")
    assert formulas(reading) == ["12"]
    assert {book, one} <= set(reading.dependencies)


def test_a_subfile_has_the_main_files_macros(read, write):
    write("book.tex", main(r"\def\a{1}", r"\subfile{one}"))
    text = r"\documentclass[book]{subfiles}\begin{document}$\a$\end{document}"
    assert formulas(read(text, "one.tex")) == ["1"]


def test_changes_to_the_main_file_are_noticed(write, tmp_path):
    chapter = write("one.tex", r"$\a$")
    assert tmp_path in latex.read(chapter, tmp_path).dependencies
    book = write("book.tex", main(r"\def\a{1}", ""))
    reading = latex.read(chapter, tmp_path)
    assert formulas(reading) == [r"\a"]
    assert book in reading.dependencies
    for value in ("1", "22"):
        write("book.tex", main(rf"\def\a{{{value}}}", r"\input{one}"))
        assert formulas(latex.read(chapter, tmp_path)) == [value]


def test_a_large_folder_is_not_read_again_for_each_chapter(write, tmp_path, monkeypatch):
    chapters = [write(f"c{number}.tex", r"$\a$") for number in range(300)]
    write("book.tex", main(r"\def\a{1}", "".join(rf"\input{{{c.stem}}}" for c in chapters)))
    opened, text = [], Disk.content
    monkeypatch.setattr(Disk, "content", lambda disk, path: opened.append(path) or text(disk, path))
    assert all(formulas(latex.read(chapter, tmp_path)) == ["1"] for chapter in chapters)
    assert len(opened) < 2 * len(chapters)


def test_a_runaway_macro_among_words_is_reported(read):
    reading = read(r"\def\a#1{\a{#1x}}\a x $x$")
    assert formulas(reading) == ["x"]
    assert len(reading.warnings) == 1


@pytest.mark.parametrize(
    "definition",
    [
        r"\def\a{\setsize\a once}",
        r"\let\old\a \def\a{\old once}",
        r"\def\a{\ifnum\count0>9 \a\fi once}",
        r"\def\a{\b{}}\def\b#1{\warn{\a}once}",
    ],
)
def test_a_macro_that_only_mentions_itself_is_expanded_once(read, definition):
    reading = read(definition + r"\a")
    assert (passages(reading)[0].count("once"), reading.warnings) == (1, [])


def test_a_copy_of_a_standard_package_does_not_replace_its_commands(read, write):
    write("bm.sty", r"\def\bm#1{\bm@general{#1}}")
    assert formulas(read(main(r"\usepackage{bm}", r"$\bm x$"))) == [r"\bm x"]


def test_formulas_that_macros_write_do_not_pay_for_more_macros(read):
    twice = rf"\def\b{{\def\a##1{{${'x+' * 200}x$\b\a{{##1y}}\b\a{{##1z}}}}}}"
    assert read(twice + r"\b\a x").warnings


PIECES = r"""$ $$ \[ \] { } [ ] % #1 & \\ \ \a \def \let \newcommand \NewDocumentCommand \begin \end
{align} {document} \title \chapter \input \intertext \iffalse \fi \" \verb \csname \item m
\newif \ifx \else \expandafter \@for \do \foreach \edef \ifthenelse \IfFileExists \DeclareOption"""


@given(st.lists(st.sampled_from([*PIECES.split(), " ", "\n", "\n\n"]), max_size=40).map("".join))
def test_any_text_is_read_with_its_formulas_on_its_lines(text):
    [document] = Project(Members({})).read(Path("/paper.tex"), text.encode()).documents
    assert all(1 <= math.line <= text.count("\n") + 1 for _, math in document.formulas())
