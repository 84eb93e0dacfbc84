"""Finds the formulas in running text, and leaves prices and other dollars as prose."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

_OPENER = re.compile(
    r"""\\[\\$] | (?P<tex> \$\$? | \\[(\[] ) | (?P<mathml> <(?P<tag>(?:\w+:)?math)[\s>] )""",
    re.VERBOSE,
)
_CLOSERS = {"$": "$", "$$": "$$", r"\(": r"\)", r"\[": r"\]"}
_INSIDE = re.compile(
    r"(?P<text>\\(?:text[a-z]*|[hm]box|tag\*?)\s*\{)|\\.|[{}$]|(?P<gap>\n[ \t]*\n)", re.DOTALL
)


class Span(NamedTuple):
    """A formula in a text. `start` and `end` take in its delimiters."""

    start: int
    end: int
    source: str
    notation: Literal["latex", "mathml"] = "latex"


def formulas_in(text: str) -> Iterator[Span]:
    position = 0
    unclosed_until: dict[str, int] = {}  # So that no stretch is searched twice in vain.
    while opening := _OPENER.search(text, position):
        start, position = opening.span()
        opener = opening["tex"] or opening["tag"]
        if not opener or start < unclosed_until.get(opener, 0):
            continue
        if opening["tag"]:
            closer = f"</{opener}>"
            end = text.find(closer, position) % (len(text) + 1)
        else:
            closer = _CLOSERS[opener]
            end = _end_of_tex(text, position, closer)
        if not text.startswith(closer, end):
            unclosed_until[opener] = end
        elif opening["tag"]:
            position = end + len(closer)
            yield Span(start, position, text[start:position], "mathml")
        elif opener != "$" or not _is_prose(text, start, end):
            yield Span(start, end + len(closer), text[position:end].strip())
            position = end + len(closer)


def _end_of_tex(text: str, position: int, closer: str) -> int:
    """Where the closer stands or, without one, where the paragraph ends."""
    depth = 0  # Of braces within \text, where a dollar opens a formula of its own.
    inner_closer = None
    for token in _INSIDE.finditer(text, position):
        if token["gap"] and len(closer) == 1:
            return inner_closer or token.start()
        if text.startswith(closer, token.start()):
            if not depth:
                return token.start()
            inner_closer = inner_closer or token.start()
        elif token["text"] or (depth and token[0] == "{"):
            depth += 1
        elif depth and token[0] == "}":
            depth -= 1
            inner_closer = inner_closer if depth else None
    return inner_closer or len(text)


def _is_prose(text: str, start: int, end: int) -> bool:
    """Whether two dollars are currency signs or the like, and not one formula's delimiters."""
    before, content, after = text[start - 1 : start], text[start + 1 : end], text[end + 1 : end + 2]
    if not content.strip():
        return True
    opens_again = content[-1].isspace() and not content[0].isspace() and after.isalnum()
    two_prices = content[0].isdigit() and after.isdigit()
    signs_follow = before.isdigit() and content[-1].isdigit() and content[0] in " ,.;-–"
    return opens_again or two_prices or signs_follow
