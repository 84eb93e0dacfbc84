"""Results go to standard output and messages to standard error, both safe for a terminal."""

import json
import re
import sys

import click

from mathgrep.runtime.regexes import regex

NO_HITS, ERROR = 1, 2
LONGEST_LINE = 400

# Control characters, those that reverse the text's direction, and stray surrogates.
_UNSAFE = regex(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_LOGIN = regex(r"(?<=://)\S*@")
"""The credentials in a URL, which a message may hold if the URL was given in place of a path."""


def printable(text: str) -> str:
    """Untrusted text as one line, with nothing that a terminal could take for a command."""
    return _UNSAFE.sub("\ufffd", re.sub(r"\s+", " ", text))


def as_name(path: str) -> str:
    """A file's name with its spaces as they are, and nothing that a terminal could obey."""
    return _UNSAFE.sub("\ufffd", path)


def plain(text: str, longest: int | None = None) -> str:
    """Printable text, trimmed and cut to at most `longest` characters."""
    line = printable(text).strip()
    return line if longest is None or len(line) <= longest else line[: longest - 1] + "…"


def show(line: str = "") -> None:
    """Print a result, escaping the characters that the terminal's encoding lacks."""
    encoding = sys.stdout.encoding or "utf-8"
    click.echo(line.encode(encoding, "backslashreplace").decode(encoding))


def show_json(value: object) -> None:
    text = json.dumps(value, ensure_ascii=(sys.stdout.encoding or "").lower() != "utf-8")
    click.echo(_UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", text))


def show_table(rows: dict[str, str]) -> None:
    width = max(map(len, rows))
    for name, value in rows.items():
        show(f"{name:<{width}}  {value}")


def tell(message: str) -> None:
    click.echo(f"mathgrep: {plain(_LOGIN.sub('…@', message))}", err=True)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
