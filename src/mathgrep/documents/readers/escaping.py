"""Escapes the characters of a formula that was not written in LaTeX, so that it becomes LaTeX."""

import re

_SPECIALS = {character: "\\" + character for character in "#$%&_{}"}
_IN_MATH = str.maketrans(_SPECIALS | {"\\": r"\backslash ", "~": r"\sim ", "^": r"\wedge "})
_IN_TEXT = str.maketrans(
    _SPECIALS | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
)
_PRIMES = str.maketrans(
    {"'": r"\prime ", "′": r"\prime ", "″": r"\prime " * 2, "‴": r"\prime " * 3}
)
_RAISED_PRIMES = re.compile(r"\^\{['′″‴]+")


def math_latex(characters: str) -> str:
    return characters.translate(_IN_MATH)


def text_latex(characters: str) -> str:
    return rf"\text{{{characters.translate(_IN_TEXT)}}}"


def with_primes(latex: str) -> str:
    """Writes `\\prime` for primes that begin a superscript, where `'` would be raised twice."""
    return _RAISED_PRIMES.sub(lambda primes: primes[0].translate(_PRIMES), latex)
