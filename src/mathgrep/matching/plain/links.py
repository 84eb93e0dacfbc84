"""A tree as linked lists, which a kernel can rewrite in place.

Link 0 stands for no node, so a missing child or sibling can be read like any other. It also counts
the links in use. A node keeps its place among its siblings, whatever it is turned into.
"""

from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from mathgrep.runtime.compiled import Array, step

LINK = np.dtype(
    [
        ("label", np.int64),
        ("kind", np.int32),
        ("first", np.int32),  # Its first child.
        ("next", np.int32),  # Its next sibling.
        ("used", np.int32),  # Only link 0 has this.
    ],
    align=True,
)
Links = Annotated[NDArray[Any], Array(LINK)]


@step
def new(links: Links, kind: int, label: int, first: int) -> int:
    """A node that has no siblings yet."""
    at = int(links[0]["used"])
    links[0]["used"] = at + 1
    node = links[at]
    node["kind"], node["label"], node["first"], node["next"] = kind, label, first, 0
    return at


@step
def copy(links: Links, at: int) -> int:
    """A node that has the same children, and no siblings."""
    return new(links, links[at]["kind"], links[at]["label"], links[at]["first"])


@step
def become(links: Links, at: int, other: int) -> None:
    node, source = links[at], links[other]
    node["kind"], node["label"], node["first"] = source["kind"], source["label"], source["first"]


@step
def wrap(links: Links, at: int, kind: int, label: int, sibling: int) -> None:
    """Put a branch in a node's place. Its children are the node and `sibling`, if that is not 0."""
    inner = copy(links, at)
    links[inner]["next"] = sibling
    node = links[at]
    node["kind"], node["label"], node["first"] = kind, label, inner


@step
def append(links: Links, at: int, end: int, child: int) -> int:
    """Put a node and its siblings after a branch's child `end`, if any. Return the last child."""
    if end:
        links[end]["next"] = child
    else:
        links[at]["first"] = child
    while child:
        end, child = child, links[child]["next"]
    return end


@step
def second(links: Links, at: int) -> int:
    return int(links[links[at]["first"]]["next"])


@step
def is_unary(links: Links, at: int, label: int) -> bool:
    return bool(links[at]["label"] == label and links[at]["first"] and not second(links, at))


@step
def is_binary(links: Links, at: int, label: int) -> bool:
    if links[at]["label"] != label:
        return False
    last = second(links, at)
    return bool(last and not links[last]["next"])
