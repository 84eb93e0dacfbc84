"""Finds how a page uses its text fonts, which many documents share between words and formulas."""

import re
from collections import Counter
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from mathgrep.documents.readers.pdf.fonts import Font
from mathgrep.documents.readers.pdf.latex import is_operator_name
from mathgrep.documents.readers.pdf.symbols import Kind, Symbol
from mathgrep.documents.readers.pdf.tables.families import SPACES_ITS_FACTORS
from mathgrep.documents.readers.pdf.tables.signs import ACCENTED_NAMES


class Usage(NamedTuple):
    prose: frozenset[Font]
    """The fonts in which words follow one another."""
    formulas: frozenset[Font]
    """The text fonts that print the signs of formulas and no prose."""


def usage_of(symbols: list[Symbol]) -> Usage:
    """Also marks the letters of text fonts that serve as variables."""
    pairs = Counter(
        first.font
        for first, second in pairwise(symbols)
        if first.kind == second.kind == Kind.WORD
        and first.font is second.font
        and second.follows_space
        and len(first.text) + len(second.text) > 4
        and not is_operator_name(first.text)
    )
    words = [one for one in symbols if one.kind == Kind.WORD]
    has_math_italic = any(
        one.kind == Kind.VARIABLE
        and (one.font.encoding == "letters" if one.text.isascii() else "𝐴" <= one.text <= "𝑧")
        and one.text.isalpha()
        and (one.text.isascii() or one.text >= "𝐴")
        for one in symbols
    )
    has_greek_prose = sum(len(one.text) > 3 and "α" <= one.text[1] <= "ω" for one in words) > 5
    fonts = {one.font for one in symbols}
    spaces_its_factors = any(re.search(SPACES_ITS_FACTORS, one.name, re.IGNORECASE) for one in fonts)
    body = pairs.most_common(1)[0][0] if pairs else None
    has_sans_prose = not body or body.is_sans_serif
    sans_serif: dict[Font, Font] = {}
    for one in words:
        if not has_greek_prose and "Α" <= one.text[0] <= "ϵ":
            one.kind = Kind.VARIABLE
        elif one.font.is_italic and not has_math_italic:
            longest = 1 if spaces_its_factors else 3 if one.font in pairs else 99
            one.is_variable = len(one.text) <= longest
        elif one.font.is_sans_serif and not has_sans_prose:
            if one.font not in sans_serif:
                sans_serif[one.font] = replace(one.font, alphabet="sans-serif")
            one.font = sans_serif[one.font]
        elif one.text in ACCENTED_NAMES:
            one.latex = "\\" + ACCENTED_NAMES[one.text]
    signs = {one.font for one in symbols if one.text in "=+" and not one.font.is_monospace}
    apart = {
        font
        for font in signs
        if body and font not in pairs and not font.is_bold and _family(font) != _family(body)
    }
    families = {_family(font) for font in apart}
    formulas = {one.font for one in symbols if _family(one.font) in families} if apart else ()
    return Usage(frozenset(pairs), frozenset(formulas) - set(pairs))


def _family(font: Font) -> str:
    return font.name.translate(_NO_DIGITS)


_NO_DIGITS = str.maketrans("", "", "0123456789")
