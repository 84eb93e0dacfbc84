"""Finds the noun phrases that say what formulas stand for, as MCAT does. English only."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mathgrep.documents.document import Math, Passage
from mathgrep.text.descriptions import candidates, features, linear, tagger
from mathgrep.text.descriptions.confidence import confident_head
from mathgrep.text.descriptions.linear import Fields
from mathgrep.text.descriptions.tokens import Records, tokenise


class Description(NamedTuple):
    text: str
    """The phrase as it is written, without its article."""
    head: str | None
    """Its main noun, without a final s. Only a description that is fit to be shown has one."""


def describe(passages: Sequence[Passage]) -> list[tuple[Description, ...]]:
    """Returns each formula's descriptions, the likeliest first, in the formulas' order."""
    tokens = tokenise(one for one in passages if Math in map(type, one.parts))
    if not tokens.formulas:
        return []
    tagger.tag(tokens.rows, linear.shipped("tagger"))
    found: dict[int, tuple[Description, ...]] = dict.fromkeys(tokens.formulas, ())
    for pairs in candidates.pairs(tokens.rows):
        scores = linear.scores(features.of(pairs), linear.shipped("classifier"))[:, 0]
        for formula, first, last, score in chosen(pairs, scores):
            text = tokens.text(first, last)
            if all(text != other.text for other in found[formula]):
                head = confident_head(tokens, formula, first, last, score)
                found[formula] += (Description(text, head),)
    return list(found.values())


def chosen(pairs: Records, scores: Fields) -> Iterator[tuple[int, int, int, int]]:
    """Yields the best accepted phrase on each side of a formula: (formula, first, last, score)."""
    accepted = (scores > 0).nonzero()[0]
    order = accepted[(-scores[accepted]).argsort(kind="stable")]
    fields = (pairs[name][order].tolist() for name in ("formula", "side", "first", "last"))
    taken = set()
    for formula, side, first, last, score in zip(*fields, scores[order].tolist(), strict=True):
        if (formula, side) not in taken:
            taken.add((formula, side))
            yield formula, first, last, score
