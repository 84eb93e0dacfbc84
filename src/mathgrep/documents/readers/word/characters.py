"""Gives the characters that the content of a run shows, in Word and in PowerPoint."""

import re
from itertools import islice

from mathgrep.documents.readers.markup import Element, name_of
from mathgrep.documents.readers.word.elements import attribute_of

LINE_BREAK = "\v"
"""This is white space in words, and no XML text can hold it."""
_EMPTY_ELEMENTS = {
    "tab": "\t",
    "ptab": "\t",
    "br": LINE_BREAK,
    "cr": LINE_BREAK,
    "noBreakHyphen": "-",
}
CHARACTER_NAMES = frozenset(["t", "sym", *_EMPTY_ELEMENTS])

_PRIVATE = 0xF000
"""Office adds this to the code of a character in a font of symbols."""
_PRIVATE_CHARACTER = re.compile("[\uf020-\uf0ff]")
_CODE = re.compile("(?![dD][89a-fA-F]|00[01])[0-9a-fA-F]{4}")


def _font(rows: dict[int, str]) -> dict[int, str]:
    """Makes a font's table from runs of characters, each under the code of its first."""
    return {
        offset + code: character
        for first, row in rows.items()
        for code, character in enumerate(row, first)
        for offset in (0, _PRIVATE)
    }


_FONTS = {
    "symbol": _font(
        {
            0x20: " !∀#∃%&∋()∗+,−./0123456789:;<=>?",
            0x40: "≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_",
            0x60: "‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼",
            0xA0: "€ϒ′≤/∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵",
            0xC0: "ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓",
            0xE0: "◊⟨®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪",
            0xF1: "⟩∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭",
        }
    ),
    # Office puts these arrows in place of typed ones, such as `-->` and `<=>`.
    "wingdings": _font({0xDF: "←→↑↓", 0xE7: "⇐⇒", 0xF3: "⇔"}),
}


def characters_of(element: Element) -> str:
    """Returns what an element shows whose name is one of the `CHARACTER_NAMES`."""
    name = name_of(element)
    if name == "t":
        return _text(element)
    if name == "sym":
        code = attribute_of(element, "char")
        character = chr(int(code, 16)) if _CODE.fullmatch(code) else ""
        return _PRIVATE_CHARACTER.sub(" ", _in_font(character, attribute_of(element, "font")))
    return _EMPTY_ELEMENTS[name]


def _text(element: Element) -> str:
    text = element.text or ""
    run = element.getparent()
    # The properties come first: those of mathematics, and those of text.
    for properties in () if run is None else islice(run, 2):
        for font in properties.iterchildren("{*}rFonts", "{*}latin", "{*}sym"):
            name = attribute_of(font, "ascii") or font.get("typeface", "")
            if name_of(font) != "sym":
                text = _in_font(text, name)
            else:  # PowerPoint takes only the private characters from this font.
                text = "".join(_in_font(c, name) if ord(c) > _PRIVATE else c for c in text)
    return text


def _in_font(text: str, font: str) -> str:
    table = _FONTS.get(font.lower())
    return text.translate(table) if table else text
