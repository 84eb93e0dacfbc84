"""The four runs of the MCAT poster. Each scores occurrences by their paths and some text."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element

from mathgrep.matching import mcat
from mathgrep.runtime.errors import Error
from mathgrep.search.signals.text import Rows
from mathgrep.search.signals.weighting import WeightedTokens, Weighting, heaviest
from mathgrep.search.tuning import Mcat, Tuning
from mathgrep.store.protocol import Snapshot
from mathgrep.store.queries import RowMatches, TextQuery
from mathgrep.store.rows import OCCURRENCE
from mathgrep.store.values import MCAT, MCAT_FIELDS, Field, Occurrence
from mathgrep.text.context import parse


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


def rows_for(snapshot: Snapshot, weighting: Weighting, run: Run, tuning: Tuning) -> Rows:
    if MCAT not in snapshot.tags():
        raise Error("this ranking needs MCAT's fields: run `mathgrep index --mcat PATH` once")
    trees = [mcat.tree_of(formula) for formula in weighting.query.formulas]
    words = weighting.words_in(dict.fromkeys(run.text_fields, 1.0))
    tokens = words + _weighted_paths(weighting, trees, tuning.mcat)
    usual = tuning.length_norm.of(tuning.mcat.usual_paths)
    rows = Rows.of(snapshot, OCCURRENCE, weighting.query_of(tokens, Field.CONTEXT, usual))
    if run.reranks and trees:
        return rows._replace(best=_Reranker(rows, trees, tuning.mcat).best)
    return rows


def _weighted_paths(weighting: Weighting, trees: list[Element], tuning: Mcat) -> WeightedTokens:
    tokens, encodings = WeightedTokens(), [mcat.encode(tree).tokens() for tree in trees]
    for field, *per_formula in zip(MCAT_FIELDS, *encodings, strict=True):
        counts = Counter(path for paths in per_formula for path in paths)
        weights = {
            path: tuning.path * idf * counts[path] ** tuning.repeated_in_query
            for path, idf in weighting.idfs(field, counts, tuning.most_postings).items()
        }
        tokens += [(field, *weighted) for weighted in heaviest(weights, tuning.most_paths)]
    return tokens


class _Reranker:
    """Multiplies the scores of the best occurrences by their formSim with the query.

    The best occurrences are chosen once, by the query without its phrases and without a filter.
    """

    def __init__(self, rows: Rows, trees: list[Element], tuning: Mcat) -> None:
        self._best, self._trees, self._tuning = rows.best, trees, tuning
        self._form_sims: dict[int, float] = {}
        scores = rows.best(rows.query.whole._replace(phrases=()), tuning.reranked + 1).scores
        self._cut = scores[-1] if len(scores) > tuning.reranked else 0

    def best(self, query: TextQuery, limit: int) -> RowMatches[Occurrence]:
        """Fetch and rerank all rows that score above the cut. No lower row can overtake them."""
        found = self._best(query, max(limit, self._tuning.reranked))
        least = self._tuning.least_form_sim
        scores = [
            score * (max(least, self._form_sim(found, at)) if score > self._cut else least)
            for at, score in enumerate(found.scores)
        ]
        order = sorted(range(len(scores)), key=scores.__getitem__, reverse=True)[:limit]
        return RowMatches(
            [scores[at] for at in order],
            [found.documents[at] for at in order],
            [found.passages[at] for at in order],
            [found.formulas[at] for at in order],
            lambda at: found.value(order[at]),
        )

    def _form_sim(self, found: RowMatches[Occurrence], at: int) -> float:
        """An occurrence's formSim with the nearest of the query's formulas."""
        key, lambda_ = found.formulas[at], self._tuning.lambda_
        if key not in self._form_sims:
            tree = mcat.tree_of(parse(found.value(at).math))
            self._form_sims[key] = max(mcat.form_sim(tree, one, lambda_) for one in self._trees)
        return self._form_sims[key]
