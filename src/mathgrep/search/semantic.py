"""Reranks the first hits of a query with words, by how near their vectors lie to the query's."""

import logging
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from itertools import chain, islice, takewhile
from typing import Any

import numpy as np
from msgspec import structs

from mathgrep.matching.forest import Scores
from mathgrep.runtime.errors import Error
from mathgrep.runtime.threads import side_by_side
from mathgrep.search.collapse import Found
from mathgrep.search.context import SearchContext
from mathgrep.store.protocol import Snapshot
from mathgrep.store.values import ENCODED, WHOLE_DOCUMENT, Occurrence, vector_key
from mathgrep.text.encoder import Encoder, Vectors, normalised, unpacked, without_markup
from mathgrep.text.models import Model

Ranking = Callable[[SearchContext, int], Iterator[Found]]
"""Gives a search's hits without the encoder. It is told about how many will be read."""

WITHOUT_ENCODER = "The index's encoder cannot be loaded, so these hits are not ranked by meaning."
"""Visitors of a server read this. The cause may name a folder, so only the log has that."""


def reranked(context: SearchContext, text: str, ranking: Ranking, wanted: int) -> Iterator[Found]:
    """A fixed number of hits is scored anew. Scores only rise, so the other hits stay below.

    Those hits are chosen without `--match` and `--min`, on which no score may depend.
    """
    options, tuning = context.options, context.tuning.semantic
    if not (usable := _encoder_for(context)):
        yield from ranking(context, wanted)
        return
    model, encoder = usable
    if options.min:
        context = replace(context, options=structs.replace(options, min=None))
    text = without_markup(text.encode(errors="replace").decode())
    first, query = side_by_side(
        partial(_first_hits, context, ranking, wanted),
        partial(encoder.encode, text, tuning.query_tokens),
    )
    head, passing, rest = first
    scores = _new_scores(context, head, model, query)
    rescored = (structs.replace(one, score=scores.get(one.key, one.score)) for one in passing)
    everything = chain(sorted(rescored, key=lambda one: -one.score), rest)
    yield from takewhile(lambda one: one.score >= (options.min or 0), everything)


def _first_hits(
    context: SearchContext, ranking: Ranking, wanted: int
) -> tuple[list[Found], list[Found], Iterator[Found]]:
    """The hits to score anew, the hits down to there that pass `--match`, and the later ones."""
    depth = context.tuning.semantic.depth
    rest = ranking(context, max(wanted, depth))
    if context.options.match == "similar":
        head = list(islice(rest, depth))
        return head, head, rest
    unfiltered = replace(context, options=structs.replace(context.options, match="similar"))
    head, passing = list(islice(ranking(unfiltered, depth), depth)), []
    for one in rest:
        passing.append(one)
        if not head or one.score < head[-1].score:
            break
    return head, passing, rest


def _encoder_for(context: SearchContext) -> tuple[Model, Encoder] | None:
    """The index's model and its encoder, if this search uses them."""
    query = context.query
    is_by_words = context.options.rank in ("default", "exercise") and not context.exercise
    if not query.words or query.is_either or not is_by_words:
        return None
    if not (model := _model_of(context.snapshot)):
        return None
    try:
        return model, model.encoder()
    except Error as problem:
        _warn_once(str(problem))
        context.warnings.add(WITHOUT_ENCODER)
        return None


def _model_of(snapshot: Snapshot) -> Model | None:
    """Documents have different models only while an update changes from one to another."""
    tag = min((tag for tag in snapshot.tags() if tag.startswith(ENCODED)), default=None)
    return Model(*tag.removeprefix(ENCODED).split(" ", 1)) if tag else None


@lru_cache
def _warn_once(problem: str) -> None:
    logging.getLogger("mathgrep").warning("%s", problem)


def _new_scores(
    context: SearchContext, head: Sequence[Found], model: Model, query: Vectors
) -> dict[Hashable, float]:
    places = [_place(context, one) for one in head]
    keys = [vector_key(model.checksum, *place) if place else 0 for place in places]
    stored = {one.key: one.vector for one in context.snapshot.vectors(set(keys))}
    if not stored:
        return {}
    vectors = unpacked([stored.get(key, bytes(len(query))) for key in keys])
    scores = _fused(context, np.array([one.score for one in head]), vectors, query)
    return dict(zip((one.key for one in head), scores.tolist(), strict=True))


def _place(context: SearchContext, found: Found) -> tuple[int, int] | None:
    """The document and the passage whose vector stands for a hit."""
    key: Any = found.key
    if context.by != "formula":
        return key if context.by == "passage" else (key, WHOLE_DOCUMENT)
    row = found.load() if found.load else None
    return (row.place.document, row.passage) if isinstance(row, Occurrence) else None


def _fused(context: SearchContext, scores: Scores, vectors: Vectors, query: Vectors) -> Scores:
    """The cosine is added to a score's odds, so it decides most where the words match least.

    A score keeps its whole part, which tells that the hit has the query's phrases.
    """
    tuning = context.tuning.semantic
    weight = tuning.formula_weight if context.by == "formula" else tuning.weight
    fractions, whole = np.modf(scores)
    own = fractions / (1 - fractions)  # This undoes the scaling that keeps a text's score below 1.
    has_vector = vectors.any(axis=1)

    def with_cosines(target: Vectors) -> Scores:
        cosines = (vectors @ target).clip(0, 1)
        cosines[~has_vector] = cosines[has_vector].mean()
        return np.asarray(own + weight * cosines)

    best = np.argsort(-with_cosines(query), kind="stable")[: tuning.feedback_hits]
    odds = with_cosines(normalised(query + tuning.feedback * vectors[best].mean(axis=0)))
    return np.maximum(scores, whole + odds / (1 + odds))  # Rounding must not lower a score.
