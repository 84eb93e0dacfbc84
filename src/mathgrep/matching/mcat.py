"""MCAT's encoding of a Presentation MathML tree, and its formSim (Kristianto et al., NTCIR-11)."""

import math
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple
from xml.etree.ElementTree import Element, fromstring

from mathgrep.formula import Formula

_MAX_TOKENS = 20_000

_ROWS = "math", "mrow"
"""These elements take up a position in a path, but have no token of their own."""
_SCRIPTS = {"munder": "msub", "mover": "msup", "munderover": "msubsup"}

Path = tuple[tuple[int, ...], str]
"""A path is a node's position among its siblings at each level from the top, and its name."""


class Encoding(NamedTuple):
    """MCAT's three fields. Each has a list of tokens for the tree and for each non-leaf subtree."""

    opaths: list[list[str]]
    upaths: list[list[str]]
    sisters: list[list[str]]

    def tokens(self) -> Iterator[Iterator[str]]:
        return (chain.from_iterable(field) for field in self)


def tree_of(formula: Formula) -> Element:
    return fromstring(formula.mathml)


def encode(tree: Element) -> Encoding:
    encoding, room = Encoding([], [], []), _MAX_TOKENS
    for subtree in filter(len, tree.iter()):
        paths = list(islice(_paths(subtree, ()), room))
        room -= len(paths)
        encoding.opaths.append(["#".join([*map(str, places), name]) for places, name in paths])
        encoding.upaths.append(["#" * len(places) + name for places, name in paths])
        leaves = [_name(child) for child in subtree if not len(child) and child.text]
        if len(leaves) > 1:
            encoding.sisters.append(leaves)
    return encoding


def form_sim(found: Element, query: Element, lambda_: float) -> float:
    """MCAT's formSim is the mean of constSim and structSim, weighted by λ and 1 - λ."""
    return lambda_ * const_sim(found, query) + (1 - lambda_) * struct_sim(found, query)


def const_sim(found: Element, query: Element) -> float:
    """MCAT's constSim compares two trees by their operators, numbers and identifiers."""
    contents = (
        Counter(_name(node) for node in tree.iter() if node.text) for tree in (found, query)
    )
    return _closeness(*contents)


def struct_sim(found: Element, query: Element) -> float:
    """MCAT's structSim compares two trees by their paths of element names."""
    return _closeness(Counter(_skeleton(found, "")), Counter(_skeleton(query, "")))


def _closeness(first: Counter[str], second: Counter[str]) -> float:
    return 1 / (1 + math.hypot(*(first[key] - second[key] for key in first | second)))


def _tag(element: Element) -> str:
    tag = element.tag.rpartition("}")[2]
    return _SCRIPTS.get(tag, tag)


def _name(element: Element) -> str:
    text = "_".join((element.text or "").split())
    return f"{_tag(element)}#{text}" if text else _tag(element)


def _paths(element: Element, places: tuple[int, ...]) -> Iterator[Path]:
    if _tag(element) not in _ROWS:
        yield places, _name(element)
    children = (child for child in element if _tag(child) != "mspace")
    for position, child in enumerate(children, 1):
        yield from _paths(child, (*places, position))


def _skeleton(element: Element, above: str) -> Iterator[str]:
    yield (path := f"{above}/{_tag(element)}")
    for child in element:
        yield from _skeleton(child, path)
