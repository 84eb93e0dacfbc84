"""A worksheet keeps every word and sign, in its layout and in its LaTeX."""

import random
import re
import shutil
import subprocess

import pytest

import mathgrep
from mathgrep.display.markdown import escaped, markdown
from mathgrep.documents.document import Math, Passage
from mathgrep.exercises.lists import read_file, read_list
from mathgrep.exercises.pieces import exercise_of
from mathgrep.exercises.worksheet import Problem, Worksheet
from mathgrep.exercises.worksheet.printing import latex_of, mathml_of
from mathgrep.exercises.worksheet.wording import Run, runs_of
from mathgrep.formula import read

SUM = "+".join(f"{n}x^{{{n}}}" for n in range(2, 30))
MARKUP = r"\input{secret} 50% & #1 a_b ^^5c ~ {x} [y] <z> -- `q` $5 \end{document} é ж 中 ≤ ² ⓐ"
BOOK = r"""\documentclass{book}\title{Algebra}\begin{document}
\begin{exercise}Solve $x^2-7x+12=0$.\end{exercise}
\begin{solution}$x=3$ or $x=4$\end{solution}
\end{document}"""


@pytest.mark.parametrize(
    ("typed", "printed"),
    [
        ("x/4 + 3", r"\frac{x}{4}+3"),
        ("(x + 1)/(x - 2)", r"\frac{x+1}{x-2}"),
        ("3(x + 1)/2", r"\frac{3(x+1)}{2}"),
        ("2/3 * 3/4", r"\frac{2}{3}\cdot\frac{3}{4}"),
        ("3/4 ÷ 1/2", r"\frac{3}{4}\div\frac{1}{2}"),
        ("(1/2)/(3/4)", r"\frac{\frac{1}{2}}{\frac{3}{4}}"),
        ("-1/x^2", r"-\frac{1}{x^2}"),
        ("6/-2", r"\frac{6}{-2}"),
        ("sin(x)/cos(x)", r"\frac{\sin(x)}{\cos(x)}"),
        ("dy/dx", r"\frac{dy}{dx}"),
        ("d/dx (x^2)", r"\frac{d}{dx}(x^2)"),
        ("√(x + 3)/2", r"\frac{\sqrt{x+3}}{2}"),
        ("3√x - ∛(x - 4)", r"3\sqrt{x}-\sqrt[3]{x-4}"),
        ("x^(1/2)", "x^{1/2}"),
        ("2/3x", "2/3x"),
        ("1/2(x + 4)", "1/2(x+4)"),
        ("1/2/3", "1/2/3"),
        ("sin x/2", r"\sin x/2"),
        (r"$3+\_\_$", r"3+\blank{}"),
        (r"$3+\underline{\qquad}$", r"3+\blank{}"),
        (r"$3+\boxed{\phantom{0}}$", r"3+\boxed{\phantom{0}}"),
        ("$x+1,$", "x+1,"),
    ],
)
def test_a_fraction_is_stacked_if_it_can_be_read_in_one_way_only(typed, printed):
    source = read(typed).latex
    assert latex_of(source).replace(r"\displaystyle ", "") == f"${printed}$"
    assert mathml_of(source)[0].count("<mfrac") == printed.count(r"\frac")


@pytest.mark.parametrize(
    ("typed", "printed"),
    [
        ("1 1/2 + 2 1/3", r"$\displaystyle 1\frac{1}{2}+2\frac{1}{3}$"),
        ("If x=2, find 3x+1", r"If $x = 2$, find $3x+1$"),
        ("0,5x + 1/2,5 = 1,000", r"$\displaystyle 0{,}5x+\frac{1}{2{,}5} = 1{,}000$"),
        ("25 000 + 1 250,5", r"$25\,000+1\,250{,}5$"),
        ("3/4 __ 1/2", r"$\displaystyle \frac{3}{4}\blank{}\frac{1}{2}$"),
        ("2/3x = 4", "$2/3x = 4$"),
        ("3 + __ = 10", r"$3+\blank{} = 10$"),
        ("3 + □ = ?", r"$3+\square = {?}$"),
        ("2x = 7    x = ____", r"$2x = 7$\quad{}$x =$ \blank{}"),
        ("A pen is $3 and a book $12. Add them.", r"A pen is \$3 and a book \$12. Add them."),
    ],
)
def test_an_exercise_is_printed_as_the_teacher_wrote_it(typed, printed):
    latex = Worksheet.of([exercise_of(typed)]).latex
    assert re.findall(r"\\item (.*) \\work", latex) == [printed]


