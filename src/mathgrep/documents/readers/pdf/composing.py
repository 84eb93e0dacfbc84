"""Joins the glyphs that together print one sign: tall brackets, long arrows, strokes and dots."""

import unicodedata

import numpy as np

from mathgrep.documents.readers.pdf.symbols import Kind, Symbol, kind_of
from mathgrep.documents.readers.pdf.tables import signs
from mathgrep.documents.readers.pdf.tables.encodings import MAPS_FROM, STROKE, UNKNOWN

_STRETCHY = Kind.OPEN, Kind.CLOSE, Kind.BAR
_MAY_BE_CENTRED = frozenset({*_STRETCHY, Kind.LARGE, Kind.RADICAL, Kind.SIGN})
_TALL = 1.15
"""A bracket that is taller than this many ems has been stretched."""
_ONE_ROW = 1.75
"""A bracket that is lower than this many ems holds no fraction and no rows."""
_MOST_SCALED = 2000
_PRIMES = frozenset("′″‴")
_BRACE_TIPS = frozenset("".join(signs.BRACES))
_STACKING = signs.PARTS | {"|", "‖"}
_JOINING = {STROKE, *_BRACE_TIPS, *[pair[0] for pair in signs.JOINED]}


def composed(symbols: list[Symbol]) -> list[Symbol]:
    kept: list[Symbol] = []
    stacks: list[Symbol] = []
    for one in symbols:
        if one.text in _STACKING and (one.font.is_math or one.text != "|") and _stack(stacks, one):
            continue
        if kept and (kept[-1].text in _JOINING or one.text == STROKE) and _join(kept[-1], one):
            continue
        if one.text == "/" and len(kept) > 1 and _join(kept[-2], one):  # It may be drawn late.
            continue
        kept.append(one)
        if one.text in (".", "⋅"):
            _join_dots(kept)
        elif one.text in _BRACE_TIPS:
            _join_brace(kept)
    for stack in stacks:
        if stack.text[0] in signs.PARTS or stack.text in ("||", "‖‖") or len(stack.text) > 2:
            parts = set(stack.text.replace("‖", "║"))
            _become(stack, next(sign for sign, own in signs.TALL_SIGNS.items() if parts >= {*own}))
            stack.centre()
    for one in kept:
        if one.kind in _MAY_BE_CENTRED and _is_centred(one):
            one.centre()
        elif one.text in _PRIMES and one.baseline - one.bottom > 0.3 * one.size:
            # This prime is drawn raised, unlike TeX's, and so is set on the line at full size.
            one.baseline, one.size = one.baseline - 0.4 * one.size, 0.7 * one.size
    if scaled := [one for one in kept if one.font.is_scaled and Kind.LARGE <= one.kind <= Kind.BAR]:
        _fit(scaled[:_MOST_SCALED], kept)
    return kept


def _fit(scaled: list[Symbol], symbols: list[Symbol]) -> None:
    """Gives brackets and operators that were scaled the size of what they stand beside."""
    others = [one for one in symbols if one.kind <= Kind.BINARY]
    rows = [(one.middle, one.axis, one.baseline, one.size) for one in others]
    middle, axis, baseline, size = np.array(rows).reshape(-1, 4).T
    for sign in scaled:
        distance, height = np.abs(middle - sign.middle), sign.bottom - sign.top
        beside = np.flatnonzero(
            (sign.top < axis) & (baseline < sign.bottom) & (distance < 3 * size)
        )
        if not len(beside):
            continue
        other = others[beside[np.lexsort((distance[beside], -size[beside].round()))[0]]]
        if sign.is_centred or other.size < 0.6 * sign.size:
            sign.size = min(other.size, height)
            sign.centre()
            if sign.kind in _STRETCHY and other.size <= height < _ONE_ROW * other.size:
                sign.is_centred, sign.baseline = False, other.baseline


def _is_centred(one: Symbol) -> bool:
    if one.kind in (Kind.LARGE, Kind.RADICAL):
        return True
    if one.kind in _STRETCHY or one.text in "/∖":
        return one.font.encoding == "extension" or one.bottom - one.top > _TALL * one.size
    return False


def _become(symbol: Symbol, text: str) -> None:
    symbol.text, symbol.kind = text, kind_of(text, True, "")


def _stack(stacks: list[Symbol], part: Symbol) -> bool:
    """Adds a part to the stack that it touches and returns True, or else begins a stack."""
    reach = (0.1 if part.text in signs.PARTS else 0) * part.size
    for stack in stacks[:-5:-1]:
        touches = part.top < stack.bottom + reach and part.bottom > stack.top - reach
        is_closed = stack.text[-1] in "⎝⎠⎣⎦⎩⎭" and part.text in "⎛⎞⎡⎤⎧⎫" and part.top > stack.top
        if touches and abs(part.left - stack.left) < 0.08 * part.size and not is_closed:
            stack.text += part.text
            stack.cover(part)
            return True
    stacks.append(part)
    return False


def _join(first: Symbol, second: Symbol) -> bool:
    """Takes the second symbol into the first, if the two overlap to make one sign."""
    if first.text in _BRACE_TIPS:  # Some fonts draw the straight parts of a brace with a glyph.
        return second.text == UNKNOWN and second.font is first.font
    pair = first.text + second.text
    sign = signs.JOINED.get(pair)
    if not (sign or STROKE in (first.text, second.text)):
        return False
    overlap = min(first.right, second.right) - max(first.left, second.left)
    rise = abs(first.baseline - second.baseline) / first.size
    if overlap < (-0.05 if sign in (None, MAPS_FROM, "↦", "⏟", "⏞") else 0.05) * first.size:
        return False
    if rise > (0.45 if sign in ("≅", "⇌") else 0.1) or abs(first.size - second.size) > 1:
        return False
    if sign == "⊨" and first.font.encoding != "symbols":
        return False
    if not sign:
        stroke, struck = (first, second) if first.text == STROKE else (second, first)
        if struck.right < stroke.left + 0.2 * stroke.size and stroke.right > stroke.left + 1:
            return False
        relation = {"|": "∣", "‖": "∥"}.get(struck.text, struck.text)
        sign = unicodedata.normalize("NFC", relation + STROKE)
    _become(first, sign)
    first.cover(second)
    first.baseline = max(first.baseline, second.baseline) - (0.03 * first.size if rise > 0.1 else 0)
    return True


def _join_dots(kept: list[Symbol]) -> None:
    if len(kept) < 3 or not kept[-3].text == kept[-2].text == kept[-1].text:
        return
    first, second, third = kept[-3:]
    across, down = second.left - first.left, second.baseline - first.baseline
    unevenness = abs(third.left - second.left - across) + abs(
        third.baseline - second.baseline - down
    )
    if unevenness > 0.1 * first.size or max(abs(across), abs(down)) > 0.7 * first.size:
        return
    if abs(down) < 0.1 * first.size:
        first.text = "…" if first.text == "." else "⋯"
        first.kind = Kind.SIGN if first.font.is_math else Kind.MARK
    else:
        _become(first, "⋮" if abs(across) < 0.1 * first.size else "⋱")
        first.baseline = max(first.baseline, third.baseline)
    first.cover(third)
    del kept[-2:]


def _join_brace(kept: list[Symbol]) -> None:
    tips = sorted(kept[-4:], key=lambda tip: tip.left)
    if brace := signs.BRACES.get("".join([tip.text for tip in tips])):
        for tip in tips[1:]:
            tips[0].cover(tip)
        tips[0].text = brace
        kept[-4:] = tips[:1]
