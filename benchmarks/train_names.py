"""Fits the weights of a search by words alone, and prints them for `search/weights.py`.

The model is the search's own score: a passage's prior times the weighted sum of its matches. It is
fitted so that a softmax over the best candidates prefers the right ones. The table gives figures
for each collection with the weights that were fitted to the other collections.
"""

from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple, get_args

import named
import numpy as np
from needs import DEPTH, figures
from scipy.optimize import minimize
from scipy.special import softmax
from shared import arguments, indexed, print_table, read_records, scratch, unpack

import mathgrep
from mathgrep.documents.kinds import PassageKind
from mathgrep.search.choosing import choices
from mathgrep.search.query import read_query
from mathgrep.search.signals.names import by_name, matches, word_weights
from mathgrep.search.signals.weighting import Weighting
from mathgrep.search.tuning import TUNING
from mathgrep.search.units import rows_around
from mathgrep.store.rows import PASSAGE
from mathgrep.text.context import parsed_formulas
from mathgrep.text.statements import passage_traits

BOOKS = "openstax-physics", "openstax-algebra"
CANDIDATES = 80
WAYS = list(TUNING.names.matches)
TRAITS = [*get_args(PassageKind), "states", "displays", "calculates", "named", "defines"]
TRAITS += (
    "listed",
    "length",
    "solved",
    "restated",
    "cited",
    "many",
    "stating",
    "deriving",
)
CHOICES = ["display", "statement", "relation", "numeric", "described", "lead", "close", "before"]
CHOICES += "after", "subject", "within", "solved", "later", "size"
EXPECTED = {"word": 1, "name": 1, "label": 0.5, "whole_name": 0.5, "definition": 0.2}
EXPECTED |= {"theorem": 0.2, "heading": -0.3, "exercise": -0.2, "proof": -0.2}
"""Weights are drawn towards these, or else 0. Few topics tell of definitions and proofs."""
MATCH_PENALTY, TRAIT_PENALTY, CHOICE_PENALTY = 0.02, 0.15, 0.002


class Topic(NamedTuple):
    """A query's candidates, as one row each."""

    collection: str
    task: str
    matches: np.ndarray
    traits: np.ndarray
    is_right: np.ndarray
    """Whether a passage answers a need, or has the named formula."""
    formulas: dict[int, tuple[np.ndarray, np.ndarray]]
    """For each passage with the named formula, its formulas' traits and which of them is right."""


class Model(NamedTuple):
    matches: np.ndarray
    prior: np.ndarray
    choice: np.ndarray


def vector(values: dict[str, float], names: list[str]) -> list[float]:
    return [float(values.get(name, 0)) for name in names]


def topics_of(index: mathgrep.Index, collection: str, task: str, wanted: dict) -> Iterator[Topic]:
    """`wanted` gives for each query a formula's symbols, or the ranges of lines that answer it."""
    snapshot, tuning = index._store.snapshot(), TUNING.names
    symbols = cache(named.symbols)

    @cache
    def traits_in(key: int) -> list[dict[str, float]]:
        document = snapshot.document(key)
        return list(passage_traits(document, parsed_formulas(document)))

    for text, answer in wanted.items():
        weighting = Weighting(snapshot, read_query(text), TUNING)
        whole, idfs = by_name(weighting, tuning).whole, word_weights(weighting, tuning)
        found = snapshot.matching(PASSAGE, whole, CANDIDATES)
        keys = list(zip(found.documents, found.passages, strict=True))
        if not keys:
            continue
        columns, among = [], rows_around("passage", keys)
        for way in WAYS:
            query = matches(weighting, idfs, {way: 1}, tuning.most_words)
            tokens = query.tokens or [(field, one, 0) for field, one, _ in whole.tokens]
            query = query._replace(tokens=tokens, among=among, factor=None)
            rows = snapshot.matching(PASSAGE, query, 10**5)
            scores = dict(zip(zip(*rows[1:3], strict=True), rows.scores, strict=True))
            columns.append([scores.get(key, 0) for key in keys])
        is_right, formulas = np.zeros(len(keys), bool), {}
        for at, stored in enumerate(map(found.value, range(len(keys)))):
            passage = stored.passage
            if not isinstance(answer, str):
                is_right[at] = lies_in(stored, answer)
            elif any(answer in symbols(one.source) for one in passage.formulas):
                shown = list(choices(weighting, passage, snapshot.occurrences_in(*keys[at])))
                right = np.array([answer in symbols(one.math.source) for one, _ in shown])
                if right.any():
                    is_right[at] = True
                    formulas[at] = np.array([vector(one, CHOICES) for _, one in shown]), right
        traits = np.array([vector(traits_in(key)[at], TRAITS) for key, at in keys])
        yield Topic(collection, task, np.array(columns).T, traits, is_right, formulas)


def lies_in(stored, answers: list[dict]) -> bool:
    lines = [one.line or 0 for one in (stored.passage, *stored.passage.formulas)]
    return any(
        one["first"] <= line <= one["last"] and Path(stored.place.file).match(one["path"])
        for one in answers
        for line in lines
    )


