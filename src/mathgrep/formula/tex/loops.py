"""Unrolls the loops with which authors define families of macros, such as `\\cA` to `\\cZ`."""

import re
from collections.abc import Callable

from mathgrep.formula.tex.definitions import MAX_BODY, Table
from mathgrep.formula.tex.source import COMMAND, Source, joined
from mathgrep.runtime.regexes import regex

_MAX_ITEMS = 128
_LETTER_RANGE = regex(r"\b([a-zA-Z])\s*+,(?:\s*+[a-zA-Z]\s*+,)?\s*+\.\.\.\s*+,\s*+([a-zA-Z])\b")


def _items(text: str, known: Table) -> list[str]:
    macro = known.get(text.strip())
    source, items = Source(macro.body if macro else text), list[str]()
    while source.peek() not in ("", "}") and len(items) < _MAX_ITEMS:
        items.append(source.until(",").strip())
    return items


def _repeated(body: str, variable: str, items: list[str]) -> str:
    def once(item: str) -> str:
        parts = re.split(f"({COMMAND.pattern})", body)
        return joined(item if part == variable else part for part in parts)

    is_short = len(body) + body.count(variable) * max(map(len, items), default=0) <= MAX_BODY
    # Only the last copy keeps its newlines, so that line numbers stay right.
    copies = [once(item).replace("%\n", "").replace("\n", " ") for item in items[:-1] if is_short]
    return joined([*copies, once(items[-1]) if items and is_short else body])


def _for(source: Source, known: Table) -> str:
    variable, _, items = source.token(), source.until("="), source.until(r"\do")
    return _repeated(source.argument(), variable, _items(items.strip("{} "), known))


def _foreach(source: Source, known: Table) -> str:
    """Runs TikZ's loop only where it names macros, since in a drawing one copy says enough."""
    variable = source.token()
    if not (source.accept("i") and source.accept("n")):
        return ""
    items, body = _LETTER_RANGE.sub(_letters, source.argument()), source.argument()
    return _repeated(body, variable, _items(items, known)) if r"\csname" in body else body


def _letters(ends: re.Match[str]) -> str:
    return ",".join(map(chr, range(ord(ends[1]), ord(ends[2]) + 1)))


def _applied(command: str, source: Source, known: Table) -> str:
    items = _items(source.argument(), known)
    return "".join(f"{command[:MAX_BODY]}{{{item}}}" for item in items)


LOOPS: dict[str, Callable[[Source, Table], str]] = {
    r"\@for": _for,
    r"\foreach": _foreach,
    r"\docsvlist": lambda source, known: _applied(r"\do", source, known),
    r"\forcsvlist": lambda source, known: _applied(source.argument(), source, known),
}
