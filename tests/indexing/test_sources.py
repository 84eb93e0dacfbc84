"""A source is recognised before it is refreshed, and a removal lasts."""

import shutil
from pathlib import Path

import old_indexes
import pytest

from mathgrep import Error, Index


@pytest.fixture(params=["marked", "format 1"])
def project(request, tmp_path, monkeypatch, write):
    """The current folder, with an index of its folder `notes`, beside a private namesake."""
    write("notes/circle.md", "A secret: $s$.")
    write("notes/diary.md", "Another secret: $d$.")
    (tmp_path / "project").mkdir()
    monkeypatch.chdir("project")
    shutil.copytree(old_indexes.FORMATS / "notes", "notes")
    if request.param == "marked":
        Index().add("notes")
    else:
        old_indexes.unpacked()
    return tmp_path / "project"


@pytest.mark.parametrize("place", ["../idx", "../.mathgrep", "notes/idx", "a/b/idx"])
def test_an_index_that_moved_alone_reads_and_drops_nothing(project, place):
    Path(place).parent.mkdir(parents=True, exist_ok=True)
    index = Index(Path(".mathgrep").rename(place))
    before = index.info()
    with pytest.raises(Error, match="mathgrep remove"):
        index.update()
    assert index.info() == before
    assert not index.search("secret")


@pytest.mark.parametrize("carry", [shutil.move, shutil.copytree])
def test_a_project_can_be_moved_or_copied_with_its_index(project, carry, monkeypatch):
    monkeypatch.chdir(carry(project, project.with_name("elsewhere")))
    Path("notes/circle.md").write_text("Rewritten: $r$.")
    Path("notes/new.md").write_text("$n$")
    Path("notes/sums.ipynb").unlink()
    changes = Index().update()
    assert (changes.added, changes.removed, changes.warnings) == (1, 1, [])


@pytest.mark.parametrize("placeholder", [False, True])
def test_a_disk_that_is_not_mounted_loses_nothing(project, command, placeholder):
    before = Index().info()
    command("info")  # This takes up the message of an upgrade.
    Path("notes").rename("away")
    Path("notes").mkdir()
    if placeholder:
        Path("notes/unmounted.txt").write_text("Mount the disk.")
    assert command("index").is_error("none of the files", "`mathgrep remove notes`")
    for path in "notes", "notes":
        assert "`mathgrep remove notes`" in command("index", path).err
    assert Index().info() == before
    shutil.rmtree("notes")
    Path("away").rename("notes")
    assert command("index").err == ""


@pytest.mark.parametrize("leaves_folder", [False, True])
def test_a_subfolder_whose_disk_is_not_mounted_loses_nothing(
    index, write, monkeypatch, leaves_folder
):
    for name in "a", "disk/deep/b", "plain/c":
        write(f"notes/{name}.md", "$x$")
    mounts = {"disk"}
    monkeypatch.setattr("os.path.ismount", lambda path: path.name in mounts)
    index.add("notes")
    mounts.clear()
    for folder in Path("notes/disk"), Path("notes/plain"):
        shutil.rmtree(folder)
        if leaves_folder:
            folder.mkdir()
    for _ in range(2):
        assert [Path(path) for path, _ in index.update().warnings] == [Path("notes/disk")]
        assert index.info().documents == 2
    mounts.add("disk")  # The disk is back, and its files were deleted.
    changes = index.update()
    assert (changes.removed, changes.warnings) == (1, [])


def test_the_folder_above_is_not_taken_for_a_source_even_with_the_same_files(write, monkeypatch):
    write("a.md", "$x$")
    monkeypatch.chdir(write("project/a.md", "$x$").parent)
    Index().add(".")
    with pytest.raises(Error, match="lies above what was indexed"):
        Index(Path(".mathgrep").rename("../idx")).update()


def test_a_file_is_not_taken_for_its_namesake(write, monkeypatch):
    write("a.md", "A secret.")
    monkeypatch.chdir(write("project/a.md", "$x$").parent)
    Index().add("a.md")
    with pytest.raises(Error, match="does not look like"):
        Index(Path(".mathgrep").rename("../idx")).update()


def test_an_emptied_source_keeps_its_documents_while_the_others_are_updated(index, write):
    emptied = write("one/a.md", "$x$")
    index.add("one", write("two/b.md", "$y$").parent)
    emptied.unlink()
    Path("two/b.md").rename("two/c.md")
    changes = index.update()
    assert (changes.added, changes.removed) == (1, 1)
    assert [path for path, _ in changes.warnings] == ["one"]


def test_a_removal_lasts_until_the_path_is_named(command, index, write):
    write("a.md", "$x$")
    write("exam.md", "secret")
    command("index", ".")
    command("remove", "exam.md")
    write("exam.md", "secret, edited")
    for paths in [], ["."]:
        assert command("index", *paths, "--json").json["passed_over"] == {"removed": 1}
        assert not index.search("secret")
    for paths in ["exam.md"], ["."], []:
        command("index", *paths)
        assert index.search("secret")


def test_a_removed_folder_stays_out_but_for_what_is_named_in_it(index, write):
    for name in "a.md", "drafts/b.md", "drafts/c.md":
        write(f"t/{name}", "$x$")
    index.add("t")
    index.remove("t/drafts")
    write("t/drafts/later.md", "$x$")
    assert index.add("t/drafts/b.md").added == 1
    assert (index.add("t").removed, index.update().added, index.info().documents) == (0, 0, 2)
    assert index.add("t/drafts").added == 2


def test_a_removed_record_stays_out_until_its_file_is_named(index, write):
    index.add(write("r.jsonl", [{"id": name, "latex": name} for name in "abc"]))
    for name in "ab":
        index.remove(name)
        assert index.update().added == 0
    assert index.add("r.jsonl").added == 2
