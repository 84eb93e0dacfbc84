"""Labels, kinds, occurrences and passages, as a user of a book asks for them."""

import shutil
import subprocess

import pytest
from markdown_it import MarkdownIt

import mathgrep
from mathgrep.cli import places
from mathgrep.display.markdown import markdown
from mathgrep.documents.document import Document, Math, Passage, Span

BOOK = r"""\newtheorem{lemma}{Lemma}\newtheorem{definition}{Definition}
\section{Rings}\label{sec:rings}
A flat module is flat, and the definition of a flat module is easy: $x^2$.
\begin{definition}\label{def:a} A module $M$ is \emph{flat} if it keeps sequences exact.
\end{definition}
\begin{lemma}[Nakayama]\label{lem:NAK} Größer als $x^2$ is
\begin{equation}\label{eq:1}\tag{7} E = mc^2 \end{equation}
\end{lemma}
By Nakayama, $x^2$ and again $x^2$.
"""
SHEET = """## Exercises

Solve each equation.

1. $2x = 4$
2. $3y = 9$
"""


@pytest.fixture
def book(index, write):
    index.add(write("book.tex", BOOK))
    return index


def test_a_hit_tells_its_structure(book):
    hit = book.search("E=mc^2")[0]
    assert (hit.kind, hit.section, hit.name) == ("theorem", ["Rings"], "Nakayama")
    assert (hit.label, hit.number, hit.display, hit.page, hit.box) == (
        "eq:1",
        "7",
        True,
        None,
        None,
    )
    assert hit.text == "**Lemma (Nakayama).** Größer als $x^2$ is $$E = mc^2$$"
    inline = book.search("x^2", kind="theorem")[0]
    assert (inline.line, inline.count, inline.label, inline.display) == (6, 1, "lem:NAK", False)
    (line,) = (one for one in mathgrep.extract("book.tex") if one.label == "eq:1")
    assert (line.kind, line.section, line.name, line.number) == (
        "theorem",
        ["Rings"],
        "Nakayama",
        "7",
    )


@pytest.mark.parametrize("match", ["similar", "identical", "equivalent"])
@pytest.mark.parametrize("rank", ["default", "overlap"])
@pytest.mark.parametrize(("label", "line"), [("lem:NAK", 6), ("eq:1", 7), ("sec:rings", 2)])
def test_a_label_finds_what_it_labels_in_every_document(book, write, label, line, match, rank):
    book.add(write("copy.tex", BOOK))
    hits = book.search(label, match=match, rank=rank, k=100)
    found = [(hit.path, hit.line, hit.label) for hit in hits[:2]]
    assert found == [("book.tex", line, label), ("copy.tex", line, label)]
    assert len({hit.id for hit in hits}) == len(hits)
    assert (hits.query.repairs, hits.total) == ((), None if match == "similar" else len(hits))
    assert book.search(label, match=match, rank=rank, in_="copy.tex")[0].path == "copy.tex"


def test_a_label_heeds_the_options_and_leaves_the_ordinary_hits(book):
    assert [hit.kind for hit in book.search("def:a", kind="theorem", match="identical")] == []
    assert book.search("eq:1", by="formula")[0].id == "book.tex#4"
    assert book.search("lem:NAK", by="document")[0].id == "book.tex"
    first, *others = book.search("sec:rings")
    assert first.score > max(hit.score for hit in book.search('"flat module" flat'))
    assert first.id not in [hit.id for hit in others]


@pytest.mark.parametrize(("query", "line"), [("flat module", 4), ("Nakayama", 7)])
def test_what_a_word_names_comes_before_what_mentions_it(book, query, line):
    assert book.search(query)[0].line == line


def test_a_whole_term_and_a_heading_tell_definitions_apart(index, write):
    sections = [("Maps", "locally free"), ("Maps", "free"), ("Groups", "free")]
    text = r"\section{%s}\begin{definition}It is \emph{%s} if groups act.\end{definition}"
    index.add(write("a.tex", "\n".join(text % one for one in sections)))
    assert [hit.line for hit in index.search("free group", kind="definition")] == [3, 2, 1]


def test_an_exercise_is_found_by_its_instruction(index, write):
    index.add(write("sheet.md", SHEET))
    hits = index.search("solve", kind="exercise")
    assert [(hit.text, hit.number) for hit in hits] == [("$2x = 4$", "1"), ("$3y = 9$", "2")]
    assert {(hit.instruction, hit.solution) for hit in hits} == {("Solve each equation.", None)}


