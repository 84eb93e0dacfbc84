"""Converts the runs of an Office Math equation, which are characters in one font, to LaTeX."""

import re

from mathgrep.documents.readers.escaping import math_latex, text_latex
from mathgrep.documents.readers.markup import Element
from mathgrep.documents.readers.word import omml_tables as tables
from mathgrep.documents.readers.word.characters import CHARACTER_NAMES, characters_of
from mathgrep.documents.readers.word.elements import is_on, value_of
from mathgrep.documents.readers.word.typed import SCRIPT_MARKS

_CHARACTER_TAGS = [f"{{*}}{name}" for name in CHARACTER_NAMES]
_SYMBOLS = tables.SYMBOLS | str.maketrans(SCRIPT_MARKS)
_TEXT, _UPRIGHT = "text", "mathrm"
NAME = re.compile(r"([a-zA-Z]{2,})")
_ALPHANUMERICS = re.compile(r"([^\W_]+)")
COLUMN = "\0"
"""Stands for an ampersand until it is known whether that aligns an equation array."""


def characters_in(element: Element) -> str:
    return "".join(map(characters_of, element.iter(*_CHARACTER_TAGS)))


def font_of(run: Element) -> str:
    if is_on(run, "rPr", "nor") or "math" not in str(run.tag):
        return _TEXT
    script, style = value_of(run, "rPr", "scr"), value_of(run, "rPr", "sty")
    return tables.SCRIPTS.get(script or "") or tables.STYLES.get(style or "", "")


def in_font(text: str, font: str | None) -> str:
    if font is None:
        return text
    if font == _TEXT:
        return text_latex(text) if text.strip() else text
    pattern = NAME if font == _UPRIGHT else _ALPHANUMERICS
    # After a split on a capturing group, the pieces that take the font are at the odd indexes.
    pieces = pattern.split(text) if font else [text]
    return "".join(
        f"\\{font}{{{piece}}}" if index % 2 else symbols(piece)
        for index, piece in enumerate(pieces)
    )


def symbols(text: str) -> str:
    return math_latex(text.translate(_SYMBOLS)).replace(r"\&", COLUMN)
