import os

import pytest

from mathgrep import Error
from mathgrep.indexing.walk import walk


@pytest.fixture
def walked(write, tmp_path):
    def walked(folder, *names):
        for name in names:
            write(name, "")
        return sorted(str(path.relative_to(tmp_path)) for path in walk(tmp_path / folder))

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
    assert walked("p", "other/b.md", "outside.md") == ["p/out/b.md", "p/real/a.md"]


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
    assert "source" in reasons["paper.pdf"]
    assert "line 1" in reasons["log.jsonl"]


def test_a_missing_folder_is_an_error_and_drops_nothing(index, write, tmp_path):
    index.add(write("p/a.txt", "$x$").parent)
    (tmp_path / "p").rename("q")
    with pytest.raises(Error, match="p: No such file"):
        index.add("p")
    assert index.info().documents == 1
