"""Searching by relation, against examples and against a plain scan of every formula."""

import re
from random import Random

import inventing
import pytest

from mathgrep import Error, Index
from mathgrep.formula import Kind, Node, form, parse
from mathgrep.formula.parts import preorder


def fits(pattern, node, names):
    """Yields the names' values for each way in which the node fits."""
    if pattern.kind == Kind.WILDCARD:
        value = node.children[0] if node.label == "()" and node.children else node
        if names.get(pattern.label, value) == value:
            yield names | {pattern.label: value}
    elif pattern.label == "·" and pattern.children[0].kind == Kind.WILDCARD and node.label == "−":
        if node.children and node.children[0].label == "·":
            yield from operands(pattern, 0, node.children[0].children, names, signed=True)
    elif pattern.label == node.label and bool(pattern.children) == bool(node.children):
        yield from operands(pattern, 0, node.children, names)


def operands(chain, at, nodes, names, signed=False):
    if at == len(chain.children):
        yield from [] if nodes else [names]
        return
    pattern = chain.children[at]
    stretches = pattern.kind == Kind.WILDCARD and chain.kind >= Kind.CHAIN
    for count in range(1, (len(nodes) if stretches else min(1, len(nodes))) + 1):
        taken = nodes[0] if count == 1 else Node(chain.kind, chain.label, nodes[:count])
        if signed:
            bare = taken.children[0] if taken.label == "()" else taken
            taken = Node(Kind.FIXED, "−", (bare,))
        for found in fits(pattern, taken, names):
            yield from operands(chain, at + 1, nodes[count:], found)


def pieces(tree):
    """Every subtree, and every run of neighbouring operands."""
    for node in preorder(tree):
        yield node
        for end in range(len(node.children) + 1 if node.kind >= Kind.CHAIN else 0):
            yield from (Node(node.kind, node.label, node.children[a:end]) for a in range(end - 1))


def is_fit(pattern, tree):
    return next(fits(pattern, tree, {}), None) is not None


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    random = Random(1)
    trees = {parse(latex).tree: latex for latex in (inventing.formula(random) for _ in range(1500))}
    index = Index(tmp_path_factory.mktemp("corpus"))
    index.add(inventing.records(trees.values()))
    return index, trees


@pytest.mark.parametrize("match", ["identical", "same-form", "contains"])
@pytest.mark.parametrize("wildcards", [False, True])
def test_a_filter_returns_just_what_a_scan_does(corpus, match, wildcards):
    index, trees = corpus
    if wildcards and match == "same-form":
        queries = ["?p+?q", r"\frac{?p}{?p}", r"?p\cdot\sin(?q)", "|?p|=?q"]  # Nothing to rename.
    else:
        random = Random(2)
        queries = [inventing.formula(random, random.randint(0, 2)) for _ in range(40)]
    if wildcards:
        wild = {"b": "?p", "y": "?p", "n": "?q", "3": "?q", "1": "?r"}
        queries = [re.sub(r"\b[byn31](?= )", lambda leaf: wild[leaf[0]], one) for one in queries]
    total = 0
    for query in queries:
        pattern = parse(query, wildcards=True).tree
        relation = {
            "identical": lambda tree, pattern=pattern: is_fit(pattern, tree),
            "same-form": lambda tree, pattern=pattern: form(tree) == form(pattern),
            "contains": lambda tree, p=pattern: any(is_fit(p, piece) for piece in pieces(tree)),
        }["identical" if wildcards and match == "same-form" else match]
        expected = {latex.strip() for tree, latex in trees.items() if relation(tree)}
        assert {hit.source for hit in index.search(f"${query}$", k=9999, match=match)} == expected
        total += len(expected)
    assert total > 5


