"""Tells the numbers of a list's exercises from their mathematics, by the list as a whole.

`3)` can only be a number. The 3 of `3 x + 1 = 9` is one only if it continues a sequence.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from mathgrep.documents.readers.delimiters import formulas_in
from mathgrep.exercises.labels import DASHES, ROMAN, Label, label_at
from mathgrep.exercises.stretches import has_words

_WITHIN = re.compile(
    r"(?<=[\s:;,\ufffc])(?=[(\[（]?\w{1,6}[.)\]）．、\t]|[①-ⓩ#]|[a-l]\s|[A-Z]\w+ \d)"
)
_SIGN_PRECEDES = re.compile(r"[-+−–=<>≤≥*/^×÷·]\s*$")
_WORD_PRECEDES = re.compile(r"(?:\b[^\W\d_]{2,}|,) $")
_SHORTEST_SEQUENCE = 3
_SHORTEST_PART = re.compile(r"[\d\ufffc]|\S{4}|\S\s+\S|[=+^/]")


def labels_of(rows: Sequence[str]) -> list[list[Label]]:
    """The labels in each row: the one that opens it, and those of further columns and parts."""
    masked = [_masked(row) for row in rows]
    first = _confirmed(masked, [label_at(row, len(row) - len(row.lstrip())) for row in masked])
    first = _without_minus_signs(masked, first)
    within = [
        list(_candidates(row, label.end if label else 0))
        for row, label in zip(masked, first, strict=True)
    ]
    found = []
    for at, row in enumerate(masked):
        near = slice(max(at - 1, 0), at + 2)
        beside = {one[:2] for some in within[near] for one in some}
        beside |= {one[:2] for one in first[near] if one and one.is_named}
        below = next((one for one in first[at + 1 : at + 3] if one), None)
        found.append(_accepted(row, first[at], within[at], beside, below))
    return _with_roman_numerals(rows, found)


def _masked(row: str) -> str:
    """The row with its delimited formulas blotted out, since they hold no label."""
    parts, done = list[str](), 0
    for span in formulas_in(row):
        parts += row[done : span.start], "\ufffc" * (span.end - span.start)
        done = span.end
    return "".join([*parts, row[done:]])


def _confirmed(rows: list[str], labels: list[Label | None]) -> list[Label | None]:
    """Keeps the labels that are sure, or that stand in a sequence that makes them so."""
    sequences, open_ends = list[list[tuple[int, Label]]](), dict[tuple[str, int], int]()
    for at, label in enumerate(labels):
        if label:
            index = open_ends.pop((label.style, max(label.value - 1, 0)), len(sequences))
            sequences += [[]] * (index == len(sequences))
            sequences[index].append((at, label))
            open_ends[label[:2]] = index
    kept: list[Label | None] = [None] * len(labels)
    for sequence in sequences:
        for at, label in _certain_part(rows, sequence):
            kept[at] = label
    return kept


def _certain_part(rows: list[str], sequence: list[tuple[int, Label]]) -> list[tuple[int, Label]]:
    """A doubtful label ends a sequence only if the list is seen to leave no space after labels.

    The `2.5x` below "1. Solve:" is no second exercise.
    """
    first, certainties = sequence[0][1], [label.certainty for _, label in sequence]
    needed = 2 if first.value <= 1 or first.style != "1" else _SHORTEST_SEQUENCE
    if "sure" not in certainties and certainties.count("likely") < needed:
        return []
    clear = [place for place, one in enumerate(certainties) if one != "doubtful"]
    is_tight = any(rows[at][one.end :][:1].strip() for at, one in map(sequence.__getitem__, clear))
    return sequence if is_tight else sequence[: clear[-1] + 1]


def _without_minus_signs(rows: list[str], labels: list[Label | None]) -> list[Label | None]:
    """Dashes are bullets only on several rows together, with no bare formula next to them."""
    kept = list[Label | None]()
    for are_dashes, run in groupby(labels, lambda one: one and one.style in DASHES):
        some, start = list(run), len(kept)
        beside = [at for at in (start - 1, start + len(some)) if 0 <= at < len(rows)]
        if are_dashes and (
            len(some) < 2 or not all(labels[at] or has_words(rows[at]) for at in beside)
        ):
            some = [one if one and one.certainty == "sure" else None for one in some]
        kept += some
    return kept


def _candidates(row: str, start: int) -> Iterator[Label]:
    """What looks like a label in the rest of a row, outside brackets."""
    depth, done = 0, start
    after = len(row) - len(row[start:].lstrip())
    for at in [after] * bool(start) + [one.start() for one in _WITHIN.finditer(row, after + 1)]:
        if at < done:
            continue
        depth = max(depth + row.count("(", done, at) - row.count(")", done, at), 0)
        done, label = at, None if depth else label_at(row, at)
        if label and label.value and label.certainty == "sure" and label.end < len(row):
            done = label.end
            yield label


def _accepted(
    row: str,
    first: Label | None,
    candidates: list[Label],
    beside: set[tuple[str, int]],
    below: Label | None,
) -> list[Label]:
    """The candidates that open a part, or that go on with a sequence of this row."""
    labels = [first] if first else []
    last = {one.style: one for one in labels}
    for at, label in enumerate(candidates):
        style, value = label[:2]
        before = row[labels[-1].end if labels else 0 : label.start]
        is_apart = before.endswith(("\t", "  "))
        opens = value == 1 or (value, style.strip("().")) == (9, "a")
        is_column = not beside.isdisjoint([(style, value - 1), (style, value + 1)])
        if not before.strip():
            is_label = style not in last and style not in ("1", "1.1")
        elif not is_apart and _may_be_value(before, label, below):
            is_label = False
        elif label.is_named and not is_apart:  # "See Problem 8." only refers to one.
            is_label = is_column and not _WORD_PRECEDES.search(before[-30:])
        elif style in last or (style.replace("i", "a") in last):
            is_next = style not in last or value == last[style].value + 1
            is_prose = style == "1." and _WORD_PRECEDES.search(before[-30:])
            is_label = is_apart or ((is_next or is_column) and not is_prose)
        else:
            later = candidates[at + 1 : at + 4]
            following = next((one for one in later if one.style not in ("1", "1.1")), below)
            is_label = opens and style != "1." and _is_second(row, label, following, below)
        if is_label:
            labels.append(label)
            last[style] = label
    return labels


def _may_be_value(before: str, label: Label, below: Label | None) -> bool:
    """Whether a label may end a formula or a sentence instead, as the 2 of `x = 2.` does."""
    if label.style == "1" or (below and below[:2] == label[:2] and "1" in label.style):
        return True
    return label.style.endswith(".") and bool(_SIGN_PRECEDES.search(before[-9:]))


def _is_second(row: str, label: Label, following: Label | None, below: Label | None) -> bool:
    """Whether a first part has a second. The "(a) and (b)" of a sentence are no parts."""
    if not following or following.value != 2:
        return False
    is_alike = following.style.replace("i", "a") == label.style
    text = row[label.end : None if following is below else following.start]
    return is_alike and bool(_SHORTEST_PART.search(text.strip(" ,")))


def _with_roman_numerals(rows: Sequence[str], found: list[list[Label]]) -> list[list[Label]]:
    """An i, v or x is a Roman numeral, unless it follows the letter before it."""
    seen: dict[str, int] = {}
    for row, labels in zip(rows, found, strict=True):
        for at, label in enumerate(labels):
            letter = row[label.start : label.end].strip("()[].:* ").lower()
            if letter in ("i", "v", "x") and seen.get(label.style) != label.value - 1:
                style = label.style.replace("a", "i").replace("A", "I")
                labels[at] = label._replace(style=style, value=ROMAN[letter])
            seen[labels[at].style] = labels[at].value
    return found
