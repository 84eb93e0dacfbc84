"""Puts accents, arrows and horizontal braces on the symbols that they mark."""

from mathgrep.documents.readers.pdf.atoms import centred_on, reference_of
from mathgrep.documents.readers.pdf.latex import limit_of, script
from mathgrep.documents.readers.pdf.sheet import ABOVE, BELOW, Rule, Sheet, fit_of, nearest
from mathgrep.documents.readers.pdf.symbols import SCRIPT, Kind, Symbol, box_of, by_left
from mathgrep.documents.readers.pdf.tables import signs

BRACES = {"⏟": ("underbrace", BELOW), "⏞": ("overbrace", ABOVE)}
ARROWS = {"→": "overrightarrow", "⟶": "overrightarrow", "⟵": "overleftarrow"}
_WIDEST_LABEL = 10
"""How far a label may reach beyond each end of its brace, in ems."""


def is_wide(accent: Symbol) -> bool:
    return accent.right - accent.left > 0.52 * accent.size


def read_accent(sheet: Sheet, accent: Symbol) -> None:
    name = signs.ACCENT_NAMES.get(accent.text[0])
    if accent not in sheet or accent.font.is_monospace or not name:
        return
    size, spans = accent.size, is_wide(accent)
    near = sheet.near(accent.left, accent.right, accent.bottom, 2 * size)
    under = [
        one
        for one in near
        if one.kind != Kind.ACCENT
        and -0.5 * size < one.top - accent.bottom < 0.65 * size
        and one.bottom > accent.bottom + 0.1 * size
        and one.size > SCRIPT * size * (0.5 if spans else 0.9)
    ]
    if not under:
        return
    members = [min(under, key=lambda one: abs(one.middle + 0.08 * size - accent.middle))]
    if spans:
        covered = [one for one in near if accent.left < one.middle < accent.right]
        covered = [one for one in covered if one is not accent]
        members = nearest(covered, accent.bottom - 0.2 * size, BELOW) or members
        name = signs.WIDE_ACCENTS.get(name, name)
    elif name != "vec":  # Its ink is not centred, so its place tells nothing.
        members = _with_scripts(sheet, members[0], accent)
    left, _, right, _ = box_of(members)
    whole = sheet.wrap(name, members, accent)
    whole.left, whole.right = left, right
    if len(members) == 1 and members[0].kind in (Kind.RELATION, Kind.BINARY):
        whole.kind = members[0].kind


def _with_scripts(sheet: Sheet, base: Symbol, accent: Symbol) -> list[Symbol]:
    """The base, and its scripts too if the accent is centred over the whole."""
    size, members, right = base.size, [base], base.right
    # An accent over one letter is moved to the right as far as the letter's top leans.
    lean = 0.24 if base.bottom - base.top > 0.6 * size else 0.13
    if base.kind > Kind.VARIABLE or accent.middle < base.middle + lean * size:
        return members
    for one in sorted(sheet.near(right, right + 3 * size, base.axis, 0.7 * size), key=by_left):
        is_script = one.size < SCRIPT * size and one.kind is not Kind.ACCENT
        if is_script and base.middle < one.left < right + 0.15 * size:
            members.append(one)
            right = max(right, one.right)
    is_whole = -0.04 * size < accent.middle - (base.left + right) / 2 < 0.12 * size
    return members if is_whole else [base]


def read_arrow(sheet: Sheet, arrow: Symbol) -> None:
    if arrow not in sheet:
        return
    near = sheet.within(arrow.left, arrow.right, arrow.bottom, 2 * arrow.size)
    members = nearest(near, arrow.bottom, BELOW)
    fit = fit_of(members, Rule(arrow.left, arrow.right, arrow.bottom))
    if fit and fit.gap < 0.2 and reference_of(members).size > SCRIPT * arrow.size:
        sheet.wrap(ARROWS[arrow.text], members, arrow)


def read_brace(sheet: Sheet, brace: Symbol) -> None:
    if brace not in sheet:
        return
    command, side = BRACES[brace.text]
    y = (brace.top + brace.bottom) / 2
    near = [one for one in sheet.near(brace.left, brace.right, y) if one is not brace]
    if members := nearest([o for o in near if brace.left < o.middle < brace.right], y, -side):
        label = _label(sheet, brace, side)
        whole = sheet.wrap(command, members, brace)
        whole.text = brace.text
        if label:
            whole.latex += script("_" if side == BELOW else "^", limit_of(label))
            for one in label:
                whole.cover(one)
            sheet.replace([whole, *label], whole)


def _label(sheet: Sheet, brace: Symbol, side: int) -> list[Symbol]:
    """The small print at a brace's tip. Among lines of text, it may be nearer to the next line."""
    size, tip = brace.size, brace.bottom if side == BELOW else brace.top
    near = sheet.near(brace.left - _WIDEST_LABEL * size, brace.right + _WIDEST_LABEL * size, tip)
    small = [
        one
        for one in near
        if one is not brace
        and (one.size < SCRIPT * size or one.is_centred)
        and one.text not in BRACES
    ]
    at_tip = [one for one in small if brace.left < one.right and one.left < brace.right]
    if not (at_tip := nearest(at_tip, tip, side)):
        return []
    _, top, _, bottom = box_of(at_tip)
    if max(top - tip, tip - bottom) > 0.6 * size:
        return []
    level = [one for one in small if top <= (one.top + one.bottom) / 2 <= bottom]
    return centred_on(sorted(level, key=by_left), brace)
