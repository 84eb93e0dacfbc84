"""Checks verdicts on random equations and inequalities against SymPy's solution sets."""

import random
from collections import Counter
from functools import cache

import pytest
import sympy
from sympy.calculus.util import continuous_domain

from mathgrep.formula import read
from mathgrep.matching.equivalence import equivalent, judge

X = sympy.Symbol("x", real=True)
NAMES = {"x": X, "ln": sympy.log, "abs": sympy.Abs}
RELATIONS = {"=": sympy.Eq, "<": sympy.Lt, "<=": sympy.Le}

# The formulas of a family have many roots in common, but differ in their domains.
FAMILIES = [
    ["x-A = 0", "(x-A)*(x-B)/(x-B) = 0", "(x-A)^2 = 0", "(x-A)*(x-B) = 0", "(x-A)/(x-B) = 0"],
    ["x = A", "2^x = 2^(A)", "(x^2-B^2)/(x-B) = A+B", "x+B = A+B", "x^3 = A^3", "x^2 = A^2"],
    ["ln((x-A)^2) = 0", "2*ln(x-A) = 0", "abs(x-A) = 1", "x = A+1", "sqrt(x-A) = 1"],
    ["sqrt(x-A)*sqrt(x-B) = 0", "sqrt((x-A)*(x-B)) = 0", "(x-A)*(x-B) = 0", "x = A", "x = B"],
    ["abs(x-A) < 2", "(x-A)^2 < 4", "(x-A)^2 <= 4", "x < A+2", "(x-A+2)/(x-A-2) < 0"],
    ["(x-A)/(x-B) <= 0", "(x-A)*(x-B) <= 0", "(x-A)*(x-B) < 0", "(x-A)/(x-B) < 0"],
]


def filled(template, a, b):
    return template.replace("A", f"({a})").replace("B", f"({b})")


def tree(text):
    return read(text).tree


def domain(text):
    """Where every part of an expression is real, as written and before anything cancels."""
    region = sympy.Reals
    for part in sympy.preorder_traversal(sympy.sympify(text, NAMES, evaluate=False)):
        if part.has(X) and (part.is_Pow or isinstance(part, sympy.log)):
            alone = part.func(*[operand.doit() for operand in part.args], evaluate=False)
            region &= continuous_domain(alone, X, sympy.Reals)
    return region


@cache
def solutions(text):
    left, relation, right = text.split(" ")
    difference = sympy.sympify(f"{left}-({right})", NAMES)
    region = domain(left)
    if relation != "=":
        return sympy.solveset(RELATIONS[relation](difference, 0), X, sympy.Reals) & region
    return sympy.FiniteSet(*sympy.solve(difference, X)) & region


@pytest.mark.parametrize("family", FAMILIES, ids=lambda family: family[0])
def test_statements_are_equivalent_when_sympy_finds_the_same_solutions(family):
    rng, verdicts = random.Random(family[0]), Counter()
    first, second = rng.sample(range(-5, 6), 2)
    for a, b in (first, second), (second, second):
        texts = [filled(template, a, b) for template in family]
        for one in texts:
            for other in texts:
                expected = solutions(one) == solutions(other)
                verdict = equivalent(tree(one), tree(other))
                is_empty = expected and solutions(one).is_empty
                assert verdict is expected or (is_empty and verdict is None), (one, other)
                verdicts[verdict] += one != other
    assert min(verdicts[True], verdicts[False]) > 0


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("(x^2-9)/(x-3)", "x+3"),
        ("ln(x^2)", "2*ln(x)"),
        ("sqrt(x-1)*sqrt(x-2)", "sqrt((x-1)*(x-2))"),
        ("1/(1/(3*x-1))", "3*x-1"),
        ("(x^4-1)/(x^2+1)", "x^2-1"),
        ("sqrt(4*x-8)", "2*sqrt(x-2)"),
        ("1/x+1/(x+1)", "(2*x+1)/(x^2+x)"),
    ],
)
def test_the_reason_tells_of_domains_when_sympy_finds_that_they_differ(a, b):
    verdict = judge(tree(a), tree(b))
    assert verdict.equivalent
    assert ("where both are defined" in verdict.reason) is (domain(a) != domain(b))
