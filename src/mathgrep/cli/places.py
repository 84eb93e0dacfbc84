"""Writes where a hit stands: in words, as a terminal's link, and as an editor reads it."""

import os
import sys
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from mathgrep.cli.output import as_name, plain

if TYPE_CHECKING:
    from mathgrep.search.located import Located

_TERMINALS_WITH_LINKS = "iTerm.app", "WezTerm", "vscode", "ghostty", "Hyper"
_VARIABLES_OF_THOSE_WITH_LINKS = "VTE_VERSION", "KITTY_WINDOW_ID", "WT_SESSION", "KONSOLE_VERSION"
_TERMS_WITH_LINKS = "xterm-kitty", "xterm-ghostty", "alacritty", "foot", "wezterm"
_TERMS_WITHOUT = "dumb", "linux", "screen", "eterm"
_LARGEST_FILE = 1 << 26


def described(found: "Located") -> str:
    """Such as `notes.tex:12`, `heat.ipynb:cell 3:2` or `paper.pdf:page 4`."""
    return plain(":".join(filter(None, [found.path, found.position])))


def name_in_file(found: "Located") -> str:
    """The name of a record or of an archive's member. It is empty for a whole file."""
    return "" if found.document == found.path else found.document.removeprefix(f"{found.path}/")


def linked(text: str, found: "Located") -> str:
    """The text as a link to the hit's file, if that is here and the terminal shows links."""
    if not (_shows_links() and found.path and os.path.isfile(found.path)):  # noqa: PTH113
        return text
    address = Path(found.path).resolve().as_uri() + (f"#page={found.page}" if found.page else "")
    return f"\x1b]8;;{address}\x1b\\{text}\x1b]8;;\x1b\\"


def for_editor(found: "Located") -> tuple[str, int, int, str]:
    """The file, the line, the column in bytes, and in words any place that those cannot give."""
    path = as_name(found.path or found.document)
    if not (found.path and found.line and found.is_in_lines and not found.page):
        within = [name_in_file(found) if found.path else "", found.position]
        return path, 1, 1, plain(" ".join(filter(None, within)))
    column = 1 if name_in_file(found) else found.column or 1
    if column > 1:
        before = b"".join(_lines(found.path)[found.line - 1 : found.line])
        text = before.decode("utf-8-sig", "replace")[: column - 1]
        column += len(text.encode()) - len(text) if "\ufffd" not in text else 0
    return path, found.line, column, ""


@lru_cache(8)
def _lines(file: str) -> list[bytes]:
    """Vim counts columns in bytes, which only the file can tell."""
    try:
        path = Path(file)
        is_readable = path.is_file() and path.stat().st_size <= _LARGEST_FILE
        return path.read_bytes().splitlines() if is_readable else []
    except OSError:
        return []


def _shows_links() -> bool:
    """No terminal tells whether it knows OSC 8, so those that do are known by their variables."""
    if not sys.stdout.isatty():
        return False
    if forced := os.environ.get("FORCE_HYPERLINK"):
        return forced != "0"
    term = os.environ.get("TERM", "")
    return not term.startswith(_TERMS_WITHOUT) and (
        term.startswith(_TERMS_WITH_LINKS)
        or os.environ.get("TERM_PROGRAM") in _TERMINALS_WITH_LINKS
        or any(map(os.environ.get, _VARIABLES_OF_THOSE_WITH_LINKS))
    )
