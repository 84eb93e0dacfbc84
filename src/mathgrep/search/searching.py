"""Chooses how to answer a query, and turns the answer into hits."""

import heapq
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, islice, takewhile
from typing import TypeVar

from mathgrep.runtime.errors import Error
from mathgrep.search import formulas, texts
from mathgrep.search.hits import FormulaHit, Hit, Hits, RowHit
from mathgrep.search.mcat_runs import RUNS, Matcher
from mathgrep.search.meanings import by_meaning
from mathgrep.search.passages import Rows, Spot, by_formulas, by_rows
from mathgrep.search.rounds import Ranked, Round, distinct, in_rounds
from mathgrep.search.setting import Setting
from mathgrep.store.values import Candidate, key_of
from mathgrep.text.bm25 import WORDLESS

Item = TypeVar("Item")

_ROWS_PER_HIT = 4
_FURTHER_PASSAGES = 160
_FORMULAS_PER_HIT = 100
"""How far down the similar formulas a search by passage or document looks, for each hit wanted."""


def search(setting: Setting) -> Hits:
    options = setting.options
    _check(setting)
    by_shape = setting.by == "formula" and options.rank not in RUNS
    hits = _formula_hits(setting) if by_shape else _row_hits(setting)
    if (least := options.min) is not None:
        hits = takewhile(lambda hit: hit.score >= least, hits)
    return Hits(setting.query, islice(hits, options.offset, options.offset + options.k))


def _check(setting: Setting) -> None:
    match, rank = setting.options.match, setting.options.rank
    if not setting.query.formulas and (match != "similar" or setting.measure is not None):
        name = rank if match == "similar" else match
        raise Error(f"`{name}` needs a formula, and the query is words; put dollars around it")
    if setting.has_words and setting.measure is not None:
        raise Error(f"`{rank}` measures formulas alone, and the query has words; leave them out")
    if match == "equivalent" and any(ranker.has_wildcards for ranker in setting.rankers):
        raise Error("`equivalent` cannot be searched for with wildcards")


def _formula_hits(setting: Setting) -> Iterator[Hit]:
    snapshot, text = setting.snapshot, None
    if setting.has_words:
        text = texts.for_occurrences(snapshot, setting.query, texts.meaning_fields())
    if not (text and text.tokens):
        return (FormulaHit(score, found, setting) for score, found in _formulas(setting))
    allowed = _allowed(setting)
    meant = by_meaning(snapshot, text, setting.rankers, _keys(allowed))
    rest = ((score / (1 + len(setting.rankers)), (one, None)) for score, one in allowed or ())
    ranked = distinct(chain(meant, rest), lambda item: item[0].code)
    return (FormulaHit(score, found, setting, load) for score, (found, load) in ranked)


def _row_hits(setting: Setting) -> Iterator[Hit]:
    snapshot, query, options, by = setting.snapshot, setting.query, setting.options, setting.by
    reach = _FORMULAS_PER_HIT * (options.offset + options.k) if options.match == "similar" else None
    found: Ranked[Candidate] = islice(_formulas(setting), reach)
    is_one_shape = not setting.has_words and (
        len(query.formulas) == 1 or setting.measure is not None
    )
    if is_one_shape and options.rank not in RUNS:
        spots: Ranked[Spot] = by_formulas(snapshot, found, by)
    else:
        allowed = _allowed(setting)
        spots = by_rows(_rows(setting), by, _keys(allowed))
        # A formula can match half the query where the words do not, or where there are none.
        if allowed is not None:
            spots = chain(spots, by_formulas(snapshot, ((s / 2, one) for s, one in allowed), by))
        elif WORDLESS in snapshot.traits() and options.rank not in RUNS:
            halved = ((score / 2, one) for score, one in found if one.first.kind == "formula")
            spots = _merged([spots, by_formulas(snapshot, halved, by)])
    ranked = distinct(spots, lambda spot: spot.identity)
    return (RowHit(score, spot.load, setting) for score, spot in ranked)


def _rows(setting: Setting) -> Rows:
    snapshot, query = setting.snapshot, setting.query
    if run := RUNS.get(setting.options.rank):
        matcher = Matcher(snapshot, query, run)
        return Rows(matcher, matcher.query, _ROWS_PER_HIT)
    match, text = snapshot.matching_paragraphs, texts.for_paragraphs(snapshot, query)
    if setting.by == "passage":
        return Rows(match, text, 1)
    return Rows(match, text, _ROWS_PER_HIT, texts.TUNING.further_passage, _FURTHER_PASSAGES)


def _allowed(setting: Setting) -> list[tuple[float, Candidate]] | None:
    """All that a filter lets through, or None if there is no filter."""
    return None if setting.options.match == "similar" else list(_formulas(setting))


def _formulas(setting: Setting) -> Iterator[tuple[float, Candidate]]:
    """The distinct formulas, ranked by the query's formulas alone."""
    options, rankers = setting.options, setting.rankers
    # A later round may have to lower a score, and a nodes ratio must be shown as it is.
    first = 0 if setting.measure is None else 1
    similar = in_rounds(partial(formulas.similar, rankers), first)
    has_pattern = len(rankers) == 1 and rankers[0].has_wildcards and setting.measure is None
    if options.match == "similar" and not has_pattern:
        yield from similar
        return
    streams = []
    for query, ranker in zip(setting.query.formulas, rankers, strict=True):
        rank: Callable[[int], Round[Candidate]]
        if options.match == "equivalent":
            rank = partial(formulas.equivalents, setting.snapshot, ranker, query, {})
        else:
            freedom = setting.freedom
            rank = partial(formulas.fitting_pattern, ranker, freedom)
        streams.append(in_rounds(rank, first))
    rest = similar if options.match == "similar" else ()
    yield from distinct(chain(_merged(streams), rest), lambda found: found.code)


def _keys(allowed: Ranked[Candidate] | None) -> list[int] | None:
    return None if allowed is None else [key_of(found.code) for _, found in allowed]


def _merged(streams: Iterable[Ranked[Item]]) -> Ranked[Item]:
    return heapq.merge(*streams, key=lambda scored: -scored[0])
