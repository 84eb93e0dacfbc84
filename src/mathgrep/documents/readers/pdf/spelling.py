"""Spells one letter, name, number or sign in LaTeX."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from mathgrep.documents.readers.pdf.fonts import Font
from mathgrep.documents.readers.pdf.symbols import Kind
from mathgrep.documents.readers.pdf.tables import signs
from mathgrep.documents.readers.pdf.tables.encodings import STROKE, UNKNOWN
from mathgrep.formula.notation.fonts import FONTS, split_font
from mathgrep.formula.notation.symbols import FUNCTIONS, LIMITS

_AFTER_COMMAND = re.compile(r"(\\[a-zA-Z]+)\0(?=[a-zA-Z])")
_ESCAPES = str.maketrans({sign: "\\" + sign for sign in "_%&#${}"})
_OPERATOR_NAMES = FUNCTIONS | LIMITS | {"mod", *signs.ACCENTED_NAMES}
_FIRST_STYLED = "\U0001d400"


def is_operator_name(word: str) -> bool:
    return word in _OPERATOR_NAMES


def escaped(text: str) -> str:
    return text.translate(_ESCAPES)


def joined(parts: Iterable[str]) -> str:
    """Joins pieces of LaTeX, with a space wherever a letter follows a command."""
    return _AFTER_COMMAND.sub(r"\1 ", "\0".join(parts)).replace("\0", "")


@lru_cache(1 << 12)
def spelled(text: str, kind: Kind, font: Font, is_variable: bool) -> str:
    if kind == Kind.IDEOGRAPHS:
        plain = unicodedata.normalize("NFKC", text)
        return plain if plain in ",;:()=+" else f"\\text{{{text}}}"
    if kind == Kind.NUMBER and text.isascii() and font.alphabet != "double-struck":
        return text
    if kind in (Kind.VARIABLE, Kind.NUMBER) or is_variable or (kind == Kind.WORD and len(text) < 2):
        return joined([_letter(letter, font) for letter in text])
    return _name(text, font) if kind == Kind.WORD else _sign(text)


def _name(text: str, font: Font) -> str:
    text = signs.ACCENTED_NAMES.get(text, text)
    if not text.isascii():
        command = "text"
    elif font.is_monospace:
        command = "mathtt"
    elif font.alphabet == "sans-serif":
        command = "mathsf"
    elif text in signs.OPERATOR_COMMANDS:
        return "\\" + text
    elif text == "mod":
        return r"\bmod"
    elif font.is_bold:
        command = "mathbf"
    elif is_operator_name(text):
        command = "operatorname"
    else:
        command = "mathit" if font.is_italic else "mathrm"
    return f"\\{command}{{{escaped(text)}}}"


def _letter(letter: str, font: Font) -> str:
    plain, variant = (letter, "") if letter in signs.LATEX else split_font(letter)
    if letter >= _FIRST_STYLED and (parts := unicodedata.decomposition(letter).split()):
        plain = chr(int(parts[-1], 16))  # This keeps ϑ apart from θ.
    base, *marks = list(unicodedata.normalize("NFD", plain))
    if marks and not (base.isascii() and all(mark in signs.ACCENT_NAMES for mark in marks)):
        return f"\\text{{{letter}}}"
    latex = base if base.isascii() else _sign(base)
    is_upright = not font.is_italic and "ITALIC" not in unicodedata.name(letter, "")
    if not variant and letter.isascii():
        variant = "monospace" if font.is_monospace else font.alphabet
    if variant in FONTS and variant != "bold":
        latex = FONTS[variant][1].replace("#", latex)
    elif variant == "bold" or font.is_bold:
        latex = f"\\{'mathbf' if is_upright and base.isascii() else 'boldsymbol'}{{{latex}}}"
    elif variant == "upright" and is_upright:
        latex = f"\\mathrm{{{latex}}}"
    for mark in marks:
        latex = f"\\{signs.ACCENT_NAMES[mark]}{{{latex}}}"
    return latex


def _sign(text: str) -> str:
    if text in signs.LATEX:
        return signs.LATEX[text]
    if text in signs.ACCENT_NAMES:
        return f"\\{signs.ACCENT_NAMES[text]}{{}}"
    if text in (UNKNOWN, STROKE) or text in signs.PARTS or unicodedata.category(text[0]) == "Co":
        return signs.UNKNOWN_COMMAND
    if text.endswith(STROKE):
        return joined([r"\not", _sign(text[:-1])])
    return text
