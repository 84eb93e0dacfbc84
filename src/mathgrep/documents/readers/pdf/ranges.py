"""Reads a PDF in sandboxes, so that a crash or an endless loop in pdfium loses only that file.

A long PDF is read as ranges of pages on all cores. This module never loads pdfium itself.
"""

from contextlib import closing
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple, cast

from mathgrep.documents.readers.decoding import UNPACKERS, read_bytes
from mathgrep.documents.readers.pdf import limits
from mathgrep.documents.readers.piece import Reading
from mathgrep.runtime.errors import Error
from mathgrep.runtime.isolation import isolated
from mathgrep.runtime.threads import cores

Source = Path | bytes

FEWEST_PAGES = 32
"""A PDF of at most this many pages is not divided into ranges."""
_MOST_PAGES = 500
_RANGES_PER_CORE = 4
"""More would even out the cores' work, but each range has to open the file again."""


class Part(NamedTuple):
    """What was read from a range of pages."""

    glyphs: int
    content: bytes
    """The pages. They stay pickled, since only a sandbox looks at them."""


def read_isolated(source: Source) -> Reading:
    source = _unpacked(source) if isinstance(source, Path) else source
    (found,) = isolated([partial(_call, "read_if_short", source)])
    if isinstance(found, Reading):
        return found
    count, title = found
    step = min(max(FEWEST_PAGES, -(-count // (_RANGES_PER_CORE * cores()))), _MOST_PAGES)
    ranges = [range(count)[start : start + step] for start in range(0, count, step)]
    glyphs, contents = 0, []
    with closing(isolated(partial(_call, "read_part", source, one) for one in ranges)) as parts:
        for part in parts:
            check_glyphs(glyphs := glyphs + part.glyphs)
            contents.append(part.content)
    (reading,) = isolated([partial(_call, "join", contents, title)])
    return cast(Reading, reading)


def render_isolated(function: str, path: Path, *arguments: object) -> Any:
    """Calls a function of `rendering` in a sandbox."""
    (found,) = isolated([partial(_call, function, _unpacked(path), *arguments, module="rendering")])
    return found


def _unpacked(path: Path) -> Source:
    return read_bytes(path) if path.suffix.lower() in UNPACKERS else path.absolute()


def check_glyphs(count: int) -> None:
    if count > limits.MOST_GLYPHS:
        raise Error(f"more than the limit of {limits.MOST_GLYPHS:,} glyphs; split it")


def _call(function: str, *arguments: Any, module: str = "reading") -> Any:
    return getattr(import_module(f"{__package__}.{module}"), function)(*arguments)
