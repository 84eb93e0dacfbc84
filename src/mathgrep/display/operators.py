"""Sets operators as TeX does, in MathML that was converted from LaTeX.

For safety, math-core is given names, braces and many signs as text. They become operators again
here, so that they have their spaces and their limits.
"""

import unicodedata
from itertools import islice

from lxml import etree

from mathgrep.formula.notation import commands, symbols
from mathgrep.formula.parsing.tokens import APPLY

Element = etree._Element

_NAMES = commands.OPERATORS | symbols.FUNCTIONS | symbols.LIMITS
_THIN = "0.1667em"
_BEFORE_MODULUS = "0.4444em"
_LIMITS = {"msub": "munder", "msup": "mover", "msubsup": "munderover"}
_BRACES = frozenset("⏞⏟⎴⎵⏜⏝")
_LARGE = frozenset("∑∏∐⋃⋂⋁⋀⨁⨂⨀⨄⨆")
_COMBINING_LINE = "\N{COMBINING LOW LINE}"


def restore(root: Element) -> None:
    for token in list(root.iter("mtext", "mo")):
        text = token.text or ""
        if text in _BRACES:
            token.tag = "mo"
            token.set("stretchy", "true")
            _give_limits(token.getparent())
        elif text in _LARGE:
            token.tag = "mo"
            _give_limits(token)
        elif text == _COMBINING_LINE:
            parent = next(token.iterancestors())
            token.text = "_" if parent.tag == "munder" else "‾"
            parent.attrib.clear()  # As an accent, the line would touch a low letter.
        elif token.tag == "mtext" and (text in _NAMES or text.endswith(APPLY)):
            _name(token, text.removesuffix(APPLY))
        elif token.tag == "mtext" and len(text) == 1:
            _sign(token, text)


def _whole(one: Element, wrappers: tuple[str, ...] = ()) -> Element:
    """The element with the groups that hold it alone, and the `wrappers` whose base it is."""
    while (parent := one.getparent()) is not None and one.getprevious() is None:
        if parent.tag not in wrappers and (parent.tag != "mrow" or len(parent) > 1):
            break
        one = parent
    return one


def _give_limits(base: Element | None) -> None:
    if base is not None and (base := _whole(base)).getprevious() is None:
        parent = base.getparent()
        if parent is not None and parent.tag in _LIMITS:
            parent.tag = _LIMITS[str(parent.tag)]


def _name(token: Element, name: str) -> None:
    whole = _whole(token, tuple(_LIMITS))
    is_in_row = next(whole.iterancestors()).tag in ("math", "mrow", "mtd", "msqrt")
    token.tag, token.text = "mo", name
    for side, neighbour in ("lspace", whole.getprevious()), ("rspace", whole.getnext()):
        is_operand = is_in_row and neighbour is not None and neighbour.tag not in ("mo", "mspace")
        token.set(side, _THIN if is_operand else "0")
    if name in symbols.LIMITS:
        token.set("movablelimits", "true")
        _give_limits(token)


def _sign(token: Element, sign: str) -> None:
    category, following = unicodedata.category(sign), _whole(token).getnext()
    if sign == symbols.NOT and following is not None and following.text:
        token.text, following.text = "", unicodedata.normalize("NFC", following.text + "\u0338")
    elif category in ("Sm", "Ps", "Pe") and sign != "|":
        token.tag = "mo"
        token.set("stretchy", "false")
        if sign == "(":
            _set_modulus_apart(token)
    elif "α" <= sign <= "ω":
        token.tag = "mi"


def _set_modulus_apart(bracket: Element) -> None:
    """`\\pmod` is converted as a bracket and `\\bmod`, whose space belongs before the bracket."""
    match list(islice(bracket.itersiblings(), 2)):
        case [space, name] if space.tag == "mspace" and name.findtext("mi") == "mod":
            space.set("width", _BEFORE_MODULUS)
            bracket.addprevious(space)
