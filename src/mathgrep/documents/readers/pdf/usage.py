"""Finds how a page uses its text fonts, which many documents share between words and formulas."""

import re
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple

from mathgrep.documents.readers.pdf.fonts import Font
from mathgrep.documents.readers.pdf.spelling import is_operator_name
from mathgrep.documents.readers.pdf.symbols import Kind, Symbol
from mathgrep.documents.readers.pdf.tables.families import SPACES_ITS_FACTORS

_NO_DIGITS = str.maketrans("", "", "0123456789")
_FEWEST_WIDTHS = 4
_RARE = 0.1
"""A font with less than this share of the main font's phrases may be an alphabet of formulas."""
_LARGEST_FORMULA = 1.12
_LONGEST_PRODUCT = 3
"""In a font that also prints prose, a longer run of letters is a word and not a product."""


class Usage(NamedTuple):
    prose: frozenset[Font]
    """The fonts in which words follow one another."""
    formulas: frozenset[Font]
    """The text fonts that print the signs of formulas and no prose."""
    is_from_a_browser: bool = False
    """Whether a browser set the formulas. It draws them after all the words."""


def usage_of(symbols: list[Symbol]) -> Usage:
    """Also marks the letters of text fonts that serve as variables."""
    words = [one for one in symbols if one.kind is Kind.WORD]
    _mark_monospace(symbols, words)
    phrases = [
        (first, second)
        for first, second in pairwise(symbols)
        if second.follows_space
        and first.kind is second.kind is Kind.WORD
        and first.font is second.font
        and len(first.text) > 1 < len(second.text)
        and second.left - first.right < 1.5 * first.size
        and not is_operator_name(first.text)
    ]
    prose = Counter([first.font for first, _ in phrases])
    fonts = {one.font for one in symbols}
    _mark_greek(words)
    vocabulary = {first.text.lower() for first, _ in phrases}
    for one in words:
        one.is_prose = one.text.lower() in vocabulary
    if not any(_is_math_italic(one) for one in symbols if one.kind is Kind.VARIABLE):
        in_phrases = {word for phrase in phrases for word in phrase}
        has_names = any(re.search(SPACES_ITS_FACTORS, one.name, re.IGNORECASE) for one in fonts)
        for one in words:
            if one.font.is_italic and not (
                one in in_phrases or (one.is_prose and one.font in prose)
            ):
                longest = 1 if has_names else _LONGEST_PRODUCT if one.font in prose else 99
                one.is_variable = len(one.text) <= longest
    is_from_a_browser = _shrink_formulas(symbols, prose)
    if not prose:
        return Usage(frozenset(), frozenset(), is_from_a_browser)
    body, count = prose.most_common(1)[0]
    if not body.is_sans_serif:
        _mark_sans_serif(words, {one for one in fonts if prose[one] < _RARE * count})
    signs = {one.font for one in symbols if one.text in ("=", "+")} - prose.keys()
    apart = {_family(one) for one in signs if not (one.is_monospace or one.is_bold)}
    apart.discard(_family(body))
    formulas = {one for one in fonts - prose.keys() if _family(one) in apart}
    return Usage(frozenset(prose), frozenset(formulas), is_from_a_browser)


def _is_math_italic(one: Symbol) -> bool:
    is_tex = one.font.is_math and not one.font.alphabet and one.text.isascii()
    return is_tex or "\U0001d434" <= one.text <= "\U0001d467"


def _mark_monospace(symbols: list[Symbol], words: list[Symbol]) -> None:
    """Recognises a typewriter font whose name does not tell, by the even width of its letters."""
    widths: dict[str | Font, dict[str, float]] = defaultdict(dict)
    for one in words:
        if (
            len(one.text) > 2
            and len(known := widths[one.font.name or one.font]) < 2 * _FEWEST_WIDTHS
        ):
            known[one.text] = (one.right - one.left) / len(one.text) / one.size
    even = {
        key
        for key, known in widths.items()
        if len(known) >= _FEWEST_WIDTHS and max(known.values()) - min(known.values()) < 0.012
    }
    stems = {key.partition("-")[0] for key in even if isinstance(key, str)}
    fixed = {
        font: replace(font, is_monospace=True)
        for font in ({one.font for one in symbols} if even else ())
        if (font in even or font.name.partition("-")[0] in stems) and not font.is_monospace
    }
    for one in symbols if fixed else ():
        one.font = fixed.get(one.font, one.font)


def _shrink_formulas(symbols: list[Symbol], prose: Counter[Font]) -> bool:
    """Browsers set formulas so much larger than words that the words would pass for scripts.

    Returns whether the formulas were that large.
    """
    sizes = {
        round(one.baseline): one.size
        for one in symbols
        if one.is_prose or one.kind is Kind.IDEOGRAPHS
    }
    ratios = [
        (one.size / size, one.size)
        for one in symbols
        if (one.kind is Kind.VARIABLE or (one.kind is Kind.NUMBER and not one.font.name))
        and (size := sizes.get(round(one.baseline)))
    ]
    ratio, size = median_low(ratios) if ratios else (1, 0)
    if _LARGEST_FORMULA < ratio < 1.5:
        fonts = {one.font for one in symbols if one.font.is_math or one.size == size} - prose.keys()
        for one in symbols:
            if one.font in fonts and one.kind is not Kind.IDEOGRAPHS:
                one.size *= _LARGEST_FORMULA / ratio
        return True
    return False


def _mark_greek(words: list[Symbol]) -> None:
    """Greek letters are variables, unless the page is written in Greek."""
    greek = [one for one in words if "Α" <= one.text[0] <= "ϵ"]
    if sum(len(one.text) > _LONGEST_PRODUCT for one in greek) < 5:
        for one in greek:
            one.kind = Kind.VARIABLE


def _mark_sans_serif(words: list[Symbol], fonts: set[Font]) -> None:
    """Among text with serifs, letters without them are an alphabet of their own."""
    alphabets = {one: replace(one, alphabet="sans-serif") for one in fonts if one.is_sans_serif}
    for one in words if alphabets else ():
        one.font = alphabets.get(one.font, one.font)


def _family(font: Font) -> str:
    return font.name.translate(_NO_DIGITS)
