"""The plain spelling of a tree, in which formulas that differ only in notation are equal.

It has no fonts, arrows or hats, and one way to write each of exponentials, roots, quotients,
derivatives, definitions and inequalities. It serves to rank formulas, and may be wrong where a
notation has two meanings: AB⁻¹ is spelt as a quotient. No filter depends on it.
"""

import numpy as np

from mathgrep.matching.forest import NODE, Forest
from mathgrep.matching.plain.aliases import aliases
from mathgrep.matching.plain.links import LINK
from mathgrep.matching.plain.rewriting import MOST_GROWTH, MOST_LINKS, rewrite
from mathgrep.matching.plain.subscripts import can_do_without_subscripts

__all__ = ["can_do_without_subscripts", "spelt_plainly"]


def spelt_plainly(forest: Forest, *, subscripts: bool = True) -> Forest:
    """The trees in plain spelling. Letters and derivatives may also lose their `subscripts`."""
    longest = int(forest.sizes.max(initial=0))
    links, sources = (
        np.empty(1 + MOST_LINKS * longest, LINK),
        np.empty(MOST_GROWTH * longest, np.int64),
    )
    nodes, starts = np.empty(MOST_GROWTH * len(forest.nodes), NODE), np.zeros_like(forest.starts)
    rewrite(*forest, aliases(), int(subscripts), links, sources, nodes, starts)
    return Forest(nodes[: starts[-1]], starts)
