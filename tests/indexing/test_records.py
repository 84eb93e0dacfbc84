import bz2
import gzip
import lzma

import pytest

from mathgrep import Error

LINES = '{"id": "é", "latex": "x^2", "title": "Café", "url": "u", "more": NaN}\n\n'
LINES += '{"id": 7, "mathml": "<math><mi>y</mi></math>"}\n{"id": "blank", "latex": " "}'


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", LINES.encode()),
        ("a.jsonl.gz", gzip.compress(LINES.encode())),
        ("a.jsonl.xz", lzma.compress(LINES.encode())),
        ("a.jsonl.bz2", bz2.compress(LINES.encode())),
        ("A.JSONL", LINES.encode("utf-8-sig")),
        ("windows.jsonl", LINES.replace("\n", "\r\n").encode("utf-16")),
        ("latin é.jsonl", LINES.encode("latin-1")),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_records_are_read_however_they_were_saved(index, write, name, content):
    index.add(write(name, content))
    assert index.info() == (3, 2, 2, 0)
    hit = index.search("x^2")[0]
    assert (hit.id, hit.document, hit.title, hit.url) == ("é", "é", "Café", "u")
    hit = index.search("y")[0]
    assert (hit.id, hit.latex, hit.path, hit.line) == ("7", "y", name, 3)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"id": "b", "latex": "\\alpha"}', "not JSON"),
        ('{"id": "b", "latex": "x"', "not JSON"),
        ("[1]", "not a record"),
        ('{"latex": "x"}', "`id`"),
        ('{"id": "", "latex": "x"}', "`id` is empty"),
        ('{"id": "b", "latex": 3}', "latex"),
        ('{"id": "b"}', "exactly one of"),
        ('{"id": "b", "latex": "x", "text": "y"}', "exactly one of"),
        ('{"id": "a", "latex": "y"}', "already used on line 1"),
        ('{"id": "b", "latex": "\\ud800"}', "surrogate"),
        pytest.param("[" * 100_000, "too deep", id="deep"),
    ],
)
def test_a_bad_line_is_named_and_changes_nothing(index, write, line, cause):
    index.add(write("a.jsonl", [{"id": "old", "latex": "z"}]))
    path = write("a.jsonl", '{"id": "a", "latex": "x"}\n' + line)
    with pytest.raises(Error, match=rf"^a\.jsonl: line 2: .*{cause}"):
        index.add(path)
    assert [hit.id for hit in index.search("z")] == ["old"]
    assert index.info().documents == 1


def test_a_cut_off_archive_is_an_error(index, write):
    with pytest.raises(Error, match=r"a\.jsonl\.gz: damaged"):
        index.add(write("a.jsonl.gz", gzip.compress(LINES.encode())[:-12]))


def test_delimiters_left_on_a_formula_are_taken_off(index):
    index.add({"id": "a", "latex": "$$x^2$$"})
    assert index.search("x^2")[0].source == "x^2"


def test_equal_ids_in_different_files_are_different_documents(index, write):
    index.add(*(write(f"{name}.jsonl", [{"id": "1", "latex": name}]) for name in "xy"))
    assert [index.search(name)[0].path for name in "xy"] == ["x.jsonl", "y.jsonl"]
    with pytest.raises(Error, match="several files"):
        index.add({"id": "1", "latex": "z"})


def test_an_added_record_replaces_the_one_with_its_id(index, write):
    index.add(write("a.jsonl", [{"id": "filed", "latex": "x^2"}]), {"id": "own", "latex": "y^2"})
    changes = index.add({"id": "filed", "latex": "x^3"}, {"id": "own", "text": "see $y^3$"})
    assert (changes.added, changes.updated) == (0, 2)
    assert {(hit.id, hit.source) for hit in index.search("x^2")} == {
        ("filed", "x^3"),
        ("own#1", "y^3"),
    }
