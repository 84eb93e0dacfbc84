"""Recognises what may be an exercise's number, and tells how sure that is from its own row."""

import re
import unicodedata
from typing import Literal, NamedTuple

from mathgrep.documents.readers.markers import numeral
from mathgrep.exercises.vocabulary import EXERCISE_WORDS

_NAMES = "|".join(map(re.escape, sorted(EXERCISE_WORDS, key=len, reverse=True)))
_LABEL = re.compile(
    rf"""
      (?P<word> (?i:{_NAMES}) ) \.?\ ?(?:[#№]|n°\ ?)? (?P<named> \d{{1,4}}+(?:\.\d++)*+ )
        (?: [a-h]?\ ?[.):：] | [a-h](?=\s) | \ [-–—](?=\ ) | (?=\s|$|\([a-z]+\)) )
    | (?P<circled> [①-⒛⒜-ⓩ❶-➓] )
    | (?P<dotted> \d{{1,3}}+(?:\.\d{{1,3}}+)++ ) (?P<end> [.)]? ) (?=\s|$)
        (?! (?<=\d) \ (?:[+=*/×÷·:]|[-−–]\s) )
    | (?P<open> [(\[（]? ) (?P<count> \d{{1,4}}+ | [ivx]{{2,6}}+ | [IVX]{{2,6}}+ | [a-zA-Zа-е] )
        (?P<close> \.\)|\.-(?=\s)|°\)|\ ?\)|[.\]）．、]|[-:/](?=\s)|\ [-–](?=\ ) )
    | (?P<bare> \d{{1,4}}+ ) (?=\s|$|[a-h][.)]\s|\([a-z]\)\s)
    | (?P<letter> [a-l] ) (?=\s)
    | (?P<bullet> [•◦▪▫■●○‣⁃·➢➤►✓\uf0b7\uf0a7](?![(\d]) | [-–—*o](?=\s) )
    """,
    re.VERBOSE,
)
_SIGN = re.compile(r"\s*+(?:[+=<>≤≥*/^×÷·:]|[-−–]\s|[xX]\s++[\d(_])")
_NO_OPERAND = re.compile(r"\t|\s{2}|\ (?:\d++(?![/\d])(?<!\d{3})|[A-Z][a-z]{2}|[\ufffc])")
_WORD = re.compile(r"\s+[^\W\d_a-z][^\W\d_A-Z]{3}")
_FIRST_PART = re.compile(r"\((?:a|i)\)\s")
DASHES = frozenset("-–—o")
_REST_OF_NUMBER = re.compile(r"$|\ (?:\d+/\d|\d{3}|[¼-¾⅐-⅞])")
ROMAN = {numeral(value, "i"): value for value in range(1, 40)}
_WIDEST_COLUMN = 200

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

    @property
    def is_named(self) -> bool:
        """Whether it has a word, as "Problem 6." has."""
        return self.style.startswith("named")


def label_at(row: str, at: int) -> Label | None:
    if not (found := _LABEL.match(row, at)):
        return None
    certainty: Certainty = "sure"
    if found["word"]:
        style, value = f"named {found['word'].lower()} 1", int(found["named"].split(".")[-1][:9])
    elif circled := found["circled"]:
        count = unicodedata.normalize("NFKC", circled).strip("().")
        style, value = _counted(count if count.isascii() else f"{unicodedata.numeric(circled):.0f}")
        style = f"circled {style}"
    elif found["bullet"]:
        style, value, certainty = found["bullet"], 0, _certainty_of_bullet(found)
    elif found["letter"]:
        (style, value), certainty = _counted(found["letter"]), _certainty_of_letter(found)
    elif found["count"]:
        (style, value), certainty = _counted(found["count"]), _certainty_of_punctuated(found)
        style = found["open"] + style + found["close"].replace(" )", ")")
    else:
        style, digits = ("1.1", found["dotted"]) if found["dotted"] else ("1", found["bare"])
        value, certainty = int(digits.rpartition(".")[2]), _certainty_of_digits(found)
    return Label(style, value, at, found.end(), certainty)


def _follows(pattern: re.Pattern[str], label: re.Match[str]) -> bool:
    return bool(pattern.match(label.string, label.end()))


def _certainty_of_bullet(label: re.Match[str]) -> Certainty:
    is_apart = label.string.startswith("\t", label.end()) or _follows(_WORD, label)
    return "sure" if is_apart or label[0] not in DASHES else "likely"


def _certainty_of_letter(label: re.Match[str]) -> Certainty:
    """A letter without punctuation is a sure label only in a row of columns."""
    if _follows(_SIGN, label):
        return "doubtful"
    row, (start, end) = label.string, label.span()
    has_next = re.search(rf"(?:\t|  ){chr(ord(label[0]) + 1)}\s", row[end : end + _WIDEST_COLUMN])
    is_column = row.endswith(("\t", "  "), 0, start) and start > len(row) - len(row.lstrip())
    return "sure" if has_next or is_column else "likely"


def _certainty_of_punctuated(label: re.Match[str]) -> Certainty:
    close, after = label["close"], label.string[label.end() : label.end() + 1].strip()
    if close in (" -", " –"):
        return "sure" if _follows(_WORD, label) else "doubtful"
    if close in "-:/" or label["open"] == "[":
        return "doubtful" if _follows(_SIGN, label) else "likely"
    if label["open"] == "(":  # This may be a factor or a term: (2)(3), (a) + 1.
        is_operand = after or _follows(_SIGN, label)
        return "doubtful" if is_operand and not _follows(_FIRST_PART, label) else "sure"
    if close == "." and after:  # This may be a decimal or an abbreviation: 1.5, e.g.
        return "doubtful" if after.isdigit() or not label["count"].isdigit() else "sure"
    return "sure"


def _certainty_of_digits(label: re.Match[str]) -> Certainty:
    if label["end"]:
        return "sure"
    if _follows(_SIGN, label) or _follows(_REST_OF_NUMBER, label):
        return "doubtful"
    return "sure" if _follows(_NO_OPERAND, label) or _follows(_LABEL, label) else "likely"


def _counted(count: str) -> tuple[str, int]:
    """The first of a sequence, and the value. A lone i is taken for a letter at first."""
    if count.isdecimal():
        return "1", int(count)
    if len(count) > 1:
        return "i" if count.islower() else "I", ROMAN.get(count.lower(), 0)
    first = "а" if not count.isascii() else "a" if count.islower() else "A"
    return first, ord(count) - ord(first) + 1
