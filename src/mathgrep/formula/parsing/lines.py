"""Joins the lines of a formula into one row."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from mathgrep.formula.layout import OPERAND_ENDS, Box, Role, Row
from mathgrep.formula.notation.symbols import SENTENCE_PUNCTUATION, Level
from mathgrep.formula.parsing.tokens import GAP, LINE_BREAK, NEW_LINE, SPACE


def aligned(lines: Iterable[Sequence[Sequence[Box]]]) -> list[Box]:
    """Joins lines of cells, and pairs of columns, into a list, unless an operator links them."""
    boxes: list[Box] = []
    for cells in lines:
        for column in range(0, len(cells), 2):
            part = [box for cell in cells[column : column + 2] for box in cell]
            if boxes and part and not _continues(part, new_line=not column and bool(cells[0])):
                boxes[-2:] = without_punctuation(boxes[-2:])
                if boxes[-1].role in OPERAND_ENDS + Role.BAR:
                    boxes.append(LINE_BREAK)
            boxes += part
    return list(without_punctuation(boxes))


def _continues(part: list[Box], new_line: bool) -> bool:
    if part[0].role == Role.SIGN and new_line:
        return not any(box.level == Level.RELATION for box in part)
    return part[0].role in (Role.INFIX, Role.SIGN, Role.CLOSE)


def without_new_lines(boxes: list[Box]) -> list[Box]:
    """Joins the lines of a row that has forced line breaks, as if they were aligned."""
    runs = groupby(boxes, lambda box: box is NEW_LINE)
    return aligned([unpadded(list(line))] for is_break, line in runs if not is_break)


def unpadded(boxes: Sequence[Box]) -> list[Box]:
    """Drops the spaces from a cell or a line, except those that part two numbers."""
    kept: list[Box] = []
    space = None
    for box in boxes:
        if box is GAP or box is SPACE:
            space = box
            continue
        if space and kept and box.role == kept[-1].role == Role.NUMBER:
            kept.append(space)
        kept.append(box)
        space = None
    return kept


def without_punctuation(row: Sequence[Box]) -> Row:
    """Drops the sentence punctuation from the end of a row."""
    end = len(row)
    while end > 1 and (
        row[end - 1].text in SENTENCE_PUNCTUATION
        or (row[end - 1].text == "?" and row[end - 2].role in OPERAND_ENDS)
    ):
        end -= 1
    return tuple(row[:end])
