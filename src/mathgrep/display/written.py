"""Typesets a formula as its author wrote it, with the spaces, fonts and rules that a layout drops.

The author's MathML, or that of their LaTeX, is never passed on. It is written anew as MathML Core,
from the elements and attributes that are listed here.
"""

import re
from collections.abc import Iterator
from html import escape, unescape
from itertools import groupby

from lxml import etree

from mathgrep.display.operators import Element, restore
from mathgrep.formula.limits import UnreadableError
from mathgrep.formula.notation.fonts import font_named, in_font
from mathgrep.formula.notation.tables import each
from mathgrep.formula.parsing.looks import BOX_COLOUR, with_looks
from mathgrep.formula.parsing.presentation import ARITIES, breaks_line

TOKENS = frozenset({"mi", "mn", "mo", "mtext", "ms"})
ROWS = frozenset({"math", "mrow", "mstyle", "msqrt", "mtd", "mpadded", "mphantom"})
"""These take any number of children, and set them in a row."""
_KEPT = {*TOKENS, *ROWS, *ARITIES, "mspace", "mtable", "mtr", "mmultiscripts", "mprescripts"}
_RENAMED = each("menclose mfenced merror semantics maction none", "mrow") | {"mlabeledtr": "mtr"}
_CHILDREN = each("semantics maction", slice(1)) | {"mlabeledtr": slice(1, None)}
_LENGTH = re.compile(r"-?(?:\d{1,2}(?:\.\d*)?|\.\d+)(?:em|ex|pt|px)|0")
_ATTRIBUTES = {
    **each("stretchy symmetric largeop movablelimits", re.compile("true|false")),
    **each("accent accentunder displaystyle", re.compile("true|false")),
    **each("width height depth lspace rspace minsize maxsize linethickness", _LENGTH),
    **each("columnspan rowspan", re.compile(r"[1-9]\d?")),
    "form": re.compile("prefix|infix|postfix"),
    "scriptlevel": re.compile("[012]"),
}
_SPACES = ("veryverythin", "verythin", "thin", "medium", "thick", "verythick", "veryverythick")
_NAMED_LENGTHS = {f"{name}mathspace": f"{at / 18:.3f}em" for at, name in enumerate(_SPACES, 1)}
_STYLES = {
    "text-align: left": "left",
    "text-align: right": "right",
    "padding-left: 0": "close-left",
    "padding-right: 0": "close-right",
    "padding-left:1em": "apart",
    **{f"border-{side}": f"rule-{side}" for side in ("left", "right", "top", "bottom")},
    BOX_COLOUR: "boxed",
}
"""The class for each style that math-core writes. The page's security policy allows no styles."""
_ENCLOSURES = {
    **each("box roundedbox circle", "boxed"),
    **each("updiagonalstrike updiagonalarrow", "struck-up"),
    **{side: f"rule-{side}" for side in ("left", "right", "top", "bottom")},
    "downdiagonalstrike": "struck-down",
    "horizontalstrike": "struck-across",
    "longdiv": "rule-left rule-top",
    "actuarial": "rule-right rule-top",
}
_TEXT_FONTS = {"b": "bold", "i": "italic", "code": "monospace"}
_ARROW_ABOVE = "\N{COMBINING RIGHT ARROW ABOVE}"
_PREFIX = re.compile(r"""(?<=<)(/?)[\w.-]+:|\sxmlns(?::[\w.-]+)?\s*=\s*(?:"[^"<]*"|'[^'<]*')""")
_ENTITY = re.compile(r"&\w+;")


def written(source: str, notation: str) -> Element | None:
    """The formula's `<math>` element, or None if only its layout can show it.

    That is so for Content MathML, and for markup that is not well formed.
    """
    try:
        markup = source if notation == "mathml" else with_looks(source)
        if "<!DOCTYPE" in markup:
            return None
        markup = _ENTITY.sub(lambda one: escape(unescape(one[0])), _PREFIX.sub(r"\1", markup))
        parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
        root = _rewritten(etree.fromstring(markup.strip().encode(), parser), "")
    except (UnreadableError, etree.XMLSyntaxError, RecursionError):
        return None
    if notation != "mathml":
        restore(root)
    return root if root.tag == "math" else _element("math", root)


