"""The four runs of the MCAT poster. Each scores occurrences by their paths and some text."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from mathgrep.matching import mcat
from mathgrep.runtime.errors import Error
from mathgrep.search import texts
from mathgrep.search.query import Query
from mathgrep.store.protocol import Snapshot
from mathgrep.store.values import MCAT_FIELDS, Field, Matches, Occurrence, TextQuery
from mathgrep.text.bm25 import MCAT, length_norm
from mathgrep.text.context import parse

_PATH_WEIGHT = 0.3
"""Beside 1 for a word: a formula has many paths, and they say much the same."""
_MOST_PATHS = 100
_POSTINGS = 100_000
"""For each path field. The commonest paths are left out, as they say least and cost most."""
_MOST_RERANKED = 2000
_UNSEEN = 0.01
"""The formSim that those beyond are given."""


class Run(NamedTuple):
    text_fields: Sequence[Field]
    reranks: bool = False


_ALL_TEXT = Field.CONTEXT, Field.DESCRIPTIONS, Field.INHERITED
RUNS = {
    "mcat-nodep-context": Run([Field.CONTEXT]),
    "mcat-dep-descriptions": Run([Field.DESCRIPTIONS, Field.INHERITED]),
    "mcat-all-text": Run(_ALL_TEXT),
    "mcat-dep-rerank": Run(_ALL_TEXT, reranks=True),
}


class Matcher:
    def __init__(self, snapshot: Snapshot, query: Query, run: Run) -> None:
        if MCAT not in snapshot.traits():
            raise Error("this ranking needs MCAT's fields: run `mathgrep index --mcat PATH` once")
        self._snapshot = snapshot
        self._trees = [mcat.tree_of(formula) for formula in query.formulas]
        self._reranks = run.reranks and bool(self._trees)
        self._form_sims: dict[int, float] = {}
        words = texts.for_occurrences(snapshot, query, dict.fromkeys(run.text_fields, 1.0))
        tokens = [*words.tokens, *self._path_tokens()]
        full = length_norm(20) * sum(weight for *_, weight in tokens)
        self.query = texts.Weighted(tokens, words.phrases, full)

    def _path_tokens(self) -> texts.Tokens:
        tokens: texts.Tokens = []
        encodings = [mcat.encode(tree).tokens() for tree in self._trees]
        for field, *per_formula in zip(MCAT_FIELDS, *encodings, strict=True):
            counts = Counter(token for some in per_formula for token in some)
            rare = texts.rarities(self._snapshot, field, counts, _POSTINGS)
            weights = {path: _PATH_WEIGHT * idf * counts[path] ** 0.5 for path, idf in rare.items()}
            tokens += [(field, *weighted) for weighted in texts.heaviest(weights, _MOST_PATHS)]
        return tokens

    def __call__(self, query: TextQuery, limit: int) -> Matches[Occurrence]:
        found = self._snapshot.matching_occurrences(query, limit)
        if not self._reranks:
            return found
        scores = [
            score * (self._form_sim(found, at) if at < _MOST_RERANKED else _UNSEEN)
            for at, score in enumerate(found.scores)
        ]
        return found._replace(scores=scores)

    def _form_sim(self, found: Matches[Occurrence], at: int) -> float:
        """With the nearest of the query's formulas."""
        key = found.formulas[at]
        if key not in self._form_sims:
            tree = mcat.tree_of(parse(found.row(at).math))
            self._form_sims[key] = max(mcat.form_sim(tree, query) for query in self._trees)
        return self._form_sims[key]
