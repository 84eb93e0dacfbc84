"""Which of a hit's formulas matched, which part of it, and what the wildcards stood for."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from mathgrep.formula import Formula, Kind, Node, to_latex
from mathgrep.formula.parts import Part, parts_of, preorder, whole_subtrees
from mathgrep.matching.alignment import Credits, align
from mathgrep.matching.embeddings import Embedding
from mathgrep.matching.forest import Forest
from mathgrep.matching.patterns import Freedom, Taken, fit_of, fitting
from mathgrep.search.choices import Match
from mathgrep.search.choosing import chosen
from mathgrep.search.context import SearchContext
from mathgrep.search.trees import QueryTree
from mathgrep.store.values import Occurrence, StoredPassage
from mathgrep.text.context import parse

_STRICTER = Freedom.NONE, Freedom.SURROUND, Freedom.RENAME
_LOOSEST = Freedom.SURROUND | Freedom.RENAME


class Explanation(NamedTuple):
    bindings: dict[str, str]
    matched: str | None
    parts: list[Part]
    """Where `matched` stands in the formula."""


NO_EXPLANATION = Explanation({}, None, [])


def best_in(
    context: SearchContext, passage: StoredPassage, here: Sequence[Occurrence]
) -> Occurrence | None:
    """A passage's formula that is most like the query's, or else states what its words name."""
    if match := context.filter:
        here = [one for one in here if match.passes(parse(one.math))]
    if not here or passage.place.kind == "formula":
        return next(iter(here), None)
    if not context.trees:
        return chosen(context.weighting, passage.passage, here, context.tuning.names.choice)
    codes = [parse(one.math).code for one in here]
    scores = np.max([scorer.score_codes(codes) for scorer in context.shape_scorers], axis=0)
    return here[int(scores.argmax())] if scores.any() or match else None


def may_fit(context: SearchContext, codes: Sequence[bytes]) -> list[bool]:
    """For each of these formulas, whether `explain` can have anything to tell."""
    fits = np.array(list(map(bool, codes)))
    if fits.any() and context.options.match == "similar":
        trees = Forest.decode(list(filter(None, codes)))
        # Only the second, exact try lets a variable d match a symbol such as the d of dx.
        tries = product(context.trees, (_LOOSEST, Freedom.SURROUND))
        fits[fits] = np.any([fitting(one.tree, trees, freedom) for one, freedom in tries], axis=0)
    return list(map(bool, fits))


def explain(context: SearchContext, found: Formula) -> Explanation:
    match, tree = context.options.match, Forest.decode([found.code])
    for query in context.trees:
        pattern = query.formula.tree
        if match == "equivalent":
            from mathgrep.matching import equivalence

            if side := equivalence.matches(pattern, found.tree):
                return Explanation({}, _latex(parts_of([side])), parts_of([side]))
        elif match == "contains" and (embedded := _embedded_fit(query, tree)):
            return _of_fit(*embedded, found.tree, tree)
        elif fit := _closest_fit(query, tree, match):
            # A chain, such as a sum, may match only some operands of the hit's chain.
            own = pattern.children if pattern.kind >= Kind.CHAIN else (pattern,)
            return _of_fit(Embedding(pattern, own), fit, found.tree, tree)
    return NO_EXPLANATION


def aligned(context: SearchContext, found: Formula | None) -> list[Part]:
    """The subtrees that agree with the query throughout, but for the names of variables."""
    credits = context.tuning.credits
    return [part for query in context.trees if found for part in _aligned(query, found, credits)]


def _embedded_fit(query: QueryTree, tree: Forest) -> tuple[Embedding, list[Taken]] | None:
    """How the tree contains the query, if that is only through one of its embeddings."""
    if query.embedded and not fit_of(query.tree, tree, Freedom.SURROUND):
        for embedding, wider in query.embedded:
            if fit := fit_of(wider.tree, tree, Freedom.SURROUND):
                return embedding, fit
    return None


def _closest_fit(query: QueryTree, tree: Forest, match: Match) -> list[Taken] | None:
    if match == "same-form":
        return fit_of(query.tree, tree, Freedom.RENAME)
    if match == "identical":
        return fit_of(query.tree, tree, Freedom.NONE)
    if match == "contains" and not fit_of(query.tree, tree, Freedom.SURROUND):
        return None  # It has passed the filter by another of the query's formulas.
    if not (loosest := fit_of(query.tree, tree, _LOOSEST)):
        return fit_of(query.tree, tree, Freedom.SURROUND)
    # Without wildcards, only a tree of the pattern's size can fit as a whole.
    may_be_whole = query.has_wildcards or len(tree.nodes) == query.size
    freedoms = _STRICTER if may_be_whole else (Freedom.SURROUND,)
    return next(filter(None, (fit_of(query.tree, tree, one) for one in freedoms)), loosest)


def _of_fit(query: Embedding, fit: list[Taken], root: Node, tree: Forest) -> Explanation:
    nodes, sizes = list(preorder(root)), tree.nodes["size"].tolist()

    def operands(taken: Taken) -> Iterator[Node]:
        if taken.minus >= 0:
            yield nodes[taken.minus]
        at = taken.first
        for _ in range(taken.siblings):
            yield nodes[at]
            at += sizes[at]

    bindings: dict[str, str] = {}
    own, outermost = set(map(id, query.own)), list[Node]()
    for node, taken in zip(preorder(query.pattern), fit, strict=True):
        if node.kind == Kind.WILDCARD and node.label:
            bindings.setdefault(node.label, _latex(parts_of(operands(taken))))
        if id(node) in own:
            outermost += operands(taken)
    parts = parts_of(outermost)
    if len(parts) != 1:
        parts = parts_of([nodes[fit[0].first]])
    return Explanation(bindings, _latex(parts), parts)


def _aligned(query: QueryTree, found: Formula, credits: Credits) -> list[Part]:
    nodes = list(preorder(found.tree))
    tree = Forest.decode([found.code])
    partners = align(query.tree, np.ones(query.size), tree, credits).partners.tolist()
    agreeing = {
        at
        for node, at in zip(preorder(query.formula.tree), partners, strict=True)
        if at >= 0
        and (node.label == nodes[at].label or node.kind == nodes[at].kind == Kind.VARIABLE)
    }
    return whole_subtrees(nodes, agreeing)


def _latex(parts: list[Part]) -> str:
    return ", ".join(to_latex(part.layout) for part in parts)
