import math
import os
import platform
from random import Random

import pytest

import mathgrep
from mathgrep.evaluation.measures import measure


@pytest.fixture
def trec_eval():
    """The same measures, computed by trec_eval's own code."""
    if not (os.environ.get("CI") and platform.machine() == "x86_64"):
        pytest.importorskip("ir_measures", reason="it has no wheels for ARM Linux")
    from ir_measures import AP, Bpref, P, nDCG, pytrec_eval

    def trec_eval(judgments, run, relevant):
        measures = {}
        for prime, judged_only in ("", False), ("'", True):
            for cutoff in 1, 5, 10:
                measures[f"P{prime}@{cutoff}"] = P(rel=relevant, judged_only=judged_only) @ cutoff
            measures[f"MAP{prime}"] = AP(rel=relevant, judged_only=judged_only)
            measures[f"nDCG{prime}"] = nDCG(judged_only=judged_only)
            measures[f"nDCG{prime}@10"] = nDCG(judged_only=judged_only) @ 10
        measures["bpref"] = Bpref(rel=relevant)
        means = pytrec_eval.calc_aggregate(measures.values(), judgments, run)
        return {name: means[one] for name, one in measures.items()}

    return trec_eval


IDS = [*map(str, range(25)), "a", "B", "ab", "é", "ｚ", "𝑥"]
TYING_SCORES = [-1e300, -2.0, -0.0, 0.0, 1e-60, 1.0, 1 + 1e-9, 1 + 1e-6, 1e200, 1e300]


def random_grades(random):
    choices = random.choice([[0], [1], [0, 1], [0, 0, 0, 2], [-2, -1, 0, 1, 2, 3, 7]])
    first, *others = random.sample(IDS, random.randint(1, len(IDS)))
    # trec_eval writes outside its arrays if all the grades of a topic are negative.
    return {first: abs(random.choice(choices))} | {one: random.choice(choices) for one in others}


def random_scores(random):
    score = random.choice([random.random, lambda: random.choice(TYING_SCORES)])
    return {one: score() for one in random.sample(IDS, random.randint(1, len(IDS)))}


def test_the_figures_are_those_of_trec_eval(trec_eval):
    random = Random(1)
    for _ in range(1000):
        judgments = {topic: random_grades(random) for topic in "abc"[: random.randint(1, 3)]}
        run = {topic: random_scores(random) for topic in random.sample("abcd", 3)}
        relevant = random.randint(1, 3)
        ours, theirs = measure(judgments, run, relevant), trec_eval(judgments, run, relevant)
        assert list(ours) == list(theirs)
        assert ours == pytest.approx(theirs, abs=1e-12), (judgments, run, relevant)


def test_a_worked_example():
    judgments = {"topic": {"best": 2, "good": 1, "missed": 1, "bad": 0, "pooled": -1}}
    run = {"topic": {"unjudged": 5.0, "good": 4.0, "pooled": 3.0, "bad": 2.0, "best": 1.0}}
    figures, ideal = measure(judgments, run), 2 + 1 / math.log2(3) + 1 / 2
    assert (figures["P@1"], figures["P'@1"], figures["P@5"]) == (0, 1, 2 / 5)
    assert figures["MAP"] == pytest.approx((1 / 2 + 2 / 5) / 3)
    assert figures["MAP'"] == pytest.approx((1 + 2 / 3) / 3)
    assert figures["nDCG'"] == pytest.approx((1 + 2 / 2) / ideal)
    assert figures["bpref"] == pytest.approx(1 / 3)


@pytest.mark.parametrize("grade", [0, -1, -5])
def test_a_topic_with_no_relevant_document_counts_as_zero(grade):
    run = {"easy": {"a": 1.0}, "hopeless": {"a": 1.0}}
    figures = measure({"easy": {"a": 1}, "hopeless": {"a": grade}}, run)
    assert figures["MAP"] == figures["nDCG'"] == figures["bpref"] == 0.5


@pytest.mark.parametrize(
    ("judgments", "relevant", "cause"),
    [({}, 1, "no judgments"), ({"t": {"a": 1}}, 0, "at least 1")],
)
def test_what_cannot_be_measured_is_refused(judgments, relevant, cause):
    with pytest.raises(mathgrep.Error, match=cause):
        measure(judgments, {}, relevant)
