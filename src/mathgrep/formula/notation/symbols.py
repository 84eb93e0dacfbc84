"""These tables classify signs and names. A new spelling or operator is one more entry here."""

from typing import Final

from mathgrep.formula.layout import Role
from mathgrep.formula.notation.tables import words

NOT = "\N{BIG SOLIDUS}"
"""Stands for LaTeX's `\\not`, until it is joined to the next sign."""


class Level:
    """The precedence levels of operators, from the loosest to the tightest."""

    STATEMENTS: Final = 1
    LIST: Final = 2
    COLON: Final = 3
    IMPLICATION: Final = 4
    ARROW: Final = 5
    OR: Final = 6
    AND: Final = 7
    RELATION: Final = 8
    MODULO: Final = 9
    SET: Final = 10
    SUM: Final = 11
    OPERATION: Final = 12
    PRODUCT: Final = 13


INFIX = {
    Level.STATEMENTS: ";∴∵",
    Level.LIST: ",",
    Level.COLON: ":",
    Level.IMPLICATION: "⇒⇐⇔⊢⊣⊨⊩",
    Level.ARROW: "→←↔↦↪↩↠↞↣⇀⇌⇋⇄⇆⇉⇝↝↗↘↖↙⊸",
    Level.OR: "∨⊻",
    Level.AND: "∧&",
    Level.RELATION: "=≡≈≃≅∼≍≐≑≜≝≟≗≔≕≙≊∝<>≤≥≪≫⋘⋙≲≳⪅⪆≶≷≺≻⪯⪰≼≽≾≿∈∋⊂⊃⊆⊇⊊⊋⫅⫆⫋⫌⋐⋑⊏⊐⊑⊒⊲⊳⊴⊵⊥∥∣⋈⪇⪈",
    Level.SET: "∪∩∖⊔⊓⊎",
    Level.SUM: "⊕⊖⊞⊟∔∸",
    Level.OPERATION: "×÷∘∗⋆∙⊗⊙⊘⊠⊡⊛⋉⋊≀⋄⨿↑↓⌣⌢",
    Level.PRODUCT: "⋅/",
}

SYMMETRIC = frozenset("=≠≡≢≈≉≃≄≅≇∼≁≍⇔↔∥∦⊥∪∩⊔⊓⊎∧∨⊻&⊕")
"""Operators whose operands may change places."""

SIGNS = {
    Role.SIGN: "+−±∓",
    Role.LARGE: "∑∏∐⋃⋂⋁⋀⨁⨂⨀⨄⨆⨅⨉∫∬∭⨌∮∯∰∱∲∳⨍",
    Role.PREFIX: "¬",
    Role.RADICAL: "√∛∜",
    Role.POSTFIX: "!°",
    Role.QUANTIFIER: "∀∃∄",
    Role.OPEN: "([{⟨⌊⌈⟦",
    Role.CLOSE: ")]}⟩⌋⌉⟧",
    Role.BAR: "|‖",
    Role.SYMBOL: "πℵℶℷℸˆˇ",  # Unicode counts these as letters.
    Role.INVISIBLE: "\N{FUNCTION APPLICATION}\N{INVISIBLE TIMES}",
}
INTEGRALS = frozenset("∫∬∭⨌∮∯∰∱∲∳⨍")
ROOT_INDEXES = {"∛": "3", "∜": "4"}

SPELLINGS = {
    "−": "-‐‑‒–—﹣",
    "⋅": "·⸱",
    "∗": "*",
    "∙": "•",
    "∘": "◦",
    "×": "⨯✕",
    "/": "∕⁄",
    "∖": "\\⧵",
    "|": "∣│",
    "‖": "∥ǁ",
    "⋈": "⨝",
    "Υ": "ϒ",
    ":": "∶",
    "∼": "~",
    "≤": "⩽≦",
    "≥": "⩾≧",
    "⊥": "⟂",
    "⊨": "⊧",
    "⊲": "◁",
    "⊳": "▷",
    "∈": "∊",
    "→": "⟶",
    "←": "⟵",
    "↔": "⟷",
    "↦": "⟼",
    "⇒": "⟹",
    "⇐": "⟸",
    "⇔": "⟺",
    "⟨": "\u2329\u3008",
    "⟩": "\u232a\u3009",
    "…": "⋯",
    "′": "'’ʹ",
    "′′": "″",
    "′′′": "‴",
    "′′′′": "⁗",
    '"': "”“",
    "∅": "⌀",
    "□": "◻☐",
    "△": "▵",
    "○": "◯",
    "Δ": "∆",
    "Ω": "\N{OHM SIGN}",
    "μ": "\N{MICRO SIGN}",
    "ε": "ϵ",
    "φ": "ϕ",
    "ℏ": "ħ",
    # Greek letters that look like Latin ones, and so have no command in LaTeX.
    **dict(zip("ABEZHIKMNOPTXo", "ΑΒΕΖΗΙΚΜΝΟΡΤΧο", strict=True)),
    "d": "ⅆ",
    "D": "ⅅ",
    "e": "ⅇ",
    "i": "ⅈ",
    "j": "ⅉ",
    # Variation selectors, zero-width spaces, the invisible separator and the invisible plus.
    "": "\ufe00\ufe01\ufe0e\ufe0f\u200b\u200c\u200d\u2060\ufeff\u2063\u2064",
}
"""Maps each sign to the other characters that are used to write it."""

