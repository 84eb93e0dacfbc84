"""LaTeX's names for the fonts, operators, delimiters and marks of Office Math."""


def _by_character(**commands: str) -> dict[str, str]:
    return {character: name for name, characters in commands.items() for character in characters}


SCRIPTS = {
    "script": "mathcal",
    "fraktur": "mathfrak",
    "double-struck": "mathbb",
    "sans-serif": "mathsf",
    "monospace": "mathtt",
}
STYLES = {"p": "mathrm", "b": "mathbf", "bi": "boldsymbol"}

SYMBOLS = str.maketrans({"〖": None, "〗": None, "▒": None, "\n": " "})
"""Drops three invisible characters that only group operands, and turns a newline into a space."""

LARGE_OPERATORS = _by_character(
    sum="∑",
    prod="∏",
    coprod="∐",
    int="∫",
    iint="∬",
    iiint="∭",
    oint="∮",
    bigcup="⋃",
    bigcap="⋂",
    bigvee="⋁",
    bigwedge="⋀",
    bigoplus="⨁",
    bigotimes="⨂",
)

DELIMITERS = {
    **{character: character for character in "()[]|"},
    "": ".",
    "{": r"\{",
    "}": r"\}",
    "‖": r"\|",
    "⌊": r"\lfloor ",
    "⌋": r"\rfloor ",
    "⌈": r"\lceil ",
    "⌉": r"\rceil ",
    **dict.fromkeys("⟨\u2329\u3008<", r"\langle "),
    **dict.fromkeys("⟩\u232a\u3009>", r"\rangle "),
}

MARKS_ABOVE = _by_character(
    grave="\u0300`",
    acute="\u0301´",
    hat="\u0302^ˆ",
    tilde="\u0303~˜",
    bar="\u0304\u0305‾",
    overline="¯",
    breve="\u0306˘",
    dot="\u0307˙",
    ddot="\u0308¨",
    dddot="\u20db",
    mathring="\u030a˚",
    check="\u030cˇ",
    vec="\u20d7\u20d1",
    overrightarrow="→",
    overleftarrow="\u20d6\u20d0←",
    overleftrightarrow="\u20e1↔",
    overbrace="⏞︷",
    overparen="⏜",
    overbracket="⎴",
)
MARKS_BELOW = _by_character(
    underline="¯_\u0332", underbrace="⏟︸", underparen="⏝", underbracket="⎵"
)
ARROWS = frozenset("→←↔⇒⇐⇔⟶⟵↦⇌")
