"""Pairs each formula with the noun phrases near it, and records the facts that features use."""

from collections.abc import Iterator
from typing import Annotated

import numpy as np

from mathgrep.runtime.compiled import Array, kernel, step
from mathgrep.text.descriptions.linear import Positions
from mathgrep.text.descriptions.tokens import TOKEN, Records, Shape
from mathgrep.text.descriptions.vocabulary import (
    HEADS,
    IGNORED_IN_PATTERNS,
    MODIFIERS_OR_HEADS,
    NOMINAL,
    PHRASAL,
    SEPARATORS,
    SINGULAR_VERBS,
    VERBAL,
    Tag,
)

REACH = 14
"""A phrase must begin within this many tokens of its formula, or of the list that it is in."""
LONGEST = 12
_MAX_HOPS = 3
"""The most chunks and formulas that may stand between a formula and its phrase."""
_NEAR = 4
"""Only a phrase within this many tokens of the formula may begin in the middle of a chunk."""
_LONGEST_LIST = 24
_LOOK_BACK = 100
"""How many tokens to look back for the same formula, to see whether it is a repeat."""
_MAX_CANDIDATES = 2 * REACH * LONGEST
_BATCH = 1 << 11
"""About this many pairs are held at once, which keeps them in the processor's cache."""
_FOLD = 61  # The multiplier that hashes a sequence into one number.

_FORMULA_FACTS = (
    "formula kind identity initial repeated listed respectively "
    "word_before tag_before word_before2 tag_before2 tag_before3 "
    "word_after tag_after word_after2 tag_after2 tag_after3"
)
_PHRASE_FACTS = (
    "first last length outline determiner partial head head_tag same_initial "
    "first_word first_tag first_shape first_ending last_word last_tag last_shape last_ending "
    "left_word left_tag left_tag2 right_word right_tag right_word2 right_tag2"
)
_GAP_FACTS = (
    "side distance hops pattern wording colons commas expressions brackets verb verbs pairing"
)
PAIR = np.dtype(
    [(name, np.int32) for name in f"{_FORMULA_FACTS} {_PHRASE_FACTS} {_GAP_FACTS}".split()]
)
"""The record of one candidate pair.

`formula`, `first` and `last` are token positions. `side` is 0 for a phrase before its formula.
"""
_Tokens = Annotated[Records, Array(TOKEN)]
_Pairs = Annotated[Records, Array(PAIR)]


def pairs(tokens: Records) -> Iterator[Records]:
    """Yields the candidate pairs in batches. The pairs of one formula are all in one batch."""
    formulas = np.flatnonzero(tokens["tag"] == Tag.MATH.value)
    counts = np.zeros(2, np.intp)
    while len(formulas):
        found = np.empty(_BATCH + _MAX_CANDIDATES, PAIR)
        _pair(tokens, formulas, found, counts)
        yield found[: counts[1]]
        formulas = formulas[counts[0] :]


@step
def _edge(tokens: Records, at: int, way: int, limit: int) -> int:
    """Returns the sentence's furthest token in the direction `way`, at most `limit` away."""
    end = at + way * limit
    while at != end and tokens[at + way]["tag"] < Tag.STOP:
        if tokens[min(at, at + way)]["shape"] == Shape.FINAL:
            break
        at += way
    return at


@step
def _list_end(tokens: Records, formula: int, way: int) -> tuple[int, int]:
    """Returns the end of a list like "$a$, $b$ and $c$" in one direction, and the steps to it."""
    end, steps, at = formula, 0, formula + way
    while abs(at - formula) < _LONGEST_LIST:
        if not SEPARATORS >> tokens[at]["tag"] & 1:
            if tokens[at]["tag"] != Tag.MATH or at == end + way:
                break
            end, steps = at, steps + 1
        at += way
    return end, steps


