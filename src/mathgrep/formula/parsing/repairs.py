"""Rewrites LaTeX that math-core would misread or refuse."""

import re
from collections.abc import Callable
from functools import cache
from html import unescape

from mathgrep.formula.notation import commands
from mathgrep.formula.notation.fonts import in_font
from mathgrep.formula.notation.symbols import FRACTIONS, MARKS, SUBSCRIPTS, SUPERSCRIPTS
from mathgrep.formula.notation.tables import any_of
from mathgrep.formula.parsing.converter import TOKEN
from mathgrep.formula.parsing.numbers import without_braced_commas
from mathgrep.formula.parsing.tokens import APPLY, WILDCARD_MARK

Rewrite = Callable[[re.Match[str]], str] | str

_END = "(?![a-zA-Z])"
_GROUP_DEPTH = 8
_GROUP = r"\{(?:[^{}]|" * _GROUP_DEPTH + r"\{[^{}]*+\}" + r")*+\}" * _GROUP_DEPTH
_NUMBER = r"(?<!\d)\d++(?:(?:\.|\{,\}|\\,)\d++)++"
_OPTION = r"\[[^\[\]]*+\]"
_DIMENSION = r"-?\s*+[\d.]++\s*+(?:pt|em|ex|mu|mm|cm|in|px)"
_TEXT = r"\\(?:text(?:rm|it|bf|sf|tt|up|normal|sc|sl|md)?|[mhf]box|emph|(?:short)?intertext)"
_NOT_ESCAPED = r"(?<!\\)((?:\\\\)*+)"
_REFERENCE = "label|tag|ref|eqref|autoref|cref|Cref|cite|footnote"
_ANNOTATION = rf"\\(?:{_REFERENCE}|(?:text|page)?color|require|[hv]space|cline)"
_SIZED = "abs|norm|floor|ceil|bra|ket|set|a?comm|eval|order|v[abu]"
"""Commands whose star, or size in square brackets, changes only their appearance."""
_TEXT_ACCENTS = {'"': r"\ddot ", "`": r"\grave ", "~": r"\tilde "}
_FONT_NAMES = {"cal": "script", "scr": "script", "frak": "fraktur", "sf": "sans-serif"}
_BOLD_FONT = (
    rf"\\(?:boldsymbol|bm|pmb)\s*+\{{\s*+\\math({'|'.join(_FONT_NAMES)})"
    r"(?:\s*+\{\s*+([a-zA-Z]++)\s*+\}|\s++([a-zA-Z]))\s*+\}"
)
_NOT_ASCII = (
    rf"[{SUPERSCRIPTS}]+|[{SUBSCRIPTS}]+|[{FRACTIONS}]|\w[{MARKS}]+"
    rf"|[^\w\s\0-\x7f{WILDCARD_MARK}][{MARKS}]*"
)


def _environment(match: re.Match[str]) -> str:
    edge, name, arguments = match[1], match[2], match[3] or ""
    if edge == "begin" and name in commands.ENVIRONMENTS_WITH_ARGUMENT:
        arguments = ""
    return rf"\{edge}{{{commands.ENVIRONMENTS.get(name, name)}}}{arguments}"


def _operator_name(match: re.Match[str]) -> str:
    return rf"{{\text{{{match[1]}{APPLY}}}}}"


def _bold_font(match: re.Match[str]) -> str:
    font = f"bold-{_FONT_NAMES[match[1]]}"
    letters = (in_font(letter, font) for letter in match[2] or match[3])
    return "{" + "".join(rf"\text{{{letter}}}" for letter in letters) + "}"


def _percent(match: re.Match[str]) -> str:
    """Drops a comment. A `%` with no newline after it is a percent sign, as on Wikipedia."""
    return match[1] + (" " if match[2].endswith("\n") else re.sub(r"\\?%", r"\\%", match[2]))


