"""Runs the stages of one search."""

from collections.abc import Iterator
from functools import partial
from itertools import islice

from mathgrep.runtime.errors import Error
from mathgrep.search.collapse import Found, collapse
from mathgrep.search.context import SearchContext
from mathgrep.search.hits import Hit, Hits
from mathgrep.search.plans import plans_for
from mathgrep.search.ranking import rank


def search(context: SearchContext) -> Hits:
    _check(context)
    start, end = context.options.offset, context.options.offset + context.options.k
    hits = (Hit(context, found) for found in islice(_found(context, end), start, end))
    return Hits(context.query, hits, partial(_total, context))


def _found(context: SearchContext, wanted: int) -> Iterator[Found]:
    least = context.options.min or 0
    rankings = [
        (plan, rank(plan.signals, plan.accepts, wanted, least)) for plan in plans_for(context)
    ]
    return collapse(context, rankings, least)


def _total(context: SearchContext) -> int | None:
    if context.filter is None:
        return None
    if (context.options.min or 0) <= 0:
        return context.filter.count()
    return sum(1 for _ in _found(context, context.filter.count() + 1))


def _check(context: SearchContext) -> None:
    match, rank, measure = context.options.match, context.options.rank, context.measure
    if not context.query.formulas and (match != "similar" or measure is not None):
        name = rank if match == "similar" else match
        raise Error(f"`{name}` needs a formula, but none was recognised; put dollars around it")
    if context.query.words and not context.query.is_either and measure is not None:
        raise Error(f"`{rank}` ranks only formulas, but the query has words; leave them out")
    if match == "equivalent" and any(tree.has_wildcards for tree in context.trees):
        raise Error("`equivalent` cannot be searched for with wildcards")