@step
def _note_formula(tokens: Records, formula: int, low: int, high: int, pair: np.void) -> None:
    """Records a formula's facts. Its neighbours are those of its list, from `low` to `high`."""
    pair["formula"], pair["kind"] = formula, tokens[formula]["word"]
    pair["identity"], pair["initial"] = tokens[formula]["identity"], tokens[formula]["initial"]
    pair["word_before"], pair["tag_before"] = tokens[low - 1]["word"], tokens[low - 1]["tag"]
    pair["word_before2"], pair["tag_before2"] = tokens[low - 2]["word"], tokens[low - 2]["tag"]
    pair["word_after"], pair["tag_after"] = tokens[high + 1]["word"], tokens[high + 1]["tag"]
    pair["word_after2"], pair["tag_after2"] = tokens[high + 2]["word"], tokens[high + 2]["tag"]
    pair["tag_before3"], pair["tag_after3"] = tokens[low - 3]["tag"], tokens[high + 3]["tag"]
    pair["listed"] = (low < formula) + 2 * (high > formula)


@step
def _note_phrase(tokens: Records, first: int, last: int, formula: int, pair: np.void) -> None:
    head, outline, previous, initials = first, 0, -1, 0
    for at in range(first, last + 1):
        tag = tokens[at]["tag"]
        part = 0 if NOMINAL >> tag & 1 else tag
        if part != previous and not IGNORED_IN_PATTERNS >> tag & 1:
            outline, previous = outline * _FOLD + part, part
        if not outline and HEADS >> tag & 1:
            head = at
        initials += not outline and tokens[at]["initial"] == tokens[formula]["initial"]
    determined = tokens[first - 1]["tag"] == Tag.DETERMINER
    left = first - 1 - determined
    pair["first"], pair["last"], pair["length"] = first, last, last - first
    pair["outline"], pair["same_initial"] = outline, initials > 0
    pair["determiner"] = tokens[first - 1]["word"] * determined
    pair["partial"] = NOMINAL >> tokens[first - 1]["tag"] & 1
    pair["head"], pair["head_tag"] = tokens[head]["word"], tokens[head]["tag"]
    pair["first_word"], pair["first_tag"] = tokens[first]["word"], tokens[first]["tag"]
    pair["last_word"], pair["last_tag"] = tokens[last]["word"], tokens[last]["tag"]
    pair["first_shape"], pair["first_ending"] = tokens[first]["shape"], tokens[first]["ending3"]
    pair["last_shape"], pair["last_ending"] = tokens[last]["shape"], tokens[last]["ending3"]
    pair["left_word"], pair["left_tag"] = tokens[left]["word"], tokens[left]["tag"]
    pair["right_word"], pair["right_tag"] = tokens[last + 1]["word"], tokens[last + 1]["tag"]
    pair["right_word2"], pair["right_tag2"] = tokens[last + 2]["word"], tokens[last + 2]["tag"]
    pair["left_tag2"] = tokens[left - 1]["tag"]


@step
def _note_gap(tokens: Records, start: int, end: int, way: int, rank: int, pair: np.void) -> None:
    """Records the facts about the tokens between a formula and a phrase, read from the formula.

    `rank` counts the formulas of its list that stand on the side away from the phrase. In parallel
    lists, that is how many conjuncts come before the formula's own phrase is reached.
    """
    pattern = wording = distance = hops = conjuncts = colons = commas = 0
    expressions = brackets = verb = verbs = link = link_wording = 0
    previous = -1
    for at in range(start + way, end, way):
        tag, word = tokens[at]["tag"], tokens[at]["word"]
        if IGNORED_IN_PATTERNS >> tag & 1:
            continue
        distance += 1
        part = 0 if NOMINAL >> tag & 1 else tag
        if part == 0 and previous == 0:
            continue
        if part == 0 or tag == Tag.MATH:
            if not hops:
                link, link_wording = pattern, wording
            hops += 1
        conjuncts += hops > 0 and SEPARATORS >> tag & ~(SEPARATORS >> max(previous, 0)) & 1
        pattern = pattern * _FOLD + part + 1
        wording = wording * _FOLD + (word if part else 1)
        colons += tag == Tag.COLON
        commas += tag == Tag.COMMA
        expressions += tag == Tag.MATH
        brackets += (tag == Tag.OPENING) - (tag == Tag.CLOSING)
        if VERBAL >> tag & 1:
            verb, verbs = verb if verbs else word, verbs + 1
        previous = part
    pair["pairing"] = 0
    if pair["listed"]:
        pair["pairing"] = 1 + (conjuncts == rank) + 2 * (conjuncts > 0)
        if conjuncts == rank > 0 and verbs < 2 and SEPARATORS >> max(previous, 0) & 1:
            # In parallel lists, a later phrase and its formula get the features of the first pair.
            pattern, wording, distance, hops, commas = link, link_wording, 1, 0, 0
    pair["side"], pair["distance"], pair["hops"] = way > 0, min(distance, 8), hops
    pair["pattern"], pair["wording"] = pattern, wording
    pair["colons"], pair["commas"], pair["expressions"] = colons, commas, expressions
    pair["brackets"], pair["verb"], pair["verbs"] = brackets, verb, verbs


