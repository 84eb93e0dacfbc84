"""Steps that several rules share: a node's factors, and what stands in its brackets."""

from mathgrep.matching.plain.labels import CURLY, PRODUCT, ROUND, SQUARE
from mathgrep.matching.plain.links import Links, become, is_unary
from mathgrep.runtime.compiled import step


@step
def unbracket(links: Links, at: int) -> None:
    label = links[at]["label"]
    if label in (ROUND, SQUARE, CURLY) and is_unary(links, at, label):
        become(links, at, links[at]["first"])


@step
def first_factor(links: Links, at: int) -> int:
    """The first of a node's factors. Any node but a product is its own, and loses its siblings."""
    links[at]["next"] = 0
    return int(links[at]["first"]) if links[at]["label"] == PRODUCT else at


@step
def count_of(links: Links, at: int, a: int, b: int, c: int, d: int) -> int:
    """How many factors a node has if each has one of these labels, or else 0."""
    if links[at]["label"] != PRODUCT:
        return int(links[at]["label"] in (a, b, c, d))
    factor, count = links[at]["first"], 0
    while links[factor]["label"] in (a, b, c, d):
        factor, count = links[factor]["next"], count + 1
    return 0 if factor else count
