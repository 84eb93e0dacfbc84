"""The TeX of an element whose text is a formula: TeX already, or set with italics and scripts."""

import re
from itertools import islice

from mathgrep.documents.readers.escaping import math_latex
from mathgrep.documents.readers.markup import Element, name_of, text_of

_MOST_ELEMENTS = 100
"""With more, it is a part of the page that happens to be called "math"."""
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
    """None if the element holds more than a formula's text."""
    if name_of(element) == "img":
        return element.get("alt")
    if name_of(element) in ("a", "li"):  # A menu's entry for the subject of mathematics.
        return None
    within = list(islice(element.iterdescendants(), _MOST_ELEMENTS))
    if len(within) == _MOST_ELEMENTS or not all(map(_is_typography, within)):
        return None
    is_typeset = bool(within) or "texhtml" in element.get("class", "")
    return _tex(element, escaping=is_typeset and not _IS_TEX.search(text_of(element)))


def _is_typography(element: Element) -> bool:
    name = name_of(element)
    if name == "span":  # With a class, it is a renderer's work.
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
