"""Tells whether a formula's subscripts only qualify its letters, or tell them apart."""

from collections import defaultdict

from mathgrep.formula.tree import Kind
from mathgrep.matching.forest import SUBSCRIPT, Forest
from mathgrep.matching.plain.labels import DERIVATIVE


def can_do_without_subscripts(plain: Forest) -> bool:
    """Whether a tree in plain spelling is still the same formula without its subscripts.

    Fₓ = maₓ is. Fₙ = Fₙ₋₁ + Fₙ₋₂ is not, and nor is xᵢ², of which too little would be left.
    """
    labels, kinds, sizes = (plain.nodes[field].tolist() for field in ("label", "kind", "size"))
    subscripts = defaultdict[int, set[tuple[int, ...]]](set)
    hidden, letters, own = set[int](), set[int](), dict[int, range]()
    for at, (label, kind) in enumerate(zip(labels, kinds, strict=True)):
        if at in hidden:
            continue
        if label == SUBSCRIPT and sizes[at] > 1:
            own[at + 1] = range(at + 1 + sizes[at + 1], at + sizes[at])
        elif kind == Kind.VARIABLE or label == DERIVATIVE:
            subscript = own.get(at, ())
            subscripts[label].add(tuple(labels[one] for one in subscript))
            hidden.update(subscript)
            letters |= {label} - {DERIVATIVE}
    is_enough_left = len(letters) > 1 or DERIVATIVE in subscripts
    return not hidden or (is_enough_left and all(len(one) == 1 for one in subscripts.values()))
