"""Recovers MathML from the HTML or SVG output of MathJax 3, on a page that keeps no source.

That output has an element for each MathML element, and others that only position things.
"""

import re
import unicodedata
from collections.abc import Iterator
from html import escape

from mathgrep.documents.readers.markup import Element, name_of, text_of

_MAX_DEPTH = 200
_TOKENS = frozenset(["mi", "mn", "mo", "ms", "mtext"])
_LAYOUTS = "math mfrac mover mroot mrow msqrt msub msubsup msup mtable mtd mtr munder munderover"
_ELEMENTS = {name: name for name in [*_LAYOUTS.split(), "mphantom", *_TOKENS]} | {
    **dict.fromkeys(["texatom", "menclose", "mpadded", "mspace", "mstyle"], "mrow"),
    "mlabeledtr": "mtr",
}
_Orders = dict[str, tuple[int, ...]]
"""For each MathML element, the positions of its children among the parts that MathJax draws."""
_SVG_ORDERS: _Orders = {"msubsup": (0, 2, 1), "mroot": (0, 1)}
_HTML_ORDERS: _Orders = {
    "msubsup": (0, 2, 1),
    "mroot": (2, 0),
    "mover": (1, 0),
    "munderover": (1, 2, 0),
}
_BRACKETS = dict(zip("⎛⎞⎡⎤⎧⎫", "()[]{}", strict=True))
"""Maps the top piece of each tall bracket to the bracket."""
_CODE = re.compile(r"(?:^|\bmjx-c)([0-9A-F]{2,5})\b")


def mathml_of(container: Element) -> str:
    """Returns the MathML that MathJax drew in this container, or "" if it drew none."""
    return "".join(_parts(container, _MAX_DEPTH))


def _parts(parent: Element, depth: int) -> Iterator[str]:
    """Yields the MathML of the outermost MathML elements inside `parent`."""
    for child in parent if depth else ():
        svg_name = child.get("data-mml-node")
        name = _ELEMENTS.get((svg_name or name_of(child).removeprefix("mjx-")).lower())
        if name in _TOKENS:
            yield f"<{name}>{escape(_characters(child), quote=False)}</{name}>"
        elif name:
            parts = _in_order(name, list(_parts(child, depth - 1)), in_svg=bool(svg_name))
            yield f"<{name}>{''.join(parts)}</{name}>"
        else:
            yield from _parts(child, depth - 1)


def _in_order(name: str, parts: list[str], *, in_svg: bool) -> list[str]:
    if name == "msqrt":  # The root's sign is drawn as a part of its own.
        return parts[:-1] if in_svg else parts[1:]
    order = (_SVG_ORDERS if in_svg else _HTML_ORDERS).get(name)
    return [parts[place] for place in order] if order and max(order) < len(parts) else parts


def _characters(token: Element) -> str:
    """Reads a token's text from its glyphs' codes. A stretched bracket has several glyphs."""
    codes = (
        _CODE.search(glyph.get("data-c") or glyph.get("class") or "") for glyph in token.iter()
    )
    text = "".join(chr(int(code[1], 16)) for code in codes if code) or text_of(token)
    text = text.encode(errors="ignore").decode()  # A surrogate's code names no character.
    pieces = [_BRACKETS[piece] for piece in text if piece in _BRACKETS]
    return pieces[0] if pieces else "".join(map(_upright, text.strip()))


def _upright(character: str) -> str:
    """Turns the italic letter that MathJax draws for a variable into MathML's plain one."""
    name = unicodedata.name(character, "")
    is_italic = name.startswith("MATHEMATICAL ITALIC") or name == "PLANCK CONSTANT"
    return unicodedata.normalize("NFKC", character) if is_italic else character
