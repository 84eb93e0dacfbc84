import gzip
import io
import tarfile

import pytest

from mathgrep.documents.readers import archive, decoding
from mathgrep.runtime.errors import Error

PAPER = {
    "./main.tex": r"\usepackage{defs}\title{T}\begin{document}$\a$\input{s/one}\input{../gone}",
    "s/one.tex": "\n$\\a+2$",
    "defs.sty": r"\def\a{1}",
    "figure.pdf": "$x$",
}


def packed(members, compression="gz"):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode=f"w:{compression}") as tar:
        for name, text in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(text)
            tar.addfile(member, io.BytesIO(text.encode()))
    return data.getvalue()


@pytest.mark.parametrize(
    ("name", "compression"), [("p.tar.gz", "gz"), ("p.tgz", "gz"), ("p.tar", ""), ("p.tar.gz", "")]
)
def test_members_are_documents_that_share_their_macros(write, tmp_path, name, compression):
    path = write(name, packed(PAPER, compression))
    reading = archive.read(path, tmp_path)
    found = [(d.name, m.line, m.expanded) for d in reading.documents for _, m in d.formulas()]
    assert found == [("main.tex", 1, "1"), ("s/one.tex", 2, "1+2")]
    assert reading.warnings == [r"main.tex: \input{../gone}: no such TeX file in the given folder"]
    assert list(tmp_path.iterdir()) == [path]


def test_a_paper_of_one_file_needs_no_archive(write, tmp_path):
    path = write("p.tar.gz", gzip.compress(rb"\begin{document}$x$\end{document}"))
    [document] = archive.read(path, tmp_path).documents
    assert [math.source for _, math in document.formulas()] == ["x"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (packed(PAPER)[:-40], "damaged"),
        (b"no archive", "damaged"),
        (packed({"figure.pdf": ""}), "no LaTeX file"),
        (packed({"figure.pdf": " " * 100_000}), "limit"),
    ],
    ids=["cut short", "not tar", "no LaTeX", "too large"],
)
def test_an_unreadable_archive_names_the_cause(write, tmp_path, monkeypatch, data, cause):
    monkeypatch.setattr(decoding, "MAX_BYTES", 50_000)
    with pytest.raises(Error, match=cause):
        archive.read(write("p.tar.gz", data), tmp_path)
