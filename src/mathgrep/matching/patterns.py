"""Tells exactly whether trees fit a pattern, which may have wildcards.

The pattern's nodes are taken from the root down. Each has one possible place in the tree once
those before it have theirs, so the only choices are where to begin and how many neighbouring
operands a wildcard takes. A wrong choice is undone by backtracking.
"""

from enum import IntFlag
from typing import NamedTuple

import numpy as np

from mathgrep.formula.tree import Kind
from mathgrep.matching.forest import Flags, Forest, IndexRows, Indices, Nodes, label_of, mix
from mathgrep.runtime.compiled import kernel, step
from mathgrep.runtime.errors import Error

MOST_STEPS = 50_000_000
"""The most steps that one call may take. Only a pattern with many wildcards that share names,
fitted to a long sum or product, needs more."""
_MOST_MEMOISED = 1 << 24

_MINUS = label_of(Kind.FIXED, "−")
_BRACKETS = label_of(Kind.FIXED, "()")
_PRODUCT = label_of(Kind.BAG, "·")
_NAMELESS = label_of(Kind.WILDCARD, "")


class Freedom(IntFlag):
    """What a tree may do and still fit."""

    NONE = 0
    SURROUND = 1
    """It may contain the pattern anywhere, even as neighbouring operands of a longer chain."""
    RENAME = 2
    """Rename the variables one to one, and change the numbers."""


class Taken(NamedTuple):
    """The nodes that one pattern node matches: `siblings` adjacent siblings, from `first` on."""

    first: int
    siblings: int
    minus: int
    """The minus sign above them that is taken too, or -1."""


def fitting(pattern: Forest, others: Forest, freedom: Freedom) -> Flags:
    """Which of the trees fit the one pattern."""
    return _run(pattern, others, freedom)[0] > 0


def fit_of(pattern: Forest, tree: Forest, freedom: Freedom) -> list[Taken] | None:
    """What each pattern node matches at the pattern's first fit in a single tree, or None."""
    fits, state = _run(pattern, tree, freedom)
    return [Taken(*taken) for taken in state[: _MINUS_AT + 1].T.tolist()] if fits[0] else None


def _run(pattern: Forest, others: Forest, freedom: Freedom) -> tuple[Indices, IndexRows]:
    size = len(pattern.nodes)
    fits, state = np.zeros(len(others.sizes), np.int64), np.zeros((_STATE_FIELDS, size), np.int64)
    hashes = np.empty(len(others.nodes), np.int64)
    failed = np.empty(min(size * int(others.sizes.max()), _MOST_MEMOISED), np.bool_)
    _fit_all(pattern.nodes, *others, int(freedom), state, hashes, failed, fits)
    if fits.min() < 0:
        raise Error("the wildcards can be filled in too many ways; use or repeat fewer wildcards")
    return fits, state


# Rows of `state`, which has a column for each of the pattern's nodes. The first three are `Taken`.
_FIRST, _COUNT, _MINUS_AT = 0, 1, 2
_BODY = 3  # The tree's node whose children this node's children take.
_NEXT = 4  # The tree's node after those taken.
_VALUE = 5  # A hash of what a wildcard stands for, or a variable's new name.
_ELDER = 6  # The previous sibling, or -1.
_NAMESAKE = 7  # The first node with the same name, if that is an earlier one; or -1.
_FREE = 8  # Whether the rest of the pattern fits or fails regardless of earlier choices.
_SHARED = 9  # Whether any other node has the same name.
_STATE_FIELDS = 10


@kernel
def _fit_all(
    pattern: Nodes,
    nodes: Nodes,
    starts: Indices,
    freedom: int,
    state: IndexRows,
    hashes: Indices,
    failed: Flags,
    fits: Indices,
) -> None:
    renaming = freedom & Freedom.RENAME.value != 0
    surrounded = freedom & Freedom.SURROUND.value != 0
    has_wildcards = _prepare(pattern, renaming, state)
    steps = MOST_STEPS
    for number in range(len(fits)):
        tree = nodes[starts[number] : starts[number + 1]]
        if has_wildcards:
            _hash_subtrees(tree, hashes)
        remembered = failed[: len(pattern) * len(tree) * has_wildcards]
        remembered[:] = False
        for top in range(len(tree) if surrounded else min(1, len(tree))):
            if _fits_node(pattern, 0, tree, top, renaming, state):
                # A chain at the root may begin at any of the tree's operands.
                is_open = surrounded and pattern[0]["kind"] >= Kind.CHAIN
                body = state[_BODY, 0]
                spare = tree[body]["arity"] - pattern[0]["arity"] if is_open and body == top else 0
                operand = body + 1
                for skipped in range(spare + 1):
                    if skipped:
                        operand += tree[operand]["size"]
                    fits[number], steps = _search(
                        pattern, tree, operand, is_open, renaming, state, hashes, remembered, steps
                    )
                    if fits[number]:
                        break
            if fits[number]:
                break
        if fits[number] < 0:
            return


@step
def _prepare(pattern: Nodes, renaming: bool, state: IndexRows) -> bool:
    """Fill in what depends on the pattern alone, and tell whether it has wildcards."""
    has_wildcards = False
    for at in range(len(pattern)):
        state[_ELDER, at], state[_NAMESAKE, at], state[_FREE, at] = -1, -1, not renaming
    for at in range(len(pattern)):
        node = pattern[at]
        after = at + node["size"]
        if after < len(pattern) and pattern[after]["parent"] == node["parent"]:
            state[_ELDER, after] = at
        is_wildcard = node["kind"] == Kind.WILDCARD
        has_wildcards |= is_wildcard
        is_renamed = renaming and node["kind"] == Kind.VARIABLE
        if is_renamed or (is_wildcard and node["label"] != _NAMELESS):
            earlier = 0
            while (
                pattern[earlier]["label"] != node["label"]
                or pattern[earlier]["kind"] != node["kind"]
            ):
                earlier += 1
            if earlier < at:
                state[_NAMESAKE, at], state[_SHARED, at], state[_SHARED, earlier] = earlier, 1, 1
            state[_FREE, earlier + 1 : at + 1] = False
    return has_wildcards


