"""The walk finds the files that git itself lists."""

import os
import shutil
import subprocess
from pathlib import Path
from random import Random

import pytest

from mathgrep.indexing.walk import Walk

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="git is the oracle")

FOLDERS = ["a", "b", "ab", "build", "c d", "é"]
FILES = ["a.tex", "b.md", "E.MD", "c", "1", "é.md", "[a]", "#c", "!c", "c ", "a*", "{a,b}", "-"]
_GLOBS = r"""
* * * ** ** *** *.tex *.md a* *b* ? ?? ?.md ??.md [ab] [!a]* [^b].md [a-c]* [c-a] []a]* [a-]
[[:digit:]] [[:upper:]]* [[:nope:]] [a \[a] \#c \!c a\* {a,b} [\-] [a/b] **.md *a*e* c\ [é]*
"""
GLOBS = _GLOBS.split()


@pytest.fixture(autouse=True)
def _without_the_users_settings(monkeypatch, tmp_path):
    for name in [name for name in os.environ if name.startswith("GIT_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)


def git(folder, *arguments):
    command = ["git", "--literal-pathspecs", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, check=True).stdout


def listed(folder):
    """What git lists, with what each nested repository lists in that one's place."""
    names = git(folder, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    paths = {folder / os.fsdecode(name) for name in names.split(b"\0") if name}
    files = {path for path in paths if path.is_file() and path.name != ".gitignore"}
    return files.union(*(listed(path) for path in paths if path.is_dir()))


def walked(folder):
    return {path for path, _ in Walk().paths([folder])}


def patterns(random):
    def line():
        names = random.choices([FOLDERS, GLOBS], k=random.choice([0, 0, 0, 1, 1, 2]))
        names.append(random.choice([FOLDERS, FILES, GLOBS, GLOBS]))
        start = random.choice(["", "", "", "/", "!", "!", "!/", "#"])
        end = random.choice(["", "", "", "", "/", "/", " ", "\\ ", "\r"])
        return start + "/".join(map(random.choice, names)) + end

    return "\n".join(line() for _ in range(random.randint(1, 7)))


@pytest.mark.parametrize("seed", range(40))
def test_random_trees_and_patterns(seed, write, tmp_path):
    random, top = Random(seed), tmp_path / "top"
    folders = [Path("top", *random.choices(FOLDERS, k=random.randint(0, 3))) for _ in range(12)]
    files = [write(folder / name, "") for folder in folders for name in random.sample(FILES, 5)]
    git(top, "init", "--template=")
    git(top, "config", "core.ignoreCase", random.choice(["true", "false", "false"]))
    if seed % 3 == 0:
        git(tmp_path / folders[0], "init", "--template=")
    elif seed % 3 == 1:
        git(top, "add", *random.sample(files, 6))
    for _ in range(5):
        for folder in "top", *random.sample(folders, 2):
            write(f"{folder}/.gitignore", patterns(random))
        write(random.choice(["top/.git/info/exclude", "home/.config/git/ignore"]), patterns(random))
        assert walked(top) == listed(top)


@pytest.mark.parametrize(
    ("rules", "kept"),
    [
        ("*\n!*/\n!*.tex", {"a.tex", "build/keep.tex", "build/deep/b.tex"}),
        ("build/**\n!build/keep.tex", {"a.tex", "a.md", "build/keep.tex"}),
        ("build/\n!build/keep.tex", {"a.tex", "a.md"}),
    ],
)
def test_rules_hold_without_a_repository(rules, kept, write, tmp_path):
    write(".gitignore", rules)
    for name in "a.tex", "a.md", "build/keep.tex", "build/deep/b.tex":
        write(name, "")
    assert walked(tmp_path) == {tmp_path / name for name in kept}


def test_an_outer_repository_has_no_say_in_a_nested_one(write, tmp_path):
    write(".gitignore", "*.md")
    write("outer.md", "")
    inner = write("inner/sub/a.md", "")
    git(tmp_path, "init")
    git(tmp_path / "inner", "init")
    assert walked(tmp_path) == walked(inner.parent) == {inner}


def test_a_repository_whose_data_lies_elsewhere_has_its_excludes(write, tmp_path):
    kept, *_ = (write(f"top/{name}.md", "") for name in "abc")
    git(kept.parent, "init", "--separate-git-dir", tmp_path / "data")
    write("data/info/exclude", "b.md")
    git(kept.parent, "config", "core.excludesFile", write("mine", "c.md"))
    assert walked(kept.parent) == listed(kept.parent) == {kept}


def test_the_settings_of_a_repository_start_no_program(write, tmp_path):
    tracked = write("top/a.md", "")
    git(tracked.parent, "init")
    git(tracked.parent, "add", "a.md")
    write("top/.gitignore", "*.md")
    git(tracked.parent, "config", "core.fsmonitor", "touch ../ran")
    assert walked(tracked.parent) == {tracked}
    assert not (tmp_path / "ran").exists()


def test_a_pattern_with_many_stars_is_matched(write, tmp_path):
    write(".gitignore", "*a" * 40 + "*b\n" + "**/a/" * 20 + "**/b")
    files = {write("a" * 200, ""), write("a/" * 60 + "c", "")}
    assert walked(tmp_path) == files
