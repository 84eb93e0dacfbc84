"""Plain text: paragraphs of words, with formulas between delimiters."""

import re

from mathgrep.document import Math, Passage
from mathgrep.readers.delimiters import formulas_in

_BLANK_LINES = re.compile(r"\n\s*\n")


def passages_of(text: str, *, lines: bool = True) -> tuple[Passage, ...]:
    """Cut a text into passages. Without `lines`, nothing is given a line number."""
    passages: list[Passage] = []
    parts: list[str | Math] = []
    line = first_line = 1
    counted = position = 0

    def line_at(offset: int) -> int:
        nonlocal line, counted
        line, counted = line + text.count("\n", counted, offset), offset
        return line

    def end_passage() -> None:
        if any(isinstance(part, Math) or part.strip() for part in parts):
            passages.append(Passage(tuple(parts), first_line if lines else None))
        parts.clear()

    for span in [*formulas_in(text), None]:
        end = span.start if span else len(text)
        for gap in _BLANK_LINES.finditer(text, position, end):
            parts += filter(None, [text[position : gap.start()]])
            end_passage()
            position = gap.end()
            first_line = line_at(position)
        parts += filter(None, [text[position:end]])
        if span:
            parts.append(Math(span.source, span.notation, line_at(end) if lines else None))
            position = span.end
    end_passage()
    return tuple(passages)
