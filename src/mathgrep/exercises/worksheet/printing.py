"""Prints the formulas and words of a worksheet, as MathML and as LaTeX in which text stays text."""

import re
import unicodedata
from functools import lru_cache

from markupsafe import Markup
from msgspec.structs import replace

from mathgrep.display import typesetting
from mathgrep.exercises.worksheet.stacking import stacked
from mathgrep.exercises.worksheet.wording import BLANK, GAP
from mathgrep.exercises.worksheet.wrapping import NOTHING, stretches, width
from mathgrep.formula import Box, Formula, Role, Row, parse, to_latex
from mathgrep.formula.notation import ams
from mathgrep.formula.parsing.latex import portable
from mathgrep.formula.parsing.tokens import APART
from mathgrep.formula.printing.signs import sign

_DRAWN = re.compile(r"\\(?:boxed|hline|phantom|begin\{(?:array|aligned)\})")
"""Matches what a layout drops and an exercise may need, such as a box or a matrix's rule."""
_UNSAFE = re.compile(
    r"""
    \$ | \\limits | (?<!\\)[_^]\s*+(?![{a-zA-Z0-9])
    | \\(?:boxed|phantom|sqrt|[dt]?frac|[dt]?binom|hat|bar|vec|over\w++|under\w++)\s*+(?![{\[0-9])
    | \\(?:text[a-z]*+|[fhm]box)\s*+(?!\{[a-zA-Z0-9 .,]*\})
    """,
    re.VERBOSE,
)
"""Matches what TeX may read otherwise than the parser does."""
_TALL = re.compile(r"\\(?:frac|binom|sum|prod|i*nt|lim)(?![a-z])")
_SURE_TO_FIT = 30
"""A stretch of so many signs fits a line of paper, however wide they are."""
_PLAIN = re.compile(r"[^\\~]|[a-zA-Z0-9.,]+|[^ -~]+")
_COMMAND = re.compile(r"\\([a-zA-Z]+)|\\.")
_COMMA_IN_NUMBER = re.compile(r"(?<=\d)\{,\}(?=\d)")
_SPACE_IN_NUMBER = re.compile(r"(?<=\d)\\, ?(?=\d{3}(?!\d))")
_THIN = "\N{NARROW NO-BREAK SPACE}"
_COMMA, _SPACE = "‡", "†"
_SEPARATORS = {_COMMA: ",", _SPACE: _THIN}
"""The signs that stand for a comma and a space within a number, while the formula is parsed."""
_PUNCTUATION = re.compile(r"(?<!\\)(?<!\\right)[.,;?]\Z")
_ESCAPES = {
    **{one: "\\" + one for one in "{}%#&$_"},
    **{one: one + "{}" for one in "-,'"},  # Two of these in a row would become another sign.
    **{one: f"{{{one}}}" for one in "[]"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "`": r"\textasciigrave{}",
}
_SPECIAL = re.compile(r"_{3,}|[-,'](?=[-,'])|[{}%#&$_\[\]\\^~<>`]|[^ -~]")


@lru_cache(4096)
def mathml_of(source: str) -> list[Markup]:
    """A `<math>` element for each stretch of the formula."""
    formula = parse(source)
    if _is_drawn(formula):
        return [typesetting.as_written(formula)]
    return [typesetting.mathml(row) for row in _stretches(formula)]


def latex_of(source: str) -> str:
    """The formula between dollars. It is printed anew, so that none of a user's commands is run."""
    formula = parse(source)
    if _is_drawn(formula):
        parts = [_fitted(formula.latex, formula.layout)]
    else:
        # TeX keeps the space after a stretch's last sign by itself.
        rows = (row[:-1] if row[-1:] == (NOTHING,) else row for row in _stretches(formula))
        parts = [_fitted(to_latex(_as_text(row)), row) for row in rows]
    latex = "\\allowbreak\n  ".join(parts)
    style = r"\displaystyle " if _TALL.search(latex) else ""
    return f"${style}{latex}$" if latex else ""


def _fitted(latex: str, row: Row) -> str:
    return rf"\fit{{{latex}}}" if width(row) > _SURE_TO_FIT else latex


def escaped(words: str) -> str:
    """LaTeX that prints these words as they are."""
    return _SPECIAL.sub(lambda found: _escape(found[0]), unicodedata.normalize("NFC", words))


def _escape(text: str) -> str:
    if len(text) > 1:
        return r"\blank{}"
    if text in _ESCAPES:
        return _ESCAPES[text]
    if text.isspace() or not text.isprintable():
        return r"\quad{}" if text == GAP else " " * text.isspace()
    form, plain = unicodedata.decomposition(text), unicodedata.normalize("NFKC", text)
    if form.startswith(("<super>", "<sub>")) and text not in "¹²³":
        return rf"\text{'super' if 'super' in form else 'sub'}script{{{escaped(plain)}}}"
    if form.startswith("<circle>"):
        return f"({escaped(plain)})"
    is_sign = unicodedata.category(text) == "Sm" or "GREEK" in unicodedata.name(text, "")
    command = "\\surd" if text == "√" else sign(text)
    return rf"\ensuremath{{{command}}}" if is_sign and command.isascii() else text


def _is_drawn(formula: Formula) -> bool:
    """Whether the source is printed, which needs it to have only commands that draw."""
    source = formula.source
    if not _DRAWN.search(source) or _UNSAFE.search(source) or not formula.parsed:
        return False
    return {*_COMMAND.findall(source)} - {""} <= ams.COMMANDS and bool(
        portable(source, is_sound=False)
    )


def _stretches(formula: Formula) -> list[Row]:
    """The parser drops a number's separators and the punctuation at the end. Both are kept."""
    source = _SPACE_IN_NUMBER.sub(_SPACE, _COMMA_IN_NUMBER.sub(_COMMA, formula.source))
    layout = formula.layout if source == formula.source else _separated(parse(source).layout)
    row, ending = stacked(layout), _PUNCTUATION.search(formula.source.rstrip())
    if ending and row and row[-1].text != ending[0]:
        row += (Box(Role.SYMBOL, Role.SYMBOL, ending[0]),)
    return stretches(row)


def _separated(row: Row) -> Row:
    boxes: list[Box] = []
    for given in row:
        box = replace(given, rows=tuple(map(_separated, given.rows)))
        if box.text in _SEPARATORS:
            box = Box(Role.NUMBER, Role.NUMBER, _SEPARATORS[box.text])
        if boxes and boxes[-1].role == box.role == Role.NUMBER:
            boxes[-1] = replace(boxes[-1], text=boxes[-1].text + box.text)
        else:
            boxes.append(box)
    return tuple(boxes)


def _as_text(row: Row) -> Row:
    return tuple(map(_box_as_text, row))


def _box_as_text(box: Box) -> Box:
    """Escapes the words of a formula, and makes words of whatever TeX would take for markup."""
    text = box.text
    if box.rows or box.role in Role.TABLE + Role.CELLS:
        return replace(box, rows=tuple(map(_as_text, box.rows)))
    if text in ("", "?") or box.role == Role.NUMBER:
        # Braces make an operand of nothing, and take the space away from punctuation.
        return replace(box, text=re.sub(r"[,?]|\A\Z", r"{\g<0>}", text).replace(_THIN, r"\,"))
    if box.role in Role.WORD + Role.CONNECTIVE:
        return replace(box, text=escaped(text))
    if text == BLANK:
        return replace(box, text=r"\blank{}")
    if _PLAIN.fullmatch(text) and (box.text == APART.text or sign(text).isascii()):
        return box
    return Box(Role.WORD, Role.WORD, escaped(text), spaced=box.spaced)
