"""Reads a horizontal rule as the bar of a fraction or a root, or as a line over or under."""

from itertools import pairwise

from mathgrep.documents.readers.pdf.atoms import reference_of
from mathgrep.documents.readers.pdf.latex import latex_of
from mathgrep.documents.readers.pdf.marks import BRACES
from mathgrep.documents.readers.pdf.sheet import ABOVE, BELOW, Rule, Sheet, fit_of, nearest
from mathgrep.documents.readers.pdf.symbols import (
    AXIS,
    Kind,
    Symbol,
    box_of,
    by_left,
    compound,
)

_MARGIN = 0.07
"""The room on either side of a fraction, in ems, which is no space between words."""


def read_rule(sheet: Sheet, rule: Rule) -> None:
    near = sheet.within(rule.left, rule.right, rule.y)
    near = [one for one in near if one.text not in BRACES or one.kind is Kind.COMPOUND]
    for one in sheet.near(rule.left - 2, rule.left + 1, rule.y):
        is_joined = abs(one.top - rule.y) < 0.2 * one.size and one.left < rule.left
        if one.kind == Kind.RADICAL and is_joined:
            return _read_root(sheet, one, rule, near)
    above, below = nearest(near, rule.y, ABOVE), nearest(near, rule.y, BELOW)
    over, under = fit_of(above, rule), fit_of(below, rule)
    is_bar = over and under and (over.fills or under.fills) and max(over.gap, under.gap) < 0.95
    if is_bar and _divides(sheet, rule, above, below):
        size = max(one.size for one in above + below)
        latex = f"\\frac{{{latex_of(above)}}}{{{latex_of(below)}}}"
        whole = compound(latex, above + below, rule.y + AXIS * size, size)
        whole.left, whole.right = rule.left - _MARGIN * size, rule.right + _MARGIN * size
        whole.is_centred = True
        sheet.replace(above + below, whole)
    elif under and under.fills and under.gap < 0.35 and (_has_math(below) or _is_short(below)):
        sheet.wrap("overline", below).top = rule.y
    elif over and over.fills and over.gap < 0.35 and _is_in_a_formula(sheet, above, rule):
        sheet.wrap("underline", above).bottom = rule.y
    elif not _read_underscore(sheet, rule):
        sheet.unused.append(rule)
    return None


def _divides(sheet: Sheet, rule: Rule, above: list[Symbol], below: list[Symbol]) -> bool:
    """Whether a rule is a fraction's bar, unlike one under a word or between a table's rows."""
    size = max([one.size for one in above])
    near = sheet.near(rule.left - 1.5 * size, rule.right + 1.5 * size, rule.y, 1.5 * size)
    beside = [one for one in near if not rule.left < one.middle < rule.right]
    if any(_goes_on(sheet, side, beside, rule.y) for side in (above, below)):
        return False
    if all(one.kind == Kind.NUMBER for one in above + below) and len(above + below) == 2:
        return True
    if _has_math(above) and _has_math(below) and rule.right - rule.left < 5 * size:
        return True
    if any(abs(one.axis - rule.y) < 0.12 * one.size for one in beside):
        return True
    gaps = [b.left - a.right for a, b in pairwise(sorted(above, key=by_left))]
    is_clear = rule.y - max([one.baseline for one in above]) > 0.18 * size
    has_math = _has_math(above + below)
    return has_math and max(gaps, default=0) < 0.7 * size and (is_clear or _has_math(above))


def _goes_on(sheet: Sheet, side: list[Symbol], beside: list[Symbol], y: float) -> bool:
    """Whether what stands at a rule is a part of another line, as over an overline."""
    own, (left, _, right, _) = reference_of(side), box_of(side)
    return any(
        abs(one.baseline - own.baseline) + abs(one.size - own.size) < 0.02 * own.size
        and max(one.left - right, left - one.right) < 0.6 * own.size
        and not any(abs(o.y - y) < 1 and o.left < one.middle < o.right for o in sheet.rules)
        for one in beside
    )


def _read_underscore(sheet: Sheet, rule: Rule) -> bool:
    """TeX's older fonts have no underscore, so a short rule on the baseline stands for one."""
    for one in sheet.near(rule.left - 2, rule.left + 0.3, rule.y, 10):
        is_short = rule.right - rule.left < 0.6 * one.size
        if is_short and one.kind <= Kind.NUMBER and abs(one.baseline - rule.y) < 0.1 * one.size:
            if one.kind != Kind.WORD or one.latex:
                one.latex = latex_of([one]) + r"\_"
            one.text, one.right = one.text + "_", rule.right
            return True
    return False


def _read_root(sheet: Sheet, sign: Symbol, rule: Rule, near: list[Symbol]) -> None:
    members = [
        one
        for one in near
        if one is not sign
        and rule.left < one.middle < rule.right
        and rule.y < (one.top + one.bottom) / 2 < sign.bottom + 0.1 * sign.size
    ]
    if not members:
        return
    reference, height = reference_of(members), sign.bottom - sign.top
    index = [
        one
        for one in sheet.near(sign.left - 2 * sign.size, sign.right, sign.top, height)
        if one.size < 0.8 * sign.size
        and one.right < sign.right
        and one not in members
        and sign.top - 0.1 * sign.size < one.baseline < sign.bottom - 0.3 * height
    ]
    index.sort(key=lambda one: -one.right)
    edge = sign.left + 0.3 * sign.size
    for count, one in enumerate(index):
        if one.right < edge:
            del index[count:]
            break
        edge = one.left - 0.1 * sign.size
    command = f"sqrt[{latex_of(index)}]" if index else "sqrt"
    whole = sheet.wrap(command, members, sign, *index)
    whole.right, whole.baseline = rule.right, reference.baseline


def _is_in_a_formula(sheet: Sheet, above: list[Symbol], rule: Rule) -> bool:
    """Whether what is underlined is mathematics, or one name that mathematics touches."""
    following = sheet.near(rule.right, rule.right + 1, rule.y, above[0].size)
    return _has_math(above) or (len(above) == 1 and _has_math(following))


def _has_math(members: list[Symbol]) -> bool:
    return any(
        one.font.is_math or one.is_variable or one.kind in (Kind.VARIABLE, Kind.COMPOUND)
        for one in members
    )


def _is_short(members: list[Symbol]) -> bool:
    return sum([len(one.text) for one in members]) <= 3
