from random import Random

import inventing
import numpy as np
import pytest
from scipy import sparse
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

import mathgrep
from mathgrep.exercises.families import _average_linkage
from mathgrep.exercises.generalising import pattern_of
from mathgrep.formula import parse

FAMILIES = [
    ["x^2+3x+2=0", "2x^2-5x+1=0", "t^2-4t-7=0", "3y^2+2y-8=0"],
    [r"\int_0^1 x e^{2x}\,dx", r"\int_1^2 t e^{3t}\,dt", r"\int_0^5 x e^{-x}\,dx"],
    [r"\log_2(x+1)<3", r"\log_5(2x-1)<2"],
    [r"A\cup B"],
]
SHEET = [latex for family in FAMILIES for latex in family]


def sources(groups):
    return [{member.formula.source for member in one.occurrences} for one in groups]


@pytest.mark.parametrize("seed", range(3))
def test_families_are_found_in_any_order_and_the_largest_comes_first(seed):
    shuffled = Random(seed).sample(SHEET, len(SHEET))
    assert sources(mathgrep.group(inventing.records(shuffled))) == list(map(set, FAMILIES))


@pytest.mark.parametrize(
    ("formulas", "count"), [([], 0), ([""], 0), (["x"], 1), (["x", "1"], 2), (FAMILIES[0], 1)]
)
def test_a_few_formulas(formulas, count):
    assert len(mathgrep.group(inventing.records(formulas))) == count


def test_the_most_typical_member_comes_first():
    (found,) = mathgrep.group(inventing.records(["x^2+3x+2=0", "2x^2+x+2=0", "2x^2+3x+2=0"]))
    assert (found.members[0], found.typical) == ("2", "2x^2+3x+2=0")


@pytest.mark.parametrize(
    ("pattern", "formulas"),
    [
        ("x+1", ["x+1", "x + {1}"]),
        ("?a^2+?b", ["x^2+1", "y^2+3"]),
        ("?a+?a", ["x+x", "y^2+y^2"]),
        (r"\frac{?a}{?a+?b}", [r"\frac{x}{x+1}", r"\frac{2y}{2y+3}"]),
        ("x+?a", ["x-1", "x+2"]),
        ("x-?a", ["x-1", "x-2"]),
        ("?a x=1", ["-2x=1", "3x=1"]),
        ("x^2+?a x+1", ["x^2-2x+1", "x^2+3x+1"]),
        ("?a+1", ["a+b+1", "c+1"]),
        (r"?a+\sqrt2+?b", [r"a+b+\sqrt2+c", r"d+\sqrt2+f+g+h"]),
        (r"\sin x\cdot ?a=0", [r"\sin x\cos x=0", r"\sin x\tan x=0"]),
        (r"\sin^{?a}x", [r"\sin^2x", r"\sin^3x"]),
        ("?a=1", [r"\sin^2x=1", r"\sin x=1"]),
        (r"1<?a\le ?b", [r"1<x\le2", r"1<y\le3"]),
        (r"\int ?a^2\,d?a", [r"\int x^2\,dx", r"\int t^2\,dt"]),
        (
            r"\begin{pmatrix}1&?a\end{pmatrix}",
            [rf"\begin{{pmatrix}}1&{n}\end{{pmatrix}}" for n in "23"],
        ),
        ("?a", ["x=1", "x<1"]),
    ],
)
def test_the_pattern_keeps_all_that_is_common(pattern, formulas):
    for order in formulas, formulas[::-1]:
        found = pattern_of(list(map(parse, order)))
        assert parse(found, wildcards=True).tree == parse(pattern, wildcards=True).tree


def test_a_pattern_may_have_more_wildcards_than_there_are_letters():
    sums = ["+".join(str(n + start) for n in range(30)) for start in (0, 100)]
    pattern = parse(pattern_of(list(map(parse, sums))), wildcards=True)
    assert len({term.label for term in pattern.tree.children}) == 30


def test_every_formula_is_in_one_family_and_is_found_by_its_pattern(index):
    random = Random(1)
    formulas = [inventing.formula(random) for _ in range(600)]
    records = inventing.records([*formulas, r"\unheardof{x}+(", r"\frac{a", "a?b"])
    index.add(records)
    groups = mathgrep.group(records)
    assert sorted(id for one in groups for id in one.members) == sorted(r["id"] for r in records)
    assert [one.as_json() for one in groups] == [one.as_json() for one in mathgrep.group(records)]
    for one in groups:
        hits = index.search(f"${one.pattern}$", match="identical", k=len(records))
        found = {parse(hit.source).code for hit in hits}
        assert {member.formula.code for member in one.occurrences} <= found
    unnamed = [one for one in groups if one.name.startswith("Other")]
    assert sum(one.pattern == "?a" for one in unnamed) < len(unnamed) / 4


def test_joining_many_pairs_a_round_is_average_linkage():
    random = np.random.default_rng(1)
    for _ in range(20):
        links = random.random(40 * 39 // 2) * (random.random(40 * 39 // 2) < 0.3)
        ours = _average_linkage(sparse.csr_array(squareform(links)), 0.2)
        theirs = hierarchy.fcluster(hierarchy.linkage(1 - links, "average"), 0.8, "distance")
        assert ((ours[:, None] == ours) == (theirs[:, None] == theirs)).all()


def test_the_command_names_members_as_extract_does(command, write):
    write("sheet.md", "\n\n".join(f"Solve ${latex}$." for latex in SHEET))
    groups = command("group", "sheet.md", "--json").json["groups"]
    latex = {formula.id: formula.latex for formula in mathgrep.extract("sheet.md")}
    assert [{latex[id] for id in one["members"]} for one in groups] == list(map(set, FAMILIES))
    assert all(one["typical"] == latex[one["members"][0]] for one in groups)
    shown = command("group", "sheet.md", "-k", 1).out
    assert f"Quadratic equations (4 exercises)  {groups[0]['pattern']}" in shown
    assert "and 3 more" in shown


def test_bad_input_is_an_error(command, write):
    assert command("group", "missing.tex").is_error("missing.tex")
    assert command("group", write("bad.jsonl", "{")).is_error("bad.jsonl", "line 1")
    with pytest.raises(mathgrep.Error, match="not a record"):
        mathgrep.group({"latex": "x"})


def test_equations_and_expressions_are_no_one_family():
    formulas = "x^2+4x+7=0", "x^2-2x+4=0", "x^2-3x-1=0", "x^2+5x+6", "x^2-x-2"
    groups = mathgrep.group(inventing.records(formulas))
    assert [sorted(one.members) for one in groups] == [["0", "1", "2"], ["3", "4"]]


def test_a_short_list_is_sorted_by_what_is_done_to_the_unknown():
    kinds = [
        ["2x+3=7", "5x-1=9"],
        ["x^2-5x+6=0", "x^2+7x+12=0"],
        [r"\sqrt{2x-1}=7", r"\sqrt{x+3}=5"],
    ]
    groups = mathgrep.group({"id": one, "latex": one} for kind in kinds for one in kind)
    assert {frozenset(group.members) for group in groups} == set(map(frozenset, kinds))


def test_a_pattern_whose_letters_spell_a_name_still_finds_its_members(index):
    records = [{"id": n, "latex": f"{n}+xi"} for n in (1, 2)]
    index.add(records)
    (group,) = mathgrep.group(records)
    assert len(index.search(group.pattern, match="identical")) == 2
