"""Gets TeX from an element whose text is a formula, in TeX or set with italics and scripts."""

import re
from itertools import islice

from mathgrep.documents.readers.escaping import math_latex
from mathgrep.documents.readers.markup import Element, name_of, text_of

_MAX_ELEMENTS = 100
"""An element with this many descendants is a part of the page that is merely called "math"."""
_COMMANDS = {
    **dict.fromkeys(["sub", "subscript"], "_"),
    **dict.fromkeys(["sup", "superscript"], "^"),
    **dict.fromkeys(["b", "bold", "strong"], r"\mathbf"),
}
_PLAIN = frozenset(["", "br", "code", "em", "emphasis", "hi", "i", "italic", "span", "var"])
_LABEL = "label"
_IS_TEX = re.compile(r"[\\^_$]")
_FUNCTION = re.compile(r"\b(?:(?:arc)?(?:sin|cos|tan)h?|det|dim|exp|gcd|ker|lim|ln|log|max|min)\b")


def tex_of(element: Element) -> str | None:
    """Returns the element's TeX, or None if it holds more than the text of a formula."""
    if name_of(element) == "img":
        return element.get("alt")
    if name_of(element) in ("a", "li"):  # This is a menu entry for the subject of mathematics.
        return None
    within = list(islice(element.iterdescendants(), _MAX_ELEMENTS))
    if len(within) == _MAX_ELEMENTS or not all(map(_is_typography, within)):
        return None
    is_typeset = bool(within) or "texhtml" in element.get("class", "")
    return _tex(element, escaping=is_typeset and not _IS_TEX.search(text_of(element)))


def _is_typography(element: Element) -> bool:
    name = name_of(element)
    if name == "span":  # A span with another class is a renderer's output.
        return element.get("class", "nowrap") == "nowrap"
    return name in _PLAIN or name in _COMMANDS or name == _LABEL


def _tex(element: Element, *, escaping: bool) -> str:
    def text(characters: str | None) -> str:
        characters = characters or ""
        return _FUNCTION.sub(r"\\\g<0> ", math_latex(characters)) if escaping else characters

    parts = [text(element.text)]
    for child in element:
        name = name_of(child)
        if name == "br":
            parts.append(" ")
        elif name and name != _LABEL:
            inner = _tex(child, escaping=escaping)
            parts.append(f"{_COMMANDS[name]}{{{inner}}}" if name in _COMMANDS else inner)
        parts.append(text(child.tail))
    return "".join(parts)
