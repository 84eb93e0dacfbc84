"""Turns a query into weighted tokens of the text fields."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from mathgrep.documents.kinds import PassageKind
from mathgrep.runtime.caches import cached_property
from mathgrep.search.query import Query
from mathgrep.search.trees import QueryTree
from mathgrep.search.tuning import Tuning
from mathgrep.store.protocol import Snapshot
from mathgrep.store.queries import TextQuery
from mathgrep.store.terms import as_text
from mathgrep.store.values import Field
from mathgrep.text import wording, words
from mathgrep.text.bm25 import idf, repeat_token

WeightedTokens = list[tuple[Field, str, float]]

_STEPS = 512
"""Weights are whole multiples of one over this. Their sum in single precision is then exact, and
so is the same in whatever order an engine adds them."""


class WeightedQuery(NamedTuple):
    whole: TextQuery
    half: float
    """The raw score that `scaled` maps to one half."""

    def scaled(self, score: float) -> float:
        """A row's score on a scale from 0 to below 1."""
        return score and score / (score + self.half)


class Weighting:
    """Weighs a query's words and terms by their IDF in one index."""

    def __init__(self, snapshot: Snapshot, query: Query, tuning: Tuning) -> None:
        self._snapshot, self.query = snapshot, query
        self._tuning, self._length_norm = tuning.text, tuning.length_norm
        self._is_asked_for: dict[str, bool] = {}

    def for_passages(self, trees: Sequence[QueryTree]) -> WeightedQuery:
        tuning, tokens = self._tuning, WeightedTokens()
        stems = self.weighted_stems([Field.WORDS])
        weighted = [
            (Field.WORDS, stems, tuning.repeated_word),
            (Field.MATH, self._weighted_terms(trees), tuning.repeated_term),
        ]
        for field, weights, repeated in weighted:
            for token, weight in weights:
                tokens += (field, token, weight), (field, repeat_token(token), weight * repeated)
        usual = self._length_norm.of(tuning.usual_words, tuning.usual_terms)
        return self.query_of(tokens, Field.WORDS, usual)

    def for_occurrences(self, fields: Mapping[Field, float]) -> WeightedQuery:
        return self.query_of(self.words_in(fields), Field.CONTEXT, None)

    def words_in(self, fields: Mapping[Field, float]) -> WeightedTokens:
        """A token for each query word in each of these fields, boosted by the field's weight."""
        stems = self.weighted_stems({Field.CONTEXT, *fields})
        return [(f, stem, share * weight) for f, share in fields.items() for stem, weight in stems]

    def query_of(
        self, tokens: WeightedTokens, phrase_field: Field, usual_norm: float | None
    ) -> WeightedQuery:
        """`usual_norm` is the length norm of a usual row, or None if lengths are not to count."""
        tokens = rounded(tokens)
        full = (usual_norm or 1) * sum(weight for *_, weight in tokens)
        query = TextQuery(tokens, self.phrases(phrase_field))
        query = query._replace(factor=None) if usual_norm is None else query
        return WeightedQuery(query, self._tuning.half_score * full)

    def phrases(self, field: Field) -> list[tuple[Field, list[list[str]]]]:
        spellings = ([words.tokens(p, one) for one in self.languages] for p in self.query.phrases)
        return [(field, ways) for ways in spellings if all(ways)]

    def idfs(
        self, field: Field, tokens: Iterable[str], postings: float = math.inf
    ) -> dict[str, float]:
        """The IDF of each token that some row has, or of the rarest within a budget of postings."""
        tokens = list(tokens)
        frequencies, total = self._snapshot.frequencies(field, tokens)
        found = {}
        for frequency, token in sorted(zip(frequencies, tokens, strict=True)):
            if frequency and postings > 0:
                found[token] = idf(frequency, total)
                postings -= frequency
        return found

    def is_asked_for(self, word: str) -> bool:
        """Whether a word of a document has the stem of one of the query's."""
        if self.query.words and word not in self._is_asked_for:
            stems = {one for language in self.languages for one in words.tokens(word, language)}
            self._is_asked_for[word] = not all(map(stems.isdisjoint, self._stems))
        return self._is_asked_for.get(word, False)

    def stems_in(self, text: str) -> list[str]:
        """A stem for each word of a text. It is one of the query's if the word can have that."""
        if not text:
            return []
        ways = zip(*(words.tokens(text, language) for language in self.languages), strict=True)
        return [max(stems, key=self._shares.__contains__) for stems in ways]

    def share_in(self, stems: Iterable[str]) -> float:
        """The share of the query's words that are among these, by IDF."""
        return sum([self._shares[one] for one in sorted(self._shares.keys() & stems)])

    @cached_property
    def kind(self) -> PassageKind | None:
        """The kind of passage that the query's words ask for."""
        kind, others = wording.kind_asked_for(self.query.words)
        return kind if self._content(others) else None

    @cached_property
    def content_words(self) -> list[str]:
        """The words that tell the subject or, if the query has nothing else, all of them."""
        asked = self.query.words
        if self.query.formulas and not self.query.is_either:
            return self._without_stop_words(asked)
        return self._content(wording.kind_asked_for(asked)[1] if self.kind else asked) or [*asked]

    def _content(self, asked: Sequence[str]) -> list[str]:
        return [one for one in self._without_stop_words(asked) if one not in wording.QUESTION_WORDS]

    def _without_stop_words(self, asked: Sequence[str]) -> list[str]:
        kept = list(asked)
        for language in self.languages:
            kept = words.without_stop_words(" ".join(kept), language)
        return kept

    @cached_property
    def _shares(self) -> dict[str, float]:
        weights = dict(self.weighted_stems([Field.WORDS]))
        total = sum(weights.values())
        return {stem: weight / total for stem, weight in weights.items()}

    @cached_property
    def languages(self) -> list[str]:
        return [one for one in words.LANGUAGES if one in self._snapshot.tags()] or [words.ENGLISH]

    @cached_property
    def _stems(self) -> Counter[frozenset[str]]:
        """Each of the query's content words, as its stems in the index's languages."""
        text = " ".join(self.content_words)
        spellings = [words.tokens(text, language) for language in self.languages]
        return Counter(map(frozenset, zip(*spellings, strict=True)))

    def weighted_stems(self, fields: Collection[Field]) -> list[tuple[str, float]]:
        """A word's frequency is the highest in any of the fields, as most rows lack some fields."""
        stems = list(set().union(*self._stems))
        per_field = (self._snapshot.frequencies(field, stems) for field in fields)
        counts, (total, *_) = zip(*per_field, strict=True)
        frequencies = dict(zip(stems, map(max, zip(*counts, strict=True)), strict=True))
        weights: dict[str, float] = {}
        for spellings, times in self._stems.items():
            # Add up all languages' stems, or a stem from a rare language would get a high IDF.
            weight = idf(sum(map(frequencies.__getitem__, spellings)), total)
            weight *= times**self._tuning.repeated_in_query
            weights |= {one: weight for one in spellings if frequencies[one]}
        return heaviest(weights, self._tuning.most_words)

    def _weighted_terms(self, trees: Sequence[QueryTree]) -> list[tuple[str, float]]:
        tuning = self._tuning
        counts = Counter(term for tree in trees for term in as_text(tree.distinct_terms).split())
        plain = {term for tree in trees for term in as_text(tree.plain_terms.distinct()).split()}
        weights = {
            term: tuning.math * weight * counts[term] ** tuning.repeated_in_query
            for term, weight in self.idfs(Field.MATH, counts).items()
        }
        for term in weights.keys() - plain:
            weights[term] *= tuning.written
        chosen, kept = heaviest(weights, tuning.most_terms), []
        missing = tuning.kept_weight * sum(weight for _, weight in chosen)
        for term, weight in chosen:
            if missing > 0:
                kept.append((term, weight))
                missing -= weight
        return kept


def rounded_up(weight: float) -> float:
    return math.ceil(weight * _STEPS) / _STEPS


def rounded(tokens: WeightedTokens) -> WeightedTokens:
    return [(field, one, rounded_up(weight)) for field, one, weight in tokens if weight > 0]


def heaviest(weights: dict[str, float], count: int) -> list[tuple[str, float]]:
    return sorted(weights.items(), key=lambda item: (-item[1], item[0]))[:count]
