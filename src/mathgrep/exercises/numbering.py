"""Tells the numbers of a list's exercises from their mathematics, by the list as a whole.

`3)` can only be a number. The 3 of `3 x + 1 = 9` is one only if it continues a sequence.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

from mathgrep.documents.readers.delimiters import formulas_in
from mathgrep.documents.readers.markers import numeral
from mathgrep.exercises.stretches import has_words
from mathgrep.exercises.vocabulary import EXERCISE_WORDS

_WORDS = "|".join(map(re.escape, sorted(EXERCISE_WORDS, key=len, reverse=True)))
_LABEL = re.compile(
    rf"""
      (?P<word> (?i:{_WORDS}) ) \.?\ ?(?:[#№]|n°\ ?)? (?P<named> \d{{1,4}}+(?:\.\d++)*+ )
        (?: [a-h]?\ ?[.):：] | [a-h](?=\s) | \ [-–—](?=\ ) | (?=\s|$|\([a-z]+\)) )
    | (?P<circled> [①-⒛⒜-ⓩ❶-➓] )
    | (?P<dotted> \d{{1,3}}+(?:\.\d{{1,3}}+)++ ) (?P<end> [.)]? ) (?=\s|$)
    | (?P<open> [(\[（]? ) (?P<count> \d{{1,4}}+ | [ivx]{{2,6}}+ | [IVX]{{2,6}}+ | [a-zA-Zа-е] )
        (?P<close> \.\)|\.-(?=\s)|°\)|\ ?\)|[.\]）．、]|[-:/](?=\s)|\ [-–](?=\ ) )
    | (?P<bare> \d{{1,4}}+ ) (?=\s|$|[a-h][.)]\s|\([a-z]\)\s)
    | (?P<letter> [a-l] ) (?=\s)
    | (?P<bullet> [•◦▪▫■●○‣⁃·➢➤►✓\uf0b7\uf0a7](?![(\d]) | [-–—*o](?=\s) )
    """,
    re.VERBOSE,
)
_WITHIN = re.compile(r"(?<=[\s:;,])(?=[(\[（]?\w{1,6}[.)\]）．、\t]|[①-ⓩ#]|[a-l]\s|[A-Z]\w+ \d)")
_SIGN_FOLLOWS = re.compile(r"\s*+(?:[+=<>≤≥*/^×÷·:]|[-−–]\s|[xX]\s++[\d(_])")
_NUMBER_FOLLOWS = re.compile(r"\t|\s{2}|\s*$|\ (?:\d++(?![/\d])(?<!\d{3})|[A-Z][a-z]{2}|[\ufffc])")
_WORD_FOLLOWS = re.compile(r"\s+[^\W\d_a-z][^\W\d_A-Z]{3}")
_DASHES = frozenset("-–—o")
_FRACTION_FOLLOWS = re.compile(r"\ (?:\d+/\d|\d{3}|[¼-¾⅐-⅞])")
_SIGN_PRECEDES = re.compile(r"[-+−–=<>≤≥*/^×÷·]\s*$")
_WORD_PRECEDES = re.compile(r"(?:\b[^\W\d_]{2,}|,) $")
_ROMAN = {numeral(value, "i"): value for value in range(1, 40)}
_SHORTEST_SEQUENCE = 3
_SHORTEST_PART = re.compile(r"[\d\ufffc]|\S{4}|\S\s+\S|[=+^/]")

Certainty = Literal["sure", "likely", "doubtful"]


class Label(NamedTuple):
    """A number, a letter or a bullet."""

    style: str
    """The same for all labels of one sequence: its first label, such as `(a)`."""
    value: int
    """The place in its sequence, from 1. It is 0 for a bullet."""
    start: int
    end: int
    certainty: Certainty
    """A "likely" label needs a sequence around it, and a "doubtful" one a sure label in that."""


def labels_of(rows: Sequence[str]) -> list[list[Label]]:
    """The labels in each row: the one that opens it, and those of further columns and parts."""
    masked = [_masked(row) for row in rows]
    first = _confirmed([_label_at(row, len(row) - len(row.lstrip())) for row in masked])
    first = _without_minus_signs(masked, first)
    within = [
        list(_candidates(row, label.end if label else 0))
        for row, label in zip(masked, first, strict=True)
    ]
    found = []
    for at, row in enumerate(masked):
        near = slice(max(at - 1, 0), at + 2)
        beside = {one[:2] for some in within[near] for one in some}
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


def _label_at(row: str, at: int) -> Label | None:
    if not (found := _LABEL.match(row, at)):
        return None
    end, follows_sign = found.end(), _SIGN_FOLLOWS.match(row, found.end())
    certainty: Certainty = "sure"
    if found["word"]:
        style, value = f"{found['word'].lower()} 1", int(found["named"].rpartition(".")[2][:9])
    elif circled := found["circled"]:
        count = unicodedata.normalize("NFKC", circled).strip("().")
        style, value = _counted(count if count.isascii() else f"{unicodedata.numeric(circled):.0f}")
        style = f"circled {style}"
    elif bullet := found["bullet"]:
        style, value = bullet, 0
        is_clear = bullet not in _DASHES or row[end] == "\t" or _WORD_FOLLOWS.match(row, end)
        certainty = "sure" if is_clear else "likely"
    elif letter := found["letter"]:
        style, value = _counted(letter)
        has_next = re.search(rf"(?:\t|  ){chr(ord(letter) + 1)}\s", row[end : end + 200])
        is_column = row.endswith(("\t", "  "), 0, at) and at > len(row) - len(row.lstrip())
        certainty = "doubtful" if follows_sign else "sure" if has_next or is_column else "likely"
    elif found["count"]:
        style, value = _counted(found["count"])
        is_tight = row[end : end + 1].strip() and found["close"] not in "）．、"
        if found["close"] in (" -", " –"):
            certainty = "sure" if _WORD_FOLLOWS.match(row, end) else "doubtful"
        elif found["close"] in "-:/" or found["open"] == "[":
            certainty = "doubtful" if follows_sign else "likely"
        elif found["open"] or found["close"] == ".":
            is_number = found["close"] == "." and style == "1" and not row[end : end + 1].isdigit()
            is_open = (is_tight or (follows_sign and found["open"])) and not is_number
            certainty = "doubtful" if is_open and not _LABEL.match(row, end) else "sure"
        style = f"{found['open']}{style}{found['close'].replace(' )', ')')}"
    else:
        digits = found["dotted"] or found["bare"]
        style, value = "1.1" if found["dotted"] else "1", int(digits.rpartition(".")[2])
        if follows_sign or _FRACTION_FOLLOWS.match(row, end):
            certainty = "sure" if found["end"] else "doubtful"
        elif not (found["end"] or _NUMBER_FOLLOWS.match(row, end) or _LABEL.match(row, end)):
            certainty = "likely"
        if not row[end:].strip() and not found["end"]:
            certainty = "doubtful"
    return Label(style, value, at, end, certainty)


def _counted(count: str) -> tuple[str, int]:
    """The first of a sequence, and the value. A lone i is taken for a letter at first."""
    if count.isdecimal():
        return "1", int(count)
    if len(count) > 1:
        return "i" if count.islower() else "I", _ROMAN.get(count.lower(), 0)
    first = "а" if not count.isascii() else "a" if count.islower() else "A"
    return first, ord(count) - ord(first) + 1


def _confirmed(labels: list[Label | None]) -> list[Label | None]:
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
        certainties = [label.certainty for _, label in sequence]
        first, likely = sequence[0][1], certainties.count("likely")
        needed = 2 if first.value <= 1 or first.style != "1" else _SHORTEST_SEQUENCE
        for at, label in sequence if "sure" in certainties or likely >= needed else ():
            kept[at] = label
    return kept


def _without_minus_signs(rows: list[str], labels: list[Label | None]) -> list[Label | None]:
    """Dashes are bullets only on several rows together, with no bare formula next to them."""
    kept = list[Label | None]()
    for are_dashes, run in groupby(labels, lambda one: one and one.style in _DASHES):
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
        done, label = at, None if depth else _label_at(row, at)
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
        is_apart = before.endswith(("\t", "  ", "\xa0 "))
        opens = value == 1 or (value, style.strip("().")) == (9, "a")
        if not before.strip():
            is_label = style not in last and style not in ("1", "1.1")
        elif (_SIGN_PRECEDES.search(before[-9:]) and style.endswith(".") and not is_apart) or (
            below and below[:2] == label[:2] and not is_apart and "1" in style
        ):
            is_label = False
        elif style in last or (style.replace("i", "a") in last):
            is_next = style not in last or value == last[style].value + 1
            is_column = not beside.isdisjoint([(style, value - 1), (style, value + 1)])
            is_prose = style == "1." and _WORD_PRECEDES.search(before[-30:])
            is_label = is_apart or ((is_next or is_column) and not is_prose)
        else:
            following = candidates[at + 1] if at + 1 < len(candidates) else below
            is_label = opens and style != "1." and _is_second(row, label, following, below)
        if is_label:
            labels.append(label)
            last[style] = label
    return labels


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
                labels[at] = label._replace(style=style, value=_ROMAN[letter])
            seen[labels[at].style] = labels[at].value
    return found
