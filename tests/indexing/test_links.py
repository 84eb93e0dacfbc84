"""A link gives away nothing that the user did not ask for."""

from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def _clone(write):
    write("clone/own.md", "Public $x$.")
    write("clone/.env", "secret $h$")
    write("private/.env", "secret $s$")
    write("private/diary.md", "secret $d$")
    links = {
        "notes.txt": "../private/.env",
        "figs": "../private",
        "settings.txt": ".env",
        "alias.md": "own.md",
    }
    for link, target in links.items():
        Path("clone", link).symlink_to(target)


def secrets(index):
    return sorted(hit.path for hit in index.search("secret", by="document"))


def test_links_out_are_passed_over_and_reported(index):
    changes = index.add("clone")
    assert (changes.added, changes.passed_over) == (1, {"link": 3, "hidden": 1})
    reported = [path for path, reason in changes.warnings if "--follow" in reason]
    assert reported == ["clone/figs", "clone/notes.txt", "clone/settings.txt"]


@pytest.mark.parametrize("words", [["extract"], ["group"], ["search", "secret"]], ids=" ".join)
def test_no_other_command_follows_them(command, words):
    outcome = command(*words, "clone")
    assert not any(name in outcome.out for name in ("secret", "figs", "notes", "settings"))
    assert "clone/figs: this link leads out" in outcome.err


def test_follow_is_remembered_until_it_is_turned_off(command, index, write):
    command("index", "clone", "--follow")
    write("private/more.md", "secret $m$")
    assert command("index", "--json").json["added"] == 1
    assert len(secrets(index)) == 4
    outcome = command("index", "--no-follow")
    assert "clone/figs: its documents were dropped" in outcome.err
    assert "--follow" in outcome.err
    index.add("clone")
    assert not secrets(index)


def test_a_link_that_is_named_is_followed(index):
    index.add("clone/figs")
    assert secrets(index) == ["private/diary.md"]


@pytest.mark.parametrize("follow", [False, True])
def test_a_link_into_another_given_folder_adds_nothing_twice(index, follow):
    for paths in ["clone", "private"], ["clone"]:
        index.add(paths, follow=follow)
        assert [path for path in secrets(index) if "diary" in path] == ["private/diary.md"]


def test_a_source_that_becomes_a_link_is_not_followed(index, write):
    index.add(write("paper.md", "$p$"), "clone")
    Path("paper.md").unlink()
    Path("paper.md").symlink_to("private/diary.md")
    assert "now leads through a link" in dict(index.update().warnings)["paper.md"]
    assert not secrets(index)


def test_a_link_does_not_bring_back_what_was_removed(index):
    index.add("clone", follow=True)
    index.remove("clone/own.md", "clone/figs")
    index.add("clone")
    assert not index.search("public")
    assert secrets(index) == ["clone/notes.txt", "clone/settings.txt"]


def test_latex_includes_nothing_from_outside(index, write):
    write("private/defs.tex", r"\def\f{q+1} secret")
    Path("clone/defs.tex").symlink_to("../private/defs.tex")
    inputs = r"\input{defs}\input{figs/defs}\input{../private/defs}\input{notes.txt}\input{.env}"
    write("clone/main.tex", inputs + r"\begin{document}" + inputs + r"$\f$\end{document}")
    index.add("clone")
    assert not secrets(index)
    assert not index.search("q+1", match="identical")
