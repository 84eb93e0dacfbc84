"""Tells what a fence holds, from the name and the attributes after its marks."""

import re
from typing import Literal, NamedTuple

from mathgrep.documents.readers.boxes import is_box
from mathgrep.documents.readers.directives import (
    CODE_DIRECTIVES,
    OPTION,
    TABLES,
    UNTITLED,
    box_name,
    label_in,
)

_PROSE_DIRECTIVES = re.compile(
    r"""
    epigraph | pull-quote | highlights | rubric | div | container | only | glossary
    | grid(-item(-card)?)? | tab(-set|-item|bed|s)? | figure(-md)? | (list-|csv-)?table | block2?
    | (prf:|ad-).+ | (exercise|solution)-end
    """,
    re.VERBOSE,
)
_INFO = re.compile(
    r"""
    \s*+ (?P<brace>\{)? (?P<name> [\w:=-]*+ )
    (?: (?P<attributes> (?: "[^"]*+" | [^}] )*+ ) \} )? (?P<argument> .* )
    """,
    re.VERBOSE,
)
_ATTRIBUTE = re.compile(
    r"""
    (?P<key> [\w.-]++ ) [ ]*+ = [ ]*+
      (?: "(?P<double>[^"]*+)" | '(?P<single>[^']*+)' | (?P<bare>[^\s,]*+) )
    | (?P<sign> [.#]? ) (?P<word> [\w:.-]++ )
    """,
    re.VERBOSE,
)
_KEY_AND_VALUE = re.compile(r"""[ \t]*+(?:#\| *+|:)?([\w.-]++):(.*)""")
_CHUNK_OPTION = "#|"
BOX_OF_PREFIX = {
    "thm": "theorem",
    "lem": "lemma",
    "cor": "corollary",
    "prp": "proposition",
    "cnj": "conjecture",
    "hyp": "hypothesis",
    "def": "definition",
    "exm": "example",
    "exr": "exercise",
    "sol": "solution",
    "rem": "remark",
    "alg": "algorithm",
    "fig": "figure",
    "tbl": "table",
    "tab": "table",
}
"""What the labels of Quarto and the references of bookdown begin with."""


class Fence(NamedTuple):
    content: Literal["math", "tex", "prose", "code"]
    name: str = ""
    """The directive, or the class that tells the kind of box."""
    argument: str = ""
    """The title, a chunk's caption, or the formula text on the first line."""
    label: str | None = None
    is_directive: bool = False
    """Whether its name stands in braces, as in MyST."""
    options: int = 0
    """How many of its first lines are options."""


def fence_of(marker: str, info: str, content: str = "") -> Fence:
    found = _INFO.match(info)
    assert found, "every part of the pattern is optional"
    name, argument = found["name"].lower(), found["argument"].strip()
    is_directive = bool(found["brace"] and name)
    if name in ("=latex", "=tex") or (name, argument) == ("raw", "latex"):
        return Fence("tex", options=_options(content)[1])
    if name == "math":
        options, count = _options(content)
        return Fence("math", name, argument * is_directive, label_in(options), is_directive, count)
    classes, label, values = _attributes(found["attributes"] or "")
    if marker.startswith(":"):
        is_prose = not CODE_DIRECTIVES.fullmatch(name)
    else:
        is_known = is_box(box_name(name)) or _PROSE_DIRECTIVES.fullmatch(name)
        is_prose = bool((is_directive or name.startswith("ad-")) and is_known)
    if not is_prose:
        if content.startswith(_CHUNK_OPTION):
            values |= _options(content)[0]
        captions = (values.get(key) for key in ("fig.cap", "fig-cap", "tbl-cap"))
        return Fence("code", name, next(filter(None, captions), ""), label or values.get("label"))
    options, count = _options(content)
    label = label_in(options) or label or values.get("label")
    if name == "figure-md":
        label = label or argument
    if argument.startswith("[") and argument.endswith("]"):  # As in Docusaurus.
        argument = argument[1:-1]
    title = "" if UNTITLED.fullmatch(name) else argument
    title = title or values.get("name") or values.get("title") or ""
    names = [name, *classes, *options.get("class", "").split()]
    return Fence("prose", _name(names, label or ""), title, label, is_directive, count)


def _name(names: list[str], label: str) -> str:
    """The most telling of a fence's names. Quarto tells a statement's kind by its label alone."""
    prefix, dash, _ = label.partition("-")
    if dash and not names[0] and prefix in BOX_OF_PREFIX:
        return BOX_OF_PREFIX[prefix]
    names = [name.removeprefix("ad-").removeprefix("callout-") for name in names]
    boxes = [name for name in names if is_box(box_name(name)) or name in TABLES]
    return next((name for name in boxes if name != "admonition"), [*boxes, names[0]][0])


def _attributes(text: str) -> tuple[list[str], str | None, dict[str, str]]:
    """The classes, the label and the values in braces. A chunk of knitr has a bare label."""
    classes, label, values = [], None, {}
    for one in _ATTRIBUTE.finditer(text):
        if one["key"]:
            values[one["key"]] = one["double"] or one["single"] or one["bare"] or ""
        elif one["sign"] == ".":
            classes.append(one["word"].lower())
        else:
            label = label or one["word"]
    return classes, label, values


def _options(content: str) -> tuple[dict[str, str], int]:
    """The options at the top of a directive or a chunk, and the number of their lines."""
    lines = content.split("\n")
    if lines[0] == "---" and "---" in lines[1:]:
        count = lines.index("---", 1) + 1
    else:
        is_option = (OPTION.match(one.lstrip()) or one.startswith(_CHUNK_OPTION) for one in lines)
        count = next((n for n, found in enumerate(is_option) if not found), len(lines))
    pairs = filter(None, map(_KEY_AND_VALUE.match, lines[:count]))
    return {pair[1]: pair[2].strip().strip("\"'") for pair in pairs}, count
