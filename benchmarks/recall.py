"""How many of the hits that scoring every formula of the corpus would give a search finds."""

from collections.abc import Iterator

import numpy as np
from shared import arguments, corpus_files, indexed, print_table, read_records

import mathgrep
from mathgrep.search.query import read_query
from mathgrep.search.signals.shape import ShapeScorer
from mathgrep.search.trees import QueryTree
from mathgrep.search.tuning import TUNING
from mathgrep.store.queries import FormulaQuery

DEPTHS = 10, 100, 1000
BATCH = 2000
EVERYDAY = r"""
    x 2 \alpha x^2 t^3 x_i q_k a_{ij} x+1 1+x a+b n-1 2n xy n! f(x) g(t) e^x e^{-t} x^x \sqrt2
    \sqrt{x+1} \frac12 \frac{a}{b} \frac{dy}{dx} \sin\theta \log_2n x=0 n\to\infty x\in\mathbb{R}
    y=mx+b E=mc^2 F=ma x^2+y^2 b^2-4ac ax^2+bx+c=0 a^2+b^2=c^2 \sum_{i=1}^nx_i P(A|B) |x-y|<1
""".split()  # noqa: SIM905


def recalls(index: mathgrep.Index, queries: list[str]) -> Iterator[list[float]]:
    """For each query and depth, the share of the true hits that is found with its true score."""
    snapshot = index._store.snapshot()
    pages = snapshot.matching_formulas(FormulaQuery(), snapshot.totals().distinct)
    keys = [key for page in pages for key in page.keys.tolist()]
    places = snapshot.first_places(keys)
    keys.sort(key=places.__getitem__)
    codes, ids = snapshot.codes(keys), [places[key].name for key in keys]
    for query in queries:
        (formula,) = read_query(query).formulas
        scorer = ShapeScorer(snapshot, QueryTree(snapshot, formula), TUNING)
        batches = (codes[start : start + BATCH] for start in range(0, len(codes), BATCH))
        scores = np.concatenate(list(map(scorer.score_codes, batches)))
        best = np.argsort(-scores, kind="stable")[: max(DEPTHS)]
        true = [(ids[at], scores[at]) for at in best if scores[at]]
        found = {k: {(hit.id, hit.score) for hit in index.search(query, k=k)} for k in DEPTHS}
        yield [len(found[k] & set(true[:k])) / len(true[:k]) for k in DEPTHS]


def main() -> None:
    options = arguments(__doc__, index=True).parse_args()
    sets = {"Everyday formulas": [f"${latex}$" for latex in EVERYDAY]}
    for name in "arqmath", "ntcir", "wildcard":
        topics = read_records(options.data / "formula-search" / f"{name}.topics.jsonl")
        sets[f"The `{name}` topics"] = [topic["query"] for topic in topics]
    with indexed(corpus_files(options.data), options.index) as index:
        rows = [
            [name, len(queries), *np.mean(list(recalls(index, queries)), axis=0)]
            for name, queries in sets.items()
        ]
    print_table(["", "Queries", *(f"Recall@{k:,}" for k in DEPTHS)], rows)


if __name__ == "__main__":
    main()
