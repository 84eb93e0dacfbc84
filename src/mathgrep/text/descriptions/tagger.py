"""Tells nouns, adjectives, adverbs and verbs apart, by their spelling and their neighbours."""

import numpy as np

from mathgrep.text.descriptions import linear
from mathgrep.text.descriptions.linear import Integers, Positions, Weights
from mathgrep.text.descriptions.tokens import TOKEN, Records, Shape
from mathgrep.text.descriptions.vocabulary import Tag

BITS = 16
_FEATURES = linear.templates(
    TOKEN,
    (
        "word",
        "ending2",
        "ending3",
        "ending4",
        "shape tag@-1",
        "word tag@-1",
        "word tag@1",
        "word@-1",
        "word@1",
        "ending2 ending2@-1 tag@-1",
        "ending2 tag@1",
        "tag@-2 tag@-1 tag@1",
    ),
)


def features(tokens: Records) -> tuple[Positions, Integers]:
    """The words that have no tag yet, and their features."""
    words = np.flatnonzero(tokens["tag"] == Tag.OPEN.value)
    return words, linear.hashed(tokens, words, _FEATURES, BITS)


def tag(tokens: Records, weights: Weights) -> None:
    words, columns = features(tokens)
    tags = tokens["tag"]
    tags[words] = linear.scores(columns, weights).argmax(axis=1)
    prefixes = (tags[:-1] == Tag.MATH.value) & (tokens["shape"][1:] == Shape.ATTACHED.value)
    tags[:-1][prefixes] = Tag.PREFIX
