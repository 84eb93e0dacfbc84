"""Turns a query into weighted tokens: BM25, but for the parts that `tokens` sees to."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from mathgrep.matching import terms
from mathgrep.search.query import Query
from mathgrep.store.protocol import Snapshot
from mathgrep.store.values import Field, TextQuery
from mathgrep.text import words
from mathgrep.text.bm25 import length_norm, repeat_token


class Tuning(NamedTuple):
    """The text ranking's constants. `benchmarks/sweep.py` shows what each is worth."""

    math: float = 0.25
    """The weight of a formula's term, beside 1 for a word that is as rare."""
    telling: float = 0.92
    """The heaviest terms that make up this share of the weight are asked for. The rest, such as
    that of a lone x, are in most passages."""
    word_again: float = 0.8
    """What a word adds by recurring in a passage, beside 1 for being there."""
    term_again: float = 0.5
    asked_again: float = 0.8
    """A token that the query has n times weighs n to this power."""
    further_passage: float = 0.4
    """In a document's score, what each passage counts beside the next better one."""
    descriptions: float = 2.0
    """By formula, a word in its descriptions, beside 1 for a word in its context window."""
    inherited: float = 0.7
    """And a word in the descriptions that it inherits."""


TUNING = Tuning()

_MOST_TERMS = 120
_MOST_WORDS = 200
_USUAL_BREVITY = length_norm(50, 100)
_HALF = 0.25
"""The share of a query that a row needs in order to score one half."""

Tokens = list[tuple[Field, str, float]]


def languages_of(snapshot: Snapshot) -> list[str]:
    return [name for name in words.LANGUAGES if name in snapshot.traits()] or [words.ENGLISH]


def stems_of(query: Query, languages: Sequence[str]) -> Counter[frozenset[str]]:
    """Each of the query's words as its stems in these languages, without the common words.

    Those stay if they are all that the query has.
    """
    kept = list(query.words)
    for language in languages:
        kept = words.without_stop_words(" ".join(kept), language)
    text = " ".join(kept if kept or query.formulas else query.words)
    spellings = [words.tokens(text, language) for language in languages]
    return Counter(map(frozenset, zip(*spellings, strict=True)))


def rarities(
    snapshot: Snapshot, field: Field, tokens: Iterable[str], postings: float = math.inf
) -> dict[str, float]:
    """For the rarest tokens that fit a budget of postings."""
    tokens = list(tokens)
    frequencies, total = snapshot.frequencies(field, tokens)
    found = {}
    for frequency, token in sorted(zip(frequencies, tokens, strict=True)):
        if frequency and postings > 0:
            found[token] = _rarity(frequency, total)
            postings -= frequency
    return found


def heaviest(weights: dict[str, float], count: int) -> list[tuple[str, float]]:
    return sorted(weights.items(), key=lambda item: (-item[1], item[0]))[:count]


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
    for stem, weight in _weighted_stems(snapshot, query, [Field.WORDS]):
        tokens += (
            (Field.WORDS, stem, weight),
            (Field.WORDS, repeat_token(stem), weight * TUNING.word_again),
        )
    counts = Counter(" ".join(terms.of_codes([one.code for one in query.formulas])).split())
    rare = rarities(snapshot, Field.MATH, counts)
    weights = {term: TUNING.math * rare[term] * counts[term] ** TUNING.asked_again for term in rare}
    chosen = heaviest(weights, _MOST_TERMS)
    wanted = TUNING.telling * sum(weight for _, weight in chosen)
    for term, weight in chosen:
        tokens += (
            (Field.MATH, term, weight),
            (Field.MATH, repeat_token(term), weight * TUNING.term_again),
        )
        if (wanted := wanted - weight) <= 0:
            break
    full = _USUAL_BREVITY * sum(weight for *_, weight in tokens)
    return Weighted(tokens, _phrases(snapshot, query, Field.WORDS), full)


def for_occurrences(snapshot: Snapshot, query: Query, fields: Mapping[Field, float]) -> Weighted:
    """Of the query's words alone, in fields with these weights."""
    stems = _weighted_stems(snapshot, query, {Field.CONTEXT, *fields})
    tokens = [(f, stem, share * weight) for f, share in fields.items() for stem, weight in stems]
    full = sum(weight for *_, weight in tokens)
    return Weighted(tokens, _phrases(snapshot, query, Field.CONTEXT), full)


def meaning_fields() -> dict[Field, float]:
    shares = 1, TUNING.descriptions, TUNING.inherited
    return dict(zip((Field.CONTEXT, Field.DESCRIPTIONS, Field.INHERITED), shares, strict=True))


def _weighted_stems(
    snapshot: Snapshot, query: Query, fields: Collection[Field]
) -> list[tuple[str, float]]:
    """A word is as common as in the field where it is commonest, as most rows lack some fields."""
    asked = stems_of(query, languages_of(snapshot))
    stems = list(set().union(*asked))
    counts, (total, *_) = zip(*(snapshot.frequencies(one, stems) for one in fields), strict=True)
    frequencies = dict(zip(stems, map(max, zip(*counts, strict=True)), strict=True))
    weights: dict[str, float] = {}
    for spellings, times in asked.items():
        # A word is not rare for being in a language that few of the documents have.
        rarity = _rarity(sum(map(frequencies.__getitem__, spellings)), total)
        weights |= {
            one: rarity * times**TUNING.asked_again for one in spellings if frequencies[one]
        }
    return heaviest(weights, _MOST_WORDS)


def _rarity(frequency: int, total: int) -> float:
    """BM25's inverse document frequency."""
    return math.log((total + 1) / (frequency + 0.5))


def _phrases(snapshot: Snapshot, query: Query, field: Field) -> list[tuple[Field, list[list[str]]]]:
    languages = languages_of(snapshot)
    spellings = ([words.tokens(phrase, one) for one in languages] for phrase in query.phrases)
    return [(field, ways) for ways in spellings if all(ways)]
