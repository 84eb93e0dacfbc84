"""Small inputs with their right values, one for each kind of fault. They are model-labelled."""

import base64
import json
from pathlib import Path

import pytest

import mathgrep

CASES = list(map(json.loads, Path(__file__).with_name("cases.jsonl").read_bytes().splitlines()))
VERDICTS = {True: [True], False: [False], "not true": [False, None], "not false": [True, None]}


def each(kind):
    cases = [pytest.param(case, id=case["kind"]) for case in CASES if case["type"] == kind]
    return pytest.mark.parametrize("case", cases)


def test_every_case_is_of_a_type_that_is_run():
    assert {case["type"] for case in CASES} == {"compare", "search", "file"}


@each("compare")
def test_a_comparison_gives_its_verdicts(case):
    found = mathgrep.compare(case["a"], case["b"])
    for relation, verdict in case["expect"].items():
        assert getattr(found, relation) in VERDICTS[verdict]


@each("search")
def test_the_right_record_comes_first_and_alone(case, index):
    index.add({"id": latex, "latex": latex} for latex in case["records"])
    hits = index.search(case["query"], match=case["match"])
    assert [hit.id for hit in hits if hit.score == hits[0].score] == [case["first"]]


@each("file")
def test_a_file_gives_its_formulas_and_words(case, index, write):
    path = write(case["name"], case.get("text") or base64.b64decode(case["base64"]))
    index.add(path)
    for field, match in ("finds", "identical"), ("contains", "contains"):
        for latex in case.get(field, []):
            assert index.search(f"${latex}$", match=match), latex
    sources = [formula.source for formula in mathgrep.extract(path)]
    assert not [text for text in case["not"] if any(text in source for source in sources)]
    if "count" in case:
        assert len(sources) == case["count"]
    if "words" in case:
        assert index.search(case["words"])