@step
def _opens_phrase(tokens: Records, at: int, near: bool) -> bool:
    before, tag, after = tokens[at - 1]["tag"], tokens[at]["tag"], tokens[at + 1]["tag"]
    if tag in (Tag.MATH, Tag.ADVERB):  # As in "a $3 \times 3$ matrix" and "a locally free sheaf".
        return bool((before == Tag.DETERMINER) & (NOMINAL >> after))
    if tag == Tag.POSSESSIVE or tokens[at]["shape"] == Shape.ATTACHED:
        return False
    return bool(NOMINAL >> tag & (near | ~(NOMINAL >> before)) & 1)


@step
def _closes_phrase(tokens: Records, at: int) -> bool:
    before, tag, after = tokens[at - 1]["tag"], tokens[at]["tag"], tokens[at + 1]["tag"]
    if tag == Tag.MATH:  # As in "the degree of $f$", but not "the polynomial $f$".
        return not HEADS >> before & 1
    if HEADS >> tag & 1:
        return not HEADS >> after & 1
    return bool(MODIFIERS_OR_HEADS >> tag & ~(NOMINAL >> after) & 1)


@kernel
def _pair(tokens: _Tokens, formulas: Positions, found: _Pairs, counts: Positions) -> None:
    done = count = 0
    while done < len(formulas) and count < _BATCH:
        formula = formulas[done]
        done += 1
        low, earlier = _list_end(tokens, formula, -1)
        high, later = _list_end(tokens, formula, 1)
        if SINGULAR_VERBS >> tokens[high + 1]["tag"] & 1:  # "... of $x$, and $y$ is ..."
            low, high, earlier, later = formula, formula, 0, 0
        start = _edge(tokens, low, -1, REACH)
        end = _edge(tokens, high, 1, REACH + LONGEST)
        respectively = repeated = False
        for at in range(start, end + 1):
            respectively |= tokens[at]["tag"] == Tag.RESPECTIVELY
        at = formula - 1
        while at > formula - _LOOK_BACK and tokens[at]["tag"] != Tag.BREAK:
            repeated |= tokens[at]["identity"] == tokens[formula]["identity"]
            at -= 1
        for first in range(start, min(end, high + REACH) + 1):
            near = low - _NEAR <= first <= high + _NEAR
            if low <= first <= high or not _opens_phrase(tokens, first, near):
                continue
            for last in range(first, min(first + LONGEST, low if first < low else end + 1)):
                if not PHRASAL >> tokens[last]["tag"] & 1:
                    break
                if not _closes_phrase(tokens, last):
                    continue
                pair = found[count]
                _note_formula(tokens, formula, low, high, pair)
                gap = (low, last, -1, later) if first < low else (high, first, 1, earlier)
                _note_gap(tokens, gap[0], gap[1], gap[2], gap[3], pair)
                if pair["hops"] <= _MAX_HOPS:
                    _note_phrase(tokens, first, last, formula, pair)
                    pair["repeated"], pair["respectively"] = repeated, respectively
                    count += 1
    counts[0], counts[1] = done, count
