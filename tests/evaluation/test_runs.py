"""`run` and `eval`, on TREC's files and on ARQMath's."""

import re
from pathlib import Path
from xml.sax.saxutils import escape

import pytest

from mathgrep.evaluation.topics import read_topics

FORMULAS = """id post_id thread_id type visual_id issue formula
1 10 10 comment 100 - x^2+1
2 11 10 answer 101 d x^2+1
3 12 10 answer 102 v x^2+1
4 13 10 answer 102 - x^2+1
5 14 14 title 103 - x^{2}+1
6 15 14 answer 102 - x^2+2
7 16 14 answer 104 - x^3+y
""".replace(" ", "\t").replace("-", "")
TITLE = 'Why <span class="math-container" id="q_1">$0<x$</span>?'
QUESTION = '<p>It is "odd" at $5: <span class="math-container" id="q_2">$$x^2+1$$</span></p>'
POST = f"<Title>{escape(TITLE)}</Title><Question>{escape(QUESTION)}</Question><Tags>a,b</Tags>"
TASK_1 = f'<?xml version="1.0" ?>\n<Topics><Topic number="A.1">{POST}</Topic></Topics>'
TASK_2 = f"""<Topics>
<Topic number="B.1"><Formula_Id>q_2</Formula_Id><Latex>x^2+1</Latex>{POST}</Topic>
<Topic number="B.2"><Formula_Id>q_3</Formula_Id><Latex/>{POST}</Topic></Topics>"""


def columns(outcome, *numbers):
    return [tuple(line.split()[at] for at in numbers) for line in outcome.out.splitlines()]


def test_a_question_becomes_words_and_formulas(write):
    path = write("topics.xml", TASK_1)
    assert read_topics(path)[0].query.split() == "Why $0<x$ ? It is odd at 5: $x^2+1$".split()  # noqa: SIM905
    assert read_topics(path, titles=True)[0].query.split() == ["Why", "$0<x$", "?"]


def test_task_1_lists_posts(command, index, write):
    index.add({"id": n, "text": f"Odd.\n\nSo $x^2+{n}$.", "type": "answer"} for n in (1, 2))
    topics, qrels = write("topics.xml", TASK_1), write("qrels", "A.1\t0\t2\t3\n")
    assert columns(command("run", topics), 0, 2) == [("A.1", "1"), ("A.1", "2")]
    submitted = command("run", topics, "--format", "arqmath", "--where", "type=answer")
    assert columns(submitted, 1, 2, 4) == [("1", "1", "mathgrep"), ("2", "2", "mathgrep")]
    assert command("eval", qrels, write("run", submitted.out), "--json").json["MAP"] == 0.5


def test_task_2_is_run_and_scored_by_visual_id(command, index, write):
    folder, topics = write("formulas/1.tsv", FORMULAS).parent, write("topics.xml", TASK_2)
    index.add(folder)
    trec = command("run", topics, "-k", 3)
    assert columns(trec, 2) == [("102",), ("103",), ("104",)]
    assert (trec.status, "topic B.2 is left out" in trec.err) == (0, True)
    submitted = command("run", topics, "--format", "arqmath")
    assert columns(submitted, 1, 2) == [("3", "12"), ("5", "14"), ("7", "16")]

    qrels = write("qrels", "B.1 0 102 0\nB.1 0 103 3\n")
    expected = command("eval", qrels, write("trec", trec.out), "--json").json
    run = write("run", submitted.out + "B.1 6 15 4 -1 mathgrep\nB.1 99 1 5 9 mathgrep\n")
    scored = command("eval", qrels, run, "--visual-ids", folder, "--json")
    assert (scored.json, expected["MAP"]) == (expected, 0.5)
    assert "do not have their ids: 1" in scored.err
    assert command("eval", qrels, run).is_error("--visual-ids")
    assert command("eval", qrels, run, "--visual-ids", qrels).is_error("qrels", "visual_id")


def test_a_run_by_a_field_is_filled_up_to_k(command, index, write):
    index.add({"id": n, "latex": f"x^{{{n}}}", "group": f"g {n // 4}"} for n in range(12))
    topics = write("topics.jsonl", [{"id": 1, "query": " "}, {"id": 2, "query": "x^1"}])
    outcome = command("run", topics, "--id", "group", "-k", 3)
    assert sorted(columns(outcome, 0, 2)) == [("2", f"g%20{n}") for n in range(3)]
    assert "no hit has the field 'grope'" in command("run", topics, "--id", "grope").err


def test_eval_prints_each_topic(command, write):
    qrels, run = write("qrels", "s 0 a 1\nt 0 b 1\n"), write("run", "t Q0 b 1 1 x\n")
    printed = columns(command("eval", qrels, run, "--per-topic"), 0, 1)
    assert printed == [("topic", "P@1"), ("s", "0.0000"), ("t", "1.0000"), ("all", "0.5000")]
    figures = command("eval", qrels, run, "-q", "--json").json
    assert (figures["MAP"], figures["topics"]["t"]["MAP"]) == (0.5, 1)


@pytest.mark.filterwarnings("ignore:::pyterrier.model")
def test_the_manuals_experiment_agrees_with_eval(command, index, write):
    pytest.importorskip("pyterrier")
    index.add({"id": name, "latex": name} for name in ("x^2+y^2", "x^2+1", "x^3", r"\sin(x)"))
    queries = {"1": "$x^2+2$", "2": r"$\cos(x)$", "3": "unknown words"}
    topics = write("topics.jsonl", [{"id": id, "query": one} for id, one in queries.items()])
    qrels = write("topics.qrels", "1 0 x^2+y^2 1\n2 0 \\sin(x) 1\n3 0 x^3 1\n")
    page = (Path(__file__).parents[2] / "docs" / "experiments.md").read_text("utf-8")
    (code,), made = re.findall(r"```python\n(.*?)```", page, re.DOTALL), {}
    assert len([line for line in code.splitlines() if line]) <= 10
    exec(code, made)
    run = write("run", command("run", topics, "--by", "document").out)
    expected = command("eval", qrels, run, "--json").json["MAP"]
    assert 0 < expected < 1
    assert made["table"]["map"][0] == pytest.approx(expected)
