"""Tells words from mathematics in a query that has no delimiters."""

from functools import partial
from itertools import groupby
from typing import NamedTuple

from mathgrep.formula import Role, is_known_name, read
from mathgrep.formula.notation.calculator import TEMPLATE_NAMES
from mathgrep.formula.notation.symbols import ANY_ELEMENTARY
from mathgrep.runtime.regexes import regex
from mathgrep.text.words import ENGLISH, without_stop_words

_NAME = regex(r"[^\W\d_⁰-₟²³¹¼-¾]+")
# Letters in a command, or in its braces, say nothing about prose.
_MARKUP = regex(
    rf"\\[a-zA-Z]+|\{{[^{{}}]*\}}|(?<![a-zA-Z])(?:{'|'.join(sorted(TEMPLATE_NAMES))})\("
)
_SIGNS = regex(r"""[^\w\s.,;:!?'‘’"“”„«»()\[\]$\-–—]|_|[⁰-₟²³¹¼-¾]|\w[(\[]""")
_DIFFERENCE = regex(
    r"\b(?:\d{1,3}|\d*[b-z]|\d+a) [-–] \(?(?:\d{1,3}|\d*[b-z]|\d+a)\b|\b\d+[a-z][-–]\d"
)
"""A dash is a minus only between short operands: in `5 - 8`, and not in "1707 - 1783"."""
_TOKEN = regex(r"(?:\\[a-zA-Z]+|\{[^{}]*\}|(?!-[a-z]{4,}\b(?![(^_]))\S)+|\S+")
"""A token ends at a space or, as in `L^2-norm`, at a hyphen before a word."""
_LETTERS = regex(rf"""[-(\["“„«‘]*({_NAME.pattern}(?:['’\-–—]{_NAME.pattern})*)[)\]"”»’'.,;:!?]*""")
_OTHER_SCRIPT = regex(r"[\u0400-\u1cff\u3000-\ud7ff]")
"""Letters that are seldom variables: Cyrillic, Chinese and those between."""
_SPEAKABLE = regex(r"(?=\w{3})\w*(?:[aeiouà-ü]|y$)")
_FEW_LETTERS = regex(r"\d*[a-zA-Zα-ωΑ-Ω]{3,5}")
_CODE = regex(r"\$?\d+[A-Z]*")
"""A name that looks like a formula, such as 2D or a year."""
_CALL = regex(rf"\b(?:{ANY_ELEMENTARY}) ?\d?[ntxyzθ](?![\w-])")
"""Among words, `sin x` is searched for both as words and as a formula."""
_OPERANDS = Role.LETTER, Role.SYMBOL
_OPERATORS = tuple("+-−*/^_=<>×·")


class Reading(NamedTuple):
    prose: str
    formulas: list[str]
    is_either: bool = False
    """Whether these are two readings of the same text, such as `log n`."""


def read_bare(text: str) -> Reading:
    names = _NAME.findall(_MARKUP.sub(" ", text))
    longest_unknown = max((len(name) for name in names if not is_known_name(name)), default=0)
    if not _has_signs(text):
        if _is_product(text):
            return _whole(text, could_be_words=True)
        if longest_unknown > 2 or _OTHER_SCRIPT.search(text):
            calls = list(dict.fromkeys(_CALL.findall(text)))
            return Reading(text, calls, bool(_CALL.fullmatch(text)))
        return _whole(text, any(len(name) > 1 for name in names) or bool(_CODE.fullmatch(text)))
    parts = runs(text)
    if [is_formula for _, is_formula in parts] == [True]:
        # `input/output` is words and `mass/volume` a fraction, but they look alike: try both.
        return _whole(text, "\\" not in text and longest_unknown > 3)
    prose = " ".join(part for part, is_formula in parts if not is_formula)
    return Reading(prose, [part for part, is_formula in parts if is_formula])


def runs(text: str) -> list[tuple[str, bool]]:
    """The text cut where words begin and end, and whether each part is a formula."""
    tokens, parts = _TOKEN.findall(text), []
    for are_words, places in groupby(range(len(tokens)), partial(_is_word, tokens)):
        part = " ".join(tokens[at] for at in places)
        parts.append((part, not are_words and _has_signs(part)))
    return parts


def _has_signs(text: str) -> bool:
    return bool(_SIGNS.search(text) or _DIFFERENCE.search(text))


def _whole(formula: str, could_be_words: bool) -> Reading:
    return Reading(formula if could_be_words else "", [formula], could_be_words)


def _is_product(text: str) -> bool:
    """Whether a text is a few letters that cannot be spoken, as qvB is. LSTM is an abbreviation."""
    return bool(_FEW_LETTERS.fullmatch(text)) and not (text.isupper() or _SPEAKABLE.search(text))


def _is_word(tokens: list[str], at: int) -> bool:
    """A word is a run of letters that could be spoken, and that is no operator's operand."""
    before, after = "".join(tokens[at - 1 : at]), "".join(tokens[at + 1 : at + 2])
    found = _LETTERS.fullmatch(tokens[at])
    if not found or before in _OPERATORS or after.startswith(_OPERATORS):
        return False
    word = found[1]
    # A name such as `norm` is one symbol only before a bracket. Alone, it parses as its letters.
    if is_known_name(word) and len(signs := read(word).layout) == 1:
        return not after and signs[0].role not in _OPERANDS  # A function with nothing to apply to.
    is_lower = word.islower() or (not at and word.istitle())
    is_common = len(word) > 1 and is_lower and not without_stop_words(word, ENGLISH)
    return is_common or bool(_SPEAKABLE.search(word) or _OTHER_SCRIPT.search(word))
