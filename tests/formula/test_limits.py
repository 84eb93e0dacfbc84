"""Broken and outsized input keeps its symbols, and never ends the process."""

import subprocess
import sys

import pytest

from mathgrep.formula import parse

SMALL_STACK = """
import threading
from mathgrep.formula import parse

def main():
    for notation, piece in {nestings!r}:
        formula = parse(piece * 3000 + "x", notation)
        print(bool(formula.code and formula.latex and formula.mathml))

threading.stack_size(256 * 1024)
threading.Thread(target=main).start()
"""
NESTINGS = [
    *[("latex", piece) for piece in ("{", "(", ")", "-", "a/", "x^", "x^{", "|(", "√", "¬", "x!")],
    *[("latex", piece) for piece in (r"\sqrt", r"\sqrt[", r"\frac a", r"\left(", r"\sin", r"\rm")],
    *[
        ("latex", piece)
        for piece in ("[", r"\{", r"\langle ", r"\sin(", r"\tg_a", r"\sum", r"\sin_a")
    ],
    *[("latex", piece) for piece in (r"\text{", r"\begin{matrix}", r"\abs", r"\def\a{\a}\a")],
    *[("plain", piece) for piece in ("(", "2^", "2^(", "sqrt(")],
    *[("mathml", piece) for piece in ("<mrow>", "<msqrt>", "<apply><abs/>", "<mo>(</mo>")],
]


def test_deep_nesting_on_a_small_stack():
    script = SMALL_STACK.format(nestings=NESTINGS)
    run = subprocess.run([sys.executable, "-"], input=script.encode(), capture_output=True)
    assert (run.returncode, run.stderr, run.stdout.split()) == (0, b"", [b"True"] * len(NESTINGS))


def test_a_long_sum_is_read_in_full():
    formula = parse("+".join(rf"\frac{{x^{{{i}}}}}{{|a_{{{i}}}|}}" for i in range(5000)))
    assert (formula.parsed, len(formula.tree.children)) == (True, 5000)


def test_a_large_matrix_is_read_in_full():
    rows = ["&".join(rf"\alpha_{{{i},{j}}}" for j in range(100)) for i in range(100)]
    formula = parse(r"\begin{matrix}" + r"\\".join(rows) + r"\end{matrix}")
    assert [len(row.children) for row in formula.tree.children] == [100] * 100


def test_a_long_formula_is_read_as_its_parts_are():
    part = r"\left\{\sum_i\sqrt[n]{[a)!}\right\}\xrightarrow[b]{}\lfloor\hat{x}\rfloor\not\in\{\}"
    assert parse(";".join([part] * 20)).tree.children == (parse(part).tree,) * 20


def test_scripts_on_operators_are_read_once():
    assert parse("=^{" * 25 + "x" + "}x" * 25).parsed


def test_mixed_relations_cannot_multiply_without_end():
    formula = parse("(a<" * 40 + "x" + r"\le b)" * 40)
    assert (formula.parsed, formula.tree.label) == (False, "symbols")


def test_what_has_no_tree_keeps_its_symbols():
    formula = parse(r"\def\a{\a}\a \alpha+12")
    assert not formula.parsed
    assert [leaf.label for leaf in formula.tree.children[-3:]] == ["α", "+", "12"]


def test_a_formula_that_is_too_long_is_not_taken_for_its_beginning():
    formula = parse("x+y" + " " * 2_000_000 + "+z")
    assert (formula.parsed, formula.tree.label) == (False, "symbols")


def test_an_unknown_command_is_a_symbol():
    formula = parse(r"\foo{x}+1")
    assert (repr(formula.tree), formula.parsed) == (r"[+ [· \foo x] 1]", False)


@pytest.mark.parametrize(
    ("broken", "whole"),
    [
        (r"\frac{a}{b", r"\frac ab"),
        ("a+b}", "a+b"),
        (r"\left(a+b)", "(a+b)"),
        (r"\frac{a}", r"\frac{a}{}"),
        ("x^a^b", "{x^a}^b"),
        ("x^", "x"),
        ("50% x", r"50\% x"),
        ("a\0+\ud800b", "a+b"),
    ],
)
def test_repairs(broken, whole):
    assert parse(broken).tree == parse(whole).tree


def test_entities_are_never_fetched(tmp_path):
    file = tmp_path / "word.txt"
    file.write_text("fetched")
    source = f'<!DOCTYPE math [<!ENTITY w SYSTEM "{file.as_uri()}">]><math><mi>&w;</mi></math>'
    assert parse(source, "mathml").tree == parse("<math><mi>&w;</mi></math>", "mathml").tree
