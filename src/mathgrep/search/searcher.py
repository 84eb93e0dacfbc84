"""Runs the stages of one search, for each reading of its query."""

import heapq
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, islice, repeat

from msgspec import structs

from mathgrep.runtime.errors import Error
from mathgrep.search.batch import Find
from mathgrep.search.collapse import Found, at_each_place, collapse
from mathgrep.search.context import SearchContext
from mathgrep.search.hits import Hits, hits_of
from mathgrep.search.labels import labelled, passages_labelled
from mathgrep.search.macros import readings_of
from mathgrep.search.options import Options
from mathgrep.search.plans import plans_for
from mathgrep.search.query import Query
from mathgrep.search.ranking import rank
from mathgrep.search.semantic import reranked
from mathgrep.search.spelling import Missing, missing_words
from mathgrep.store.names import Names
from mathgrep.store.protocol import Snapshot
from mathgrep.store.values import Scope


def search(
    text: str, plain: Query, options: Options, whole: Snapshot, scope: Scope | None, names: Names
) -> Hits:
    """`plain` is the text as it reads without the documents' macros."""
    snapshot = whole.within(scope, options.facets) if scope or options.facets else whole
    readings = [
        SearchContext(snapshot, names, query, options, reading)
        for query, reading in readings_of(text, plain, whole, scope, names)
    ]
    first, label = readings[0], text.strip()
    query, contexts = first.query, _usable(readings)
    if passages := passages_labelled(snapshot, label):
        query = replace(query, repairs=())  # A label need not be a sound formula.
    elif not contexts and not passages_labelled(whole, label):
        raise Error(_fault(first))

    def finds(wanted: int) -> Iterator[Find]:
        named = labelled(
            first, label, passages if (options.min or 0) <= first.tuning.labelled else []
        )
        ranked = (zip(repeat(one), _found(one, text, wanted)) for one in contexts)
        merged = heapq.merge(*ranked, key=lambda find: -find[1].score)
        return _distinct(chain(zip(repeat(first), named), merged))

    def total() -> int | None:
        if options.match == "similar":
            return None
        counts = [one.filter.count() for one in contexts if one.filter]
        if len(contexts) == 1 and not passages and (options.min or 0) <= 0:
            return _occurrence_count(contexts[0]) if options.by == "occurrence" else counts[0]
        return sum(1 for _ in finds(sum(counts) + 1))

    def missing() -> list[Missing]:
        return [] if passages else missing_words(snapshot, first.weighting)

    def warnings() -> list[str]:
        return sorted({warning for one in contexts for warning in one.warnings})

    start, end = options.offset, options.offset + options.k
    return Hits(query, hits_of(islice(finds(end), start, end)), total, missing, warnings)


def _usable(readings: Sequence[SearchContext]) -> list[SearchContext]:
    """The readings that suit the options. Their hits are all of the same sort as the first's."""
    usable = [one for one in readings if not _fault(one)]
    if len({one.by for one in usable}) > 1:
        options = structs.replace(usable[0].options, by=usable[0].by)
        return [replace(one, options=options) for one in usable]
    return usable


def _found(context: SearchContext, text: str, wanted: int) -> Iterator[Found]:
    found = reranked(context, text, _ranked, wanted)
    if context.options.by == "occurrence":
        return chain.from_iterable(map(partial(at_each_place, context), found))
    return found


def _ranked(context: SearchContext, wanted: int) -> Iterator[Found]:
    least = context.options.min or 0
    rankings = [
        (plan, rank(plan.signals, plan.accepts, wanted, least)) for plan in plans_for(context)
    ]
    return collapse(context, rankings, least)


def _distinct(finds: Iterable[Find]) -> Iterator[Find]:
    seen: set[Hashable] = set()
    for context, found in finds:
        if found.key not in seen:
            seen.add(found.key)
            yield context, found


def _occurrence_count(context: SearchContext) -> int:
    assert context.filter
    return len(context.snapshot.columns({"formula": context.filter.formulas}, "formula")[0])


def _fault(context: SearchContext) -> str | None:
    """Why the query cannot be searched for with these options, if it cannot."""
    match, rank, measure = context.options.match, context.options.rank, context.measure
    if not context.query.formulas and (match != "similar" or measure is not None):
        name = rank if match == "similar" else match
        return f"`{name}` needs a formula, but none was recognised; put dollars around it"
    if context.query.words and not context.query.is_either and measure is not None:
        return f"`{rank}` ranks only formulas, but the query has words; leave them out"
    if match == "equivalent" and any(tree.has_wildcards for tree in context.trees):
        return "`equivalent` cannot be searched for with wildcards"
    return None
