"""The classifier's features, under their names on MCAT's poster.

Each combines up to four fields of `candidates.PAIR`. "Before" and "after" are the formula's
neighbours, and "left" and "right" are the phrase's.
"""

import numpy as np

from mathgrep.text.descriptions import linear
from mathgrep.text.descriptions.candidates import PAIR
from mathgrep.text.descriptions.linear import Integers
from mathgrep.text.descriptions.tokens import Records

BITS = 19
FEATURES = {
    "after description": ("side",),
    # The patterns are learnt, not listed. One such as "let $x$ be ...", "where $m$ is ..." or "we
    # write $x$ for ..." is the text between the formula and the phrase, with the word before them.
    "matched sentence patterns": (
        "side pattern",
        "side wording",
        "side pattern tag_before",
        "side wording word_before",
        "side pattern tag_before tag_before2",
        "side pattern left_tag",
        "side pattern tag_after",
        "side pattern determiner",
        "side pattern right_tag",
    ),
    "apposition": ("side distance head_tag listed", "side distance determiner", "distance head"),
    "colon": ("side colons",),
    "comma": ("side commas",),
    "intervening expression": ("side expressions",),
    "parenthetical": ("side brackets", "side brackets hops tag_after"),
    "word distance": ("side distance",),
    "2-word description context": (
        "side left_word",
        "side left_tag left_tag2",
        "side right_word",
        "side right_tag right_tag2",
        "side right_word right_word2",
    ),
    "3-word expression context": (
        "side word_before",
        "side word_after",
        "side word_before2",
        "side word_after2",
        "side tag_before tag_before2 tag_before3",
        "side tag_after tag_after2 tag_after3",
    ),
    "first word of description": (
        "first_word",
        "first_tag partial determiner",
        "first_ending partial",
        "first_shape partial left_tag",
    ),
    "last word of description": (
        "last_word",
        "side last_tag",
        "side last_ending",
        "last_shape length",
    ),
    "unigrams": ("head", "side left_tag", "side right_tag", "side tag_before", "side tag_after"),
    "bigrams": (
        "left_word first_word",
        "left_tag first_tag",
        "last_word right_word",
        "side last_tag right_tag",
        "side word_before word_before2",
        "side word_after word_after2",
    ),
    "trigrams": ("side left_tag first_tag right_tag", "side tag_before tag_after distance"),
    "first intervening verb": ("side verb", "side verb hops"),
    # With no parser, chunks stand in for arguments, and verbs and prepositions for predicates.
    "distance in predicate-argument structure": ("side hops", "side hops verbs"),
    "predicate-argument structure": (
        "side outline",
        "side outline right_tag",
        "side outline pattern",
        "side outline left_tag hops",
        "side head right_word",
        "side head outline",
    ),
    # The rest are not on the poster.
    "length": ("side length", "side length partial distance"),
    "lists": ("side pairing respectively head_tag", "side pairing listed right_tag"),
    "the formula itself": (
        "side kind",
        "side kind pattern",
        "side kind tag_before",
        "side kind tag_after",
        "side kind determiner",
        "kind head",
        "initial head",
        "identity",
        "side repeated hops",
        "side same_initial hops",
    ),
}
_TEMPLATES = linear.templates(PAIR, [one for group in FEATURES.values() for one in group])


def of(pairs: Records) -> Integers:
    return linear.hashed(pairs, np.arange(len(pairs)), _TEMPLATES, BITS)
