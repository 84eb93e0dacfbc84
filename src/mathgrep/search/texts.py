"""Turns a query into weighted tokens: BM25, but for the parts that `tokens` sees to."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from mathgrep import terms
from mathgrep.context import words
from mathgrep.forest import plant
from mathgrep.search.query import Query
from mathgrep.store.protocol import Snapshot
from mathgrep.store.values import Field, TextQuery
from mathgrep.terms import Family
from mathgrep.tokens import REPEATS, brevity, repeat_token


class Tuning(NamedTuple):
    """The text ranking's constants. `benchmarks/sweep.py` shows what each is worth."""

    math: float = 0.25
    """The weight of a formula's term, beside 1 for a word that is as rare."""
    title: float = 0.4
    """What a token earns for being in the title too, as a share of its weight."""
    asked_again: float = 0.8
    """A token that the query has n times weighs n to this power."""
    long_formula: float = 0.3
    """The terms of a formula n times the usual size weigh n to this power less."""
    further_passage: float = 0.5
    """In a document's score, what each passage counts beside the next better one."""
    descriptions: float = 2.0
    """By formula, a word in its descriptions, beside 1 for a word in its context window."""
    inherited: float = 0.7
    """And a word in the descriptions that it inherits."""


TUNING = Tuning()

_USUAL_TERMS = 30
_MOST_TERMS = 200
_MOST_WORDS = 200
_HEAVY_FAMILIES = Family.SYMBOL, Family.GENERAL_SUBTREE
_USUAL_BREVITY = brevity(50, 100)
_HALF = 0.25
"""The share of a query that a row needs in order to score one half."""

Tokens = list[tuple[Field, str, float]]


def languages_of(snapshot: Snapshot) -> list[str]:
    return [name for name in words.LANGUAGES if name in snapshot.traits()] or [words.ENGLISH]


def stems_of(query: Query, languages: Sequence[str]) -> Counter[str]:
    """The query's words in each of these languages, without common ones if it has others."""
    stems: Counter[str] = Counter()
    for language in languages:
        telling = words.telling(" ".join(query.words), language)
        kept = telling if telling or query.formulas else query.words
        stems |= Counter(words.tokens(" ".join(kept), language))
    return stems


def rarities(
    snapshot: Snapshot, field: Field, tokens: Iterable[str], postings: float = math.inf
) -> dict[str, float]:
    """BM25's inverse document frequency, for the rarest tokens that fit a budget of postings."""
    tokens = list(tokens)
    frequencies, total = snapshot.frequencies(field, tokens)
    found = {}
    for frequency, token in sorted(zip(frequencies, tokens, strict=True)):
        if frequency and postings > 0:
            found[token] = math.log((total + 1) / (frequency + 0.5))
            postings -= frequency
    return found


def heaviest(weights: dict[str, float], count: int) -> list[tuple[str, float]]:
    return sorted(weights.items(), key=lambda item: -item[1])[:count]


class Weighted(NamedTuple):
    """A query as weighted tokens of some fields."""

    tokens: Tokens
    phrases: list[tuple[Field, list[list[str]]]]
    full: float
    """What a usual row would score if it had every token."""

    def share(self, score: float) -> float:
        """A row's score on a scale from 0 to below 1."""
        return score / (score + _HALF * self.full)

    def asked(self, phrases: bool, formulas: Collection[int] | None) -> TextQuery:
        return TextQuery(self.tokens, self.phrases if phrases else (), formulas)


def for_paragraphs(snapshot: Snapshot, query: Query) -> Weighted:
    tokens: Tokens = []
    for stem, weight in _weighted_stems(snapshot, query, Field.WORDS):
        tokens += (Field.WORDS, stem, weight), (Field.TITLE, stem, TUNING.title * weight)
        tokens += [(Field.WORDS, repeat_token(stem, n), weight * s) for n, s in REPEATS.items()]
    shares = _term_shares(query)
    rare = rarities(snapshot, Field.MATH, shares)
    weights = {term: TUNING.math * rarity * shares[term] for term, rarity in rare.items()}
    for term, weight in heaviest(weights, _MOST_TERMS):
        tokens += (Field.MATH, term, weight), (Field.TITLE, term, TUNING.title * weight)
    full = _USUAL_BREVITY * sum(weight for *_, weight in tokens)
    return Weighted(tokens, _phrases(snapshot, query, Field.WORDS), full)


def for_occurrences(snapshot: Snapshot, query: Query, fields: Mapping[Field, float]) -> Weighted:
    """Of the query's words alone, in fields with these weights."""
    tokens = [
        (field, stem, share * weight)
        for field, share in fields.items()
        for stem, weight in _weighted_stems(snapshot, query, field)
    ]
    full = sum(weight for *_, weight in tokens)
    return Weighted(tokens, _phrases(snapshot, query, Field.CONTEXT), full)


def meaning_fields() -> dict[Field, float]:
    shares = 1, TUNING.descriptions, TUNING.inherited
    return dict(zip((Field.CONTEXT, Field.DESCRIPTIONS, Field.INHERITED), shares, strict=True))


def _weighted_stems(snapshot: Snapshot, query: Query, field: Field) -> list[tuple[str, float]]:
    stems = stems_of(query, languages_of(snapshot))
    rare = rarities(snapshot, field, stems)
    weights = {stem: rarity * stems[stem] ** TUNING.asked_again for stem, rarity in rare.items()}
    return heaviest(weights, _MOST_WORDS)


def _phrases(snapshot: Snapshot, query: Query, field: Field) -> list[tuple[Field, list[list[str]]]]:
    languages = languages_of(snapshot)
    spellings = ([words.tokens(phrase, one) for one in languages] for phrase in query.phrases)
    return [(field, ways) for ways in spellings if all(ways)]


def _term_shares(query: Query) -> dict[str, float]:
    """Each term of the query's formulas, and what it counts before its rarity is known."""
    if not query.formulas:
        return {}
    all_terms = terms.extract(plant([formula.code for formula in query.formulas]))
    sizes = np.diff(all_terms.starts)
    weights = np.repeat(np.maximum(sizes / _USUAL_TERMS, 1) ** -TUNING.long_formula, sizes)
    weights *= 1 + sum(all_terms.families == family for family in _HEAVY_FAMILIES)
    spelt = " ".join(terms.spell(all_terms)).split()
    counts, best = Counter(spelt), dict(sorted(zip(spelt, weights.tolist(), strict=True)))
    return {term: weight * counts[term] ** TUNING.asked_again for term, weight in best.items()}
