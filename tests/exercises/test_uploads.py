import tempfile

import pytest
from pdfs import pdf_of, shown
from reading import packed

import mathgrep
from mathgrep.documents.document import Document, Math, Passage
from mathgrep.exercises.lists import MAX_FILE_BYTES, read_file, read_html
from mathgrep.exercises.passages import rows_of_document
from mathgrep.exercises.roles import lines_of

WORD = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"'
)
LATEX = r"""\documentclass{article}\begin{document}
Name: \underline{\hspace{4cm}}
\section*{Equations}
Solve each equation.
\begin{enumerate}
\item $x^23=7$
\item Simplify: \begin{enumerate}\item $3x+5x$ \item $2y-y$\end{enumerate}
\item A pen costs \$3. Solve $3n=12$.
\item Solve the system \begin{align*}x+y&=2\\x-y&=1\end{align*}
\item Half of 8 is \rule{1cm}{0.4pt}.
\end{enumerate}
Factor.\\ 6. $x^2-9$ \qquad 7. $x^2-25$
\end{document}"""


def read(found):
    return [(one.text, one.instruction) for one in found.exercises]


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def docx(*paragraphs):
    body = "".join(f"<w:p>{one}</w:p>" for one in paragraphs)
    return packed({"word/document.xml": f"<w:document {WORD}><w:body>{body}</w:body></w:document>"})


def test_a_latex_file():
    solve = "Solve each equation."
    found = read_file("sheet.tex", LATEX.encode())
    assert [line.text for line in found.lines[:2]] == ["Name: _____", "Equations"]
    assert read(found) == [
        ("$x^{2}3=7$", solve),
        ("$3x+5x$", "Simplify:"),
        ("$2y-y$", "Simplify:"),
        (r"A pen costs $3. Solve \(3n=12\).", solve),
        ("Solve the system $x+y = 2$\n$x-y = 1$", solve),
        ("Half of 8 is _____.", solve),
        ("$x^2-9$", "Factor."),
        ("$x^2-25$", "Factor."),
    ]


def test_a_latex_file_keeps_what_its_text_raises_and_lowers():
    source = r"Solve x\textsuperscript{2} = log\textsubscript{2} 8 on the 5\textsuperscript{th}."
    assert read(read_file("a.tex", source.encode())) == [("Solve x² = log₂ 8 on the 5th.", None)]


def test_a_word_file_keeps_its_raised_letters_breaks_and_ruled_blanks():
    raised, ruled = '<w:vertAlign w:val="superscript"/>', '<w:u w:val="single"/>'
    content = docx(
        run("Solve."),
        run("x") + run("2", raised) + run(" = 9") + "<w:r><w:br/></w:r>" + run("2x = 1"),
        run("2") + run("x", raised) + run("+1", raised) + run(" = 8"),
        run("3 + ") + run("    ", ruled) + run(" = 10"),
        run("x = 1") + "<w:r><w:tab/></w:r>" + run("x = 2"),
        *(f"<m:oMath><m:r><m:t>{one}</m:t></m:r></m:oMath>" for one in ("y=1", "y=2")),
    )
    texts = ["x² = 9", "2x = 1", "2^(x+1) = 8", "3 + _____ = 10", "x = 1", "x = 2"]
    texts += ["$y=1$", "$y=2$"]
    assert read(read_file("C:\\sheets\\Sheet.DOCX", content)) == [(t, "Solve.") for t in texts]


def test_a_pdf():
    rows = ["Answer each question.", "1. What is half of 8?", "2. What is twice 7?"]
    content = pdf_of("".join(shown(row, y=700 - 24 * at) for at, row in enumerate(rows)))
    assert read(read_file("sheet.pdf", content)) == [(row[3:], rows[0]) for row in rows[1:]]


def test_a_label_that_a_pdf_joins_to_its_formula_is_a_label():
    parts = "1) ", Math("x=1", page=1), " ", Math("2)-x=2", page=1), " Problem 3. Find y."
    below = Passage(("Problem 4. Find z.",), page=1)
    lines = lines_of(list(rows_of_document(Document((Passage(parts, page=1), below)))))
    assert [line.text for line in lines] == ["$x=1$", "$-x=2$", "Find y.", "Find z."]


