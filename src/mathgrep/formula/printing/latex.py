"""Prints a layout as LaTeX that needs no more than the AMS packages."""

import re

from mathgrep.formula.layout import (
    OPERAND_ENDS,
    OPERANDS,
    PRESCRIPTS,
    SCRIPTS,
    Box,
    Role,
    Row,
    compound,
    is_tall,
)
from mathgrep.formula.notation import ams, commands, symbols
from mathgrep.formula.notation.fonts import split_font
from mathgrep.formula.parsing.tokens import APART, token
from mathgrep.formula.printing.signs import joined, sign, styled, words

_SCHEMAS = {
    "/": r"\frac",
    "binom": r"\binom",
    "√": r"\sqrt",
    "overparen": r"\overset{\frown}",
    "underparen": r"\underset{\smile}",
    "overbracket": r"\overbrace",
    "underbracket": r"\underbrace",
}
_WIDE_ACCENTS = {
    "hat": "widehat",
    "tilde": "widetilde",
    "bar": "overline",
    "vec": "overrightarrow",
}
_MATRICES = {"()": "pmatrix", "[]": "bmatrix", "||": "vmatrix", "‖‖": "Vmatrix", "{": "cases"}
_SCRIPT_MARKS = dict(zip(SCRIPTS + PRESCRIPTS, "_^_^", strict=True))
_BETWEEN_OPERANDS = {"|": r"\mid", "‖": r"\parallel", "mod": r"\bmod"}
_LONG_ARROWS = {"→": r"\xrightarrow", "←": r"\xleftarrow"}
_TEXTS = Role.WORD + Role.CONNECTIVE
_TOUCHING = OPERANDS.replace(Role.FENCE, "") + Role.FUNCTION + Role.LARGE
"""The roles that need a space after a word. A bracket may hold the word's argument."""
_ENDS_IN_SCRIPT = re.compile(r"[_^][a-zA-Z0-9]\Z")


def to_latex(row: Row) -> str:
    """The LaTeX of a layout, or of any part of one."""
    return _row(row, " ")


def _row(row: Row, padding: str) -> str:
    """Prints a row with `padding` either side of each relation."""
    row = with_barred_roots(row) if any(box.role == Role.RADICAL for box in row) else row
    items: list[str] = []  # Each is a base with its scripts.
    at = 0
    while at < len(row):
        box, end = row[at], at + 1
        before = row[at - 1] if at else None
        if box.role in _SCRIPT_MARKS:
            _add_script(items, box, before.role if before else "")
        elif box.text in _LONG_ARROWS and (end := _past(row, end, SCRIPTS)) > at + 1:
            items.append(padding + _labelled_arrow(row[at:end]) + padding)
        elif (end := _end_of_name(row, at)) > at + 1:
            items.append(styled("".join(letter.text for letter in row[at:end])))
        elif box.role in _TEXTS:
            items.append(_text(box, before, row[end] if end < len(row) else None))
        else:
            thin = box.role == Role.DIFFERENTIAL and before and before.role in OPERAND_ENDS
            written = _box(box, padding)
            if before and before.text == ":" and box.level == symbols.Level.RELATION:
                items[-1], written = items[-1].rstrip(), written.lstrip()  # `:≡` is one sign.
            items.append((r"\," if thin else "") + written)
        if box.spaced:
            items.insert(len(items) - (not box.level), r"\quad ")
        at = end
    for at in range(1, len(items)):
        left, first = items[at - 1], items[at][:1]
        if left.endswith(" "):
            items[at] = items[at].lstrip()
        elif first.isalnum() and _ENDS_IN_SCRIPT.search(left[-2:]):
            # In `a_iX` and `x^23` a reader, though not TeX, would take two signs for the script.
            items[at - 1] += " " * (left[-1].isalpha() or first.isdigit())
    # amsmath's \dots looks at what follows it, and fails on a \boldsymbol of a styled letter.
    return joined(items).strip().replace(r"\dots\boldsymbol", r"\dots{}\boldsymbol")


def _past(row: Row, at: int, roles: str) -> int:
    while at < len(row) and row[at].role in roles:
        at += 1
    return at


def _font(box: Box) -> str:
    """The font of a Latin letter, which is empty for any other box."""
    if box.role != Role.LETTER or box.text.isascii():
        return ""
    plain, variant = split_font(box.text)
    return variant if plain.isascii() else ""


def _end_of_name(row: Row, at: int) -> int:
    """The end of the run of letters in one font that begins here, such as a sans-serif name."""
    font, end = _font(row[at]), at + 1
    while font and end < len(row) and _font(row[end]) == font and not row[end].spaced:
        end += 1
    return end


