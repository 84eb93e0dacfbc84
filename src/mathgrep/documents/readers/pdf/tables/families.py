"""What a font's name tells. The patterns are tried in order, without regard to case."""

from typing import NamedTuple


class Family(NamedTuple):
    """A font that is used only in formulas."""

    pattern: str
    encoding: str = ""
    """The key of its table in `ENCODINGS`, if it follows one of TeX's."""
    alphabet: str = ""
    """The `mathvariant` of its Latin letters. With "upright", runs of them are names."""


MATH_FAMILIES = [
    Family(r"^(cm|eu|r?[tp]xb?|n[tp]xb?|mt2?|bl|lm)ex|extension|-M-Ex-|MathEx", "extension"),
    Family(r"^msam|^hfbras|^[tp]xb?sya|-M-Sya", "ams-a"),
    Family(r"^msbm|^hfbrbs|^[tp]xb?syb|-M-Syb", "ams-b", "double-struck"),
    Family(r"^(dsrom|dsss|bbm|bbold)|blackboard|MathBB|MathDesignSymbolA", "", "double-struck"),
    Family(r"^euf[mb]|^n?[tp]xb?mia|-M-(Regular|Medium)$|frak", "", "fraktur"),
    Family(r"^rsfs|calligraph|Math-?(Script|Cal)|^eus[mb]|-M-Syd|^boondox.*cal", "", "script"),
    Family(r"^[tp]xb?(syc|exa)|-M-(Syc|Exa)|^(stmary|wasy|lasy|esint)|MathDesignSymbol"),
    Family(
        r"^(cmb?|n?[tp]xb?|mt2?|hfbr)sy|MathSymbols|-M-Sy|MathDesign.*-Symbol", "symbols", "script"
    ),
    Family(
        r"^(cmmi|hfbrmi|eur[mb]|(r|n|new)?[tp]xb?mi|r?mt2?mi)|MathItalic|-M-.*Italic|MathMI",
        "letters",
    ),
    Family(r"^MnSymbol|^FdSymbol|^MdSymbol", "", "script"),
    Family(r"Math-?Letters|Math-(Bold)?Italic"),
    Family(r"math|-M-|^(open|standard)?sym(bol|l)|^MT-?Extra|^r[tp]x[rb]$", "", "upright"),
]
DRAWING = r"^(xy|l?circle|line[w\d])"
"""The fonts whose glyphs are parts of arrows and curves."""
SPACES_ITS_FACTORS = r"^(open|star)symbol"
"""Where formulas have signs of these fonts, italic letters without a gap are one name."""

BOLD = (
    r"bold|black(?!board)|heavy|demi|medi(?!um)|^Kp.*medium|^hfbrbx|^(cm|sf|ec)(bx|b\d|sx|ssbx|bi|bsy|mib)"
    r"|^eu[rfs]b|^r?n?[tp]xb|Lib(ertine|ertinus)[OT]?[BZ]I?(-|$)|Biolinum[OT]B"
)
ITALIC = r"ital|obli|slant|-It$|^(cm|sf|ec)(bx)?(ti|sl|bi|si|ssi)|Libertine[OT][BZ]?I"
MONOSPACE = r"mono|cour|consol|typewriter|^(cm|sf|ec|tx|t1x)[is]?l?tt|MonL|^hack|menlo|code|cursor"
SANS_SERIF = r"sans|SanL|helvet|arial|^(cm|sf|ec)s[six]|^Sf-|biolinum|heros|BDXsf"
