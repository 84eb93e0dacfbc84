"""Prints a layout as LaTeX that needs no more than the AMS packages."""

import re
from functools import cache

from mathgrep.formula.layout import PRESCRIPTS, SCRIPTS, Box, Role, Row, is_tall
from mathgrep.formula.notation import commands, symbols
from mathgrep.formula.notation.fonts import FONTS, split_font
from mathgrep.formula.parsing.converter import command_markup
from mathgrep.formula.parsing.mathml import text_of
from mathgrep.formula.parsing.tokens import NEGATION, tokens, without_negation

_SCHEMAS = {"/": r"\frac", "binom": r"\binom", "√": r"\sqrt"}
_WIDE_ACCENTS = {
    "hat": "widehat",
    "tilde": "widetilde",
    "bar": "overline",
    "vec": "overrightarrow",
}
_MATRICES = {"()": "pmatrix", "[]": "bmatrix", "||": "vmatrix", "‖‖": "Vmatrix", "{": "cases"}
_SCRIPT_MARKS = dict(zip(SCRIPTS + PRESCRIPTS, "_^_^", strict=True))
_ESCAPES = {sign: "\\" + sign for sign in "{}%#&$_"}
_ESCAPES |= {"−": "-", "∗": "*", "‖": r"\|", "≔": ":=", "≕": "=:", "^": r"\text{\^{}}"}
_BETWEEN_OPERANDS = {"|": r"\mid", "‖": r"\parallel", "mod": r"\bmod"}
_ENDS_IN_COMMAND = re.compile(r"\\[a-zA-Z]+\Z")


def to_latex(row: Row) -> str:
    """The LaTeX of a layout, or of any part of one."""
    items: list[str] = []  # Each is a base with its scripts.
    previous = ""
    for box in row:
        if box.role in _SCRIPT_MARKS:
            _add_script(items, box, previous)
        else:
            thin = box.role == Role.DIFFERENTIAL and items and items[-1] != "/"
            items.append((r"\," if thin else "") + _box(box))
        if box.spaced:
            items.insert(len(items) - (not box.level), r"\quad ")
        previous = box.role
    return _joined(items).strip()


def _joined(parts: list[str]) -> str:
    return "".join(
        part + " " if _ENDS_IN_COMMAND.search(part[-30:]) and following[:1].isalpha() else part
        for part, following in zip(parts, [*parts[1:], ""], strict=False)
    )


def _add_script(items: list[str], script: Box, previous: str) -> None:
    second = previous + script.role in (SCRIPTS, PRESCRIPTS)
    if not items or (script.role in PRESCRIPTS and not second):
        items.append("{}")
    elif previous in _SCRIPT_MARKS and not second:
        items[-1] = f"{{{items[-1]}}}"
    inside = script.rows[0]
    if script.role == Role.SUP and inside and all(box.text == "′" for box in inside):
        items[-1] += "'" * len(inside)
    else:
        text = to_latex(inside)
        items[-1] += _SCRIPT_MARKS[script.role] + (text if len(text) == 1 else f"{{{text}}}")


def _box(box: Box) -> str:
    text = box.text
    match box.role:
        case Role.SCHEMA:
            return _schema(box)
        case Role.FENCE:
            return _fence(box)
        case Role.TABLE:
            return _table(box, "matrix")
        case Role.CELLS:
            return " & ".join([to_latex(cell) for cell in box.rows])
        case Role.WILDCARD:
            return f"?{text} " if re.fullmatch("[a-zA-Z]?", text) else rf"\qvar{{{text}}}"
        case Role.WORD:
            return rf"\text{{ {text} }}" if " " in text else rf"\text{{{text}}}"
        case Role.CONNECTIVE:
            return rf"\text{{ {text} }}"
        case Role.FUNCTION | Role.LARGE if text[0].isalpha():
            return f"\\{text}" if text in commands.OPERATORS else rf"\operatorname{{{text}}}"
        case Role.INFIX | Role.SIGN:
            sign = _BETWEEN_OPERANDS.get(text) or _sign(text)
            if text in ",;":
                return sign + " "
            return f" {sign} " if box.level <= symbols.Level.MODULO else sign
    return _sign(text)


def _schema(box: Box) -> str:
    parts = [to_latex(row) for row in box.rows]
    if box.text == "atop":
        return rf"{{{parts[0]} \atop {parts[1]}}}"
    if box.text == "√" and len(parts) == 2:
        index = f"{{{parts[1]}}}" if "]" in parts[1] else parts[1]
        return rf"\sqrt[{index}]{{{parts[0]}}}"
    accent = _WIDE_ACCENTS.get(box.text, box.text) if len(box.rows[0]) > 1 else box.text
    return _SCHEMAS.get(box.text, "\\" + accent) + "".join(f"{{{part}}}" for part in parts)


def _fence(box: Box) -> str:
    inside = box.rows[0]
    if box.text in _MATRICES and [inner.role for inner in inside] == [Role.TABLE]:
        return _table(inside[0], _MATRICES[box.text])
    opener, closer = map(_sign, symbols.sides(box.text))
    if is_tall(inside):
        opener, closer = rf"\left{opener or '.'}", rf"\right{closer or '.'}"
    return _joined([opener, to_latex(inside), closer])


def _table(box: Box, environment: str) -> str:
    lines = r" \\ ".join([_box(line) for line in box.rows[0]]).replace(r"\\ [", r"\\ {}[")
    return rf"\begin{{{environment}}} {lines} \end{{{environment}}}"


def _sign(text: str) -> str:
    if text in _ESCAPES:
        return _ESCAPES[text]
    if text.isascii():
        return text
    if text in _commands():
        return _commands()[text]
    if text != without_negation(text) and NEGATION not in without_negation(text):
        return _joined([r"\not", _sign(without_negation(text))])
    plain, variant = split_font(text[0])
    if variant == "bold" and not plain.isascii():
        return rf"\boldsymbol{{{_sign(plain)}}}"
    return f"{FONTS[variant][1]}{{{_sign(plain)}}}" if variant else text


@cache
def _commands() -> dict[str, str]:
    """Maps each sign to its command, by asking math-core what sign each command gives."""
    names = [f"\\{name}" for name in sorted(symbols.GREEK | commands.SIGN_NAMES)]
    signs = [tokens(text_of(command_markup(name) or "")) for name in names]
    return {sign[0].text: name for sign, name in zip(signs, names, strict=True) if len(sign) == 1}