def test_the_html_of_the_clipboard():
    power = "<msup><mi>x</mi><mn>12</mn></msup>"
    html = f"""<meta charset="latin-1"><p>Résoudre.</p>
    <p>2x = 5<br>3<i>x</i><sup>2</sup> = 12</p><p>Simplify.</p><ol start="4">
    <li>Use <math>\n<mi>x</mi>\n<mo>=</mo>\n<mn>2</mn><mo>.</mo></math> Why?</li>
    <li><span class="katex"><span class="katex-mathml"><math>{power}</math></span>
      <span class="katex-html" aria-hidden="true">x12</span></span></li>
    <li><mjx-container class="MathJax"><mjx-math aria-hidden="true"></mjx-math>
      <mjx-assistive-mml><math>{power}</math></mjx-assistive-mml></mjx-container></li>
    <li>Expand:<ol><li>2(x + 1)</li><li>3(x + 1)</li></ol></li></ol>"""
    assert read(read_html(html)) == [
        ("2x = 5", "Résoudre."),
        ("3x² = 12", "Résoudre."),
        ("Use $x = 2$. Why?", "Simplify."),
        ("$x^{12}$", "Simplify."),
        ("$x^{12}$", "Simplify."),
        ("2(x + 1)", "Expand:"),
        ("3(x + 1)", "Expand:"),
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_text_file_as_people_save_it(encoding):
    content = "Löse.\r\n1. x² – 4 = 0\r\n".encode(encoding)
    assert read(read_file("sheet.txt", content)) == [("x² – 4 = 0", "Löse.")]


@pytest.mark.parametrize(
    ("name", "size", "message"),
    [
        ("sheet.doc", 9, "sheet.doc: save it as one of .docx"),
        ("sheet.docx", 9, "sheet.docx: "),
        ("sheet.tex", 0, "no text to read"),
        ("sheet.txt", MAX_FILE_BYTES + 1, "limit of 10 MB"),
    ],
)
def test_a_file_that_cannot_be_read(name, size, message):
    with pytest.raises(mathgrep.Error, match=message):
        read_file(name, b"x" * size)


def test_a_file_is_not_kept_and_reads_no_other(tmp_path, write, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    other = write("other.tex", "$y=2$")
    found = read_file("a.tex", rf"$x=1$ \input{{../other}} \input{{{other}}}".encode())
    assert read(found) == [("$x=1$", None)]
    assert list(tmp_path.iterdir()) == [other]


def test_group_reads_a_text_file_as_a_list(command, write):
    write("list.txt", "Solve.\n1. 2x = 4\n2. What is half of 8?\n3. 3x = 9")
    found = command("group", "list.txt", "--json").json
    assert found["exercises"] == [
        {"id": "list.txt#1", "text": "2x = 4", "instruction": "Solve.", "latex": "2x = 4"},
        {"id": "list.txt#2", "text": "What is half of 8?", "instruction": "Solve.", "latex": None},
        {"id": "list.txt#3", "text": "3x = 9", "instruction": "Solve.", "latex": "3x = 9"},
    ]
    members = sorted(id for one in found["groups"] for id in one["members"])
    assert members == [one["id"] for one in found["exercises"]]


def test_group_reads_a_worksheet_as_the_page_does(write):
    found = mathgrep.group(write("sheet.tex", LATEX))
    assert read(found) == read(read_file("sheet.tex", LATEX.encode()))
    assert len({one.id for one in found.exercises}) == len(found.exercises)


def test_group_reads_a_book_by_its_exercises_and_an_article_by_its_formulas(write):
    prose = "The sum $a+b$ is small.\n\nSo is $a-b$, as we saw.\n\n- one\n- two\n\n"
    book = write("book.md", f"{prose}## Exercises\n\nSolve.\n\n1. $x=1$\n2. $x+y=2$, $x-y=0$\n")
    found = mathgrep.group(book)
    assert read(found) == [("$x=1$", "Solve."), ("$x+y=2$, $x-y=0$", "Solve.")]
    assert [one.id for one in found.exercises] == ["book.md#3", "book.md#4"]
    assert [one.latex for one in mathgrep.group(write("a.md", prose)).exercises] == ["a+b", "a-b"]


def test_a_record_is_one_exercise_with_its_instruction():
    records = [{"id": "a", "latex": "x^2-1", "instruction": "Factor."}]
    records.append({"id": "b", "text": "Solve $x+y=1$ and $x-y=2$."})
    found = mathgrep.group(records)
    assert read(found) == [("$x^2-1$", "Factor."), (records[1]["text"], None)]