@pytest.mark.parametrize("frame", ["#=17", "2(#)^2-(#)=17", "|#|<[#]", r"(\frac12+#)(#)"])
def test_a_long_formula_is_cut_and_loses_nothing(frame):
    source = frame.replace("#", SUM)
    stretches = latex_of(source).split(r"\allowbreak")
    assert len(stretches) == len(mathml_of(source)) > 4
    assert max(map(len, stretches)) < 75
    whole = re.sub(r"\\(left|right)\.?", "", "".join(stretches))
    assert read(whole).code == read(f"${source}$").code


@pytest.mark.parametrize("above", [SUM, rf"\sqrt{{{SUM}}}"], ids=["sum", "root"])
def test_a_long_numerator_is_set_in_lines(above):
    fraction = latex_of(rf"\frac{{{above}}}{{2}}")
    assert fraction.count(r"\\") >= 3
    assert re.findall(r"\d+", fraction) == [*re.findall(r"\d+", SUM), "2"]


def test_any_words_come_back_from_their_markdown():
    chance = random.Random(1)
    for _ in range(300):
        words = "a" + "".join(chance.choices("a1 $*_`\\[]<|~&#;{}", k=12)) + "z"
        runs = [Run("words", f"{words} "), Run("formula", r"\$5", ","), Run("words", f" {words}")]
        assert list(runs_of(rf"{escaped(words)} $\$5$, {escaped(words)}")) == runs


def test_a_worksheet_has_instructions_a_key_and_credits(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "book.tex").write_text(BOOK)
    index = mathgrep.Index("index")
    index.add("book.tex")
    own = read_list("Solve each equation.\n1. $x/2 = 4$\n2. $2x = 6$\n3. $2x = 6$").exercises
    hits = index.search("x^2-5x+6=0", kind="exercise", by="passage")
    sheet = Worksheet.of([*own, *hits], "Test")
    sections = [(words, [one.number for one in some]) for words, some in sheet.sections]
    assert sections == [("Solve each equation.", [1, 2]), (None, [3])]
    assert [(number, one.solution) for number, one in sheet.answers] == [(3, "$x=3$ or $x=4$")]
    assert sheet.credits == ["3: Algebra (book.tex)"]
    assert r"\item $\displaystyle \frac{x}{2} = 4$" in sheet.latex
    without_key = Worksheet.of(hits, key=False).latex
    assert "x = 3" not in without_key
    assert "1: Algebra" in without_key


def test_a_books_answers_keep_the_comma_between_them():
    first, second = (
        f"<math><mi>x</mi><mo>=</mo>{end}</math>" for end in ("<mn>6</mn><mo>,</mo>", "<mn>3</mn>")
    )
    passage = Passage((Math(first, "mathml"), " ", Math(second, "mathml")))
    assert markdown([passage]) == "$x = 6$, $x = 3$"


def test_a_saved_worksheet_can_be_read_as_a_list_again():
    text = f"Solve each equation.\n1. √(x + 1) = 2\n2. 3 × __ = 12\n3. ${SUM}=17$"
    given = read_list(text).exercises
    again = read_file("sheet.tex", Worksheet.of(given).latex.encode()).exercises
    assert [one.formula.code for one in again] == [one.formula.code for one in given]
    assert {one.instruction for one in again} == {"Solve each equation."}


def hostile_sheet():
    formulas = [
        r"\input{secret}",
        r"\text{\input{secret}}",
        r"\boxed{\input{secret}}",
        r"\boxed{\text{^^5cinput secret }}",
        r"\text{50\% \& a_b}+\backslash~é+中",
        r"\frac{1}{",
        rf"\frac{{{SUM}}}{{\sqrt{{{SUM}}}}}=({SUM})=17",
        r"\left[\begin{array}{cc|c}1&2&3\\4&5&6\end{array}\right]",
    ]
    text = escaped(MARKUP)
    problems = [Problem(text, text, text, MARKUP), *(Problem(f"${one}$") for one in formulas)]
    return Worksheet.of(problems, MARKUP)


def test_text_stays_text_in_latex():
    latex = hostile_sheet().latex
    assert not re.search(r"\\input|\^\^", latex)
    assert latex.count(r"\end{document}") == 1


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="LaTeX is not installed")
def test_the_latex_compiles_and_nothing_runs_off_the_paper(tmp_path):
    (tmp_path / "a.tex").write_text(hostile_sheet().latex, encoding="utf-8")
    command = ["pdflatex", "-draftmode", "-interaction=nonstopmode", "a.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, check=False)
    assert not re.findall(rb"^(?:!|Overfull).*", done.stdout, re.MULTILINE)
    assert done.returncode == 0
