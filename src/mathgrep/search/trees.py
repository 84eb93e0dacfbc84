"""One of the query's formulas as the kernels and the index see it."""

import numpy as np
from msgspec.structs import replace

from mathgrep.formula import Formula, Kind
from mathgrep.matching import terms
from mathgrep.matching.embeddings import Embedding, embeddings
from mathgrep.matching.forest import SUBSCRIPT, Forest, Indices, Scores
from mathgrep.matching.plain import can_do_without_subscripts, spelt_plainly
from mathgrep.matching.terms import Terms
from mathgrep.runtime.caches import cached_property
from mathgrep.store.protocol import Snapshot


class QueryTree:
    def __init__(self, snapshot: Snapshot, formula: Formula) -> None:
        self._snapshot, self.formula = snapshot, formula
        self.tree = Forest.decode([formula.code])
        self.size = len(self.tree.nodes)
        self.terms = terms.extract(self.tree)
        self.plain = spelt_plainly(self.tree)
        self.plain_terms = terms.extract(self.plain)
        self.all_terms = terms.united(self.plain_terms, self.terms)
        """The plain spelling's terms, and then the others. The index holds these of a formula."""
        self.distinct_terms = self.all_terms.distinct()
        self.has_wildcards = bool((self.tree.nodes["kind"] == Kind.WILDCARD.value).any())

    @cached_property
    def without_subscripts(self) -> Forest | None:
        """The plain spelling with no subscripts, unless they tell parts of the formula apart."""
        if SUBSCRIPT not in self.plain.nodes["label"]:
            return self.plain
        if can_do_without_subscripts(self.plain):
            return spelt_plainly(self.tree, subscripts=False)
        return None

    @cached_property
    def has_subscripted_letters(self) -> bool:
        nodes = self.plain.nodes
        return Kind.VARIABLE.value in nodes["kind"][1:][nodes["label"][:-1] == SUBSCRIPT]

    @cached_property
    def embedded(self) -> list[tuple[Embedding, "QueryTree"]]:
        """The further patterns that a formula may fit in order to contain this one."""
        found = []
        for one in embeddings(self.formula.tree):
            formula = replace(self.formula, tree=one.pattern, code=one.pattern.code.encode())
            found.append((one, QueryTree(self._snapshot, formula)))
        return found

    @cached_property
    def idf(self) -> Scores:
        """The inverse document frequency of each term, among the distinct formulas."""
        frequencies, total = self._snapshot.term_frequencies(self.distinct_terms)
        return np.log(1 + (total + 1) / (frequencies + 1))

    def rarest(self, some: Terms, count: int | None = None) -> Indices:
        """The `count` rarest of these terms of the query, in the index's form, rarest first."""
        found = some.distinct()
        idf = self._sorted_idf[self._sorted_terms.searchsorted(found)]
        return found[(-idf).argsort(kind="stable")[:count]]

    @cached_property
    def _sorted_terms(self) -> Indices:
        return np.sort(self.distinct_terms)

    @cached_property
    def _sorted_idf(self) -> Scores:
        return self.idf[self.distinct_terms.argsort()]
