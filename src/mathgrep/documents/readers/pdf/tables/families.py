"""What a font's name tells. The patterns are tried in order, without regard to case."""

from typing import NamedTuple


class Family(NamedTuple):
    """A font that is used only in formulas."""

    pattern: str
    encoding: str = ""
    """The key of its table in `ENCODINGS`, if it follows one of TeX's."""
    alphabet: str = ""
    """The `mathvariant` of its Latin letters. With "upright", runs of them are names."""
    disguise: str = ""
    """The key of its table in `DISGUISES`, if PDFs give other characters than it shows."""


MATH_FAMILIES = [
    Family(r"^(cm|eu|r?[tp]xb?|n[tp]xb?|mt2?|bl|lm)ex|extension|-M-Ex-|MathEx", "extension"),
    Family(r"^AdvP4C4E74|^AdvMacMthSy", "symbols", "script", "advent-symbols"),
    Family(r"^AdvP4C4E51", "letters", "", "advent-letters"),
    Family(r"^AdvP4C4E46", "extension", "", "advent-extension"),
    Family(r"^MathematicalPi.*(One|-?1$)", disguise="pi-one"),
    Family(r"^MathematicalPi.*(Three|-?3$)", disguise="pi-three"),
    Family(r"^MathematicalPi.*(Four|-?4$)", disguise="pi-four"),
    Family(r"^Universal.*GreekwithMathPi", disguise="universal"),
    Family(r"^Universal.*ChemicalPi", disguise="chemical"),
    Family(r"^MathematicalPi|^Adv(Pi\d|PSMP|Greek)", disguise="unknown"),
    Family(r"^MT.?Extra|^Euclid.?Extra", disguise="mt-extra"),
    Family(r"^(KaTeX|MathJax)_AMS", "", "double-struck"),
    Family(r"^(KaTeX|MathJax)_(Cal|Script)", "", "script"),
    Family(r"^(KaTeX|MathJax)_Sans|^STIXMathSans", "", "sans-serif"),
    Family(r"^(KaTeX|MathJax)_Type|^STIXMathType", "", "monospace"),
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
    Family(r"math|-M-|^(open|standard|euclid.?)?sym(bol|l)|^r[tp]x[rb]$", "", "upright"),
    Family(r"^KaTeX_|^STIX(Size|Integrals|Variants|NonUnicode)", "", "upright"),
]
DRAWING = r"^(xy|l?circle|line[w\d])"
"""The fonts whose glyphs are parts of arrows and curves."""
HAS_VARIANTS = r"Cambria.?Math"
"""The fonts that have glyphs without a character for scripts and for tall signs."""
SCALED = r"^(open|star|euclid.?)?symbol|^MathematicalPi|MathPi"
"""The fonts whose brackets and large operators are made taller by scaling them."""
PADDED = r"^(new|n)?[tp]x|LibertineMath|^Pazo|^Fourier|^Erewhon-?Math|^Utopia-Italic|PalladioL-Ital"
"""The fonts beside whose glyphs their packages set some room in formulas."""
SPACES_ITS_FACTORS = r"^(open|star)symbol"
"""The fonts of editors that space a product's factors, so letters without a gap are one name."""

BOLD = (
    r"bold|black(?!board)|heavy|demi|medi(?!um)|^Kp.*medium|^hfbrbx"
    r"|^(cm|sf|ec)(bx|b\d|sx|ssbx|bi|bsy|mib)|^eu[rfs]b"
    r"|^r?n?[tp]xb|Lib(ertine|ertinus)[OT]?[BZ]I?(-|$)|Biolinum[OT]B"
)
ITALIC = r"ital|obli|slant|-It$|^hfbrsl|^(cm|sf|ec)(bx)?(ti|sl|bi|si|ssi)|Libertine[OT][BZ]?I"
MONOSPACE = (
    r"mono|cour|consol|typewriter|MonL|^hack|menlo|code|cursor"
    r"|^(cm|sf|ec|tx|t1x)[is]?l?tt|^(cm|hf)s?tl"
)
SANS_SERIF = r"sans|SanL|helvet|arial|^(cm|sf|ec)s[six]|^Sf-|biolinum|heros|BDXsf"
