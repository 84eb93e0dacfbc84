"""Letters in mathematical fonts. Each is one Unicode character, so that ℝ is not R."""

import unicodedata
from functools import cache

FONTS = {
    "bold": ("BOLD", r"\mathbf{#}"),
    "double-struck": ("DOUBLE-STRUCK", r"\mathbb{#}"),
    "script": ("SCRIPT", r"\mathcal{#}"),
    "fraktur": ("FRAKTUR", r"\mathfrak{#}"),
    "sans-serif": ("SANS-SERIF", r"\mathsf{#}"),
    "monospace": ("MONOSPACE", r"\mathtt{#}"),
    "bold-script": ("BOLD SCRIPT", r"\boldsymbol{\mathcal{#}}"),
    "bold-fraktur": ("BOLD FRAKTUR", r"\boldsymbol{\mathfrak{#}}"),
    "bold-sans-serif": ("SANS-SERIF BOLD", r"\boldsymbol{\mathsf{#}}"),
}
"""Maps each `mathvariant` to its words in Unicode names, and to its LaTeX with # for letters."""

_VARIANTS = {frozenset(words.split()): variant for variant, (words, _) in FONTS.items()}
_FONT_WORDS = frozenset().union(*_VARIANTS)
_LETTERLIKE = "ℂℍℕℙℚℝℤℬℰℱℋℐℒℳℛℯℊℴℭℌℑℜℨℎ"
"""The letters that Unicode had before it gave the fonts a block of their own."""
_BLOCK = range(0x1D400, 0x1D800)
LETTERS_IN_FONTS = _LETTERLIKE + "".join(map(chr, _BLOCK))


def font_named(words: str) -> str:
    """Returns the `mathvariant` that these words name. Italic and upright count as the same."""
    parts = words.upper().replace("BLACK-LETTER", "FRAKTUR")
    return _VARIANTS.get(frozenset(word for word in _FONT_WORDS if word in parts), "")


def split_font(character: str) -> tuple[str, str]:
    """Splits a character into its plain form and its `mathvariant`, which may be empty."""
    if ord(character) not in _BLOCK and character not in _LETTERLIKE:
        return character, ""
    return unicodedata.normalize("NFKC", character), font_named(unicodedata.name(character, ""))


@cache
def _alphabets() -> dict[tuple[str, str], str]:
    # The block is read backwards so that, of two characters with the same parts, the earlier one
    # wins: the upright one, and θ rather than ϑ.
    characters = [*_LETTERLIKE, *map(chr, reversed(_BLOCK))]
    return {parts: character for character in characters if (parts := split_font(character))[1]}


def in_font(character: str, variant: str) -> str:
    """Returns the character in the font `variant`, unless it already has a font of its own."""
    plain, own = split_font(character)
    variant = own or (variant and font_named(variant))
    return _alphabets().get((plain, variant), plain) if variant else plain
