import gzip
import io
import tarfile
import zipfile

import pytest

from mathgrep.documents.readers import decoding, formats
from mathgrep.documents.readers.piece import Reading
from mathgrep.runtime.errors import Error

PAPER = {
    "./main.tex": r"\usepackage{defs}\title{T}\begin{document}$\a$\input{s/one}\input{../gone}",
    "s/one.tex": "\n$\\a+2$",
    "defs.sty": r"\input{macros.inc}",
    "macros.inc": r"\def\a{1}",
    "__MACOSX/._main.tex": "$y$",
    "figure.pdf": "$x$",
}


def packed(members, compression="gz"):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode=f"w:{compression}") as tar:
        for name, text in members.items():
            member = tarfile.TarInfo(name)
            content = text if isinstance(text, bytes) else text.encode()
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    return data.getvalue()


def zipped(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return data.getvalue()


def read(path, root):
    parts = [piece.read() for piece in formats.pieces(path, root)]
    warnings = [warning for part in parts for warning in part.warnings]
    return Reading([document for part in parts for document in part.documents], (), warnings)


@pytest.mark.parametrize(
    ("name", "compression"),
    [
        ("p.tar.gz", "gz"),
        ("p.tgz", "gz"),
        ("p.tar", ""),
        ("p.tar.gz", ""),
        ("2101.00001v2.gz", "gz"),
        ("p.zip", None),
    ],
)
def test_members_are_documents_that_share_their_macros(write, tmp_path, name, compression):
    path = write(name, zipped(PAPER) if compression is None else packed(PAPER, compression))
    reading = read(path, tmp_path)
    found = [(d.name, m.line, m.expanded) for d in reading.documents for _, m in d.formulas()]
    assert found == [("main.tex", 1, "1"), ("s/one.tex", 2, "1+2")]
    assert reading.warnings == [r"main.tex: \input{../gone}: no such TeX file in the project"]
    assert list(tmp_path.iterdir()) == [path]


def test_a_paper_of_one_file_needs_no_archive(write, tmp_path):
    path = write("p.tar.gz", gzip.compress(rb"\begin{document}$x$\end{document}"))
    [document] = read(path, tmp_path).documents
    assert [math.source for _, math in document.formulas()] == ["x"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (packed(PAPER)[:-40], "damaged"),
        (b"no\0archive", "damaged"),
        (packed({"figure.png": ""}), "no LaTeX file"),
        (zipped(PAPER)[:-40], "damaged"),
        (zipped({"a.tex": " " * 100_000}), "limit"),
        (gzip.compress(b"a log"), "no LaTeX file"),
        (packed({"figure.pdf": " " * 100_000}), "limit"),
    ],
    ids=["cut short", "not tar", "no LaTeX", "zip cut short", "large zip", "log", "too large"],
)
def test_an_unreadable_archive_names_the_cause(write, tmp_path, monkeypatch, data, cause):
    monkeypatch.setattr(decoding, "MAX_BYTES", 50_000)
    with pytest.raises(Error, match=cause):
        read(write("p.tar.gz", data), tmp_path)


def test_each_paper_in_a_tar_of_papers_has_its_own_macros_and_its_own_faults(write, tmp_path):
    papers = {
        "2101/2101.00001.gz": gzip.compress(rb"\def\a{2} Plain TeX: $\a$ \bye"),
        "2101/2101.00002.gz": packed(PAPER)[:-40],
        "2101/hep-th9901001.gz": packed({"a.tex": r"$\a$"}),
        "2101/2101.00004.pdf": b"%PDF",
    }
    reading = read(write("arXiv_src_2101_001.tar", packed(papers, "")), tmp_path)
    assert [(d.name, m.expanded) for d in reading.documents for _, m in d.formulas()] == [
        ("2101/2101.00001.gz/main.tex", "2"),
        ("2101/hep-th9901001.gz/a.tex", None),
    ]
    first, second = reading.warnings
    assert first.startswith("2101/2101.00002.gz: damaged")
    assert second.startswith("2101/2101.00004.pdf: a damaged PDF")


@pytest.mark.parametrize("name", ["data.json.gz", "ls.1.gz", "syslog.2.gz"])
def test_other_compressed_files_are_not_taken_for_papers(tmp_path, name):
    assert not formats.is_document(tmp_path / name)