def with_barred_roots(row: Row) -> Row:
    """Draws the bar of each bare root sign over its operand."""
    boxes: list[Box] = []
    at = 0
    while at < len(row):
        box, at = row[at], at + 1
        if box.role == Role.RADICAL and at < len(row) and (first := row[at]).role in OPERANDS:
            end = at + 1 if first.role == Role.FENCE else _past(row, at + 1, SCRIPTS + Role.POSTFIX)
            inside = first.rows[0] if first.text == "()" else row[at:end]
            index = [(token(digit),) for digit in symbols.ROOT_INDEXES.get(box.text, "")]
            box, at = compound(Role.SCHEMA, "√", inside, *index), end
        boxes.append(box)
    return tuple(boxes)


def _add_script(items: list[str], script: Box, previous: str) -> None:
    second = previous + script.role in (SCRIPTS, PRESCRIPTS)
    if not items or (script.role in PRESCRIPTS and not second):
        items.append("{}")
    elif previous in _SCRIPT_MARKS and not second:
        items[-1] = f"{{{items[-1]}}}"
    base, inside = items[-1].rstrip(), script.rows[0]
    if script.role == Role.SUP and inside and all(box.text == "′" for box in inside):
        written = "'" * len(inside)
    else:
        text = _row(inside, "")
        is_bare = len(text) == 1 and text.isascii()
        written = _SCRIPT_MARKS[script.role] + (text if is_bare else f"{{{text}}}")
    items[-1] = base + written + items[-1][len(base) :]


def _labelled_arrow(boxes: Row) -> str:
    below, above = (
        " ".join(_row(box.rows[0], "") for box in boxes if box.role == role) for role in SCRIPTS
    )
    return _LONG_ARROWS[boxes[0].text] + (below and _option(below)) + f"{{{above}}}"


def _option(latex: str) -> str:
    return f"[{{{latex}}}]" if "]" in latex else f"[{latex}]"


def _text(box: Box, before: Box | None, after: Box | None) -> str:
    """Prints words, with a space on each side where they would touch an operand."""
    left = before is not None and (box.level or before.role in OPERAND_ENDS or " " in box.text)
    left = left and not (box.spaced or (before and before.level and before.spaced))
    right = (
        after is not None and after.role not in _TEXTS and (box.level or after.role in _TOUCHING)
    )
    return words(" " * bool(left) + box.text + " " * bool(right))


def _box(box: Box, padding: str) -> str:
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
        case Role.FUNCTION | Role.LARGE if text[0].isalpha():
            if text in commands.OPERATORS:
                return f"\\{text}"
            if not text.isascii():
                return words(text)
            return rf"\operatorname{'*' * (box.role == Role.LARGE)}{{{text}}}"
        case Role.INFIX if text == APART.text:
            return "" if box.spaced else "\\ "
        case Role.INFIX | Role.SIGN:
            written = _BETWEEN_OPERANDS.get(text) or sign(text)
            if text in ",;":
                return written + " "
            return padding + written + padding if box.level <= symbols.Level.MODULO else written
    return sign(text)


def _schema(box: Box) -> str:
    parts = [to_latex(row) for row in box.rows]
    if box.text == "atop":
        return rf"{{{parts[0]} \atop {parts[1]}}}"
    if box.text == "√" and len(parts) == 2:
        return rf"\sqrt{_option(parts[1])}{{{parts[0]}}}"
    accent = _WIDE_ACCENTS.get(box.text, box.text) if len(box.rows[0]) > 1 else box.text
    return _SCHEMAS.get(box.text, "\\" + accent) + "".join(f"{{{part}}}" for part in parts)


def _fence(box: Box) -> str:
    inside = box.rows[0]
    is_table = box.text in _MATRICES and [inner.role for inner in inside] == [Role.TABLE]
    if is_table and _columns(inside[0]) <= (2 if box.text == "{" else ams.MOST_MATRIX_COLUMNS):
        return _table(inside[0], _MATRICES[box.text])
    opener, closer = map(sign, symbols.sides(box.text))
    if is_tall(inside) and ams.SUBSTITUTES.keys().isdisjoint(box.text):
        opener, closer = rf"\left{opener or '.'}", rf"\right{closer or '.'}"
    return joined([opener, to_latex(inside), closer])


def _columns(table: Box) -> int:
    return max((len(line.rows) for line in table.rows[0]), default=0)


def _table(box: Box, environment: str) -> str:
    lines = r" \\ ".join([_box(line, " ") for line in box.rows[0]])
    lines = re.sub(r"(?<=\\\\ )(?=[\[*])", "{}", lines)  # `\\` would take these for its options.
    if (columns := _columns(box)) > ams.MOST_MATRIX_COLUMNS:
        return rf"\begin{{array}}{{{'c' * columns}}} {lines} \end{{array}}"
    return rf"\begin{{{environment}}} {lines} \end{{{environment}}}"
