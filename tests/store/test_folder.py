import os
import shutil

import pytest

from mathgrep import Error, Index
from mathgrep.store.protocol import FORMAT

RECORD = {"id": "a", "latex": "x^2"}


def test_searching_a_missing_index_creates_nothing(index):
    with pytest.raises(Error, match="no index at"):
        index.search("x")
    assert not index.location.exists()


def test_a_missing_file_creates_no_index(index):
    with pytest.raises(Error, match=r"nowhere\.jsonl: No such file"):
        index.add("nowhere.jsonl")
    assert not index.location.exists()


@pytest.mark.parametrize("name", ["thesis.tex", "meta.json", ".hidden"])
def test_a_folder_with_other_files_is_left_alone(write, name):
    theirs = write(f"folder/{name}", "mine")
    with pytest.raises(Error, match="holds other files"):
        Index(theirs.parent).add(RECORD)
    assert list(theirs.parent.iterdir()) == [theirs]
    assert theirs.read_text() == "mine"


def test_a_file_is_no_index(write):
    with pytest.raises(Error, match="is a file"):
        Index(write("file", "mine")).add(RECORD)


def test_a_newer_format_is_refused(index):
    index.add(RECORD)
    (data,) = index.location.iterdir()
    data.rename(data.with_name(f"mathgrep-format-{FORMAT + 1}"))
    for use in (lambda: index.search("x")), (lambda: index.add(RECORD)):
        with pytest.raises(Error, match="newer mathgrep"):
            use()


def test_the_default_index_is_the_variable_else_the_nearest(tmp_path, monkeypatch):
    Index().add(RECORD)
    (tmp_path / "below").mkdir()
    monkeypatch.chdir("below")
    assert Index().location == tmp_path / ".mathgrep"
    monkeypatch.setenv("MATHGREP_INDEX", "elsewhere")
    assert Index().location == tmp_path / "below" / "elsewhere"


def test_an_open_index_sees_what_another_commits(index):
    index.add(RECORD)
    (old,) = index.search("x^2")
    Index(index.location).add({"id": "a", "latex": "x^3"})
    assert [hit.source for hit in index.search("x^2")] == ["x^3"]
    assert old.source == "x^2"


def test_the_project_can_be_moved(write, tmp_path):
    Index("project/.mathgrep").add(write("project/a.jsonl", [RECORD]))
    shutil.move("project", "moved")
    index = Index("moved/.mathgrep")
    assert index.search("x^2")[0].path == "moved/a.jsonl"
    assert index.add("moved").unchanged == 1


def test_an_index_that_cannot_be_written_is_searched_and_follows_updates(index, monkeypatch):
    reader = Index(index.location)
    for count in 1, 2:
        index.add({"id": count, "latex": f"x^{count}"})
        for lock in index.location.glob("*/.*.lock"):
            lock.unlink()
        with monkeypatch.context() as patch:
            patch.setattr(os, "access", lambda *_: False)  # No mode would stop the superuser.
            assert len(reader.search("x^2")) == count
            with pytest.raises(Error, match=r"cannot write .* \(no permission\)"):
                reader.add(RECORD)
        assert not list(index.location.glob("*/.*.lock"))


def test_all_of_its_files_have_the_mode_that_the_umask_gives(index, write):
    index.add(RECORD)
    modes = {file.stat().st_mode for file in index.location.glob("*/*")}
    assert modes == {write("any.txt", "").stat().st_mode}