_RESPELLINGS: list[tuple[str, str, Rewrite]] = [
    # A formula from a web page may still have HTML escapes.
    ("&", r"&(?:amp;)*+(?:lt|gt|#39);|&amp;", lambda match: unescape(unescape(match[0]))),
    ("%", _NOT_ESCAPED + r"(%.*+\n?)", _percent),
    ("{,}", _NUMBER, lambda match: without_braced_commas(match[0])),
    # The period of a repeating decimal may follow its comma at once.
    ("{,}", r"(?<=\d)\{,\}(?=\(\d++\)|\\(?:overline|bar|dot)[ {]\d)", "."),
    # mhchem hangs the scripts that follow an element on an invisible A.
    (r"\vphantom", r"\{\\vphantom\s*+\{A\}\}(?=[_^](?!\{\\(?:hphantom|smash\S*\{\\vphantom)))", ""),
    (r"\smash", r"\\smash\s*+\[\{?[tb]*+\}?\]", r"\\smash "),
    ("matrix*", r"(?<=matrix\*\})\s*+\[[lcr]\]", ""),
    (
        r"\begin",
        rf"\\(begin|end)\s*+\{{([a-zA-Z]+)\*?\}}(\s*+(?:\[[tbc]?\])?\s*+{_GROUP})?",
        _environment,
    ),
    ("", rf"{_ANNOTATION}{_END}\*?\s*+(?:{_OPTION})?(?:{_GROUP}|\w)", " "),
    ("", rf"\\(?:definecolor(?:{_GROUP}){{3}}|bbox(?:{_OPTION})?|[bB]igg?[lrm]?\s*+\.)", " "),
    ("\\/", _NOT_ESCAPED + r"\\/", r"\1 "),
    ("eqno", r"\\l?eqno(?![a-zA-Z]).*+", " "),
    ("\\\n", _NOT_ESCAPED + r"\\\n", r"\1\\ "),
    (r"\root", r"\\root([^\\]*+)\\of", r"\\sqrt[\1]"),
    (r"\\", rf"\\\\\s*+\[\s*+{_DIMENSION}\s*+\]", r"\\\\"),
    ("<", r"\\(left|[bB]igg?l?)\s*+<", r"\\\1\\langle "),
    (">", r"\\(right|[bB]igg?r?)\s*+>", r"\\\1\\rangle "),
    (r"\operatorname", r"\\operatorname\*?\s*+\{((?:[a-zA-Z ]|\\[,; ])++)\}", _operator_name),
    ("", rf"\\({_SIZED}){_END}(?:\*|\[\\[bB]igg?\])", r"\\\1 "),
    # math-core reads a star as part of whatever command precedes it.
    ("*", r"\\operatorname\*", r"\\operatorname "),
    ("*", r"(\\[a-zA-Z]++)\*", r"\1 *"),
    # math-core drops the bold of a letter that has another font too.
    (r"\math", _BOLD_FONT, _bold_font),
    # math-core wrongly writes ℍ for a fraktur I.
    ("frak", r"frak(\s*+(?:I|\{[^{}]*+\}))", lambda match: "frak" + match[1].replace("I", "ℑ")),
]
"""The rewrites for every formula. Each is a required substring, a pattern and a replacement."""

_ANY_RESPELLING = re.compile(
    rf"%|&|\*|\{{,|\\(?:[\\\n/]|begin|{_REFERENCE}|eqno|leqno|color|textcolor|pagecolor|definecolor"
    r"|require|[hv]space|cline|bbox|operatorname|root|smash|vphantom|frak|mathfrak|left\s*+<"
    r"|right\s*+>|[bB]ig[glrm]*\s*+[<>.\]]|[bp](?:oldsymbol|mb?)\s*+\{\s*+\\math)"
)
"""A quick test: it matches every formula that `_RESPELLINGS` changes, and few others.

Each choice begins with a plain character, by which `re` skips or rejects it at once.
"""
_TAB = re.compile(r"&(?<!\\&)")
_MEANINGLESS = re.compile(rf"\\(?:(\\)|{any_of(commands.MEANINGLESS)}{_END})")
_compiled = cache(re.compile)
"""Compiles a pattern when it is first needed. This costs less per call than `re`'s own cache."""


def respell(latex: str) -> str:
    """Rewrites the parts of a formula that math-core would misread."""
    if latex.endswith("\\"):
        latex += " "  # The formula ended in a control space, and the space was trimmed.
    if not latex.isascii():
        # math-core refuses many characters in math mode, but none in text.
        latex = re.sub(_NOT_ASCII, r"{\\text{\g<0>}}", latex)
    if _ANY_RESPELLING.search(latex):
        for needed, pattern, rewrite in _RESPELLINGS:
            if needed in latex:
                latex = _compiled(pattern).sub(rewrite, latex)
        if has_loose_lines(latex):
            latex = _as_lines(latex)
    return _MEANINGLESS.sub(_unless_line_break, latex)


def _unless_line_break(match: re.Match[str]) -> str:
    return match[0] if match[1] else " "


def has_loose_lines(latex: str) -> bool:
    """Whether the formula has `&` or `\\\\` but no environment, like a row of an alignment."""
    has_marks = r"\\" in latex or ("&" in latex and _TAB.search(latex) is not None)
    return has_marks and r"\begin" not in latex and r"\substack" not in latex


def mark_wildcards(latex: str) -> str:
    """Encodes the wildcards `?a` and `\\qvar{name}` so that they pass through math-core."""

    def mark(match: re.Match[str]) -> str:
        name = " ".join((match[1] or match[2]).split())
        return rf"{{\text{{{WILDCARD_MARK}{name.encode().hex()}{WILDCARD_MARK}}}}}"

    return re.sub(r"\?([a-zA-Z])|\\qvar\s*+\{([^{}]*+)\}", mark, latex)


