"""The manual's examples run, in a copy of examples/."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [
    ROOT / "README.md",
    *(ROOT / "docs" / f"{n}.md" for n in ("queries", "commands", "python")),
]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run(page, command, tmp_path):
    shutil.copytree(
        ROOT / "examples", tmp_path, dirs_exist_ok=True, ignore=lambda *_: [".mathgrep"]
    )
    assert command("index", ".").status == 0
    blocks = re.findall(r"```(console|python)\n(.*?)```", page.read_text("utf-8"), re.DOTALL)
    assert blocks
    for language, text in blocks:
        if language == "python":
            exec(text, {})
            continue
        for line, expected in re.findall(r"^\$ mathgrep (.*)\n((?:[^$].*\n)*)", text, re.MULTILINE):
            outcome = command(*shlex.split(line, comments=True))
            assert outcome.status == 0, line
            assert not expected or _without_scores(outcome.out) == _without_scores(expected)


def _without_scores(text):
    return re.sub(r"\(\d\.\d\d", "(", text)


@pytest.mark.parametrize(
    "page", [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")], ids=lambda p: p.name
)
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`]*`", "", page.read_text("utf-8"))
    targets = re.findall(r"\]\((?!http|#)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
