"""The structure that the LaTeX reader reports."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mathgrep.documents.readers import latex
from mathgrep.documents.readers.latex.files import Members
from mathgrep.documents.readers.latex.project import Project


def document(text):
    return Project(Members({})).read(Path("/paper.tex"), text.encode()).documents[0]


def read(text):
    return document(text).passages


def flat(passage):
    return "".join(part if isinstance(part, str) else "§" for part in passage.parts)


def spans(passage):
    return [(span.role, flat(passage)[span.start : span.end]) for span in passage.spans]


def test_headings_have_levels_and_labels():
    found = read(
        r"\title{Book}\chapter[s]{Rings}\label{a} \section*{The ring $R$\label{b}} One"
        r"\paragraph{Units} Two \section{Modules} Three"
    )
    assert [one.blocks[0].label for one in found if one.blocks] == [None, "a", "b", None, None]
    assert [one.section for one in found if one.kind == "text"] == [
        ("Rings", "The ring $R$"),
        ("Rings", "The ring $R$", "Units"),
        ("Rings", "Modules"),
    ]


@pytest.mark.parametrize("title", ["A $x", r"A\iffalse", r"A \eat", r"A \begin{lemma}"])
def test_a_broken_heading_ends_with_its_argument(title):
    *_, last = read(rf"\def\eat#1{{}}\section{{{title}}} Text")
    assert (last.kind, flat(last)) == ("text", "Text")


def test_a_frame_is_a_section_that_ends():
    found = read(
        r"\section{S}\begin{frame}<1>[t]{One}\begin{block}{Idea}a\end{block}\end{frame}"
        r"\begin{frame}\frametitle{Two}\only<2->{b}\end{frame}\begin{frame}c\end{frame}"
    )
    assert [(flat(one), one.section) for one in found if one.kind == "text"] == [
        ("Idea. a", ("S", "One")),
        ("b", ("S", "Two")),
        ("c", ("S",)),
    ]


USE = r"\begin{e}[Zorn]\label{l}Text\end{e}"


@pytest.mark.parametrize(
    "text",
    [
        r"\newtheorem{e}[thm]{Lemma}" + USE,
        r"\newtheorem*{e}{\protect\lemmaname}\providecommand\lemmaname{Lemma}" + USE,
        r"\def\mine#1#2{\newtheorem{#1}{#2}[section]}\mine{e}{Lemma}" + USE,
        r"\spnewtheorem{e}{Lemma}{\bfseries}{\itshape}" + USE,
        r"\newmdtheoremenv[linecolor=red]{e}{Lemma}" + USE,
        r"\newshadedtheorem{e}{Lemma}" + USE,
        r"\declaretheorem[style=s, name=Lemma]{d,e}" + USE,
        r"\declaretheorem{lemma}\begin{lemma}[name={Zorn}, label=l]Text\end{lemma}",
        r"\newtheorem{i}{Lemma}\newenvironment{e}{\begin{mdframed}\begin{i}}"
        r"{\end{i}\end{mdframed}}" + USE,
        r"\newtcbtheorem[auto counter]{e}{Lemma}{colback=red}{}\begin{e}{Zorn}{l}Text\end{e}",
        r"\newtheorem{e}{Lemma}\begin{restatable}[Zorn]{e}{\z}\label{l}Text\end{restatable}",
        r"\begin{lem*}[Zorn]Text\label{l}\end{lem*}",
        r"\newenvironment{slogan}{\comment}{\endcomment}"
        r"\begin{lemma}\label{l}\begin{slogan} Zorn.\end{slogan}Text\end{lemma}",
    ],
)
@pytest.mark.parametrize("has_preamble", [False, True])
def test_a_statement_is_known_by_the_title_that_it_prints(text, has_preamble):
    if has_preamble:
        at = max(text.rfind(r"\begin{restatable}"), text.find(USE), 0) or text.index(r"\begin{")
        text = rf"{text[:at]}\begin{{document}}{text[at:]}"
    inside, after = read(text + "After")
    block = inside.blocks[-1]
    assert (block.kind, block.word, block.name, block.label) == ("theorem", "Lemma", "Zorn", "l")
    assert (flat(inside), after.blocks) == ("Lemma (Zorn). Text", ())


@pytest.mark.parametrize(
    ("text", "kind", "printed"),
    [
        (r"\newtheorem{thm}{D\'efinition}\begin{thm}a\end{thm}", "definition", "Définition. a"),
        (r"\newtheorem{s}{Situation}\begin{s}a\end{s}", "text", "Situation. a"),
        (r"\begin{proof}a\end{proof}", "proof", "Proof. a"),
        (r"\begin{proof}[Proof of \cref{thm:x}]a\end{proof}", "proof", "Proof of Theorem x. a"),
        (r"\begin{proof}[Solution]a\end{proof}", "solution", "Solution. a"),
        (r"\newenvironment{d}{{\bf Proof.} }{\qed}\begin{d}a\end{d}", "proof", "Proof. a"),
        (
            r"\newtcolorbox{b}[1]{colback=red,title=Example: #1}\begin{b}{Dice}a\end{b}",
            "example",
            "Example: Dice. a",
        ),
        (
            r"\begin{Exercise}[title={A, B},number=3]a\end{Exercise}",
            "exercise",
            "Exercise 3 (A, B). a",
        ),
        (
            r"\DeclareExerciseType{t}{exercise-env=q,exercise-name=Aufgabe}\begin{q}a\end{q}",
            "exercise",
            "Aufgabe. a",
        ),
    ],
)
def test_statements_have_their_kinds(text, kind, printed):
    assert [(one.kind, flat(one)) for one in read(text + "b")] == [(kind, printed), ("text", "b")]


def test_a_chapter_knows_the_statements_of_its_main_file(write, tmp_path):
    write("defs.sty", r"\newtcbtheorem{e}{Example}{}{ex}")
    write("book.tex", r"\usepackage{defs}\begin{document}\input{one}\end{document}")
    [found] = latex.read(write("one.tex", r"\begin{e}{}{a}b\end{e}"), tmp_path).documents
    assert [(one.kind, one.blocks[0].label) for one in found.passages] == [("example", "ex:a")]


def test_a_label_goes_to_what_was_numbered_last():
    found = read(
        r"\section{S}\begin{enumerate}\item\label{item} a \begin{lemma}\label{lemma} b"
        r"\begin{figure}\includegraphics{f}\caption{c}\label{figure}\end{figure}\end{lemma}"
        r"\end{enumerate}"
    )
    assert [([block.label for block in one.blocks], one.labels) for one in found] == [
        ([None], ()),
        ([], ("item",)),
        (["lemma"], ()),
        (["lemma", "figure"], ()),
    ]


def test_formulas_have_labels_numbers_and_columns():
    text = (
        "a $x$ \\verb|$| \\emph{$y$} \\(z\\)\n"
        "\\def\\eql#1{\\label{eq:#1}} \\[u\\eql{u}\\]\n"
        "\\begin{align}a\\label{a}\\\\\nb\\tag{$\\ast$}\\label{b}\\end{align}"
    )
    found = [(m.column, m.display, m.label, m.number) for _, m in document(text).formulas()]
    assert found == [
        (3, False, None, None),
        (22, False, None, None),
        (27, False, None, None),
        (27, True, "eq:u", None),
        (1, True, "a", None),
        (None, True, "b", r"\ast"),
    ]


@pytest.mark.parametrize(
    ("preamble", "option", "markers"),
    [
        ("", "", ["1.", "2."]),
        (r"\documentclass{amsart}", "", ["(1)", "(2)"]),
        (r"\renewcommand\theenumi{\Roman{enumi}}", "", ["I.", "II."]),
        ("", "[(i)]", ["(i)", "(ii)"]),
        ("", "[{A}xiom 1:]", ["Axiom 1:", "Axiom 2:"]),
        ("", r"[label=\textbf{\alph*)}, start=3]", ["c)", "d)"]),
        ("", r"[noitemsep]\setcounter{enumi}{4}", ["5.", "6."]),
        (r"\begin{enumerate}\item z\end{enumerate}", "[resume]", ["1.", "2.", "3."]),
    ],
)
def test_items_have_the_markers_that_latex_prints(preamble, option, markers):
    found = read(rf"{preamble}\begin{{enumerate}}{option}\item a\item b\end{{enumerate}}")
    assert [one.item.marker for one in found] == markers


def test_lists_nest_and_keep_the_words_of_their_markers():
    found = read(
        r"\begin{description}\item[Ring $R$] a\begin{enumerate}\item[(2')] b\end{enumerate}"
        r"C\end{description}D"
    )
    assert [(flat(one), one.item and (one.item.marker, one.item.depth)) for one in found] == [
        ("Ring § a", ("•", 1)),
        ("b", ("(2')", 2)),
        ("C", ("", 1)),
        ("D", None),
    ]


def test_an_exam_question_holds_its_parts_and_has_its_solution():
    found = read(
        r"\begin{questions}\question[5]\label{q} Solve\begin{parts}\part[2] $x$"
        r"\begin{solution}[2in] One\end{solution}\part $y$\end{parts}"
        r"\titledquestion{Pick} Which?\begin{choices}\choice u\CorrectChoice v\end{choices}"
        r"\end{questions}\part{Next}"
    )
    assert [(one.kind, flat(one), one.solution) for one in found] == [
        ("exercise", "Solve\n(a) §\n(b) §", (1, 2)),
        ("solution", "Solution. One", None),
        ("exercise", "Pick. Which?\nA. u\nB. v", None),
        ("heading", "Next", None),
    ]
    assert found[0].blocks[0].label == "q"


@pytest.mark.parametrize(
    "text",
    [
        r"\begin{Exercise}A\Question b\Question c\end{Exercise}\begin{Answer}D\end{Answer}",
        r"\begin{ExerciseList}\Exercise A\Question b\Question c\Answer D\end{ExerciseList}",
        r"\begin{exercise}[points=2]A\begin{tasks}[label=\arabic*.](2)\task b\task c\end{tasks}"
        r"\end{exercise}\begin{answer}D\end{answer}",
    ],
)
def test_the_exercise_packages(text):
    assert [(flat(one), one.solution) for one in read(text)] == [
        ("Exercise. A\n1. b\n2. c", (1, 2)),
        ("Answer. D", None),
    ]


def test_a_table_has_rows_cells_and_a_caption():
    found = read(
        r"\begin{table}[h]\label{t}\caption{Values}\begin{tabular}{ll}\hline a&$b$\\"
        r"\makecell{c\\d}&e\\\hline\end{tabular}\end{table}"
    )
    assert [(one.kind, flat(one), one.blocks[0].label) for one in found] == [
        ("caption", "Table. Values", "t"),
        ("table", "a\t§", None),
        ("table", "c d\te", None),
    ]


def test_a_definition_stresses_its_terms():
    [one] = read(r"\begin{defn}A {\it flat $R$-module} or \emph{{t}orsor} \texttt{f}\end{defn}")
    assert spans(one)[1:] == [("term", "flat §-module"), ("term", "torsor"), ("code", "f")]


def test_references_and_citations_are_words():
    [one] = read(
        r"Lemma~\ref{lemma-NAK}, \eqref{e}, \cref{thm:a, sec:b}, \hyperref[x]{here} "
        r"\cite[see][p.~2]{K,L} \[y\tag{7}\label{e}\]"
    )
    assert flat(one) == "Lemma NAK, (7), Theorem a, Section b, here [see K, L, p. 2] §"
    assert [span.target for span in one.spans] == ["lemma-NAK", "e", "thm:a", "sec:b", *"xKL"]


def test_a_reference_to_an_item_reads_as_its_number():
    found = read(r"\begin{enumerate}[(i)]\item a\item\label{b} b\end{enumerate}By (\ref{b})")
    assert flat(found[-1]) == "By (ii)"


def test_a_repeated_formula_follows_its_macros_as_they_change():
    text = r"\def\a{1}$\a$ $\a$ \def\a{2}$\a$ $\a\def\a{3}$ $\a\def\a{3}$"
    assert [math.expanded for _, math in document(text).formulas()] == list("11223")


@given(st.lists(st.sampled_from(["$x$ ", "$a\nb$ ", "word ", "\n", r"\emph{$y$}", "% c\n", "é"])))
def test_a_formulas_line_and_column_lead_to_its_dollar(pieces):
    lines = "".join(pieces).split("\n")
    for _, math in document("".join(pieces)).formulas():
        assert lines[math.line - 1][math.column - 1 :].startswith(f"${math.source[0]}")


def test_code_and_figures_leave_marks():
    [one] = read(
        r"A \verb|x| \includegraphics[width=1cm]{f}\begin{verbatim}y\end{verbatim}"
        r"\begin{comment}z\end{comment}\begin{tikzpicture}\draw (0,0);\end{tikzpicture}"
    )
    assert [span.target for span in one.spans] == ["code", "figure", "code", "figure"]


@pytest.mark.parametrize("name", ["body", "chapter.inc"])
def test_an_input_that_is_no_document_is_read_where_it_stands(write, tmp_path, name):
    inner = write(name, f"\\def\\a{{1}}\nText $\\a$\n\\[\nb\\]\n\nOpen $c\\input{{{name}}}")
    write("defs", "Preamble")
    write("own.txt", "A document")
    text = f"\\input{{defs}}\\begin{{document}}\\section{{S}}\n\\input{{{name}}}\n\n"
    reading = latex.read(write("paper.tex", text + r"\input{own.txt}End $\a$"), tmp_path)
    [found] = reading.documents
    assert [(flat(one), one.line, one.section) for one in found.passages[1:]] == [
        ("Text § §", 2, ("S",)),
        ("Open §", 2, ("S",)),
        ("End §", 4, ("S",)),
    ]
    assert [math.line for _, math in found.formulas()] == [2, 2, 2, 4]
    assert inner in reading.dependencies


def test_a_file_outside_gives_no_text_whatever_its_suffix(write, tmp_path):
    write("outer", r"\def\a{1} hidden")
    paper = write("root/paper.tex", r"\input{../outer}$\a$")
    assert [flat(one) for one in latex.read(paper, paper.parent).documents[0].passages] == ["§"]


PIECES = r"""\begin \end {lemma} {e} {enumerate} {questions} {parts} {tabular}{l} {figure} {frame}
{slogan} {longtable}{l} {restatable} {tikzpicture} {Exercise} { } [ ] $ & \\ a \section \caption
\item \question \part \Question \label \ref \cite \emph \newtheorem \newenvironment \title"""


@given(st.lists(st.sampled_from([*PIECES.split(), " ", "\n", "\n\n"]), max_size=40).map("".join))
def test_any_markup_gives_spans_within_their_passages(text):
    for one in read(text):
        assert all(0 <= span.start <= span.end <= len(flat(one)) for span in one.spans)
