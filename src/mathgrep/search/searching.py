"""Chooses how to answer a query, and turns the answer into hits."""

import heapq
from collections.abc import Iterator
from itertools import islice, takewhile

from mathgrep.names import Names
from mathgrep.search import passages, texts
from mathgrep.search.formulas import best_formulas
from mathgrep.search.hits import FormulaHit, Hit, Hits, PassageHit, Setting
from mathgrep.search.meanings import by_meaning
from mathgrep.search.options import Options
from mathgrep.search.query import Query
from mathgrep.store.protocol import Snapshot
from mathgrep.store.values import Candidate
from mathgrep.tokens import WORDLESS

_FORMULAS_PER_HIT = 100
"""How far down the formulas a search by passage or document looks, for each hit wanted."""


def search(snapshot: Snapshot, names: Names, query: Query, options: Options) -> Hits:
    by = options.by or ("passage" if query.words else "formula")
    setting, end = Setting(snapshot, names, query, by), options.offset + options.k
    hits = _formula_hits(setting) if by == "formula" else _passage_hits(setting, end)
    if (least := options.min) is not None:
        hits = takewhile(lambda hit: hit.score >= least, hits)
    return Hits(query, islice(hits, options.offset, end))


def _formula_hits(setting: Setting) -> Iterator[Hit]:
    snapshot, query = setting.snapshot, setting.query
    if query.words and (text := texts.for_occurrences(snapshot, query)).tokens:
        meant = by_meaning(snapshot, text, setting.rankers, None)
        return (FormulaHit(score, found, setting, load) for score, (found, load) in meant)
    return (FormulaHit(score, found, setting) for score, found in _formulas(setting))


def _passage_hits(setting: Setting, count: int) -> Iterator[Hit]:
    snapshot, query, documents = setting.snapshot, setting.query, setting.by == "document"
    if not query.words and len(query.formulas) == 1:
        formulas = islice(_formulas(setting), _FORMULAS_PER_HIT * count)
        spots = passages.by_formulas(snapshot, formulas, documents)
    else:
        spots = passages.by_text(snapshot, texts.for_paragraphs(snapshot, query), documents, None)
        if WORDLESS in snapshot.traits():
            # Records that are a formula alone have no paragraph, and can match half the query.
            formulas = islice(_formulas(setting), _FORMULAS_PER_HIT * count)
            bare = ((s / 2, one) for s, one in formulas if one.first.kind == "formula")
            others = passages.by_formulas(snapshot, bare, documents)
            spots = heapq.merge(spots, others, key=lambda found: -found[0])
    return (PassageHit(score, spot.load, setting) for score, spot in passages.distinct(spots))


def _formulas(setting: Setting) -> Iterator[tuple[float, Candidate]]:
    return best_formulas(setting.rankers)
