"""Splits the text of one MathML element into boxes: letters, numbers, words and signs."""

import re
import unicodedata
from functools import lru_cache

from mathgrep.formula.layout import Box, Role, Row, compound
from mathgrep.formula.notation import symbols
from mathgrep.formula.notation.fonts import in_font, split_font
from mathgrep.formula.notation.symbols import FRACTIONS, MARKS, NOT, SUBSCRIPTS, SUPERSCRIPTS, Level
from mathgrep.formula.parsing.brackets import pair

CACHE_SIZE = 1 << 14
"""The size of each parsing cache. It has room for all common spellings, and bounds memory."""

NEGATION = "\N{COMBINING LONG SOLIDUS OVERLAY}"
IDEOGRAPHS = "字"
"""The key of Chinese or Japanese characters, which make one word when they stand together."""
APPLY = "\N{FUNCTION APPLICATION}"
WILDCARD_MARK = "\ufdd0"
"""A Unicode noncharacter that encloses a wildcard's name, which is written in hexadecimal."""

_LETTER = rf"[^\W\d_{SUPERSCRIPTS}{SUBSCRIPTS}{FRACTIONS}]"
_PART = re.compile(
    rf"""(?P<wildcard>{WILDCARD_MARK}[0-9a-f]*{WILDCARD_MARK})
    | (?P<command>∖[a-zA-Z]+)
    | (?P<number>[1-9]\d{{0,2}}(?:[,\s]\d{{3}})+(?!\d)|\d+(?:\.\d+)?)
    | (?P<space>(?<=\d)\s++(?=\d))
    | (?P<sup>[{SUPERSCRIPTS}]+) | (?P<sub>[{SUBSCRIPTS}]+) | (?P<fraction>[{FRACTIONS}])
    | (?P<words>{_LETTER}{{2,}}(?:[\s−′]+{_LETTER}+)*)
    | \S[{MARKS}]*""",
    re.VERBOSE,
)
"""Matches one token of a text after `_RESPELL`, which turns a command's backslash into ∖."""
_RESPELL = {ord(other): sign for sign, others in symbols.SPELLINGS.items() for other in others}
_RESPELL |= dict.fromkeys([*range(0x20), *range(0x7F, 0xA0), 0xFFFE, 0xFFFF], " ")
_ROLES = {sign: role for role, signs in symbols.SIGNS.items() for sign in signs}
_ROLES |= dict.fromkeys(symbols.FUNCTIONS, Role.FUNCTION) | dict.fromkeys(
    symbols.LIMITS, Role.LARGE
)
_LEVELS = {sign: level for level, signs in symbols.INFIX.items() for sign in signs}
_LEVELS["mod"] = Level.MODULO
_ROLE_LEVELS = {Role.SIGN: Level.SUM, Role.QUANTIFIER: Level.LIST, Role.CONNECTIVE: Level.LIST}
_OWN_KEYS = frozenset(".,:=<>/′°⋅…" + APPLY + NOT)
_IDEOGRAPHS = re.compile("[\u3041-\u3096\u30a1-\u30fa\u30fc\u4e00-\u9fff]+")
_DIFFERENTIAL = re.compile("d[rstuvxyz]")
_GREEK = re.compile("[Α-ω]")

GAP = Box(Role.GAP, Role.GAP)
SPACE = Box(Role.INVISIBLE, Role.GAP)
"""A space narrower than a `GAP`. It is kept only after a number, where it can change meaning."""
NEW_LINE = Box(Role.GAP, "↵")
APART = Box(Role.INFIX, "␣", "\N{NO-BREAK SPACE}", level=Level.LIST)
"""The space between numbers that are read as a list, as in the cycle (1 2 3)."""
LINE_BREAK = Box(Role.INFIX, Role.INFIX, ",", level=Level.LIST, spaced=True)
"""The comma that separates the lines of an alignment, which are read as a list."""


@lru_cache(CACHE_SIZE)
def token(text: str) -> Box:
    """The box of one letter, number, sign or name in its standard spelling."""
    role = _role(text)
    level = _LEVELS[without_negation(text)] if role == Role.INFIX else _ROLE_LEVELS.get(role, 0)
    if text in _OWN_KEYS or (role == Role.LETTER and text.isascii()):
        return Box(role, text, text, level=level)
    if _IDEOGRAPHS.fullmatch(text):
        return Box(role, IDEOGRAPHS, text, level=level)
    return Box(role, "∫" if text in symbols.INTEGRALS else role, text, level=level)


