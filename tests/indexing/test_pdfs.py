"""PDFs in folders and archives, beside their sources, and when reading one goes wrong."""

import gzip
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from pdfs import crashing, equation, pdf_of

import mathgrep
from mathgrep.documents.readers.pdf import ranges, reading

PAPER = pdf_of(equation())
BESIDE = {"PDF beside its source": 1}


def found(index):
    return sorted(hit.document for hit in index.search("x^2=y", match="identical", by="document"))


def test_a_crash_costs_one_file_in_every_command(index, write, command, monkeypatch):
    monkeypatch.setattr(ranges, "_call", crashing)
    for name in "a", "bad", "c":
        write(f"p/{name}.pdf", PAPER)
    assert [path for path, _ in index.add("p").skipped] == ["p/bad.pdf"]
    assert found(index) == ["p/a.pdf", "p/c.pdf"]
    for words in ["extract"], ["group"], ["search", "x^2=y"]:
        outcome = command(*words, "p")
        assert (outcome.status, outcome.err.count("crashed")) == (0, 1)
    assert command("extract", "p/bad.pdf").is_error("bad.pdf", "crashed")


def test_the_caller_never_loads_pdfium(write):
    write("a.pdf", PAPER)
    script = "import mathgrep, sys; print(mathgrep.Index().add('a.pdf').added, *sys.modules)"
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert (run.stdout[:2], run.stderr) == ("1 ", "")
    assert {"pypdfium2", "loky"}.isdisjoint(run.stdout.split())


def test_threads_read_at_once(write):
    paths = [write(f"{letter}.pdf", pdf_of(equation(right=letter))) for letter in "abcdef"]
    with ThreadPoolExecutor(6) as threads:
        read = threads.map(lambda path: [one.source[-1] for one in mathgrep.extract(path)], paths)
    assert list(read) == [[letter] for letter in "abcdef"]


def test_a_long_book_is_one_document_as_if_read_whole(index, write):
    book = write("book.pdf", pdf_of(*[equation(y=200 + 4 * n) for n in range(100)]))
    assert ranges.read_isolated(book) == reading.read_whole(book)
    assert (index.add(book).added, index.info().formulas) == (1, 100)


def test_a_pdf_gives_way_to_its_source_and_comes_back(index, write):
    write("p/paper.pdf", PAPER)
    write("p/paper.txt", "A text is no source.")
    write("p/other/paper.tex", "Nor is a file in another folder.")
    assert (index.add("p").passed_over, found(index)) == ({}, ["p/paper.pdf"])
    source = write("p/paper.tex", "$x^2=y$")
    assert (index.update().passed_over, found(index)) == (BESIDE, ["p/paper.tex"])
    assert [one.document for one in mathgrep.extract("p")] == ["p/paper.tex"]
    source.unlink()
    assert (index.update().passed_over, found(index)) == ({}, ["p/paper.pdf"])


@pytest.mark.parametrize(
    "steps", [[["p", "p/a.pdf"]], [["p"], ["p/a.pdf"]], [["p/a.pdf"], ["p"]]], ids=str
)
def test_a_pdf_that_was_named_stays(index, write, steps):
    write("p/a.pdf", PAPER)
    for paths in steps:
        index.add(*paths)
    write("p/a.tex", "$x^2=y$")
    assert index.add("p").passed_over == index.update().passed_over == {}
    assert found(index) == ["p/a.pdf", "p/a.tex"]


def test_an_ignored_source_displaces_no_pdf_but_a_removed_one_does(index, write):
    for name in "a", "b":
        write(f"p/{name}.pdf", PAPER)
        write(f"p/{name}.md", "$x^2=y$")
    write("p/.gitignore", "a.md")
    index.add("p")
    index.remove("p/b.md")
    index.update()
    assert found(index) == ["p/a.pdf"]


def test_an_archive_gives_the_pdfs_that_belong_to_no_latex(index, write):
    write("p/packed.pdf.gz", gzip.compress(PAPER))
    write("p/2101.00001.gz", gzip.compress(PAPER))
    members = {"a.pdf": PAPER, "bad.pdf": "", "tex/main.tex": "$x^2=y$", "tex/plots/b.pdf": PAPER}
    with zipfile.ZipFile("p/all.zip", "w") as archive:
        for member in members.items():
            archive.writestr(*member)
    assert index.add("p").warnings == [("p/all.zip", "bad.pdf: not a PDF")]
    ends = ["main.pdf", "a.pdf", "tex/main.tex", "packed.pdf.gz"]
    assert all(name.endswith(end) for name, end in zip(found(index), ends, strict=True))
