"""Parses a formula as a teacher types it, or as Word writes it in its linear format."""

import re
from contextlib import suppress

from mathgrep import formula
from mathgrep.exercises.vocabulary import BLANK
from mathgrep.formula import Formula, Notation
from mathgrep.formula.limits import UnreadableError
from mathgrep.formula.parsing.plain import plain_to_latex, typed_to_latex

_COMMA = "\ue000"
"""Stands for a comma within a number, while the formula is turned into LaTeX."""
_SPACE = "\ue001"
"""Stands for a space within a number, in the same way."""
_SEPARATORS = str.maketrans({_COMMA: "{,}", _SPACE: r"\,"})
_THOUSANDS = re.compile(r"(?<![\w.^/])\d{1,3}+(?: \d{3})++(?![\d/])")
_BLANK = re.compile(BLANK)
_RULED = re.compile(
    r"\\underline\s*\{(?:\\hspace\*?\{[^{}]*\}|\\q?quad|\\[ ,;]|[~\s])*\}|(?:\\_\s*){2,}"
    r"|\\rule(?:\[[^\]]*\])?\{[^{}]*\}\{[^{}]*\}|\\text\{(?:\\?_){2,}\}|_{2,}"
)
_IS_LATEX = re.compile(r"\\[a-zA-Z{]|[_^]\{|(?:sqrt|frac)[{\[]")
_IS_TYPED = re.compile(r"sqrt\(|<=|>=")
_LONG_POWER = re.compile(
    r"(\\(?:sin|cos|tan|sec|csc|cot|log|ln)\s*\^\d|_(?:\w|\{[^{}]*\})\^\d)"
    r"|\^(?:(-?\d{2,}|-\d|-[a-z])|\(([^()]*)\))"
)
"""Matches a power that lacks its braces, or first those where one digit is meant: `\\sin^22x`."""
_LIST_OR_COMMA = re.compile(
    r"""(?P<list> (?<![√*×·÷/]) (?<!sqrt) [(\[\]] [-−–]?[\w.]++ (?:,[-−–]?[\w.]++)++ [)\]\[]
                  (?! \ ?[\^²³*×·÷/] )
        | \[\[ .*? \]\] | (?<![_^}a-z]) \{ [^{};]* \} | _\{ [^{}]* \} | (?:root|frac|binom)\(\d+,
        | (?<![\d,]) \d++ (?!(?:,\d{3})++(?!\d)) (?:,\d++){2,} )
    | (?<=\d) , (?=\d)""",
    re.VERBOSE,
)
_TIMES = re.compile(r"(?<=[\d)□%]) +[xX] +(?=[\d(□$£€]|[-−–]\d)")
_TIGHT_TIMES = re.compile(r"\d+(?:[xX]\d+)+ *= *[?□]?")
_LIMIT = re.compile(r"\blim ?(?:\(([a-z] ?(?:→|->)[^()]+)\)|([a-z] ?(?:→|->) ?\S+))")
_WORD_SIGNS = str.maketrans(
    {"Σ": "∑", "▒": " ", "\u2061": " ", "┬": "_", "┴": "^", "├": "", "⁄": "/", "（": "(", "）": ")"}
)
_WORD_GROUP = re.compile(r"([\^_/√]?)〖([^〖〗]*)〗(/?)")
_WORD_ROOT = re.compile(r"√\(([^()&]{1,20})&")
_WORD_BINOMIAL = re.compile(r"\(([^()¦]+)¦([^()¦]+)\)")
_WORD_TABLE = re.compile(r"(\\\{)?[■█]\(((?:[^()]|\((?:[^()]|\([^()]*\))*\))*)\)┤?")
_SEPARATED = re.compile(rf"(?<![\d.])[\d.]++(?:[{_COMMA}{_SPACE}]\d++)++(?:\.\d++)?")
_STAND_IN = "9081726354"
_DEEPEST_GROUP = 8


def read_delimited(source: str) -> Formula:
    """Parses what stood between dollars. It is LaTeX, but `x^12` means what it seems to."""
    if _IS_TYPED.search(source) and not _IS_LATEX.search(source):
        return read_bare(source)
    source = _LONG_POWER.sub(lambda one: one[1] or f"^{{{one[2] or one[3]}}}", source)
    return _with_own_numbers(_with_commas(_RULED.sub(r"\\square ", source)), "latex")


def read_bare(text: str) -> Formula:
    """Parses mathematics that has no delimiters."""
    text = _BLANK.sub("□", text)
    if _IS_LATEX.search(text):
        return read_delimited(typed_to_latex(text).replace("□", r"\square "))
    text = _THOUSANDS.sub(lambda one: one[0].replace(" ", _SPACE), _with_times(text))
    text = _from_linear_format(_with_commas(text))
    text = _LIMIT.sub(lambda one: f"lim_({one[1] or one[2]})", text)
    if "■" in text or "█" in text:
        with suppress(UnreadableError):
            latex = _WORD_TABLE.sub(_table, plain_to_latex(text))
            return formula.parse(latex.translate(_SEPARATORS))
    if "sen" in text:
        latex = _with_own_numbers(text.replace("sen", "sin"), "plain").latex
        return formula.parse(latex.replace(r"\sin", r"\operatorname{sen}"))
    return _with_own_numbers(text, "plain")


def _with_own_numbers(text: str, notation: Notation) -> Formula:
    """Parses a formula so that its LaTeX keeps the commas and spaces of its numbers.

    A layout holds each number with a point, so other digits stand in until it has been printed.
    """
    if _COMMA not in text and _SPACE not in text:
        return formula.parse(text, notation)
    numbers = iter(_SEPARATED.findall(text))
    latex = formula.parse(_SEPARATED.sub(_STAND_IN, text), notation).latex
    latex = re.sub(_STAND_IN, lambda one: next(numbers, one[0]), latex)
    return formula.parse(latex.translate(_SEPARATORS))


def _with_commas(text: str) -> str:
    """Replaces each comma that is within a number, and leaves those of points and lists."""
    return _LIST_OR_COMMA.sub(lambda one: one["list"] or _COMMA, text) if "," in text else text


def _with_times(text: str) -> str:
    """The letter x is a times sign if it stands only between numbers."""
    if _TIGHT_TIMES.fullmatch(text):
        return text.lower().replace("x", "×")
    product = _TIMES.sub(" × ", text)
    return text if "x" in product else product


def _from_linear_format(text: str) -> str:
    if text.isascii():
        return text
    text = text.translate(_WORD_SIGNS)
    for _ in range(min(text.count("〖"), _DEEPEST_GROUP)):
        text = _WORD_GROUP.sub(_group, text)
    return _WORD_BINOMIAL.sub(r"binom(\1,\2)", _WORD_ROOT.sub(r" root(\1,", text)).strip()


def _group(found: re.Match[str]) -> str:
    """Word's invisible brackets are needed only in a script, a fraction or a root."""
    before, inside, after = found.groups()
    return f"{before}({inside}){after}" if before or after else inside


def _table(found: re.Match[str]) -> str:
    name = "cases" if found[1] else "matrix"
    rows = found[2].replace(r"\&", "&").replace("@", r"\\ ")
    return rf"\begin{{{name}}}{rows}\end{{{name}}}"
