"""Tells what kind of font a font is, and which character each of its glyphs shows."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from mathgrep.documents.readers.pdf.programs import glyph_names, is_type_1
from mathgrep.documents.readers.pdf.tables import encodings, families, publishers
from mathgrep.documents.readers.pdf.tables.encodings import ENCODINGS, TEXT_ENCODINGS, UNKNOWN

_SUBSET_TAG = re.compile(r"^[A-Z]{6}\+")
_SIZED = re.compile(f"([a-z]+?)(?:{encodings.SIZES})[0-9]*$")
_NUMBERED = re.compile(r"[Cca](\d{1,3})")
_WINDOWS_SYMBOL = 0xF020
_APPLE_SUBSET = b"true"
"""How a TrueType program begins that macOS has embedded."""


@dataclass(eq=False, slots=True)
class Font:
    name: str = ""
    is_math: bool = False
    """Whether it is used only in formulas."""
    encoding: str = ""
    alphabet: str = "upright"
    is_bold: bool = False
    is_italic: bool = False
    is_monospace: bool = False
    is_sans_serif: bool = False
    is_drawing: bool = False
    names: dict[int, str] = field(default_factory=dict)
    disguise: dict[str, str] | None = None
    """What it shows for each character that the PDF gives, if those are all wrong."""
    own_code_points: dict[str, str] = field(default_factory=dict)
    hides_variants: bool = False
    """Whether the PDF gives arbitrary characters for the glyphs of scripts and tall signs."""
    is_scaled: bool = False
    """Whether its brackets and large operators are made taller by scaling them."""
    is_padded: bool = False
    """Whether formulas set some room beside its glyphs, which widens the spaces at them."""

    def character(self, code: int) -> str:
        """The text of a glyph, whose code is as in `Page.code`. It may be empty or `UNKNOWN`."""
        text = self._unmapped(-1 - code) if code < 0 else self._mapped(code)
        text = encodings.RESPELLED.get(text, text)
        return encodings.RESPELLED_IN_MATH.get(text, text) if self.is_math else text

    def _unmapped(self, code: int) -> str:
        name = self.names.get(code, "")
        if (named := _named(name)) and not (self.disguise and named == name):
            return named
        if numbered := _NUMBERED.fullmatch(name):  # The name tells the glyph's original code.
            code = int(numbered[1])
        if self.disguise is not None:
            return self.disguise.get(chr(code), UNKNOWN) if numbered else UNKNOWN
        if table := ENCODINGS.get(self.encoding) or TEXT_ENCODINGS.get(self.encoding):
            return table[code] if code < len(table) else UNKNOWN
        is_letter = code < 128 and chr(code).isalnum()
        return chr(code) if is_letter and self.alphabet not in ("", "upright") else UNKNOWN

    def _mapped(self, code: int) -> str:
        text = chr(code) if code < 0x110000 else UNKNOWN
        category = unicodedata.category(text)
        if self.disguise is not None:
            if 0 <= code - _WINDOWS_SYMBOL < 0xE0:
                text = chr(code & 0xFF)
            if text in self.disguise or (text <= "ÿ" and text not in "±×÷°"):
                return self.disguise.get(text, UNKNOWN)
        if text in self.own_code_points:
            return self.own_code_points[text]
        if text in encodings.RESPELLED:
            return text
        if category == "Cf" or "\ufe00" <= text <= "\ufe0f":
            return ""
        if category not in ("Co", "Cc", "Cs", "Cn"):
            return text
        if self.is_math and 0 <= code - _WINDOWS_SYMBOL < len(encodings.ADOBE_SYMBOL):
            return encodings.ADOBE_SYMBOL[code - _WINDOWS_SYMBOL].strip()
        return encodings.PRIVATE_USE.get(text, UNKNOWN)


def font_of(
    name: str,
    program: bytes,
    *,
    is_italic: bool,
    differences: Callable[[str], dict[int, str]] = lambda _: {},
) -> Font:
    """Describes a font from its name, its embedded program and its dictionary in the PDF."""
    name = _SUBSET_TAG.sub("", name)

    def is_named(pattern: str) -> bool:
        return bool(re.search(pattern, name, re.IGNORECASE))

    names = glyph_names(program)
    family = next((one for one in families.MATH_FAMILIES if is_named(one.pattern)), None)
    if not family and (encoding := _encoding_of(names)):
        family = next(
            one for one in families.MATH_FAMILIES if one.encoding == encoding and not one.disguise
        )
    if family and (family.disguise or (family.encoding and not is_type_1(program))):
        names = _renumbered(names, differences(name))
    return Font(
        name,
        family is not None,
        family.encoding if family else "",
        family.alphabet if family else "upright",
        is_named(families.BOLD),
        is_italic or is_named(families.ITALIC),
        not family and is_named(families.MONOSPACE),
        not family and is_named(families.SANS_SERIF),
        is_named(families.DRAWING),
        names,
        publishers.DISGUISES.get(family.disguise) if family else None,
        next((own for key, own in encodings.OWN_CODE_POINTS.items() if is_named(key)), {}),
        is_named(families.HAS_VARIANTS) and program.startswith(_APPLE_SUBSET),
        is_named(families.SCALED),
        is_named(families.PADDED),
    )


def _renumbered(names: dict[int, str], differences: dict[int, str]) -> dict[int, str]:
    """The names by the codes of the PDF, which need not be those of the program."""
    origins = {name: f"C{code}" for code, name in names.items()}
    is_counted = max(differences, default=0) <= len(differences) + 1
    other = UNKNOWN if is_counted else ""
    return names | {
        code: name if _named(name) or _NUMBERED.fullmatch(name) else origins.get(name, other)
        for code, name in differences.items()
    }


def _named(name: str) -> str:
    name = name.partition(".")[0] or name  # What follows a full stop names a variant.
    if sized := _SIZED.match(name):
        return encodings.SIZED_NAMES.get(sized[1], "")
    if len(name) == 1:
        return name
    return encodings.GLYPH_NAMES.get(name) or publishers.CATALOGUE.get(name, "")


def _encoding_of(names: dict[int, str]) -> str:
    """Recognises a renamed font of TeX's by the glyphs that stand at other codes than in ASCII."""
    moved = {
        code: text
        for code, name in names.items()
        if code < 128 and (text := _named(name)) and text != chr(code)
    }
    votes = Counter(
        key for key, table in ENCODINGS.items() for code in moved if table[code] == moved[code]
    )
    return next((key for key, count in votes.most_common(1) if 2 * count > len(moved)), "")
