"""Converts Office Math (OMML, ECMA-376 part 1, 22.1) to LaTeX. Symbols stay Unicode characters."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby

from lxml import etree

from mathgrep.documents.document import Math
from mathgrep.documents.readers.escaping import math_latex, with_primes
from mathgrep.documents.readers.markup import Element, name_of
from mathgrep.documents.readers.word import omml_tables as tables
from mathgrep.documents.readers.word.characters import LINE_BREAK
from mathgrep.documents.readers.word.elements import child_of, is_on, value_of
from mathgrep.documents.readers.word.runs import (
    COLUMN,
    NAME,
    characters_in,
    font_of,
    in_font,
    symbols,
)
from mathgrep.documents.readers.word.typed import SCRIPT_MARKS, number_in, numbered, with_scripts

MAX_DEPTH = 100
"""How deeply elements may nest, at two per structure. A deeper equation keeps only its text."""

_IS_TOO_DEEP = etree.XPath(f"boolean(.{'/*' * MAX_DEPTH}/*)")
_FUNCTION = re.compile(r"^(\{?)\\mathrm(?=\{)")
_EQUATION_NUMBER = re.compile(
    r"\\#\s*+(?:(?:\\left)?[(\[][^#]{0,60}[)\]]|[\d.\s]{0,20}|\\text\{[^{}]{0,60}\})\s*+$"
)
"""Matches the `#` and number that may end a row of an equation array, but not the set size `#A`."""


def equations_in(math: Element, *, display: bool) -> list[Math]:
    """Returns the formula of an `oMath`, or one for each row of an alignment."""
    return [
        Math(with_primes(latex.replace(COLUMN, r"\&")), display=display, number=number)
        for line, number in _lines(math)
        if (latex := line.strip())
    ]


def _lines(math: Element) -> Iterable[tuple[str, str | None]]:
    """Yields the LaTeX and the number of each line."""
    if _IS_TOO_DEEP(math):
        return [numbered(with_scripts(symbols(characters_in(math).replace(LINE_BREAK, " "))))]
    match [child for child in math if name_of(child) in _STRUCTURES or name_of(child) == "r"]:
        case [array] if name_of(array) == "eqArr":
            return _array_rows(array)
        case [matrix] if name_of(matrix) == "m" and _justifications(matrix) == ["right", "left"]:
            return map(numbered, _matrix_rows(matrix))
    return map(numbered, _broken_row(math))


def _environment(name: str, rows: Iterable[str]) -> str:
    # A bracket right after a line break would be taken for the break's optional argument.
    body = r" \\ ".join("{}" + row if row.startswith("[") else row for row in rows)
    return rf"\begin{{{name}}} {body} \end{{{name}}}"


def _row(element: Element) -> str:
    return " ".join(_broken_row(element))


def _broken_row(element: Element) -> list[str]:
    """Converts each line of a row.

    Runs in one font are joined first, as Word may split them within a name.
    """
    latex = "".join(
        LINE_BREAK.join(
            in_font(line, font) for line in "".join(text for _, text in items).split(LINE_BREAK)
        )
        for font, items in groupby(_items(element), key=lambda item: item[0])
    )
    return [with_scripts(line) for line in latex.split(LINE_BREAK)]


def _items(element: Element) -> Iterator[tuple[str | None, str]]:
    """Yields (font, characters) for each run, and (None, LaTeX) for each structure."""
    for child in element:
        name = name_of(child)
        if name == "r":
            characters = characters_in(child)
            if characters in SCRIPT_MARKS and is_on(child, "rPr", "lit"):
                yield None, math_latex(characters)
            else:
                yield font_of(child), characters
        elif name == "br":  # In PowerPoint, a line break stands between runs.
            yield None, LINE_BREAK
        elif name in _STRUCTURES:
            yield None, _STRUCTURES[name](child)
        # Of a box, tracked insertion or link, only the content is read.
        elif not name.endswith("Pr"):
            yield from _items(child)


def _argument(element: Element, name: str = "e") -> str:
    argument = child_of(element, name)
    return "" if argument is None else _row(argument)


def _arguments(element: Element) -> list[str]:
    return [_row(argument) for argument in element.iterchildren("{*}e")]


def _setting(element: Element, name: str, default: str = "") -> str:
    value = value_of(element, f"{name_of(element)}Pr", name)
    return default if value is None else value


def _shown(element: Element, name: str) -> str:
    """Returns an argument, or "" if the structure's properties hide it."""
    is_hidden = is_on(element, f"{name_of(element)}Pr", f"{name}Hide")
    return "" if is_hidden else _argument(element, name)


def _scripts(element: Element) -> str:
    scripts = ("_", _shown(element, "sub")), ("^", _shown(element, "sup"))
    return "".join(f"{sign}{{{script}}}" for sign, script in scripts if script.strip())


