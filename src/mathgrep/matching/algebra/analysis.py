"""Finds the traits of trees, in one pass from the leaves to the root."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mathgrep.formula.tree import CLOSE, Kind
from mathgrep.matching.algebra.expanding import expand_branch, expand_leaf, look_up
from mathgrep.matching.algebra.polynomials import TERMS
from mathgrep.matching.algebra.signs import OPERATION, Operation, signs
from mathgrep.matching.algebra.statements import stated_traits
from mathgrep.matching.forest import Bytes, Forest, IndexRows, Indices, Nodes, ScoreRows, Scores
from mathgrep.runtime.compiled import kernel, step

_LARGEST = 1e9
_ZERO, _POINT = ord("0"), ord(".")


class Analysis(NamedTuple):
    """What was found in some trees. Each array has an entry for each tree."""

    traits: Indices
    lengths: Scores
    """A tree's count of nodes without its minus signs, and at least 1."""
    magnitudes: Scores
    """The mean logarithm of a tree's numbers."""

    def at(self, places: Indices) -> "Analysis":
        return Analysis(self.traits[places], self.lengths[places], self.magnitudes[places])


def analyse(codes: Sequence[bytes], forest: Forest) -> Analysis:
    """Analyses the trees that have these codes, from which `forest` was decoded."""
    count, text = len(forest.nodes), np.frombuffer(b"".join(codes), np.uint8)
    facts, values = np.zeros((count, 5), np.int64), np.zeros((count, TERMS + 1))
    traits = np.zeros(len(codes), np.int64)
    _analyse(text, *forest, signs(), facts, values, traits)
    trees = np.repeat(np.arange(len(codes)), forest.sizes)
    is_number = forest.nodes["kind"] == Kind.NUMBER.value
    logarithms = np.log1p(np.minimum(values[is_number, 0], _LARGEST))

    def totals(owners: Indices, weights: Scores | None = None) -> Scores:
        return np.bincount(owners, weights, len(codes)).astype(np.float64)

    lengths = totals(trees[facts[:, OPERATION] != Operation.NEGATION.value]).clip(1)
    numbers = trees[is_number]
    return Analysis(traits, lengths, totals(numbers, logarithms) / totals(numbers).clip(1))


@kernel
def _analyse(
    text: Bytes,
    nodes: Nodes,
    starts: Indices,
    table: IndexRows,
    facts: IndexRows,
    values: ScoreRows,
    traits: Indices,
) -> None:
    _read_numbers(text, values)
    for tree in range(len(traits)):
        root, end = starts[tree], starts[tree + 1]
        for at in range(root, end):
            look_up(nodes, table, facts, root, at)
        for at in range(end - 1, root - 1, -1):
            if nodes[at]["arity"]:
                expand_branch(nodes, facts, values, at)
            else:
                expand_leaf(nodes, facts, values, at)
        if root < end:
            traits[tree] = stated_traits(nodes, facts, values, root, end)


@step
def _read_numbers(text: Bytes, values: ScoreRows) -> None:
    """A forest has only hashes of labels, so the numbers' values are read from the codes."""
    at, is_number, scale = -1, False, 0.0
    for byte in text:
        if CLOSE < byte <= Kind.BAG:
            at += 1
            is_number, scale = byte == Kind.NUMBER and at < len(values), 0.0
        elif is_number and byte == _POINT:
            scale = 0.1
        elif is_number and _ZERO <= byte <= _ZERO + 9:
            digit = float(byte) - _ZERO
            values[at, 0] += digit * scale if scale else 9 * values[at, 0] + digit
            scale /= 10