def loss_and_slope(logits: np.ndarray, is_right: np.ndarray) -> tuple[float, np.ndarray]:
    """Minus the logarithm of the softmax's share for the right rows, and its gradient."""
    shares = softmax(logits)
    right = shares[is_right].sum() + 1e-300
    return -np.log(right), shares - is_right * shares / right


def fitted(cost: Callable, start: np.ndarray, bounds: list | None = None) -> np.ndarray:
    return minimize(cost, start, jac=True, method="L-BFGS-B", bounds=bounds, tol=1e-6).x


def fit(topics: list[Topic]) -> Model:
    usable = [one for one in topics if one.is_right.any()]
    # A task counts as the root of its number of topics, so that the largest does not decide alone.
    tasks = [(one.collection, one.task) for one in usable]
    shares = np.array([tasks.count(one) ** -0.5 for one in tasks])
    centre = np.array([*vector(EXPECTED, WAYS), *vector(EXPECTED, TRAITS), 8])
    penalties = np.array([MATCH_PENALTY] * len(WAYS) + [TRAIT_PENALTY] * len(TRAITS) + [0])

    def ranking_cost(values: np.ndarray) -> tuple[float, np.ndarray]:
        weights, prior, sharpness = values[: len(WAYS)], values[len(WAYS) : -1], values[-1]
        cost, slope = penalties @ (values - centre) ** 2, 2 * penalties * (values - centre)
        for topic, share in zip(usable, shares / shares.sum(), strict=True):
            sums = topic.matches @ weights + 1e-3
            logs = np.log(sums) + topic.traits @ prior
            loss, by_logit = loss_and_slope(sharpness * logs, topic.is_right)
            by_log = sharpness * by_logit
            parts = by_log / sums @ topic.matches, by_log @ topic.traits, [by_logit @ logs]
            cost, slope = cost + share * loss, slope + share * np.concatenate(parts)
        return cost, slope

    passages = [one for topic in usable for one in topic.formulas.values() if not one[1].all()]

    def choice_cost(weights: np.ndarray) -> tuple[float, np.ndarray]:
        cost, slope = CHOICE_PENALTY * weights @ weights, 2 * CHOICE_PENALTY * weights
        for traits, is_right in passages:
            loss, by_logit = loss_and_slope(traits @ weights, is_right)
            cost, slope = cost + loss / len(passages), slope + by_logit @ traits / len(passages)
        return cost, slope

    bounds = [(1, 1) if way == "word" else (0, None) for way in WAYS]
    values = fitted(ranking_cost, centre, [*bounds, *[(None, None)] * (len(TRAITS) + 1)])
    choice = fitted(choice_cost, np.zeros(len(CHOICES)))
    return Model(values[: len(WAYS)], values[len(WAYS) : -1], choice)


def reciprocal_rank(topic: Topic, model: Model) -> float:
    is_right = topic.is_right.copy()
    for at, (traits, right) in topic.formulas.items():
        is_right[at] = right[np.argmax(traits @ model.choice)]
    scores = topic.matches @ model.matches * np.exp(topic.traits @ model.prior)
    ranks = np.flatnonzero(is_right[np.argsort(-scores, kind="stable")[:DEPTH]])
    return 1 / (ranks[0] + 1) if len(ranks) else 0.0


def report(topics: list[Topic]) -> None:
    ranks: dict[tuple[str, str], list[float]] = {}
    for collection in dict.fromkeys(one.collection for one in topics):
        model = fit([one for one in topics if one.collection != collection])
        for topic in (one for one in topics if one.collection == collection):
            for group in collection, "All":
                ranks.setdefault((topic.task, group), []).append(reciprocal_rank(topic, model))
    rows = ([*group, *figures(some)] for group, some in sorted(ranks.items()))
    print_table(["Task", "Collection left out", "Topics", "MRR@10", "In the first ten"], rows)
    titles, names = ("MATCHES", "PRIOR", "CHOICE"), (WAYS, TRAITS, CHOICES)
    for title, own, values in zip(titles, names, fit(topics), strict=True):
        print(title, "=", dict(zip(own, values.round(2).tolist(), strict=True)))


def gathered(options, folder: Path) -> Iterator[Topic]:
    home = options.index or folder

    @cache
    def source(name: str) -> Path:
        return options.unpacked / name if options.unpacked else unpack(options.data, name, folder)

    for name in BOOKS:
        wanted = named.prepare(source(name), book := home / f"{name}-book")
        with indexed([book], home / f"{name}-names") as index:
            yield from topics_of(index, name, "Named formulas", wanted)
    for path in sorted((options.data / "needs").glob("*.jsonl")):
        needs = (one for one in read_records(path) if one["kind"] != "formula")
        wanted = {one["query"]: one["answers"] for one in needs}
        with indexed([source(path.stem)], home / path.stem) as index:
            yield from topics_of(index, path.stem, "Needs", wanted)


def main() -> None:
    parser = arguments(__doc__, index=True)
    parser.add_argument("--unpacked", type=Path, help="a folder that has the collections unpacked")
    with scratch() as folder:
        report(list(gathered(parser.parse_args(), folder)))


if __name__ == "__main__":
    main()
