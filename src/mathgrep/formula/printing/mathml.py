"""Prints a layout as MathML Core. Only escaped text from the source reaches the output."""

from html import escape
from itertools import groupby

from mathgrep.formula.layout import OPERAND_ENDS, PRESCRIPTS, SCRIPTS, Box, Role, Row, is_tall
from mathgrep.formula.notation import symbols
from mathgrep.formula.notation.symbols import Level

_NAMESPACE = "http://www.w3.org/1998/Math/MathML"
_THIN = "0.1667em"
_QUAD = '<mspace width="1em"/>'
_STRETCHY_HAT = "\N{COMBINING CIRCUMFLEX ACCENT}"
_NOTHING = "<mrow></mrow>"
_ALL_SCRIPTS = SCRIPTS + PRESCRIPTS
_SIDE_SCRIPTS = {(True, False): "msub", (False, True): "msup", (True, True): "msubsup"}
_LIMITS = {(True, False): "munder", (False, True): "mover", (True, True): "munderover"}
_OPERATOR_ATTRIBUTES = {
    "|": 'stretchy="false"',
    "‖": 'stretchy="false"',
    "/": 'stretchy="false" lspace="0" rspace="0"',
}


def to_mathml(row: Row) -> str:
    """The `<math>` element of a layout, or of any part of one."""
    return f'<math xmlns="{_NAMESPACE}">{"".join(_items(row))}</math>'


def _element(name: str, *children: str, attributes: str = "") -> str:
    return f"<{name}{attributes and ' '}{attributes}>{''.join(children)}</{name}>"


def _row(row: Row) -> str:
    items = _items(row)
    return items[0] if len(items) == 1 else _element("mrow", *items)


def _items(row: Row) -> list[str]:
    """Returns one element for each base with its scripts, and one for each highlighted run."""
    items: list[str] = []
    marked: set[int] = set()
    before: Box | None = None
    at = 0
    while at < len(row):
        box = row[at]
        at += 1
        if box.role not in _ALL_SCRIPTS:
            item = _box(box, before, row[at] if at < len(row) else None)
            if box.marked:
                marked.add(len(items) + (box.spaced and not box.level))
            items += ([item, _QUAD] if box.level else [_QUAD, item]) if box.spaced else [item]
            before = box
            continue
        scripts = box.rows[0]
        below, above = (_row(scripts), "")[:: 1 if box.role in Role.SUB + Role.PRE_SUB else -1]
        if at < len(row) and box.role + row[at].role in (SCRIPTS, PRESCRIPTS):
            scripts += row[at].rows[0]
            above = _row(row[at].rows[0])
            at += 1
        attached = box.role in SCRIPTS and bool(items)
        names = _LIMITS if attached and before and _takes_limits(before) else _SIDE_SCRIPTS
        base = items.pop() if attached else _NOTHING
        if len(items) in marked and not all(one.marked or one.role in SCRIPTS for one in scripts):
            marked.remove(len(items))
            base = _match(base)
        items.append(_element(names[bool(below), bool(above)], base, below, above))
    return _with_matches(items, marked) if marked else items


def _with_matches(items: list[str], marked: set[int]) -> list[str]:
    joined: list[str] = []
    for is_marked, places in groupby(range(len(items)), marked.__contains__):
        run = [items[at] for at in places]
        joined += [_match(*run)] if is_marked else run
    return joined


def _match(*items: str) -> str:
    return _element("mrow", *items, attributes='class="match"')


def _takes_limits(box: Box) -> bool:
    if box.role == Role.LARGE:
        return box.text not in symbols.INTEGRALS
    return box.level == Level.ARROW or (box.role == Role.SCHEMA and box.text.endswith("brace"))


def _box(box: Box, before: Box | None = None, after: Box | None = None) -> str:
    """Prints one box. The boxes before and after it decide its spacing."""
    text = escape(box.text, quote=False)
    follows_operand = before is not None and before.role in OPERAND_ENDS
    match box.role:
        case Role.SCHEMA:
            return _schema(box)
        case Role.FENCE if box.text == "{" and is_tall(box.rows[0]):
            cases = _element("mrow", *_items(box.rows[0]), attributes='class="cases"')
            return _fence(box.text, cases, stretchy=True)
        case Role.FENCE:
            return _fence(box.text, _row(box.rows[0]), stretchy=is_tall(box.rows[0]))
        case Role.TABLE:
            return _element("mtable", *[_box(line) for line in box.rows[0]])
        case Role.CELLS:
            return _element("mtr", *[_element("mtd", *_items(cell)) for cell in box.rows])
        case Role.NUMBER:
            return _element("mn", text)
        case Role.WILDCARD:
            return _element("mi", "?" + text, attributes='class="wildcard"')
        case Role.WORD | Role.CONNECTIVE:
            padding = "\N{NO-BREAK SPACE}" if " " in text or box.level else "\N{THIN SPACE}"
            return _element("mtext", padding if before else "", text, padding if box.level else "")
        case Role.FUNCTION | Role.LARGE if text[0].isalpha():
            left = _THIN if follows_operand else 0
            right = _THIN if after and after.role != Role.FENCE else 0
            spacing = f'lspace="{left}" rspace="{right}" movablelimits="true"'
            return _element("mo", text, attributes=spacing)
        case Role.SYMBOL if text == "′":
            return _element("mo", text, attributes='class="prime" lspace="0" rspace="0"')
        case Role.DIFFERENTIAL if follows_operand:
            return _element("mrow", f'<mspace width="{_THIN}"/>', _element("mi", text))
        case Role.SIGN if before and (box.marked or before.level):
            # A browser infers the form from the position in the <mrow>, and would be wrong here.
            return _element(
                "mo", text, attributes=f'form="{"prefix" if before.level else "infix"}"'
            )
        case Role.LETTER | Role.SYMBOL | Role.DIFFERENTIAL:
            upright = "Α" <= text <= "Ω" or (box.role == Role.SYMBOL and not text.isalpha())
            return _element("mi", text, attributes='mathvariant="normal"' if upright else "")
    return _element("mo", text, attributes=_OPERATOR_ATTRIBUTES.get(text, ""))


def _fence(brackets: str, inside: str, stretchy: bool) -> str:
    attributes = "" if stretchy else 'stretchy="false"'
    opener, closer = (
        side and _element("mo", side, attributes=attributes) for side in symbols.sides(brackets)
    )
    return _element("mrow", opener, inside, closer)


def _schema(box: Box) -> str:
    parts = [_row(row) for row in box.rows]
    match box.text:
        case "/":
            return _element("mfrac", *parts)
        case "atop" | "binom":
            stack = _element("mfrac", *parts, attributes='linethickness="0"')
            return _fence("()", stack, stretchy=True) if box.text == "binom" else stack
        case "√":
            return _element("mroot" if len(parts) == 2 else "msqrt", *parts)
    wide = len(box.rows[0]) > 1 or box.text.endswith("brace")
    marks = symbols.UNDER_ACCENTS.get(box.text) or symbols.OVER_ACCENTS[box.text]
    size = ' mathsize="70%"' if box.text == "vec" and not wide else ""
    shape = _STRETCHY_HAT if wide and box.text == "hat" else marks[0]
    mark = _element("mo", shape, attributes=f'stretchy="{str(wide).lower()}"{size}')
    if box.text in symbols.UNDER_ACCENTS:
        return _element("munder", *parts, mark, attributes='accentunder="true"')
    return _element("mover", *parts, mark, attributes='accent="true"')
