"""Rewrites commutative diagrams as tables of their entries, without arrows or arrow labels."""

import re

from mathgrep.formula.tex import Source
from mathgrep.formula.tex.primitives import Primitive
from mathgrep.runtime.regexes import regex

_XY_DRAWING = regex(
    r"\\(?:ar|[udlrx]*+(?:(?:pper|ower)?twocell|compositemap)|save|POS)(?![a-zA-Z])"
    r"|(?:^|(?<=&)|(?<=\\\\))\s*+\*(?=[-+=!\[<{])"
)
"""Matches the start of an Xy-pic arrow, or of the frame around an entry."""
_XY_FRAME = regex(r"(?:[-+=!]|<[^<>]*+>|\[[^\[\]]*+\])*+")
_XY_MODIFIER = regex(
    r"""@(?:/[^/]*+/|\([^()]*+\)|[-=.:~^_0-3!?*]*+) | <[^<>]*+> | \[[^\[\]]*+\] | "[^"]*+"
    | \([-\d.,\s]*+\) | [;'`=+] [udlrUDLRC^_]*+ | \\omit""",
    re.VERBOSE,
)
_XY_PLACE = regex(r"(?:\s*+(?:[-<>]|\([\d.]*+\)|!\{[^{}]*+\}|\*[-+=!]*+))*+")
_TIKZ_ARROW = regex(r"\\(?:ar(?:row)?|[udlr]{1,2}ar)(?![a-zA-Z])|\|(?=\[)")
_LABEL = r"(?:\{(?:[^{}]|\{[^{}]*+\})*+\}|(?!\1)[^@{}])*+"
_CD_ARROW = regex(rf"@(?:([<>AV]){_LABEL}\1{_LABEL}\1|[=|.])")
_WITH_MODIFIER = regex(r"(\\(?:xymatrix|ar))@")


def separate_modifiers(latex: str) -> str:
    """Puts a space before Xy-pic's `@`, which would otherwise be part of a command's name."""
    return _WITH_MODIFIER.sub(r"\1 @", latex)


def _table(entries: str) -> str:
    return rf"\begin{{matrix}}{entries}\end{{matrix}}"


def _xymatrix(source: Source) -> str:
    while source.peek() not in ("{", "}", ""):
        source.token()
    body, entries = Source(source.argument()), list[str]()
    while drawing := body.scan(_XY_DRAWING, entries):
        if drawing.endswith("*"):
            body.take(_XY_FRAME)
        elif drawing == r"\save":
            body.until(r"\restore")
        else:
            _skip_xy_arrow(body)
    return _table(" ".join(entries))


def _skip_xy_arrow(source: Source) -> None:
    has_target = False
    while token := source.peek():
        if token in ("^", "_", "|"):
            source.token()
            source.take(_XY_PLACE)
            is_font = source.peek().startswith((r"\math", r"\text"))
            source.argument()
            if is_font:
                source.argument()
        elif modifier := source.take(_XY_MODIFIER):
            has_target |= token == "["
            if token == "@" and modifier[0][-1] not in "/)":
                source.option("{", "}")
        elif token == "{" and not has_target:
            source.argument()
        else:
            return


def _tikzcd(source: Source) -> str:
    source.option()
    text = source.until(r"\end{tikzcd}").replace(r"\&", "&")
    body, entries = Source(re.sub(r"(&|\\\\)\[[^\[\]]*+\]", r"\1", text)), list[str]()
    while arrow := body.scan(_TIKZ_ARROW, entries):
        if arrow == "|":
            body.option()
            body.accept("|")
        else:
            while body.option("{", "}") is not None or body.option() is not None:
                pass
    return _table(" ".join(entries))


def _cd(source: Source) -> str:
    return _table(_CD_ARROW.sub(" & ", source.until(r"\end{CD}")))


COMMANDS: dict[str, Primitive] = {
    r"\xymatrix": _xymatrix,
    r"\begin{tikzcd}": _tikzcd,
    r"\begin{CD}": _cd,
}
