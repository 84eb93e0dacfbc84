"""Reads the title and the macro definitions from the YAML at the top of a file."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import yaml

from mathgrep.formula.tex.definitions import newcommand

_FRONT_MATTER = re.compile(r"\s*+---[ \t]*\n(?=[\w\"'#])(.*?)^(?:---|\.\.\.)[ \t]*$", re.S | re.M)
_LONGEST_YAML = 1 << 16
"""Longer front matter is skipped without parsing, since it is data and slow to parse."""
_LONGEST_MACRO = 1 << 10


class FrontMatter(NamedTuple):
    end: int = 0
    title: str | None = None
    definitions: str = ""
    """The macro definitions, written as TeX."""


def front_matter_of(text: str) -> FrontMatter:
    found = _FRONT_MATTER.match(text)
    if not found:
        return FrontMatter()
    try:
        # This loader builds only strings, lists and dictionaries, whatever the tags say.
        fields = yaml.load(found[1], yaml.BaseLoader) if found.end() < _LONGEST_YAML else {}
    except (yaml.YAMLError, RecursionError, ValueError, OverflowError):
        fields = {}
    if not isinstance(fields, dict):
        return FrontMatter()  # This is prose between two horizontal rules.
    title = fields.get("title")
    title = " ".join(_encodable(title).split()) if isinstance(title, str) else None
    # Duplicates are dropped, since YAML aliases let a small file repeat a long definition often.
    definitions = "\n".join(dict.fromkeys(_definitions(fields)))
    return FrontMatter(found.end(), title or None, _encodable(definitions))


def _definitions(fields: dict[str, object]) -> Iterator[str]:
    """Yields the definitions in Pandoc's `header-includes` and MyST's `math`."""
    header = fields.get("header-includes")
    lines = header if isinstance(header, list) else [header]
    yield from (line for line in lines if isinstance(line, str))
    macros = fields.get("math")
    for name, value in macros.items() if isinstance(macros, dict) else ():
        body = value.get("macro") if isinstance(value, dict) else value
        if isinstance(body, str) and len(body) <= _LONGEST_MACRO:
            yield newcommand(name, body)


def _encodable(text: str) -> str:
    """Replaces lone surrogates, which YAML's escapes can produce."""
    return text.encode(errors="replace").decode()
