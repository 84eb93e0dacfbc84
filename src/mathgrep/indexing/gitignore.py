"""Reads the patterns of a `.gitignore` file as git does, which matches them byte by byte.

A pattern matches a path itself, and never what lies below it. The walk sees to that, by not
entering an ignored folder. pathspec mixes the two up, and ripgrep has a syntax of its own.
"""

import codecs
import re
import string
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

_GRAPHIC = string.ascii_letters + string.digits + string.punctuation
_CLASSES = {
    "alnum": string.ascii_letters + string.digits,
    "alpha": string.ascii_letters,
    "blank": " \t",
    "cntrl": "".join(map(chr, [*range(32), 127])),
    "digit": string.digits,
    "graph": _GRAPHIC,
    "lower": string.ascii_lowercase,
    "print": _GRAPHIC + " ",
    "punct": string.punctuation,
    "space": " \t\n\r",
    "upper": string.ascii_uppercase,
    "xdigit": string.hexdigits,
}
_CLASS = rb"\[:(?P<name>[^\]]*):\]"
_MEMBER = re.compile(_CLASS + rb"|(?P<low>\\.|.)(?:-(?P<high>\\.|.))?")
_TOKEN = re.compile(
    rb"\[(?P<negated>[!^]?+)(?P<members>\]?+(?:" + _CLASS + rb"|\\.|[^\]\\])*+)\]|\*+|\\.|."
)
_WITHOUT_TRAILING_SPACES = re.compile(rb"(?: *+(?:\\.|[^ ]))*+")
_ANY_NAME, _ANY_FOLDERS = rb"[^/]*", rb"(?:[^/]*+/)*"


class Rule(NamedTuple):
    regex: re.Pattern[bytes]
    """It matches a name, or a path if the rule is anchored, with a slash after it."""
    is_anchored: bool
    is_for_folders: bool
    ignores: bool


def rules_in(text: bytes, *, ignore_case: bool = False) -> Iterator[Rule]:
    """The rules of a file, the last first, since the last that matches decides."""
    for line in reversed(text.removeprefix(codecs.BOM_UTF8).split(b"\n")):
        trimmed = _WITHOUT_TRAILING_SPACES.match(line.removesuffix(b"\r"))
        if trimmed and trimmed[0] and not line.startswith(b"#"):
            pattern = trimmed[0].removeprefix(b"!").removesuffix(b"/")
            with suppress(ValueError):  # A malformed pattern matches nothing.
                regex = re.compile(_path_regex(pattern.removeprefix(b"/")), re.I * ignore_case)
                yield Rule(regex, b"/" in pattern, trimmed[0].endswith(b"/"), line[:1] != b"!")


def _path_regex(pattern: bytes) -> bytes:
    names: list[list[re.Match[bytes]]] = [[]]
    for token in _TOKEN.finditer(pattern):
        if token[0] in (b"/", rb"\/"):
            names.append([])
        else:
            names[-1].append(token)
    runs = [b""]
    for tokens in names:
        if len(tokens) == 1 and tokens[0][0].startswith(b"**"):
            # At the end it stands for what is inside a folder, and not for the folder itself.
            runs.append(_ANY_NAME + b"/" if tokens is names[-1] else b"")
        else:
            runs[-1] += _name_regex(tokens) + b"/"
    return _joined(runs, _ANY_FOLDERS)


def _name_regex(tokens: list[re.Match[bytes]]) -> bytes:
    runs = [b""]
    for token in tokens:
        if token[0].startswith(b"*"):
            runs.append(b"")
        elif token["members"] is not None:
            runs[-1] += _set_regex(token["members"], is_negated=bool(token["negated"]))
        elif token[0] in (b"[", b"\\"):
            raise ValueError("an open bracket or escape")
        else:
            runs[-1] += rb"[^/]" if token[0] == b"?" else re.escape(token[0][-1:])
    return _joined(runs, _ANY_NAME)


def _set_regex(members: bytes, *, is_negated: bool) -> bytes:
    listed = set[int]()
    for member in _MEMBER.finditer(members):
        if member["low"]:
            low, high = member["low"][-1], (member["high"] or member["low"])[-1]
            listed |= {low, *range(low, high + 1)}
        elif (name := member["name"].decode()) in _CLASSES:
            listed.update(_CLASSES[name].encode())
        else:
            raise ValueError("an unknown class of characters")
    return b"(?!/)[" + b"^" * is_negated + re.escape(bytes(sorted(listed))) + b"]"


def _joined(runs: list[bytes], gap: bytes) -> bytes:
    """Put a gap between the runs. A run in the middle keeps the first place where it fits, which
    loses no match, and saves a pattern with many stars from taking exponential time."""
    first, *others = runs
    middle = b"".join(b"(?>" + gap + b"?" + run + b")" for run in others[:-1])
    return first + middle + gap + others[-1] if others else first
