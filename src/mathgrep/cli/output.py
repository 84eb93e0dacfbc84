"""Results go to standard output and messages to standard error, both safe for a terminal."""

import json
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click

NO_HITS, ERROR, INTERRUPTED = 1, 2, 130
LONGEST_LINE = 400

# Control characters, those that turn the text's direction round, and stray surrogates.
_UNSAFE = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_LOGIN = re.compile(r"(?<=://)\S*@")
"""Of a URL that was given where a path belongs."""


def printable(text: str) -> str:
    """Someone's text as one line that a terminal cannot take for a command."""
    return _UNSAFE.sub("\ufffd", re.sub(r"\s+", " ", text))


def plain(text: str, longest: int | None = None) -> str:
    """The same, trimmed and cut to length."""
    line = printable(text).strip()
    return line if longest is None or len(line) <= longest else line[: longest - 1] + "…"


def show(line: str = "") -> None:
    """Print a result, whatever the terminal's encoding lacks."""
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


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[int, int], None] | None]:
    """A function to call with how much is done of how much, if someone is watching."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(title, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
