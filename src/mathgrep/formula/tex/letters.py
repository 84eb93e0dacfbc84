"""Converts TeX's spellings of accented and other non-ASCII letters to Unicode."""

import re
import unicodedata

from mathgrep.formula.notation.tables import pairs
from mathgrep.runtime.regexes import regex

ACCENTS = pairs(
    """` \u0300 ' \u0301 ^ \u0302 ~ \u0303 = \u0304 u \u0306 . \u0307 " \u0308 r \u030a H \u030b
    v \u030c d \u0323 c \u0327 k \u0328 b \u0331""",
    prefix="\\",
)
LETTERS = pairs(
    "ss ß ae æ AE Æ oe œ OE Œ o ø O Ø aa å AA Å l ł L Ł i ı j ȷ dh ð th þ dj đ DJ Đ", prefix="\\"
)

_SIGN, _NAME = r"""\\["'`^~=.]""", r"\\[Hckruv]"
_LETTER = rf"\\(?:{'|'.join(name[1:] for name in LETTERS)})(?![a-zA-Z])"
# A command made of letters counts only within a word, since it may be a formula's macro.
_SPELLING = regex(
    rf"""\{{({_SIGN}|{_NAME}(?=[\s{{]))[\s{{]?\\?(\w)(?:(?<=\{{\w)\}})?\}}
    |({_SIGN}|(?<=\w){_NAME}|{_NAME}(?=\{{\w\}}[a-z]{{2}}))\{{\\?(\w)\}}
    |({_SIGN})(\w)
    |\{{({_LETTER})\}}|({_LETTER})\{{\}}|(?<=[A-Za-z][a-z])({_LETTER})(?![(\[^_{{])\ ?""",
    re.VERBOSE,
)


def with_letters(text: str) -> str:
    """Converts spellings such as `M\\"obius` to Unicode, in text that is otherwise not TeX."""
    return _SPELLING.sub(_letter, text) if "\\" in text else text


def _letter(spelling: re.Match[str]) -> str:
    command, *base = filter(None, spelling.groups())
    return unicodedata.normalize("NFC", base[0] + ACCENTS[command]) if base else LETTERS[command]