def without_negation(sign: str) -> str:
    """Removes the stroke from a negated sign, so that ∉ is classified like ∈."""
    return unicodedata.normalize("NFD", sign).removesuffix(NEGATION)


def _role(text: str) -> str:
    if text in _ROLES:
        return _ROLES[text]
    if without_negation(text) in _LEVELS:
        return Role.INFIX
    if text.isascii() and text.replace(".", "").isdigit():
        return Role.NUMBER
    if not text[0].isalpha() or text.endswith(NEGATION):
        return Role.SYMBOL
    if len(text) == 1:
        return Role.LETTER
    return Role.CONNECTIVE if text.split()[0] in symbols.CONNECTIVES else Role.WORD


def negated(sign: str) -> Box:
    """The box of a sign with a stroke through it."""
    relation = {"|": "∣", "‖": "∥"}.get(sign, sign)
    return token(unicodedata.normalize("NFC", relation + NEGATION))


def as_function(box: Box) -> Box:
    """Turns a word into the name of a function. Any other box is returned unchanged."""
    if box.role != Role.WORD:
        return box
    return Box(Role.FUNCTION, Role.FUNCTION, box.text, spaced=box.spaced)


def tokens(text: str, variant: str = "", *, prose: bool = False) -> Row:
    """The boxes of a text in the font `variant`.

    Several letters in Greek or in a mathematical font are a product, unless the text is `prose`.
    A lone name in such a font is a product even then, since `\\texttt` prints as `\\mathtt` does.
    """
    boxes: list[Box] = []
    for match in _PART.finditer(text.translate(_RESPELL)):
        part = match[0]
        match match.lastgroup:
            case "wildcard":
                name = bytes.fromhex(part[1:-1]).decode()
                boxes.append(Box(Role.WILDCARD, Role.WILDCARD, name))
            case "command":
                boxes.append(token("\\" + part[1:]))
            case "number" if len(part) == 1 and in_font(part, variant) in "𝟘𝟙":
                # This is a zero or identity element, not a number.
                boxes.append(token(in_font(part, variant)))
            case "number":
                boxes.append(token(re.sub(r"[,\s]", "", _plain(part))))
            case "space":
                boxes.append(SPACE)
            case "sup" | "sub" as place:
                role = Role.SUP if place == "sup" else Role.SUB
                script = pair(_letter_by_letter(_plain(part), ""))
                boxes.append(compound(role, "", tuple(script)))
            case "fraction":
                above, below = _plain(part).split("\N{FRACTION SLASH}")
                boxes.append(compound(Role.SCHEMA, "/", tokens(above), tokens(below)))
            case "words":
                boxes += _words(part, variant, prose)
            case _:
                boxes.append(_character(part, variant))
    return tuple(boxes)


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text)


def _letter_by_letter(text: str, variant: str) -> Row:
    parts = re.findall(r"[0-9]+|\S", text)
    return tuple(box for part in parts for box in tokens(part, variant))


def _words(text: str, variant: str, prose: bool) -> Row:
    styled = any(split_font(in_font(letter, variant))[1] for letter in text)
    words = "".join(split_font(letter)[0] for letter in text).translate(_RESPELL).split()
    if "".join(words) in symbols.LIMITS:
        return (token("".join(words)),)
    is_name = len(words) == 1 and words[0].isascii() and token(words[0]).role == Role.WORD
    product = styled and is_name if prose else styled or _GREEK.search("".join(words))
    if product or _DIFFERENTIAL.fullmatch(words[0]):
        return _letter_by_letter(text, variant)
    if len(words) == 2 and token(words[0]).role not in (Role.WORD, Role.CONNECTIVE):
        return token(words[0]), token(words[1])
    return (token(" ".join(words).replace("−", "-").replace("′", "'")),)


def _character(text: str, variant: str) -> Box:
    """The box of one character and the combining marks on it."""
    base, *marks = list(unicodedata.normalize("NFD", text))
    if marks == [NEGATION]:
        return negated(base)
    if unicodedata.east_asian_width(base) == "F":
        base = _plain(base)[0]
    plain = split_font(base)[0].translate(_RESPELL)
    box = token(in_font(base, variant).translate(_RESPELL) if plain.isalpha() else plain)
    if not all(mark in symbols.OVER_MARKS for mark in marks):
        return token(unicodedata.normalize("NFC", text))
    for accent in dict.fromkeys(symbols.OVER_MARKS[mark] for mark in marks):
        box = compound(Role.SCHEMA, accent, (box,))
    return box
