import os

import pytest

from mathgrep import Error
from mathgrep.indexing.walk import Walk


@pytest.fixture
def walked(write, tmp_path):
    def walked(folder, *names, follow=False):
        for name in names:
            write(name, "")
        found = Walk(follow=follow).paths([tmp_path / folder])
        return sorted(str(path.relative_to(tmp_path)) for path, _ in found)

    return walked


def test_hidden_files_and_folders_are_passed_over(walked):
    assert walked(".p", ".p/a.md", ".p/.draft.md", ".p/.venv/b.md") == [".p/a.md"]


def test_ignore_files_hold_as_in_git(walked, write):
    write(".git/HEAD", "")
    write(".gitignore", "*.tmp.md\r\n/p/build/\r\n!\r\n".encode("utf-8-sig"))
    write("p/sub/.gitignore", "!keep.tmp.md\nlocal.md\n")
    names = "p/a.tmp.md", "p/build/b.md", "p/local.md", "p/sub/keep.tmp.md", "p/sub/local.md"
    assert walked("p", *names) == ["p/local.md", "p/sub/keep.tmp.md"]
    assert walked("p/build") == ["p/build/b.md"]


def test_links_are_followed_once(walked, write, tmp_path):
    write("p/real/a.md", "")
    for link, target in ("loop", "."), ("up", ".."), ("alias", "real"), ("out", "../other"):
        (tmp_path / "p" / link).symlink_to(target)
    assert walked("p", "other/b.md", "outside.md") == ["p/real/a.md"]
    assert walked("p", follow=True) == ["p/out/b.md", "p/real/a.md"]


def test_what_cannot_be_read_is_skipped_and_the_rest_goes_on(index, write, tmp_path):
    write("p/good.txt", "$x$")
    write("p/paper.pdf", "%PDF")
    write("p/log.jsonl", "[]")
    write("p/picture.png", "")
    write(os.fsdecode(b"p/\xff.txt"), "$y$")
    os.mkfifo("p/pipe.txt")
    (tmp_path / "p/self.txt").symlink_to("self.txt")
    changes = index.add("p")
    assert changes.added == 1
    reasons = {path[2:]: reason for path, reason in changes.skipped}
    assert reasons.keys() == {"paper.pdf", "log.jsonl", "pipe.txt", "self.txt", "\udcff.txt"}
    assert "damaged" in reasons["paper.pdf"]
    assert "line 1" in reasons["log.jsonl"]


def test_a_missing_folder_is_an_error_and_drops_nothing(index, write, tmp_path):
    index.add(write("p/a.txt", "$x$").parent)
    (tmp_path / "p").rename("q")
    with pytest.raises(Error, match="p: No such file"):
        index.add("p")
    assert index.info().documents == 1


def test_what_is_passed_over_is_counted(command, write):
    write("p/.gitignore", "build/\n*.tmp.md\n")
    names = "a.md b.png c.PNG Makefile ~$d.docx e.tmp.md build/f.md build/g/h.md .i/j"
    for name in names.split():
        write(f"p/{name}", "$x$")
    counts = {".png": 2, "ignored": 3, "no suffix": 1, "lock file": 1, "hidden": 1}
    for _ in range(2):
        assert command("index", "p", "--index", "p/idx", "--json").json["passed_over"] == counts
    assert "\npassed over: ignored (3), .png (2), " in command("index", "p").out
    assert "passed over: ignored (3), .png (2), " in command("search", "banana", "p").err
    assert not command("search", "x", "p").err
    assert command("index", "p", "p/build/g", "--json").json["passed_over"]["ignored"] == 2


def test_a_large_folder_is_not_listed_in_order_to_count_it(index, write, monkeypatch):
    monkeypatch.setattr("mathgrep.indexing.walk._MOST_COUNTED", 2)
    for name in "abc":
        write(f"p/.venv/{name}", "")
    assert index.add("p").passed_over == {"large hidden folder": 1}