def _element(tag: str, *children: Element, text: str = "") -> Element:
    made = etree.Element(tag)
    made.text = text
    made.extend(children)
    return made


def _rewritten(old: Element, variant: str) -> Element:
    name = str(old.tag)
    tag = "msqrt" if old.get("notation") == "radical" else _RENAMED.get(name, name)
    if tag not in _KEPT or len(old) != ARITIES.get(tag, len(old)):
        raise UnreadableError
    new, variant = _element(tag), old.get("mathvariant", variant)
    for key, given in old.items():
        value = _NAMED_LENGTHS.get(given, given)
        if key in _ATTRIBUTES and _ATTRIBUTES[key].fullmatch(value):
            new.set(key, value)
    if tag in TOKENS:
        _fill(new, old, variant)
    elif (old.text or "").strip() or any((child.tail or "").strip() for child in old):
        raise UnreadableError
    else:
        new.extend(_children(old, variant))
    if classes := " ".join(_classes(old)):
        new.set("class", classes)
    return new


def _fill(token: Element, old: Element, variant: str) -> None:
    """MathML Core has no fonts but the upright one, so each letter is that of its font."""
    inner = (_TEXT_FONTS.get(str(one.tag)) for one in old.iterdescendants())
    text = "".join(map(str, old.itertext()))
    font = font_named(next(filter(None, inner), variant))
    token.text = "".join(in_font(one, font) for one in text) if font else text
    if token.tag == "mtext" and text.strip():
        token.text = re.sub(r"\A | \Z", "\N{NO-BREAK SPACE}", token.text)
    if text == _ARROW_ABOVE and old.get("stretchy") != "true":
        token.text = "→"  # A browser sets the combining arrow to the left of its letter.
        token.attrib.update({"mathsize": "70%", "stretchy": "false"})
    if variant == "normal" and token.tag == "mi":
        token.set("mathvariant", "normal")


def _children(old: Element, variant: str) -> list[Element]:
    given = list(old)[_CHILDREN.get(str(old.tag), slice(None))]
    if old.tag in ROWS and any(map(_is_break, given)):
        lines = (line for is_break, line in groupby(given, _is_break) if not is_break)
        cells = (_element("mtd", *(_rewritten(one, variant) for one in line)) for line in lines)
        return [_element("mtable", *(_element("mtr", cell) for cell in cells))]
    children = [_rewritten(child, variant) for child in given]
    if old.tag != "mfenced":
        return children
    separators = "".join(old.get("separators", ",").split())
    row = [_element("mo", text=old.get("open", "("))]
    for at, child in enumerate(children):
        if at and separators:
            row.append(_element("mo", text=separators[min(at, len(separators)) - 1]))
        row.append(child)
    return [*row, _element("mo", text=old.get("close", ")"))]


def _is_break(one: Element) -> bool:
    return one.tag == "mspace" and breaks_line(dict(one.items()))


def _classes(old: Element) -> Iterator[str]:
    if style := old.get("style"):
        yield from (name for declaration, name in _STYLES.items() if declaration in style)
    if old.tag == "menclose":
        yield from filter(None, map(_ENCLOSURES.get, old.get("notation", "longdiv").split()))
    elif old.tag == "mo" and old.text and not old.text.strip("′″‴"):
        yield "prime"
    elif old.tag == "mtd":
        yield from _cell_classes(old)


def _cell_classes(cell: Element) -> Iterator[str]:
    """MathML Core has no attributes for a table's alignment and rules."""
    row = cell.getparent()
    table = None if row is None else row.getparent()
    if row is None or table is None:
        return

    def listed(owner: Element, name: str, parent: Element, child: Element) -> str:
        values = owner.get(name, "").split()
        return values[min(parent.index(child), len(values) - 1)] if values else ""

    sides = (listed(owner, "columnalign", row, cell) for owner in (cell, row, table))
    if (side := next(filter(None, sides), "")) in ("left", "right"):
        yield side
    for name, parent, child, rule in (
        ("columnlines", row, cell, "rule-right"),
        ("rowlines", table, row, "rule-bottom"),
    ):
        if child.getnext() is not None and listed(table, name, parent, child) not in ("", "none"):
            yield rule