def _base(element: Element) -> str:
    base = _argument(element)
    return base if len(base) == 1 and base.isalnum() else f"{{{base}}}"


def _fraction(element: Element) -> str:
    above, below = _argument(element, "num"), _argument(element, "den")
    if _setting(element, "type") == "noBar":
        return rf"{{{above} \atop {below}}}"
    return rf"\frac{{{above}}}{{{below}}}"


def _radical(element: Element) -> str:
    degree = _shown(element, "deg").strip()
    index = f"[{{{degree}}}]" if "]" in degree else f"[{degree}]" if degree else ""
    return rf"\sqrt{index}{{{_argument(element)}}}"


def _large_operator(element: Element) -> str:
    operator = _setting(element, "chr", "∫")
    name = tables.LARGE_OPERATORS.get(operator)
    command = f"\\{name}" if name else symbols(operator)
    return f"{command}{_scripts(element)} {_argument(element)}"


def _function(element: Element) -> str:
    name = _argument(element, "fName")
    name = rf"\mathrm{{{name}}}" if NAME.fullmatch(name) else name
    return _FUNCTION.sub(r"\1\\operatorname", name) + f" {_argument(element)}"


def _delimited(element: Element) -> str:
    left, right = _setting(element, "begChr", "("), _setting(element, "endChr", ")")
    content = symbols(_setting(element, "sepChr", "|")[:1]).join(_arguments(element))
    if left in tables.DELIMITERS and right in tables.DELIMITERS:
        return rf"\left{tables.DELIMITERS[left]}{content}\right{tables.DELIMITERS[right]}"
    return symbols(left) + content + symbols(right)


def _marked(element: Element, mark: str, is_above: bool) -> str:
    command = (tables.MARKS_ABOVE if is_above else tables.MARKS_BELOW).get(mark)
    if command:
        return f"\\{command}{{{_argument(element)}}}"
    return _stacked(_argument(element), symbols(mark), is_above)


def _stacked(base: str, script: str, is_above: bool) -> str:
    return f"\\{'overset' if is_above else 'underset'}{{{script}}}{{{base}}}"


def _grouped(element: Element) -> str:
    mark, is_above = _setting(element, "chr", "⏟"), _setting(element, "pos") == "top"
    # An arrow that sits on the baseline is the base, and the argument is its label.
    if mark in tables.ARROWS and is_above == (_setting(element, "vertJc") == "top"):
        return _stacked(mark, _argument(element), not is_above)
    return _marked(element, mark, is_above)


def _limit(element: Element) -> str:
    return _stacked(_argument(element), _argument(element, "lim"), name_of(element) == "limUpp")


def _phantom(element: Element) -> str:
    is_hidden = _setting(element, "show") and not is_on(element, "phantPr", "show")
    return "" if is_hidden else _argument(element)


def _matrix_rows(matrix: Element) -> list[str]:
    return [" & ".join(_arguments(row)) for row in matrix.iterchildren("{*}mr")]


def _justifications(matrix: Element) -> list[str | None]:
    return [value_of(column, "mcPr", "mcJc") for column in matrix.iterfind("{*}mPr/{*}mcs/{*}mc")]


def _array_rows(array: Element) -> Iterator[tuple[str, str | None]]:
    for row in _arguments(array):
        margin = _EQUATION_NUMBER.search(row)
        latex, number = numbered(row[: margin.start()] if margin else row)
        if latex := latex.replace(COLUMN, "&").strip():
            yield latex, number_in(margin[0]) if margin else number


def _array(array: Element) -> str:
    """Converts an equation array to an alignment if it has `&` and no brackets, else a table."""
    rows = [row for row, _ in _array_rows(array)]
    holder = next((name for name in map(name_of, array.iterancestors()) if name != "e"), "")
    is_aligned = holder != "d" and any("&" in row for row in rows)
    return _environment("aligned" if is_aligned else "matrix", rows)


_STRUCTURES: dict[str, Callable[[Element], str]] = {
    "acc": lambda element: _marked(element, _setting(element, "chr") or "\u0302", is_above=True),
    "bar": lambda element: _marked(element, "¯", _setting(element, "pos") == "top"),
    "borderBox": lambda element: rf"\boxed{{{_argument(element)}}}",
    "d": _delimited,
    "eqArr": _array,
    "f": _fraction,
    "func": _function,
    "groupChr": _grouped,
    "limLow": _limit,
    "limUpp": _limit,
    "m": lambda element: _environment("matrix", _matrix_rows(element)),
    "nary": _large_operator,
    "phant": _phantom,
    "rad": _radical,
    "sPre": lambda element: f"{{}}{_scripts(element)}{_argument(element)}",
    **dict.fromkeys(
        ("sSub", "sSup", "sSubSup"), lambda element: _base(element) + _scripts(element)
    ),
}
