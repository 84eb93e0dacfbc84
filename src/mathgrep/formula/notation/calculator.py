"""The signs and names of calculator notation, such as `<=`, `pi` and `sqrt`."""

from mathgrep.formula.notation import symbols

SIGNS = {
    "<=>": "⇔",
    "<->": "↔",
    "<=": "≤",
    ">=": "≥",
    "!=": "≠",
    "<>": "≠",
    "==": "=",
    "~=": "≈",
    "=>": "⇒",
    "->": "→",
    "+/-": "±",
    "+-": "±",
    "-/+": "∓",
    "-+": "∓",
    "**": "^",
    "*": "⋅",
    "~": "∼",
    " ": "\\ ",  # A space is a token only between two numbers.
    "?": "? ",
    "\\": "∖",
    **{sign: "\\" + sign for sign in "{}%#&$"},
}
"""Maps each typed sign to the LaTeX or the character that it stands for."""

NAMES = {
    **{name: rf"\text{{{name}}}" for name in symbols.FUNCTIONS | symbols.LIMITS},
    **{name: rf"\{name} " for name in (*symbols.GREEK, "sum", "prod", "int", "nabla", "hbar")},
    **{f"a{name}": rf"\arc{name} " for name in ("sin", "cos", "tan")},
    **dict.fromkeys(("infinity", "infty", "oo"), "∞"),
    **{f"log{base}": rf"\log_{{{base}}}" for base in (2, 10)},
    "tg": r"\tan ",
    "ctg": r"\cot ",
    "arctg": r"\arctan ",
    "mod": r"\bmod ",
    "partial": "∂",
    "sqrt": "√",
    "cbrt": "∛",
}
"""Maps each typed name of a function or a symbol to its LaTeX."""

BRACKETING = {
    "abs": ("|", "|"),
    "norm": ("‖", "‖"),
    "floor": ("⌊", "⌋"),
    "ceil": ("⌈", "⌉"),
    "sqrt": (r"\sqrt{", "}"),
    "cbrt": (r"\sqrt[3]{", "}"),
}
"""Functions that are written around their argument."""

TEMPLATES = {
    ("frac", 2): r"\frac{{{}}}{{{}}}",
    ("binom", 2): r"\binom{{{}}}{{{}}}",
    ("root", 2): r"\sqrt[{{{}}}]{{{}}}",
    ("bar", 1): r"\overline{{{}}}",
    ("arrow", 1): r"\vec{{{}}}",
}
"""Maps a name and a number of arguments to a layout. Elsewhere, these names are ordinary words."""

TEMPLATE_NAMES = frozenset(name for name, _ in TEMPLATES)
