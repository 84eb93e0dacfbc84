import subprocess
import sys
from pathlib import Path

import inventing
import pytest

from mathgrep.cli import commands

RECORDS = [
    {"id": "pythagoras", "latex": "a^2+b^2=c^2", "title": "Right triangles"},
    {"id": "a copy", "latex": "a^{2} + b^{2} = c^{2}"},
    {"id": "negative", "latex": "-x^2"},
    {"id": "odd", "latex": "\\unheardof \\zeta", "title": "\x1b]0;owned\x07\x9b"},
]


@pytest.fixture
def indexed(command, write):
    return command("index", write("a.jsonl", RECORDS), "--json")


def test_index_and_info_report_the_totals(command, indexed):
    totals = {"documents": 4, "formulas": 4, "distinct": 3, "unparsed": 1}
    changes = {"added": 4, "updated": 0, "removed": 0, "unchanged": 0}
    assert indexed.json == {**totals, **changes, "skipped": [], "warnings": [], "passed_over": {}}
    assert command("info", "--json").json.items() >= totals.items()
    assert command("index", "a.jsonl").out.endswith("0 added, 0 updated, 0 removed, 4 unchanged\n")


def test_a_hit_is_its_place_and_its_formula(command, indexed):
    assert command("search", "a^2+b^2=c^2", "-k", 1).out.splitlines() == [
        "a.jsonl:1  pythagoras  Right triangles  (1.00, and 1 other place)",
        "  a^2+b^2=c^2",
    ]


def test_search_as_json(command, indexed):
    reply = command("search", "--json", "--", "-x^2").json
    assert reply["query"] == {"words": [], "formulas": ["-x^2"], "repairs": [], "readings": []}
    hit = reply["hits"][0]
    assert hit.items() >= {"id": "negative", "source": "-x^2", "line": 3, "count": 1}.items()
    assert hit["mathml"].startswith("<math")
    assert [place["id"] for place in hit["occurrences"]] == ["negative"]


@pytest.mark.parametrize("form", [[], ["--json"]])
def test_control_characters_never_reach_the_terminal(command, indexed, form):
    out = command("search", r"\zeta", *form).out
    assert "owned" in out
    assert not set("\x1b\x07\x9b") & set(out)


def test_no_hits_is_status_1(command, indexed):
    assert command("search", r"\aleph")[:2] == (1, "")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["search", ""], "empty"),
        (["search", "x", "--index", "nowhere"], "no index at"),
        (["search", "x", "-k", "0"], "-k"),
        (["search", "-x^2"], "after `--`"),
        (["index", "nowhere.jsonl"], "nowhere.jsonl"),
        (["compare", "x", " "], "second formula is empty"),
        (["run", "a.jsonl"], "a.jsonl: line 1"),
        (["eval", "a.jsonl", "a.jsonl"], "a.jsonl: line 1"),
        (["nonsense"], "nonsense"),
    ],
)
def test_an_error_is_one_line(command, indexed, arguments, cause):
    assert command(*arguments).is_error(cause)


def test_compare(command):
    assert "At x = −2, the first holds" in command("compare", "x^2=4", "x=2").out
    reply = command("compare", r"\sin a", "sin(b)", "--json").json
    assert (reply["identical"], reply["same_form"]) == (False, True)


def test_a_run_lists_every_occurrence_with_falling_scores(command, indexed, write):
    topics = write("topics.jsonl", [{"id": 1, "query": "$a^2+b^2=c^2$"}])
    lines = [line.split() for line in command("run", topics).out.splitlines()]
    assert [line[:4] for line in lines] == [
        ["1", "Q0", "pythagoras", "1"],
        ["1", "Q0", "a%20copy", "2"],
        ["1", "Q0", "negative", "3"],
    ]
    assert float(lines[0][4]) > float(lines[1][4]) > float(lines[2][4])
    assert len(command("run", topics, "-k", 1).out.splitlines()) == 1


def test_eval_averages_over_all_judged_topics(command, write):
    qrels = write("qrels", "t 0 good 2\nt 0 fair 1\nt 0 bad 0\nunanswered 0 good 2\n")
    run = write("run", "t Q0 unjudged 1 4 x\nt Q0 good 2 3 x\nt Q0 bad 3 2 x\nt Q0 fair 4 1 x\n")
    figures = command("eval", qrels, run, "--json").json
    assert figures["MAP"] == pytest.approx((1 / 2 + 2 / 4) / 2 / 2)
    assert figures["MAP'"] == pytest.approx((1 + 2 / 3) / 2 / 2)
    assert (figures["P@1"], figures["P'@1"], figures["bpref"]) == (0, 0.5, 0.25)
    assert command("eval", qrels, run, "--json", "--relevant", 2).json["MAP'"] == 0.5


@pytest.mark.parametrize("name", commands.mathgrep.commands)
def test_every_help_has_an_example(command, name):
    assert f"  mathgrep {name}" in command(name, "--help").out


def test_a_closed_pipe_is_silent(index, write):
    index.add(inventing.records(f"x^{{{n}}}" for n in range(1000)))
    topics = write("topics.jsonl", [{"id": n, "query": "x^2"} for n in range(5)])
    arguments = [sys.executable, "-m", "mathgrep", "run", topics]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


def test_index_without_paths_reads_the_same_again_and_tells_what_is_gone(command, write):
    assert "no index at" in command("index").err
    command("index", write("old/a.md", "$x$").parent, write("b.md", "$y$"))
    write("old/c.md", "$z$")
    assert command("index", "--json").json.items() >= {"added": 1, "unchanged": 2}.items()
    Path("old").rename("new")
    for paths in ["new"], []:
        assert "old: is gone, but still indexed" in command("index", *paths).err
    assert command("info", "--json").json["sources"] == ["b.md", "new", "old"]
    command("remove", "old")
    assert command("index")[1:] == (
        "3 documents, 3 formulas: 0 added, 0 updated, 0 removed, 3 unchanged\n",
        "",
    )


@pytest.mark.parametrize(
    ("arguments", "hint"),
    [
        (["learning", "rate"], "goes in quotes"),
        ([r"\fract{a}{b}"], "unknown command"),
        ([r"\aleph", "a.jsonl"], "macros from elsewhere"),
    ],
)
def test_a_search_that_went_astray_gets_a_hint(command, indexed, arguments, hint):
    assert hint in command("search", *arguments).err
