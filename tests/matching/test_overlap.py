"""The compiled measures, against the paper's examples and a literal reading of its definitions."""

import json
from pathlib import Path
from random import Random

import inventing
import pytest

import mathgrep
from mathgrep.comparison import raw_tree
from mathgrep.formula import Kind, Node, read
from mathgrep.formula.parts import preorder
from mathgrep.matching.forest import Forest
from mathgrep.matching.overlap import Measure, common_part, overlaps


def lines(name):
    return list(map(json.loads, Path(__file__).with_name(name).read_text("utf-8").splitlines()))


EXAMPLES = {example["example"]: example for example in lines("examples.jsonl")}


def label(node):
    return node.kind if node.kind <= Kind.NUMBER else node.label


def rule(node):
    return label(node), *map(label, node.children)


def paths(a, b, above=()):
    """L(a, b): each pair, after the pairs above it."""
    yield (path := (*above, (a, b)))
    for pair in zip(a.children, b.children, strict=False):
        yield from paths(*pair, path)


def n_to(a, b):
    return [path for path in paths(a, b) if rule(path[-1][0]) == rule(path[-1][1])]


def p_to(a, b):
    through = (path[:-1] for path in n_to(a, b))
    differing = (path for path in through if all(rule(m) != rule(n) for m, n in path))
    return {(id(m), id(n)) for path in differing for m, n in path}


def structural(a, b):
    below = zip(a.children, b.children, strict=True) if rule(a) == rule(b) else ()
    return (label(a) == label(b)) + sum(structural(*pair) for pair in below)


def shape(node):
    return label(node), *map(shape, node.children)


def random_tree(random, depth):
    if not depth or random.random() < 0.25:
        return Node(random.choice([Kind.VARIABLE, Kind.NUMBER, Kind.SYMBOL]), random.choice("xy"))
    children = tuple(random_tree(random, depth - 1) for _ in range(random.randint(1, 3)))
    return Node(Kind.FIXED, random.choice("fg"), children)


def planted(tree):
    return Forest.decode([tree.code.encode()])


def test_the_measures_are_what_their_definitions_say():
    random = Random(1)
    for _ in range(300):
        a, b = random_tree(random, 3), random_tree(random, 3)
        pairs = [(m, n) for m in preorder(a) for n in preorder(b)]
        s_to = max(len(n_to(*pair)) + len(p_to(*pair)) for pair in pairs)
        found = overlaps(planted(a), planted(b))
        assert found.common[0].tolist() == [
            s_to,
            structural(a, b),
            max((len(list(preorder(m))) for m, n in pairs if shape(m) == shape(n)), default=0),
            len(n_to(a, b)),
            max(sum(bool(path[-1][0].children) for path in n_to(*pair)) for pair in pairs),
        ]
        assert len(common_part(found)) == s_to


@pytest.mark.parametrize(
    ("name", "measure"), [("Figure 1", "subexpression"), ("Figure 2", "structural")]
)
def test_the_figures(command, name, measure):
    example = EXAMPLES[name]
    assert example[measure] in command("compare", "--raw", example["a"], example["b"]).out
    common, total = map(int, example[measure].split("/"))
    reply = command("compare", "--raw", "--json", example["a"], example["b"]).json
    assert reply[measure] == common / total


def test_table_2():
    rows = [EXAMPLES[f"Table 2, row {number}"] for number in range(1, 6)]
    trees = [[planted(raw_tree(read(row[side]))) for side in "ab"] for row in rows]
    assert [overlaps(*pair).common[0, Measure.ROOTED] for pair in trees] == [30, 19, 14, 9, 7]
    totals = [str(len(a.nodes) + len(b.nodes)) for a, b in trees]
    assert totals == [row["printed"].split("/")[1] for row in rows]


@pytest.mark.parametrize("rank", ["default", "overlap"])
def test_equation_1_finds_its_class_with_the_one_that_the_paper_misses(index, rank):
    table = lines("table1.jsonl")
    index.add(table)
    hits = index.search(f"${table[0]['latex']}$", k=4, rank=rank)
    assert hits[0].id == "1"
    assert {hit.id for hit in hits[1:]} >= ({"2", "3", "4"} if rank == "default" else {"4"})


@pytest.mark.parametrize("rank", ["overlap", "structural", "subexpression"])
def test_a_hit_scores_its_nodes_ratio_and_min_is_n_similarity(index, rank):
    table = lines("table1.jsonl")
    index.add(table)
    query = table[4]["latex"]
    ratios = {one["id"]: getattr(mathgrep.compare(query, one["latex"]), rank) for one in table}
    hits = index.search(query, k=100, rank=rank, min=0.3)
    assert {hit.id: hit.score for hit in hits} == {id: r for id, r in ratios.items() if r >= 0.3}


def test_the_common_part_is_shown():
    assert mathgrep.compare(r"\frac{x+1}{\sqrt{2y}}", r"\frac{t+3}{\sqrt{\pi}}").common == (
        r"\frac{x+1}{?}"
    )
    assert mathgrep.compare("x", "1").common is None


@pytest.mark.parametrize("rank", ["overlap", "structural", "subexpression"])
def test_pages_of_a_measure_join_up(index, rank):
    random = Random(1)
    index.add(inventing.records(inventing.formula(random) for _ in range(1500)))
    pages = (index.search("2x+3y=1", rank=rank, offset=at) for at in (0, 10, 20))
    whole = index.search("2x+3y=1", rank=rank, k=30)
    assert [hit.id for page in pages for hit in page] == [hit.id for hit in whole]


def test_a_measure_takes_the_nearest_formula_and_no_words(index):
    index.add(inventing.records(["E=mc^2", r"\sin x"]))
    hits = index.search(r"$E=mc^2$ $\sin x$", rank="overlap", min=0.9)
    assert [hit.score for hit in hits] == [1, 1]
    with pytest.raises(mathgrep.Error, match="has words"):
        index.search("mass $E=mc^2$", rank="overlap")