def _as_lines(latex: str) -> str:
    return rf"\begin{{aligned}}{latex}\end{{aligned}}"


def _text_with_mathematics(match: re.Match[str]) -> str:
    """Moves the commands, scripts and `$...$` formulas in a text command out of the text."""
    inside = re.sub(r"\\[()]", "$", re.sub(_TEXT + _END, "", match[1][1:-1]))
    parts = re.split(r"(\$[^$]*+\$|\\[a-zA-Z]+|[_^])", inside)
    texts = [re.sub(r"(?<!\\)[{}$&#]", " ", text).rstrip("\\") for text in parts[::2]]
    parts[::2] = [rf"\text{{{text}}}" if text.strip() else "" for text in texts]
    return "{" + " ".join(part for part in parts if part) + "}"


def _repair_spelling(latex: str) -> str:
    """Rewrites sound LaTeX that math-core lacks, such as a formula within a text."""
    latex = re.sub(rf"\\(?:[hvm]skip|m?kern|raise|lower)\s*+{_DIMENSION}", " ", latex)
    latex = re.sub(rf"{_TEXT}\s*+({_GROUP})", _text_with_mathematics, latex)
    # The dollars that are left in pairs enclosed the formulas that were moved out of a text.
    return re.sub(_NOT_ESCAPED + r"\$((?:[^$\\]|\\.)*+)\$", r"\1 \2 ", latex)


def _repair_signs(latex: str) -> str:
    latex = re.sub(r"\^\s*+('+)", lambda match: "^{" + r"\prime" * len(match[1]) + "}", latex)
    latex = re.sub(_NOT_ESCAPED + r"\$", r"\1 ", latex)
    # These accents exist only in text mode.
    latex = re.sub(_NOT_ESCAPED + r"\\([=.^'])", r"\1 \2", latex)
    latex = re.sub(_NOT_ESCAPED + r'\\(["`~])', lambda m: m[1] + _TEXT_ACCENTS[m[2]], latex)
    return re.sub(_NOT_ESCAPED + "#", r"\1\\#", latex)


def _unsize_brackets(latex: str) -> str:
    """Drops `\\left` and `\\right`. Brackets are paired later, and need not balance then."""
    return re.sub(rf"\\(?:left|right){_END}(?:\s*+\.)?", " ", latex)


def _balance_braces(latex: str) -> str:
    kept = []
    depth = 0
    for token in TOKEN.findall(latex.rstrip("\\")):
        if token != "}" or depth:
            depth += (token == "{") - (token == "}")
            kept.append(token)
    return "".join(kept) + "}" * depth


def _drop_empty_scripts(latex: str) -> str:
    return re.sub(r"(?<!\\)([_^])(?=\s*+(?:[_^}&]|\\\\|$))", r"\1{}", latex)


def _part_scripts(latex: str) -> str:
    """Gives each script a base of its own."""
    script = rf"(?<!\\)[_^]\s*+(?:{_GROUP}|\\[a-zA-Z]+|[^\\{{])"
    return re.sub(rf"({script}|')\s*+(?=[_^'])", r"\1{}", latex)


def _drop_environments(latex: str) -> str:
    return re.sub(r"\\(?:begin|end)\s*+\{[^{}]*+\}|\\\\|(?<!\\)&", " ", latex)


def _supply_arguments(latex: str) -> str:
    """Adds empty arguments, for a formula that was cut off in the middle of a command."""
    return re.sub(r"(?<!\\)\}|\Z", r"{}{}\g<0>", latex)


def _align_stray_tabs(latex: str) -> str:
    return _as_lines(latex) if "&" in latex else latex


EMPTY_SCRIPT = "a ^ or _ had nothing after it, so it was dropped"
MISSING_OPERAND = "an operand or argument was missing, so its place was left blank"
REPAIRS: dict[Callable[[str], str], str] = {
    _repair_spelling: "",
    _repair_signs: "a $, #, ' or text accent was out of place, so it was dropped or read as a sign",
    _unsize_brackets: r"a \left or \right had no partner or no bracket, so it was dropped",
    _balance_braces: "the braces did not balance, so one was added or dropped",
    _drop_empty_scripts: EMPTY_SCRIPT,
    _part_scripts: "a base had two subscripts or superscripts, so they were applied in turn",
    _align_stray_tabs: "an & stood outside any table, so it was read as a point of alignment",
    _drop_environments: "an environment was unknown or malformed, so its lines were run together",
    _supply_arguments: MISSING_OPERAND,
}
"""The repairs for a formula that math-core refuses. They accumulate until it is accepted.

Each maps to its message for the user, which is empty if the fault is math-core's.
"""
