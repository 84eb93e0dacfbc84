"""Reads the options of an environment that are given as `key=value, key=value`."""

import re

from mathgrep.formula.tex import Source

_MOST_OPTIONS = 64
_COMMENT = re.compile(r"(?<!\\)%\n")


def options_in(text: str) -> dict[str, str]:
    """A key that stands alone has an empty value."""
    source, options = Source(_COMMENT.sub("", text) + ","), dict[str, str]()
    for _ in range(_MOST_OPTIONS):
        if not source.peek():
            break
        key, _, value = source.until(",").partition("=")
        options[key.strip()] = _unbraced(value.strip())
    return options


def first_of(options: dict[str, str], keys: tuple[str, ...]) -> str:
    return next(filter(None, map(options.get, keys)), "")


def _unbraced(value: str) -> str:
    source = Source(value)
    inner = source.argument() if value.startswith("{") else value
    return value if source.peek() else inner
