"""Finds the noun phrases that say what formulas stand for, as MCAT does. English only."""

from collections.abc import Iterator, Sequence

from mathgrep.documents.document import Math, Passage
from mathgrep.text.descriptions import candidates, features, linear, tagger
from mathgrep.text.descriptions.linear import Fields
from mathgrep.text.descriptions.tokens import Records, tokenise


def describe(passages: Sequence[Passage]) -> list[tuple[str, ...]]:
    """Returns each formula's descriptions as written, likeliest first, in the formulas' order."""
    tokens = tokenise(one for one in passages if Math in map(type, one.parts))
    if not tokens.formulas:
        return []
    tagger.tag(tokens.rows, linear.shipped("tagger"))
    found: dict[int, tuple[str, ...]] = dict.fromkeys(tokens.formulas, ())
    for pairs in candidates.pairs(tokens.rows):
        scores = linear.scores(features.of(pairs), linear.shipped("classifier"))[:, 0]
        for formula, first, last in chosen(pairs, scores):
            if (text := tokens.text(first, last)) not in found[formula]:
                found[formula] += (text,)
    return list(found.values())


def chosen(pairs: Records, scores: Fields) -> Iterator[tuple[int, int, int]]:
    """Yields the best accepted phrase on each side of each formula, as (formula, first, last)."""
    accepted = (scores > 0).nonzero()[0]
    ranked = pairs[accepted[(-scores[accepted]).argsort(kind="stable")]]
    taken = set()
    for formula, side, first, last in zip(
        *(ranked[name].tolist() for name in ("formula", "side", "first", "last")), strict=True
    ):
        if (formula, side) not in taken:
            taken.add((formula, side))
            yield formula, first, last
