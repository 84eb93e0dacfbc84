"""How two formulas are related: the five patterns of the tree overlapping paper."""

from dataclasses import dataclass, field

from mathgrep import formula
from mathgrep.display.results import Result
from mathgrep.formula import Formula, Kind, Node
from mathgrep.formula.limits import MAX_DEPTH
from mathgrep.formula.parsing.escapes import refuse_swallowed_backslashes
from mathgrep.formula.parts import edited, parts_of, preorder, wildcard
from mathgrep.matching import equivalence
from mathgrep.matching.forest import Forest
from mathgrep.matching.overlap import Measure, Side, common_part, overlaps
from mathgrep.runtime.errors import Error

_MOST_PAIRS = 10**9
_MEASURES = Measure.OVERLAP, Measure.STRUCTURAL, Measure.SUBEXPRESSION
_TERMINALS = {"mi": Kind.VARIABLE, "ci": Kind.VARIABLE, "mn": Kind.NUMBER, "cn": Kind.NUMBER}


@dataclass(frozen=True)
class Comparison(Result):
    """How two formulas are related. `equivalent` is None, or null, where that cannot be told."""

    identical: bool
    """They are equal apart from spelling, spacing and size."""
    same_form: bool
    """They are identical after renaming variables one to one and changing numbers."""
    equivalent: bool | None
    """They are equal in value."""
    reason: str
    """Why: a point where they differ, where they agree, or what leaves the answer open."""
    overlap: float
    structural: float
    subexpression: float
    ratios: dict[str, str]
    """The three measures above as fractions: twice the common nodes, over all nodes."""
    common: str | None
    """The part of the first formula that overlaps the second, with `?` where they differ."""
    repairs: list[str]
    """What had to be mended to read either formula, each as a sentence."""
    sides: tuple[Side, Side] = field(repr=False, compare=False)


def compare(a: str, b: str, *, raw: bool = False) -> Comparison:
    """Compare two formulas, each LaTeX, plain text or MathML, with or without delimiters.

    With `raw`, their MathML trees are taken as given, with only names and numbers normalised.
    """
    first, second = _read(a, "first"), _read(b, "second")
    trees = (raw_tree(first), raw_tree(second)) if raw else (first.tree, second.tree)
    left, right = (Forest.decode([tree.code.encode()]) for tree in trees)
    if len(left.nodes) * len(right.nodes) > _MOST_PAIRS:
        raise Error(f"the formulas are too large to compare: over {_MOST_PAIRS:,} pairs of nodes")
    total = len(left.nodes) + len(right.nodes)
    found = overlaps(left, right)
    counts = {measure.name.lower(): 2 * int(found.common[0, measure]) for measure in _MEASURES}
    pairs = common_part(found)
    side = Side(first, trees[0], frozenset(i for i, _ in pairs))
    verdict = equivalence.judge(first.tree, second.tree)
    return Comparison(
        identical=trees[0] == trees[1],
        same_form=formula.form(trees[0]) == formula.form(trees[1]),
        equivalent=verdict.equivalent,
        reason=verdict.reason,
        **{name: count / total for name, count in counts.items()},
        ratios={name: f"{count}/{total}" for name, count in counts.items()},
        common=_common(side, raw) if pairs else None,
        repairs=[
            f"In the {which} formula, {repair}."
            for which, one in (("first", first), ("second", second))
            for repair in one.repairs
        ],
        sides=(side, Side(second, trees[1], frozenset(j for _, j in pairs))),
    )


def raw_tree(found: Formula) -> Node:
    """Every element and every text is a node. LaTeX is taken as the MathML printed for it."""
    from mathgrep.documents.readers.markup import Element, name_of, parse_xml

    def terminal(parent: str, text: str | None) -> list[Node]:
        label = " ".join((text or "").split())
        return [Node(_TERMINALS.get(parent, Kind.SYMBOL), label)] if label else []

    def node(element: Element, depth: int) -> Node:
        if depth >= MAX_DEPTH - 2:
            raise Error(f"the MathML is more than {depth} elements deep")
        name = name_of(element)
        children = terminal(name, element.text)
        for child in element:
            children += [node(child, depth + 1), *terminal(name, child.tail)]
        return Node(Kind.FIXED, name, tuple(children))

    markup = found.source if found.notation == "mathml" else found.mathml
    return node(parse_xml(markup.encode()), 0)


def _read(text: str, which: str) -> Formula:
    if not isinstance(text, str):
        raise Error(f"the {which} formula must be text, not {type(text).__name__}")
    refuse_swallowed_backslashes(text)
    found = formula.read(text)
    if not found.code:
        raise Error(f"the {which} formula is empty")
    return found


def _common(side: Side, raw: bool) -> str:
    nodes = list(preorder(side.tree))
    shared = {id(nodes[at]) for at in side.common}
    top = nodes[min(side.common)]
    if raw:
        terminals = (node for node in preorder(top) if node.kind < Kind.FIXED)
        return " ".join(node.label if id(node) in shared else "?" for node in terminals)
    for node in reversed(nodes):
        if any(id(child) in shared for child in node.children):
            shared.add(id(node))
    gaps = (parts_of([node])[0] for node in preorder(top) if id(node) not in shared)
    after = len(top.row) - top.end
    row = edited(top.row, [(gap, _blank) for gap in gaps if gap.layout])
    return formula.to_latex(row[top.start : len(row) - after])


def _blank(old: formula.Row) -> formula.Row:
    """A term's own sign stays, to part it from the term before."""
    return old[: old[0].role == formula.Role.SIGN] + wildcard("")
