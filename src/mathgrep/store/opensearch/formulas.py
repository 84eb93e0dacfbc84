"""A query for distinct formulas, in OpenSearch's query language."""

from collections.abc import Iterator, Sequence
from itertools import repeat

from mathgrep.store.opensearch import engine
from mathgrep.store.opensearch.cluster import Json
from mathgrep.store.opensearch.engine import (
    FORMULA,
    MOST_CLAUSES,
    TERMS,
    WINDOW,
    all_of,
    any_of,
    having,
    having_any,
)
from mathgrep.store.queries import TIER, FormulaQuery, Terms
from mathgrep.store.terms import as_text

_CONDITION_CLAUSES = 60
"""So many clauses go to the tiers, and as many to `any_of`. To ask for fewer of a condition's
terms can only raise a formula's bound, or let more formulas through."""
_SCRIPT = """
double at(List f, double weight, double size) { return f[0] + f[1] * weight + f[2] * size; }
double weight = _score + params.unasked;
double size = doc[params.size].value;
double limit = Math.min(at(params.limits[0], weight, size), at(params.limits[1], weight, size));
return Math.min(1, limit / at(params.norm, weight, size));
"""


def scored(query: FormulaQuery, filters: Sequence[Json]) -> Json:
    """Translate the query. Past the limit on clauses, its lightest terms are not looked up.

    Every formula is assumed to have those terms, so the score is still an upper bound.
    """
    filters = [having("kind", FORMULA.name), *filters]
    if query.among is not None:
        filters.append(having_any("key", query.among))
    required = _shortened(query.tiers)
    if query.any_of is not None:
        filters.append(_having_any_of(_shortened(query.any_of)))
    room = MOST_CLAUSES - 2 * _CONDITION_CLAUSES
    order = (-query.weights).argsort(kind="stable")
    asked, unasked = order[:room], float(query.weights[order[room:]].sum())
    words, weights = as_text(query.terms[asked]).split(), query.weights[asked].tolist()
    needs_a_term = not unasked and any(not (one.constant or one.per_node) for one in query.limits)
    having_terms = {
        "should": engine.weighted_sum(zip(repeat(TERMS), words, weights)),
        "filter": filters,
        "minimum_should_match": int(needs_a_term),
    }
    script = {
        "source": _SCRIPT,
        "params": {
            "limits": query.limits,
            "norm": query.norm,
            "unasked": unasked,
            "size": engine.field_name("size"),
        },
    }
    fraction = {"script_score": {"query": {"bool": having_terms}, "script": script}}
    tiers = [
        {"constant_score": {"filter": _having_all(terms), "boost": TIER * tier}}
        for tier, terms in enumerate(required, 1)
    ]
    highest = [{"dis_max": {"queries": tiers}}] if tiers else []
    return {"bool": {"must": fraction, "should": highest}}


def page_sizes(expected: int) -> Iterator[int]:
    """Each page runs the whole query again, so a few large pages are cheaper than many small."""
    size = 4 * expected
    while True:
        yield (size := min(size, WINDOW))
        size *= 8


def _having_all(terms: Terms) -> Json:
    return all_of(*(having(TERMS, word) for word in as_text(terms).split()))


def _shortened(sets: Sequence[Terms]) -> list[Terms]:
    return [terms[: max(1, _CONDITION_CLAUSES // len(sets))] for terms in sets]


def _having_any_of(sets: Sequence[Terms]) -> Json:
    """The sets of one term share a clause, however many they are."""
    single = as_text([terms[0] for terms in sets if len(terms) == 1]).split()
    return any_of(having_any(TERMS, single), *(_having_all(one) for one in sets if len(one) != 1))
