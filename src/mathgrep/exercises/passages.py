"""Writes a document's passages as the rows of a list, with its formulas between delimiters."""

import re
from collections.abc import Iterator

from mathgrep.display.markdown import latex_of
from mathgrep.documents.document import CELL_BREAK, LINE_BREAK, Document, Math, Passage
from mathgrep.documents.readers import typography
from mathgrep.documents.readers.typography import LEVEL, LOWERED, RAISED
from mathgrep.exercises.items import Row
from mathgrep.formula.parsing.mathml import text_of as shown_text

_BLANK = "_____"
_MARKS = str.maketrans(
    {
        typography.NEW_LINE: LINE_BREAK,
        typography.TAB: CELL_BREAK,
        typography.RULE: _BLANK,
        typography.PICTURE: "[picture]",
        **dict.fromkeys([RAISED, LOWERED, LEVEL]),
    }
)
_SCRIPT = re.compile(f"([{RAISED}{LOWERED}])((?:[^{RAISED}{LOWERED}{LEVEL}]|{LEVEL}\\1)*+){LEVEL}")
"""Matches a script, which a word processor may have cut into several runs."""
_FRACTION = re.compile(f"{RAISED}(\\w+){LEVEL}[/⁄]{LOWERED}(\\w+){LEVEL}")
_ORDINAL = re.compile("st|nd|rd|th|er|ère|ème")
_DIGITS = {RAISED: "⁰¹²³⁴⁵⁶⁷⁸⁹", LOWERED: "₀₁₂₃₄₅₆₇₈₉"}
_ONE_SIGN_POWER = re.compile(r"\^(\d(?=\d)|[-(])")
_SWALLOWED_LABEL = re.compile(r"(?:\d{1,3}|[a-z]|\(?\\mathrm\{(?:[a-z]|[ivx]+)\})\)")
_SIGN = r"(?:[-+=]|\\times|\\div)"
_GAP_IN_PRINT = re.compile(rf"{_SIGN}\$(?= \${_SIGN})|=\$$|[a-z](?= \.$)")
"""Matches what stands before a blank in a PDF, whose ruled lines are no text."""


def rows_of_document(document: Document) -> Iterator[Row]:
    """A solution is left out, but a space to write one in is not."""
    was_in_item = False
    for passage in document.passages:
        text, item = text_of(passage), passage.item
        if passage.kind == "solution" and not text.endswith(("__", "..")):
            continue
        for at, line in enumerate(_lines(passage, f"{item.marker if item else ''} {text}")):
            indent = " " * (2 * item.depth - 2 * bool(item.marker and not at)) if item else ""
            yield Row(indent + line, passage.kind == "heading", was_in_item and not item)
            was_in_item = bool(item)


def _lines(passage: Passage, text: str) -> Iterator[str]:
    """In a table whose cells have several lines, each cell's lines stay together."""
    if passage.kind == "table":
        cells = [cell.strip() for cell in text.split(CELL_BREAK)]
        text = (LINE_BREAK if LINE_BREAK in "".join(cells) else CELL_BREAK).join(cells)
    return filter(None, map(str.strip, text.split(LINE_BREAK)))


def text_of(passage: Passage) -> str:
    """The passage on as many lines as it has displays and parts."""
    has_dollars = any(isinstance(part, str) and "$" in part for part in passage.parts)
    text, last = list[str](), None
    for part in passage.parts:
        if isinstance(part, str):
            text.append(part)
            last = last if part == " " else None
        else:
            if last:
                text[-1] = LINE_BREAK if last.display and part.display else " "
            text += _delimited(part, has_dollars), ""
            last = part
    if any(span.target == "figure" for span in passage.spans if span.role == "omitted"):
        text.append(f" {typography.PICTURE}")
    written = without_marks("".join(text)).strip()
    return _GAP_IN_PRINT.sub(rf"\g<0> {_BLANK}", written) if passage.page else written


def without_marks(text: str) -> str:
    """Writes the marks of typography as a teacher would type them."""
    text = re.sub(f"{typography.RULE}+", typography.RULE, _FRACTION.sub(r" \1/\2", text))
    return _SCRIPT.sub(_script, text).translate(_MARKS)


def _script(found: re.Match[str]) -> str:
    place, text = found[1], found[2].replace(LEVEL + found[1], "").strip()
    after = " " * found[2].endswith(" ")
    if not text or (place == RAISED and _ORDINAL.fullmatch(text)):
        return found[2]
    if text.isascii() and text.isdecimal():
        return "".join(_DIGITS[place][int(digit)] for digit in text) + after
    return f"{'^' if place == RAISED else '_'}({text}){after}"


def _delimited(math: Math, has_dollars: bool) -> str:
    """The formula between delimiters, with any label or punctuation that it had swallowed outside.

    In a document, `x^23` means what it does in TeX, so it gets the braces that say so.
    """
    latex = _ONE_SIGN_POWER.sub(r"^{\1}", latex_of(math))
    label = _SWALLOWED_LABEL.match(latex) if math.page else None
    before = label[0].replace(r"\mathrm{", "").replace("}", "") + " " if label else ""
    latex = latex[label.end() :].strip() if label else latex
    end = (shown_text(math.source) if math.notation == "mathml" else math.source).rstrip()[-1:]
    stop = end if end in ".,;" and not (latex.endswith(end) or math.display) else ""
    return before + (latex and (rf"\({latex}\)" if has_dollars else f"${latex}$")) + stop