@pytest.mark.parametrize(
    ("query", "match", "latex", "bindings", "matched"),
    [
        ("b+c", "contains", "a+b+c+d", {}, "b+c"),
        ("x^2", "contains", r"\sqrt{x^2+1}", {}, "x^2"),
        ("f(x)", "contains", "f(x)^2+1", {}, "f(x)"),
        ("g_n(?a,y)", "contains", "2g_n(t,y)_i^2", {"a": "t"}, "g_n(t, y)"),
        ("p(n)", "contains", "1/p(n)!", {}, "p(n)"),
        (r"\cos\theta", "contains", r"r\cos\theta\,d\theta", {}, r"\cos\theta"),
        (r"v\times B", "contains", r"F=qv\times B", {}, r"v\times B"),
        (r"f\circ g", "contains", r"f\circ g(x)", {}, r"f\circ g"),
        (r"qv\otimes B", "contains", r"2qv\otimes Bt\otimes C", {}, r"qv\otimes B"),
        ("?a^2+?b^2", "identical", "x^2+(y+1)^2", {"a": "x", "b": "(y+1)"}, "x^2+(y+1)^2"),
        ("?a+?a", "identical", "t+u+t+u", {"a": "t+u"}, "t+u+t+u"),
        ("?a^2-?a", "identical", "(t+1)^2-(t+1)", {"a": "(t+1)"}, "(t+1)^2-(t+1)"),
        ("x^2+?b x+?c=0", "identical", "x^2-3kx-1=0", {"b": "-3k", "c": "-1"}, "x^2-3kx-1 = 0"),
        (r"x^2+\qvar{rest}", "same-form", r"t^3+\sin t", {"rest": r"\sin t"}, r"t^3+\sin t"),
        (r"\sqrt{?}", "similar", r"1+\sqrt{y+1}", {}, r"\sqrt{y+1}"),
        ("(x+1)^2", "equivalent", "y=x^2+2x+1", {}, "x^2+2x+1"),
    ],
)
def test_a_hit_tells_what_matched(index, query, match, latex, bindings, matched):
    index.add(inventing.records([latex]))
    (hit,) = index.search(query, match=match)
    assert (hit.bindings, hit.matched) == (bindings, matched)


@pytest.mark.parametrize(
    ("query", "match", "latex"),
    [
        ("?a+?a", "contains", "t+u"),
        ("b+c", "contains", "a-b+c"),
        ("a+c", "contains", "a+b+c"),
        ("2(x+1)", "contains", "2(x+1)^2"),
        ("a(x+1)", "contains", "a(x+1)^2"),
        ("2f(x)", "contains", "2f(x)^2"),
        ("f(x)", "identical", "f(x)^2"),
        (r"q\times B", "contains", r"qv\times B"),
        ("x+y+?a", "same-form", "t+t+1"),
        ("x+x+?a", "same-form", "t+u+1"),
        ("(x+1)^2", "equivalent", "x^2+1"),
    ],
)
def test_what_does_not_fit_is_left_out(index, query, match, latex):
    index.add(inventing.records([latex]))
    assert not index.search(query, match=match)


def test_formulas_that_fit_come_before_those_that_resemble(index):
    expected = [r"\sqrt{t^3}+\sqrt{t^3}", r"y=\frac{1}{t+t}", "t+u"]
    index.add(inventing.records(sorted(expected)))
    assert [hit.source for hit in index.search("?a+?a")] == expected


def test_many_wildcards_on_a_long_sum_are_answered_or_refused(index):
    index.add(inventing.records(["1+" + "+".join(f"x_{{{n}}}" for n in range(300))]))
    names = "+".join(f"?{letter}" for letter in "abcdefghijklmnopqrst")
    assert len(index.search(names, match="identical")[0].bindings) == 20
    assert not index.search(f"{names}+1", match="identical")
    with pytest.raises(Error, match="too many ways"):
        index.search(f"{names}+{names}", match="identical")


def test_words_rank_what_a_filter_lets_through(index):
    texts = {"plain": "So $x^2+1$.", "told": "The parabola $x^2+2$.", "other": "A parabola $y^2$."}
    index.add({"id": name, "text": text} for name, text in texts.items())
    for by in "formula", "passage", "document":
        hits = index.search("parabola $x^2$", match="contains", by=by)
        assert [hit.document for hit in hits] == ["told", "plain"]
    with pytest.raises(Error, match="needs a formula"):
        index.search("parabola", match="contains")


def test_a_filtered_passage_shows_the_formula_that_passed(index):
    index.add({"id": "a", "text": "The word has $a+b+c$ and $u+v$."})
    assert index.search("word $a+b$", match="same-form")[0].latex == "u+v"


def test_a_side_with_no_value_is_found_among_many_that_only_contain_it(index):
    sides = [rf"f(g,{n})=A\cup B" for n in range(150)]
    index.add(inventing.records([*sides, *(rf"A\cup B\cup C_{{{n}}}" for n in range(150))]))
    assert {hit.source for hit in index.search(r"A\cup B", match="equivalent", k=999)} == {*sides}


def test_a_fit_through_a_differential_is_explained(index):
    index.add({"id": "a", "latex": r"\int f(t)\,dt"})
    assert index.search("$f(?t)d?t$", match="contains")[0].bindings == {"t": "t"}
