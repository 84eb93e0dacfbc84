"""Recognises the elements that hold a displayed equation, and finds its label and number."""

import re
from itertools import islice
from typing import NamedTuple

from mathgrep.documents.readers.html.elements import classes_of, id_of, label_of, words_of
from mathgrep.documents.readers.markup import Element, name_of

NAMES = frozenset(["disp-formula", "equation", "informalequation", "formula"])
CLASSES = frozenset(
    """
    arithmatex displaymath equation katex-display ltx_eqn_row math MathJax_Display
    MathJax_SVG_Display MJXc-display mwe-math-element numblk
    """.split()  # noqa: SIM905
)
_ALSO_INLINE = frozenset(["arithmatex", "equation", "math", "mwe-math-element"])
"""These classes mark a display only on a `<div>`, or beside the class "display"."""
_NUMBER = re.compile(r"\(\s*+(?:Eq\.?\s*+)?([^()]{1,20}?)\s*\)|([^\s()]{1,20})$")
_NEARBY = 8


class Equation(NamedTuple):
    label: str | None
    number: str | None


def equation_of(element: Element, name: str, classes: list[str]) -> Equation | None:
    if name in NAMES:
        if name == "formula" and element.get("rend") not in ("display", "block"):
            return None
        return Equation(id_of(element), _number(label_of(element) or element.get("n", "")))
    if "ltx_eqn_row" in classes:
        return Equation(_label_of_row(element), _number_in(element, "ltx_eqn_eqno"))
    if "numblk" in classes:  # Wikipedia sets the number in the last cell of a table.
        cells = list(islice(element.iter("{*}td"), _NEARBY))
        return Equation(id_of(element), _number(words_of(cells[-1])) if cells[1:] else None)
    is_block = name == "div" or "display" in classes
    if not is_block and _ALSO_INLINE.issuperset(CLASSES.intersection(classes)):
        return None
    # A part of the page may merely be called "math".
    if next(element.iterchildren("{*}p", "{*}div", "{*}ul", "{*}ol"), None) is not None:
        return None
    parent = element.getparent()  # Quarto labels an equation by a span around it.
    around = id_of(parent) if parent is not None and name_of(parent) == "span" else None
    return Equation(id_of(element) or around, _number_in(element, "eqno"))


def _label_of_row(row: Element) -> str | None:
    """LaTeXML labels the row, or the body or the table of which it is the first row."""
    for holder in (row, *islice(row.iterancestors(), 2)):
        if "ltx_equationgroup" in classes_of(holder):
            break
        if label := id_of(holder):
            return label
        if holder.getprevious() is not None:
            break
    return None


def _number_in(element: Element, mark: str) -> str | None:
    children = islice(element.iterchildren("{*}span", "{*}td"), _NEARBY * 2)
    return _number(words_of(next((one for one in children if mark in classes_of(one)), None)))


def _number(text: str) -> str | None:
    found = _NUMBER.match(text)
    return found and (found[1] or found[2])