def test_each_occurrence_is_a_hit(book):
    hits = book.search("x^2", by="occurrence", match="identical", k=3, offset=1)
    assert ([hit.id for hit in hits], hits.total) == (["book.tex#3", "book.tex#5", "book.tex#6"], 4)


def test_every_id_can_be_shown(book):
    book.add({"id": "odd#2", "latex": "x^2"}, {"id": "note", "text": "So $x^2$."})
    for by in "formula", "occurrence", "passage":
        for hit in book.search("x^2", by=by):
            assert (book.show(hit.id).id, book.show(hit.id).text) == (hit.id, hit.text)
    shown = book.show("book.tex#4", around=2)
    assert [one.id for one in shown.before + shown.after] == [f"book.tex#p{n}" for n in (2, 3, 5)]
    assert book.show("book.tex").text == "Rings"


@pytest.mark.parametrize(
    "id", ["", "nothing", "book.tex#0", "book.tex#99", "book.tex#p99", "\ud800\0"]
)
def test_an_unknown_id_is_an_error(book, id):
    with pytest.raises(mathgrep.Error, match="nothing with this id"):
        book.show(id)


def test_bad_options_are_named(book):
    with pytest.raises(mathgrep.Error, match="kind: must be one of text, heading"):
        book.search("x", kind=["theorem", "lemma"])
    with pytest.raises(mathgrep.Error, match="elsewhere: nothing is indexed there"):
        book.search("x", in_=["book.tex", "elsewhere"])
    with pytest.raises(mathgrep.Error, match="around"):
        book.show("book.tex", around=-1)


@pytest.mark.parametrize(
    "text",
    [
        "# a",
        "1. b",
        "- c",
        "> d",
        "---",
        "*e* _f_ `g` \\h $5",
        "<b>i</b> &amp; [j](k) ![l](m)",
        "a_b | ~n~",
    ],
)
def test_the_words_of_a_passage_stay_words_in_markdown(text):
    _, inline, _ = MarkdownIt().parse(markdown([Passage((text,))]))
    assert [(token.type, token.content) for token in inline.children] == [("text", text)]


def test_markdown_keeps_spans_and_parts_formulas():
    spans = Span("term", 2, 6), Span("emphasis", 8, 9), Span("code", 11, 14)
    passage = Passage(("A ring abc x*y ", Math("a"), Math("b")), spans=spans)
    assert markdown([passage]) == "A **ring** abc `x*y` $a$ $b$"


def test_the_terminal_shows_the_section_and_the_statement(book, command):
    assert (
        command("search", "E=mc^2", "-k", 1).out.splitlines()[1]
        == "  Rings > Lemma (Nakayama) [eq:1]"
    )
    assert command("show", "book.tex#p3", "--around", 1).out.count("\n\n") == 3
    assert command("search", "x", "--vimgrep", "--json").is_error("--vimgrep")


def test_a_page_is_named_and_linked(index, write, command, monkeypatch):
    document = Document((Passage(("So ", Math("x^2")), page=4),))
    monkeypatch.setattr("mathgrep.documents.readers.text.read_prose", lambda *_: document)
    index.add(path := write("a b.txt", "So."))
    assert command("search", "x^2").out.startswith("a b.txt:page 4  (")
    assert command("search", "x^2", "--vimgrep").out == "a b.txt:1:1:page 4: x^2\n"
    monkeypatch.setattr(places, "_shows_links", lambda: True)
    assert f"\x1b]8;;{path.resolve().as_uri()}#page=4\x1b\\" in command("search", "x^2").out


@pytest.mark.skipif(not shutil.which("vim"), reason="needs Vim")
def test_vim_jumps_to_every_occurrence(book, command, write, tmp_path):
    write("hits", command("search", "x^2", "--match", "identical", "--vimgrep", "-k", 1).out)
    note = "call writefile([line('.') . ' ' . getline('.')[col('.') - 1 :]], 'seen', 'a')"
    steps = "set encoding=utf-8 nomore", "cfile hits", f"cdo {note}", "qa!"
    subprocess.run(
        ["vim", "-Nes", "-u", "NONE", "-i", "NONE", *(f"+{one}" for one in steps)], check=True
    )
    seen = (tmp_path / "seen").read_text("utf-8").splitlines()
    assert [line[:7] for line in seen] == [f"{n} $x^2$" for n in (3, 6, 9, 9)]
