"""Layout to MathML Core. Nothing of a source comes through but escaped text."""

from html import escape

from mathgrep.formula import symbols
from mathgrep.formula.layout import PRESCRIPTS, SCRIPTS, Box, Role, Row, is_tall
from mathgrep.formula.symbols import Level

_NAMESPACE = "http://www.w3.org/1998/Math/MathML"
_THIN = "0.1667em"
_QUAD = '<mspace width="1em"/>'
_NOTHING = "<mrow></mrow>"
_SIDE_SCRIPTS = {(True, False): "msub", (False, True): "msup", (True, True): "msubsup"}
_LIMITS = {(True, False): "munder", (False, True): "mover", (True, True): "munderover"}


def to_mathml(row: Row) -> str:
    """The `<math>` element of a layout, or of any part of one."""
    return f'<math xmlns="{_NAMESPACE}">{"".join(_items(row))}</math>'


def _element(name: str, *children: str, attributes: str = "") -> str:
    return f"<{name}{attributes and ' '}{attributes}>{''.join(children)}</{name}>"


def _row(row: Row) -> str:
    items = _items(row)
    return items[0] if len(items) == 1 else _element("mrow", *items)


def _items(row: Row) -> list[str]:
    """An element for each base of the row, with its scripts."""
    items: list[str] = []
    stacks = False
    at = 0
    while at < len(row):
        box = row[at]
        at += 1
        if box.role not in SCRIPTS + PRESCRIPTS:
            stacks = _takes_limits(box)
            spacing = [_QUAD] if box.spaced else []
            item = [_box(box, first=at == 1)]
            if box.marked:
                item = [_element("mrow", *item, attributes='class="match"')]
            items += item + spacing if box.level else spacing + item
            continue
        below, above = (_row(box.rows[0]), "")[:: 1 if box.role in Role.SUB + Role.PRE_SUB else -1]
        if at < len(row) and box.role + row[at].role in (SCRIPTS, PRESCRIPTS):
            above = _row(row[at].rows[0])
            at += 1
        attached = box.role in SCRIPTS and bool(items)
        names = _LIMITS if stacks and attached else _SIDE_SCRIPTS
        base = items.pop() if attached else _NOTHING
        items.append(_element(names[bool(below), bool(above)], base, below, above))
    return items


def _takes_limits(box: Box) -> bool:
    if box.role == Role.LARGE:
        return box.text not in symbols.INTEGRALS
    return box.level == Level.ARROW or (box.role == Role.SCHEMA and box.text.endswith("brace"))


def _box(box: Box, first: bool = True) -> str:
    text = escape(box.text, quote=False)
    match box.role:
        case Role.SCHEMA:
            return _schema(box)
        case Role.FENCE:
            return _fence(box.text, _row(box.rows[0]), stretchy=is_tall(box.rows[0]))
        case Role.TABLE:
            return _element("mtable", *[_box(line) for line in box.rows[0]])
        case Role.CELLS:
            return _element("mtr", *[_element("mtd", *_items(cell)) for cell in box.rows])
        case Role.NUMBER:
            return _element("mn", text)
        case Role.WILDCARD:
            return _element("mtext", "?" + text)
        case Role.WORD | Role.CONNECTIVE:
            padding = "\N{NO-BREAK SPACE}" if " " in text or box.level else "\N{THIN SPACE}"
            return _element("mtext", "" if first else padding, text, padding if box.level else "")
        case Role.FUNCTION | Role.LARGE if text[0].isalpha():
            spacing = f'lspace="{0 if first else _THIN}" rspace="{_THIN}" movablelimits="true"'
            return _element("mo", text, attributes=spacing)
        case Role.LETTER | Role.SYMBOL | Role.DIFFERENTIAL:
            upright = "Α" <= text <= "Ω" or (box.role == Role.SYMBOL and not text.isalpha())
            return _element("mi", text, attributes='mathvariant="normal"' if upright else "")
    return _element("mo", text, attributes='stretchy="false"' if text in "|‖/" else "")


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
    mark = _element("mo", marks[0], attributes=f'stretchy="{str(wide).lower()}"')
    if box.text in symbols.UNDER_ACCENTS:
        return _element("munder", *parts, mark, attributes='accentunder="true"')
    return _element("mover", *parts, mark, attributes='accent="true"')
