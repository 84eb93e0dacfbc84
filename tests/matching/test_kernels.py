from collections import Counter
from random import Random

import inventing
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mathgrep.formula import parse
from mathgrep.matching import terms
from mathgrep.matching.alignment import Fit, align
from mathgrep.matching.forest import Forest
from mathgrep.search.tuning import TUNING


def decoded(*formulas):
    return Forest.decode([parse(latex).code for latex in formulas])


def preorder(node):
    yield node
    for child in node.children:
        yield from preorder(child)


def test_a_forest_has_the_shape_of_its_trees():
    random = Random(1)
    formulas = [inventing.formula(random) for _ in range(200)]
    nodes = [node for latex in formulas for node in preorder(parse(latex).tree)]
    forest = decoded(*formulas)
    assert forest.nodes["kind"].tolist() == [node.kind for node in nodes]
    assert forest.nodes["arity"].tolist() == [len(node.children) for node in nodes]
    assert forest.nodes["size"].tolist() == [len(list(preorder(node))) for node in nodes]


def test_shared_terms_are_the_intersection_of_two_bags():
    random = Random(2)
    for _ in range(100):
        first, second = (terms.extract(decoded(inventing.formula(random))) for _ in range(2))
        common = (Counter(first.hashes.tolist()) & Counter(second.hashes.tolist())).total()
        asked, held = first.distinct(), second._replace(hashes=second.distinct())
        assert terms.shared(asked, np.ones_like(asked), held).tolist() == [common]
        own, others = (set(one.distinct().tolist()) for one in (first, second))
        assert len(own & others) == common
        united = Counter(terms.united(first, second).hashes.tolist())
        assert united == Counter(first.hashes.tolist()) | Counter(second.hashes.tolist())


@pytest.mark.parametrize(
    ("query", "other", "fit"),
    [
        ("x^2", r"\sqrt{x^2+1}", Fit.EXACTLY),
        ("b+c", "a+b+c+d", Fit.EXACTLY),
        ("f(x)", "2f(x)g(x)", Fit.EXACTLY),
        ("x+1", "1+x", Fit.REORDERED),
        ("x+xy", "a+ab", Fit.RENAMED),
        ("x+xy", "a+bc", Fit.PARTLY),
        ("x+y", "a+a", Fit.PARTLY),
        ("x^2", "x^3", Fit.PARTLY),
        (r"\sqrt{x+1}", r"\sqrt{x+1+y}", Fit.PARTLY),
        (r"\sqrt{x}", r"\sqrt[3]{x}", Fit.PARTLY),
        (r"\frac{1}{x}", r"\frac{1}{|x|}", Fit.PARTLY),
        ("1<2", "2<1", Fit.PARTLY),
    ],
)
def test_alignment_tells_how_the_query_fits(query, other, fit):
    tree = decoded(query)
    assert align(tree, np.ones(len(tree.nodes)), decoded(other), TUNING.credits).fits.tolist() == [
        fit
    ]


def test_a_tree_accounts_for_all_of_itself_and_no_other_for_more():
    random = Random(3)
    formulas = [inventing.formula(random) for _ in range(100)]
    for number, latex in enumerate(formulas):
        tree = decoded(latex)
        matched, fits, _ = align(tree, np.ones(len(tree.nodes)), decoded(*formulas), TUNING.credits)
        assert matched[number] == matched.max() == len(tree.nodes)
        assert fits[number] == Fit.EXACTLY


@given(st.lists(st.lists(st.sampled_from(b"\0\0\1\2\5\6\7\10\11\37xy")).map(bytes), min_size=1))
def test_damaged_codes_still_give_well_formed_trees(codes):
    forest = Forest.decode(codes)
    sizes = forest.sizes
    assert forest.nodes["size"][forest.starts[:-1][sizes > 0]].tolist() == sizes[sizes > 0].tolist()
    assert len(terms.extract(forest).distinct()) >= (forest.nodes["kind"] != 5).sum()


def test_a_trees_alignment_does_not_depend_on_the_trees_before_it():
    random = Random(4)
    formulas = [inventing.formula(random) for _ in range(600)]
    trees = list(map(decoded, formulas))
    for query in (*trees[:3], decoded("+".join(formulas[:5]))):
        weights = np.linspace(1, 2, len(query.nodes))
        matched, fits, _ = align(query, weights, decoded(*formulas), TUNING.credits)
        alone = [align(query, weights, tree, TUNING.credits) for tree in trees]
        assert matched.tolist() == [one.matched[0] for one in alone]
        assert fits.tolist() == [one.fits[0] for one in alone]
