"""Puts together what a bar, an accent or a brace governs: fractions, roots and marked symbols.

The narrowest is taken first, so that whatever it holds has been put together already.
"""

from collections.abc import Callable
from functools import partial

from mathgrep.documents.readers.pdf.bars import read_rule
from mathgrep.documents.readers.pdf.marks import (
    ARROWS,
    BRACES,
    is_wide,
    read_accent,
    read_arrow,
    read_brace,
)
from mathgrep.documents.readers.pdf.sheet import Rule, Sheet
from mathgrep.documents.readers.pdf.symbols import Kind, Symbol

_MARKS = {*BRACES, *ARROWS}


def with_structures(symbols: list[Symbol], rules: list[Rule]) -> tuple[list[Symbol], list[Rule]]:
    """Returns the symbols with compounds in place of their members, and the unused rules."""
    accent = Kind.ACCENT
    marks = [one for one in symbols if one.kind is accent or one.text in _MARKS]
    if not (symbols and (marks or rules)):
        return symbols, rules
    sheet = Sheet(symbols, rules)
    braces = [mark for mark in marks if mark.text in BRACES]
    tasks: list[tuple[float, float, Callable[[], None]]] = [
        (round(rule.right - rule.left), -rule.y, partial(read_rule, sheet, rule))
        for rule in rules
        if not any(_is_part_of(rule, brace) for brace in braces)
    ]
    for mark in marks:
        if mark.text in BRACES:
            tasks.append((mark.right - mark.left + 3, 0, partial(read_brace, sheet, mark)))
        elif mark.text in ARROWS:
            tasks.append((mark.right - mark.left, 0, partial(read_arrow, sheet, mark)))
        else:
            width = mark.right - mark.left
            tasks.append((width * is_wide(mark), -mark.bottom, partial(read_accent, sheet, mark)))
    for _, _, task in sorted(tasks, key=lambda task: task[:2]):
        task()
    return [one for one in sheet.symbols if one], sheet.unused


def _is_part_of(rule: Rule, brace: Symbol) -> bool:
    return brace.left < rule.left < brace.right and brace.top - 1 < rule.y < brace.bottom + 1
