"""Weighs a name or a question by where its words stand in a passage, and by their order."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise, product

from mathgrep.search.signals.weighting import WeightedQuery, Weighting, rounded, rounded_up
from mathgrep.search.trees import QueryTree
from mathgrep.search.tuning import Names, Text
from mathgrep.store.queries import Bonus, TextQuery
from mathgrep.store.values import Field
from mathgrep.text import wording, words
from mathgrep.text.marks import MARKS, WHOLES, kind_token

_PLAIN = "word", "repeated"
"""All of a long query's words are looked for in these ways, and only the rarest in the others."""


def by_name(weighting: Weighting, tuning: Names) -> WeightedQuery:
    idfs = word_weights(weighting, tuning)
    query, total = matches(weighting, idfs, tuning.matches, tuning.most_words), sum(idfs.values())
    query, half = query._replace(phrases=weighting.phrases(Field.WORDS)), tuning.half_score * total
    if kind := weighting.kind:
        share = tuning.asked_definition if kind == "definition" else tuning.asked_kind
        asked = Bonus(Field.WORDS, [[kind_token(kind)]], rounded_up(share * total))
        query = query._replace(bonuses=[*query.bonuses, asked])
    if kind in (None, "definition"):
        return WeightedQuery(query, half * tuning.usual_prior)
    # The prior favours statements, and it is not a statement that is asked for.
    return WeightedQuery(query._replace(factor=None), half)


def word_weights(weighting: Weighting, tuning: Names) -> dict[str, float]:
    """Each stem's IDF, times a factor for its part in the name. The rarest come first."""
    asked = weighting.query.words
    factors = dict.fromkeys(weighting.stems_in(wording.head(asked)), tuning.head)
    factors |= dict.fromkeys(weighting.stems_in(wording.framing(asked)), tuning.framing)
    return {one: idf * factors.get(one, 1) for one, idf in weighting.weighted_stems([Field.WORDS])}


def by_content(weighting: Weighting, trees: Sequence[QueryTree], tuning: Text) -> WeightedQuery:
    """The query for words with formulas, and for documents. No prior takes part.

    Names and labels leave the scale alone, so that they change the score of no other passage.
    """
    query, idfs = weighting.for_passages(trees), dict(weighting.weighted_stems([Field.WORDS]))
    weights = {"name": tuning.name, "label": tuning.label}
    more = matches(weighting, idfs, weights, tuning.most_name_words)
    tokens = [*query.whole.tokens, *more.tokens]
    return query._replace(whole=query.whole._replace(tokens=tokens))


def matches(
    weighting: Weighting, idfs: dict[str, float], weights: Mapping[str, float], most_words: int
) -> TextQuery:
    """A query whose score is linear in `weights`. `idfs` has the rarest stems first."""
    rarest = dict(list(idfs.items())[:most_words])
    tokens = [
        (Field.WORDS, stem + MARKS[way], idf * weight)
        for way, weight in weights.items()
        if way in MARKS and way not in WHOLES
        for stem, idf in (idfs if way in _PLAIN else rarest).items()
    ]
    texts = [words.tokens(" ".join(weighting.query.words), one) for one in weighting.languages]
    wholes = dict(one for text in texts for one in _wholes(text, rarest))
    for way, (name, idf) in product(WHOLES, list(wholes.items())[: 4 * most_words]):
        tokens.append((Field.WORDS, name + MARKS[way], idf * weights.get(way, 0)))
    pairs = {pair: ways for text in texts for pair, ways in _pairs(text, rarest)}
    bonuses = [
        Bonus(Field.WORDS, ways, rounded_up(weights["pair"] * (idfs[first] + idfs[second]) / 2))
        for (first, second), ways in (list(pairs.items())[:most_words] if "pair" in weights else ())
    ]
    if "synonym" in weights and (results := [idfs[one] for one in wording.RESULTS if one in idfs]):
        ways = [[one] for one in wording.RESULTS]
        bonuses.append(Bonus(Field.WORDS, ways, rounded_up(weights["synonym"] * min(results))))
    return TextQuery(rounded(tokens), factor="prior", bonuses=[b for b in bonuses if b.weight])


def _wholes(text: list[str], idfs: Mapping[str, float]) -> Iterator[tuple[str, float]]:
    """Each run of the query's words may be a whole name. It counts for more, the more it covers."""
    stems, total = [one for one in text if one in idfs], sum(idfs.values())
    for start, length in product(range(len(stems)), range(1, wording.LONGEST_NAME + 1)):
        if len(run := stems[start : start + length]) == length:
            weight = sum(idfs[one] for one in set(run))
            yield wording.whole(run), weight * math.sqrt(weight / total)


def _pairs(
    text: list[str], idfs: Mapping[str, float]
) -> Iterator[tuple[tuple[str, str], list[list[str]]]]:
    """Each two words that follow each other, with the phrases that have them in that order."""
    for start, end in pairwise(at for at, stem in enumerate(text) if stem in idfs):
        first, second, between = text[start], text[end], tuple(text[start + 1 : end])
        is_name = second in wording.RESULTS
        gaps = dict.fromkeys([between, (), *[("s",)] * is_name])
        ends = wording.RESULTS if is_name else [second]
        yield (first, second), [[first, *gap, last] for gap in gaps for last in ends]