LIGATURES = {":=": "≔", "=:": "≕", "<=": "≤", ">=": "≥", "<<": "≪", ">>": "≫", "//": "⫽"}
"""Pairs of characters that are read as one sign."""

# Unicode's scripts, fractions and combining marks, as character classes for regular expressions.
SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᴬᴮᴰᴱᴳᴴᴵᴶᴷᴸᴹᴺᴼᴾᴿᵀᵁⱽᵂᵝᵞᵟᶿᵠᵡ"
SUBSCRIPTS = "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓᵦᵧᵨᵩᵪ"
FRACTIONS = "¼-¾⅐-⅞"
MARKS = "\u0300-\u036f\u20d0-\u20ef"

OVER_ACCENTS = {
    "hat": "ˆ^\u0302",
    "bar": "‾¯ˉ_−\u0304\u0305\u0332",
    "tilde": "˜∼\u0303",
    "vec": "→⇀\u20d7\u20d1",
    "dot": "˙.⋅\u0307",
    "ddot": "¨\u0308",
    "dddot": "\u20db…",
    "ddddot": "\u20dc",
    "check": "ˇ\u030c",
    "breve": "˘\u0306",
    "acute": "´ˊ\u0301",
    "grave": "`ˋ\u0300",
    "mathring": "˚\u030a",
    "overleftarrow": "←\u20d6",
    "overleftrightarrow": "↔\u20e1",
    "overbrace": "⏞︷",
    "overbracket": "⎴",
    "overparen": "⏜⌢",
}
"""Maps each accent's LaTeX name to the characters that draw it. The first of them is printed."""

UNDER_ACCENTS = {
    "underline": "_¯‾−\u0332",
    "underbrace": "⏟︸",
    "underbracket": "⎵",
    "underparen": "⏝",
}

OVER_MARKS = {mark: name for name, marks in OVER_ACCENTS.items() for mark in marks}
UNDER_MARKS = {mark: name for name, marks in UNDER_ACCENTS.items() for mark in marks}

ELEMENTARY_FUNCTIONS = words(
    """sin cos tan cot sec csc sinh cosh tanh coth sech csch arcsin arccos arctan arccot
    arcsec arccsc arsinh arcosh artanh arcsinh arccosh arctanh cosec exp log ln"""
)
"""Functions whose names are recognised even when run together with a letter, as in `sinx`."""
ANY_ELEMENTARY = "|".join(sorted(ELEMENTARY_FUNCTIONS, key=lambda name: (-len(name), name)))
"""The same names as a regular expression, longest first, so that sinh is tried before sin."""

FUNCTIONS = ELEMENTARY_FUNCTIONS | words(
    """arg deg det dim gcd hom ker lcm sgn sign erf erfc sinc rank trace diag span card
    curl grad div coker Aut End Hom Ext Tor Gal Spec Var Cov Res Log Arg lg tr Tr Re Im
    Pr"""
)

LIMITS = words("lim liminf limsup max min sup inf argmax argmin colim")
"""Names that take limits as a large operator does."""

CONNECTIVES = words(
    """and or if iff then else for where when whenever with such otherwise unless since
    because so as but hence thus implies provided subject"""
)
"""A text that begins with one of these words separates the statements on either side of it."""

GREEK = words(
    """alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda
    mu nu xi pi rho sigma tau upsilon phi varphi chi psi omega Gamma Delta Theta Lambda
    Xi Pi Sigma Upsilon Phi Psi Omega"""
)

SENTENCE_PUNCTUATION = frozenset(".,;")


def sides(brackets: str) -> tuple[str, str]:
    """Splits a fence's label into its opening and closing brackets. One of them may be empty."""
    if len(brackets) == 1 and brackets in SIGNS[Role.CLOSE]:
        return "", brackets
    return brackets[0], brackets[1:]
