"""Tells which digits, points, commas and spaces make up one number."""

import re
from collections.abc import Sequence

from mathgrep.formula.layout import Box, Role
from mathgrep.formula.parsing.tokens import APART, token

_SPACED_GROUPS = re.compile(r"(?:[1-9]\d{0,2}(?: \d{3})*+|\d*+)(?:\.(?:\d{3,5} )*+\d++)?")
"""Matches a number whose digits are grouped by spaces, such as `25 000` or `3.141 592 65`."""
_COMMA_GROUPS = re.compile(r"[1-9]\d{0,2}(?:,\d{3})++(?:\.\d+)?")
_DECIMAL_COMMA = re.compile(r"0,\d{3,}(?<!0)|(?:0|[1-9]\d*+),0\d+")
"""A round number after a zero, as in `i=0,100`, is the end of a range."""
_EUROPEAN = re.compile(r"[1-9]\d{0,2}(?:\.\d{3})++,\d++")


def _text(boxes: Sequence[Box]) -> str:
    return "".join([" " if box is APART else box.text for box in boxes])


def _number(digits: str) -> Box:
    return token("0" + digits if digits[0] == "." else digits)


def joined_digits(boxes: list[Box]) -> Sequence[Box]:
    """Joins digits and a point into a number. Spaces part numbers, unless they group digits.

    The boxes may end in a power, which makes the last space a product: `2 3^n`.
    """
    digits, power = (boxes[:-1], boxes[-1:]) if boxes[-1].role == Role.SUP else (boxes, [])
    text = _text(digits)
    numbers = [text.replace(" ", "")] if _SPACED_GROUPS.fullmatch(text) else text.split()
    if any(number.count(".") > 1 for number in numbers):
        return boxes
    joined = [box for number in numbers for box in (APART, _number(number))][1:]
    if power and len(joined) > 1:
        joined[-2] = token("⋅")
    return joined + power


def joined_thousands(boxes: list[Box]) -> Sequence[Box]:
    """Joins `1,000` into one number, since no list would hold `000`. `1,250` may be a list."""
    text = _text(boxes)
    is_grouped = ",0" in text and _COMMA_GROUPS.fullmatch(text)
    return (_number(text.replace(",", "")),) if is_grouped else boxes


def joined_at_comma(boxes: list[Box]) -> Sequence[Box]:
    """Joins two numbers that no list would hold, such as `0,375` or `2,05`, into a decimal."""
    text = _text(boxes)
    if _COMMA_GROUPS.fullmatch(text) or not _DECIMAL_COMMA.fullmatch(text):
        return joined_thousands(boxes)
    return (_number(text.replace(",", ".")),)


def without_braced_commas(number: str) -> str:
    """Rewrites a number in LaTeX, in which `{,}` groups digits or else is a decimal comma."""
    text = number.replace(r"\,", " ").replace("{,}", ",")
    if text.count(",") > 1 or _COMMA_GROUPS.fullmatch(text):
        return number.replace("{,}", "")
    return (number.replace(".", "") if _EUROPEAN.fullmatch(text) else number).replace("{,}", ".")
