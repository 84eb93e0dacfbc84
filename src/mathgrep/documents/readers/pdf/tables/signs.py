"""Signs that are printed as several glyphs, and how signs are written in LaTeX."""

from mathgrep.documents.readers.pdf.tables.encodings import (
    DOUBLE_BAR_PART,
    HOOK,
    MAPS_FROM,
    ROOT_PART,
)
from mathgrep.formula.notation.tables import words

TALL_SIGNS = {
    "(": "⎛⎝",
    ")": "⎞⎠",
    "[": "⎡⎣",
    "]": "⎤⎦",
    "{": "⎧⎩",
    "}": "⎫⎭",
    "∫": "⌠⌡",
    "⌈": "⎡",
    "⌉": "⎤",
    "⌊": "⎣",
    "⌋": "⎦",
    "√": "⎷",
    "‖": DOUBLE_BAR_PART,
    "|": "",
}
"""A stack of parts is the first of these signs whose parts it has."""
PARTS = frozenset(f"⎛⎜⎝⎞⎟⎠⎡⎢⎣⎤⎥⎦⎧⎨⎩⎪⎫⎬⎭⌠⎮⌡⏐⎷{ROOT_PART}{DOUBLE_BAR_PART}")

JOINED = {
    "=⇒": "⟹",
    "⇐=": "⟸",
    "⇐⇒": "⟺",
    "⟸⇒": "⟺",
    "−→": "⟶",
    "←−": "⟵",
    "⟵−": "⟵",
    "←→": "⟷",
    "⟵→": "⟷",
    "−−": "−",
    "==": "=",
    f"{MAPS_FROM}→": "↦",
    f"→{MAPS_FROM}": "↦",
    f"{MAPS_FROM}−": MAPS_FROM,
    f"−{MAPS_FROM}": MAPS_FROM,
    f"{HOOK}→": "↪",
    f"{HOOK}−": HOOK,
    f"←{HOOK}": "↩",
    "|=": "⊨",
    "▷◁": "⋈",
    "∼=": "≅",
    "=∼": "≅",
    "→→": "↠",
    "⇀↽": "⇌",
    "↽⇀": "⇌",
    "¯h": "ℏ",
    "ℏh": "ℏ",
    "/∈": "∉",
    "∈/": "∉",
    "⊥⊥": "⫫",
    "∫∫": "∬",
    "∬∫": "∭",
    "∭∫": "⨌",
    "⏟⏞": "⏟",
    "⏟⏟": "⏟",
    "⏞⏞": "⏞",
}
"""Pairs of glyphs that are one sign where they overlap."""
BRACES = {"╰╮╭╯": "⏟", "╭╯╰╮": "⏞"}

ACCENTS = {
    "hat": "ˆ^\u0302",
    "tilde": "˜\u0303",
    "bar": "¯ˉ\u0304\u0305",
    "dot": "˙\u0307",
    "ddot": "¨\u0308",
    "dddot": "\u20db",
    "vec": "\u20d7\u20d1",
    "check": "ˇ\u030c",
    "breve": "˘\u0306",
    "acute": "´\u0301",
    "grave": "`\u0300",
    "mathring": "˚\u030a",
}
ACCENT_NAMES = {mark: name for name, marks in ACCENTS.items() for mark in marks}
WIDE_ACCENTS = {"hat": "widehat", "tilde": "widetilde", "vec": "overrightarrow", "bar": "overline"}
COMBINING = {mark: marks[-1] for marks in ACCENTS.values() for mark in marks if marks[0] < "\u0300"}
COMBINING |= {"¯": "\u0304", "ˉ": "\u0304", "\u0304": "\u0304", "˝": "\u030b", "¸": "\u0327"}
"""The combining form of each accent that can stand on a letter of a word."""

_LATEX = r"""
    ϵ \epsilon ε \varepsilon ϕ \phi φ \varphi ϑ \vartheta ϱ \varrho ϖ \varpi ϰ \varkappa
    ⟹ \Longrightarrow ⟸ \Longleftarrow ⟺ \Longleftrightarrow ⟶ \longrightarrow ⟵ \longleftarrow
    ⟷ \longleftrightarrow ⩽ \leqslant ⩾ \geqslant ⋯ \cdots … \ldots ⋮ \vdots ⋱ \ddots ′ \prime
    ″ \prime\prime ‴ \prime\prime\prime ’ \prime ' \prime ‖ \| ⫫ \perp\!\!\!\perp ℜ \Re ℑ \Im
    √ \surd – - ° ^{\circ} ⌀ \emptyset ı \imath ȷ \jmath ~ \sim \ \backslash . . , , ; ; ? ? _ \_
    { \{ } \} | | ( ( ) ) [ [ ] ] ⟨ \langle ⟩ \rangle ⌊ \lfloor ⌋ \rfloor ⌈ \lceil ⌉ \rceil
"""
LATEX = dict(zip(_LATEX.split()[::2], _LATEX.split()[1::2], strict=True))
"""The spellings that keep the printed look, where the grammar's own would not."""
UNKNOWN_COMMAND = r"\unknownglyph"
"""No parser knows this command, so a formula that has it counts as unparsed."""

OPERATOR_COMMANDS = words(
    """arccos arcsin arctan arg cos cosh cot coth csc deg det dim exp gcd hom inf ker lg lim liminf
    limsup ln log max min Pr sec sin sinh sup tan tanh"""
)
ACCENTED_NAMES = {"lím": "lim", "máx": "max", "mín": "min", "ínf": "inf"}
MATRICES = {"()": "pmatrix", "[]": "bmatrix", "||": "vmatrix", "‖‖": "Vmatrix", "{}": "Bmatrix"}
BULLETS = frozenset("•◦▪■▶▸►‣–∙∗⋆·●○✓➢")
