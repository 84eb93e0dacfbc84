"""Turns a query into weighted tokens of the text fields."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from mathgrep.runtime.caches import cached_property
from mathgrep.search.query import Query
from mathgrep.search.trees import QueryTree
from mathgrep.search.tuning import Tuning
from mathgrep.store.protocol import Snapshot
from mathgrep.store.queries import TextQuery
from mathgrep.store.terms import as_text
from mathgrep.store.values import NAMED, Field
from mathgrep.text import words
from mathgrep.text.bm25 import idf, repeat_token
from mathgrep.text.naming import NAME, TOPIC, WHOLE_NAME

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
        stems = self._weighted_stems([Field.WORDS])
        weighted = [
            (Field.WORDS, stems, tuning.repeated_word),
            (Field.MATH, self._weighted_terms(trees), tuning.repeated_term),
        ]
        for field, weights, repeated in weighted:
            for token, weight in weights:
                tokens += (field, token, weight), (field, repeat_token(token), weight * repeated)
        usual = self._length_norm.of(tuning.usual_words, tuning.usual_terms)
        query = self.query_of(tokens, Field.WORDS, usual)
        if NAMED not in self._snapshot.tags():
            return query
        # Names leave the scale alone, so that they change the score of no other passage.
        marks = {NAME: tuning.name, WHOLE_NAME: tuning.whole_name, TOPIC: tuning.topic}
        rarest = stems[: tuning.most_name_words]
        names = _rounded([(Field.WORDS, one + m, w * marks[m]) for one, w in rarest for m in marks])
        return query._replace(whole=query.whole._replace(tokens=[*query.whole.tokens, *names]))

    def for_occurrences(self, fields: Mapping[Field, float]) -> WeightedQuery:
        return self.query_of(self.words_in(fields), Field.CONTEXT, None)

    def words_in(self, fields: Mapping[Field, float]) -> WeightedTokens:
        """A token for each query word in each of these fields, boosted by the field's weight."""
        stems = self._weighted_stems({Field.CONTEXT, *fields})
        return [(f, stem, share * weight) for f, share in fields.items() for stem, weight in stems]

    def query_of(
        self, tokens: WeightedTokens, phrase_field: Field, usual_norm: float | None
    ) -> WeightedQuery:
        """`usual_norm` is the length norm of a usual row, or None if lengths are not to count."""
        rounded = _rounded(tokens)
        spellings = ([words.tokens(p, one) for one in self._languages] for p in self.query.phrases)
        phrases = [(phrase_field, ways) for ways in spellings if all(ways)]
        full = (usual_norm or 1) * sum(weight for *_, weight in rounded)
        query = TextQuery(rounded, phrases, normalised=usual_norm is not None)
        return WeightedQuery(query, self._tuning.half_score * full)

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
            stems = {one for language in self._languages for one in words.tokens(word, language)}
            self._is_asked_for[word] = not all(map(stems.isdisjoint, self._stems))
        return self._is_asked_for.get(word, False)

    @cached_property
    def _languages(self) -> list[str]:
        return [one for one in words.LANGUAGES if one in self._snapshot.tags()] or [words.ENGLISH]

    @cached_property
    def _stems(self) -> Counter[frozenset[str]]:
        """Each of the query's words, as its stems in the index's languages.

        Stop words are left out, unless they are all that the query has.
        """
        kept = list(self.query.words)
        for language in self._languages:
            kept = words.without_stop_words(" ".join(kept), language)
        text = " ".join(kept if kept or self.query.formulas else self.query.words)
        spellings = [words.tokens(text, language) for language in self._languages]
        return Counter(map(frozenset, zip(*spellings, strict=True)))

    def _weighted_stems(self, fields: Collection[Field]) -> list[tuple[str, float]]:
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
        weights = {
            term: tuning.math * weight * counts[term] ** tuning.repeated_in_query
            for term, weight in self.idfs(Field.MATH, counts).items()
        }
        chosen, kept = heaviest(weights, tuning.most_terms), []
        missing = tuning.kept_weight * sum(weight for _, weight in chosen)
        for term, weight in chosen:
            if missing > 0:
                kept.append((term, weight))
                missing -= weight
        return kept


def _rounded(tokens: WeightedTokens) -> WeightedTokens:
    return [(f, one, math.ceil(w * _STEPS) / _STEPS) for f, one, w in tokens if w > 0]


def heaviest(weights: dict[str, float], count: int) -> list[tuple[str, float]]:
    return sorted(weights.items(), key=lambda item: (-item[1], item[0]))[:count]
