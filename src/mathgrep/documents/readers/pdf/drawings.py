"""Finds the rules among a page's drawings."""

from mathgrep.documents.readers.pdf.glyphs import Floats
from mathgrep.documents.readers.pdf.structures import Rule

_THICKEST_RULE = 2.2
_MOST_RULES = 2000
"""A page with more rules than this is a drawing, and its rules are no fraction bars."""


def rules_in(drawings: Floats) -> list[Rule]:
    left, top, right, bottom = drawings.T
    is_rule = (bottom - top < _THICKEST_RULE) & (right - left > 1.5 * (bottom - top) + 0.5)
    if is_rule.sum() > _MOST_RULES:
        return []
    columns = left[is_rule], right[is_rule], (top + bottom)[is_rule] / 2
    return sorted(set(map(Rule, *[column.tolist() for column in columns])))
