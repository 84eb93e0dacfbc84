"""Results that the kernels of this package must give before their machine code is cached.

None of them depends on the trained weights.
"""

import numpy as np

from mathgrep.documents.document import Math, Passage
from mathgrep.runtime.compiled import known_answer
from mathgrep.text.descriptions import candidates, linear
from mathgrep.text.descriptions.tokens import tokenise
from mathgrep.text.descriptions.vocabulary import Tag


@known_answer([[39738, 22147], [57911, 26566]])
def hashed_features() -> object:
    records = np.array([(1, -2), (3, 4), (5, 6)], [("word", np.int32), ("tag", np.int32)])
    features = linear.templates(records.dtype, ["word", "word tag@-1"])
    return linear.hashed(records, np.array([1, 2], np.intp), features, 16).tolist()


@known_answer([[4, 29_990], [6, 60_000]])
def class_scores() -> object:
    weights = np.array([[1, 2, 3], [-10, 20, 30_000]], np.int16)
    return linear.scores(np.array([[0, 2], [2, 2]], np.int32), weights).tolist()


@known_answer(
    [
        ("circle", 0, 2),
        ("radius", 1, 1),
        ("radius of $C$", 1, 1),
        ("circle", 0, 6),
        ("radius", 0, 1),
    ]
)
def candidate_phrases() -> object:
    parts = "For a circle, let ", Math("r"), " be the radius of ", Math("C"), "."
    tokens = tokenise([Passage(parts)])
    tags = tokens.rows["tag"]
    tags[tags == Tag.OPEN.value] = Tag.NOUN
    return [
        (tokens.text(first, last), side, distance)
        for pairs in candidates.pairs(tokens.rows)
        for first, last, side, distance in pairs[["first", "last", "side", "distance"]].tolist()
    ]