@step
def _hash_subtrees(tree: Nodes, hashes: Indices) -> None:
    for at in range(len(tree) - 1, -1, -1):
        value, child = tree[at]["label"], at + 1
        for _ in range(tree[at]["arity"]):
            value, child = mix(value, hashes[child]), child + tree[child]["size"]
        hashes[at] = value


@step
def _fits_node(
    pattern: Nodes, at: int, tree: Nodes, place: int, renaming: bool, state: IndexRows
) -> bool:
    """Put one of the pattern's nodes on one of the tree's, if it can stand there."""
    node, body = pattern[at], place
    takes_sign = node["label"] == _PRODUCT and pattern[at + 1]["kind"] == Kind.WILDCARD
    if takes_sign and tree[place]["label"] == _MINUS and tree[place]["arity"]:
        body = place + 1
    other = tree[body]
    state[_FIRST, at], state[_COUNT, at], state[_MINUS_AT, at] = place, 1, -1
    state[_BODY, at], state[_NEXT, at] = body, place + tree[place]["size"]
    if node["kind"] == Kind.WILDCARD:
        if at and node["position"] == 0 and state[_BODY, at - 1] != state[_FIRST, at - 1]:
            state[_MINUS_AT, at] = state[_FIRST, at - 1]
        return True
    if renaming and min(node["kind"], other["kind"]) <= Kind.NUMBER:
        if node["kind"] != other["kind"] or node["kind"] == Kind.NUMBER:
            return bool(node["kind"] == other["kind"])
        state[_VALUE, at] = other["label"]
        if state[_NAMESAKE, at] >= 0:
            return bool(state[_VALUE, state[_NAMESAKE, at]] == other["label"])
        for earlier in range(at):
            if (
                pattern[earlier]["kind"] == Kind.VARIABLE
                and state[_VALUE, earlier] == other["label"]
            ):
                return False
        return True
    if node["label"] != other["label"]:
        return False
    if node["kind"] >= Kind.CHAIN and node["arity"]:
        return bool(node["arity"] <= other["arity"])
    return bool(node["arity"] == other["arity"])


@step
def _binds(pattern: Nodes, at: int, tree: Nodes, state: IndexRows, hashes: Indices) -> bool:
    """Note a wildcard's value, and tell whether the first wildcard of its name has that value."""
    parent, place = pattern[at]["parent"], state[_FIRST, at]
    body = state[_BODY, parent]
    if state[_COUNT, at] == 1:
        is_bracketed = tree[place]["label"] == _BRACKETS and tree[place]["arity"] > 0
        value = hashes[place + is_bracketed]
    else:
        value = tree[body]["label"]
        for _ in range(state[_COUNT, at]):
            value, place = mix(value, hashes[place]), place + tree[place]["size"]
    if state[_MINUS_AT, at] >= 0:
        value = mix(_MINUS, value)
    state[_VALUE, at] = value
    return bool(state[_NAMESAKE, at] < 0 or state[_VALUE, state[_NAMESAKE, at]] == value)


@step
def _search(
    pattern: Nodes,
    tree: Nodes,
    operand: int,
    is_open: bool,
    renaming: bool,
    state: IndexRows,
    hashes: Indices,
    failed: Flags,
    steps: int,
) -> tuple[int, int]:
    """Fit the rest of a pattern whose root is placed, with its first child at `operand`.

    Return 1 if it fits, 0 if it does not or -1 if the steps ran out, and the steps left.
    """
    at, forward = 1, True
    while 0 < at < len(pattern):
        node = pattern[at]
        parent = node["parent"]
        body = state[_BODY, parent]
        end = body + tree[body]["size"]
        stretches = node["kind"] == Kind.WILDCARD and pattern[parent]["kind"] >= Kind.CHAIN
        if forward:
            place = operand if at == 1 else body + 1
            place = state[_NEXT, state[_ELDER, at]] if state[_ELDER, at] >= 0 else place
            placed = place < end and _fits_node(pattern, at, tree, place, renaming, state)
            memo = at * len(tree) + place
            if placed and stretches and state[_FREE, at] and at > parent + 1 and memo < len(failed):
                # If the wildcard was tried here before, that try failed, and so would this one.
                placed, failed[memo] = not failed[memo], True
            if not placed:
                at, forward = at - 1, False
                continue
        elif stretches and state[_NEXT, at] < end:
            # Starting the wildcard at this operand would only retry the same end positions.
            memo = at * len(tree) + state[_NEXT, at]
            if state[_FREE, at] and not state[_SHARED, at] and memo < len(failed):
                failed[memo] = True
            state[_COUNT, at] += 1
            state[_NEXT, at] += tree[state[_NEXT, at]]["size"]
        else:
            at -= 1
            continue
        is_last = node["position"] == pattern[parent]["arity"] - 1
        forward = not is_last or state[_NEXT, at] == end or (is_open and parent == 0)
        steps -= 1
        if forward and node["kind"] == Kind.WILDCARD and state[_SHARED, at]:
            forward = _binds(pattern, at, tree, state, hashes)
            steps -= state[_COUNT, at]
        if steps < 0:
            return -1, steps
        at += forward
    return int(at > 0), steps
