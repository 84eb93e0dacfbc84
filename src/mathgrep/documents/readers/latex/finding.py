"""Reads which files a command names, and finds them as TeX does."""

import re
from collections.abc import Hashable, Iterator
from pathlib import Path
from typing import NamedTuple

from mathgrep.documents.readers.latex.files import Files, normal
from mathgrep.formula.tex import Source

_IMPORTS = (r"\import", r"\inputfrom", r"\includefrom")
"""The commands that take a folder, relative to where TeX runs, and then a file in it."""
_SUBIMPORTS = (r"\subimport", r"\subinputfrom", r"\subincludefrom")
"""The commands whose folder is relative to that of the enclosing import."""
_SUBFILES = (r"\subfile", r"\subfileinclude")
INPUTS = (r"\input", r"\include", r"\SweaveInput", *_SUBFILES, *_IMPORTS, *_SUBIMPORTS)
"""The commands that include a part of the document, for which a missing file is reported."""
SUFFIXES = {
    **dict.fromkeys((*INPUTS, r"\InputIfFileExists", r"\@input", r"\includestandalone"), ".tex"),
    **dict.fromkeys((r"\usepackage", r"\RequirePackage", r"\RequirePackageWithOptions"), ".sty"),
    **dict.fromkeys((r"\documentclass", r"\LoadClass", r"\LoadClassWithOptions"), ".cls"),
}
"""Maps every command that loads a file to the suffix that it adds to the name."""

_TEX_ENDINGS = (".tex", "", ".TEX", ".Rnw")
_BARE_NAME = re.compile(r"(?:\\(?!relax)[a-zA-Z@]++ ?)?[^\s{}\\%$]*+")
_FILE_NAME = re.compile(r"[^\0-\x1f\\#{}\ud800-\udfff]{1,255}")

Versions = dict[Path, Hashable]


class Request(NamedTuple):
    command: str
    name: str
    folder: str = ""
    """The folder that a command of the import package names."""
    options: str = ""


class Place(NamedTuple):
    """A file as TeX comes to it."""

    path: Path
    imports: tuple[Path, ...] = ()
    """The folders of the imports that led to the file, the innermost first."""


def requests_after(command: str, source: Source) -> list[Request]:
    """Reads the arguments of a command that loads files."""
    source.accept("*")
    options = source.option() or ""
    if source.peek() != "{":
        bare = source.take(_BARE_NAME)
        return [Request(command, bare[0])] if bare and bare[0] else []
    folder = _argument(source) if command in (*_IMPORTS, *_SUBIMPORTS) else ""
    given = _argument(source)
    names = given.split(",") if SUFFIXES[command] == ".sty" else [given]
    return [Request(command, name.strip(), folder, options) for name in names]


def _argument(source: Source) -> str:
    return source.argument().replace("%\n", "").replace('"', "").strip()


class Finder:
    """Finds files as TeX does when it runs in a folder, and notes every place where it looked."""

    def __init__(self, files: Files, folder: Path, seen: Versions) -> None:
        self.files = files
        self.seen = seen
        self._folder = folder

    def find(self, request: Request, including: Place) -> Place | None:
        """Finds a requested file. A file in the project cannot include one from outside it."""
        files, found = self.files, self.existing(request, including)
        allowed = (
            p for p in found if not files.is_foreign(p.path) or files.is_foreign(including.path)
        )
        return next(allowed, None)

    def existing(self, request: Request, including: Place) -> Iterator[Place]:
        for place in self._candidates(request, including):
            if place.path not in self.seen:
                self.seen[place.path] = self.files.version(place.path)
            if self.files.has(place.path):
                yield place

    def _candidates(self, request: Request, including: Place) -> Iterator[Place]:
        command, name, given, _ = request
        if not _FILE_NAME.fullmatch(given + name):
            return
        endings = _TEX_ENDINGS if (suffix := SUFFIXES[command]) == ".tex" else (suffix,)
        first = (self._folder,) if command in _IMPORTS else ()
        is_absolute = Path(given, name).is_absolute()
        for base in dict.fromkeys(
            (*first, *including.imports, self._folder, including.path.parent)
        ):
            for ending in endings:
                path = normal(base / given / (name + ending))
                if is_absolute and not path.is_relative_to(self.files.root):
                    continue
                if command in _SUBFILES:
                    yield Place(path, (path.parent, *including.imports))
                elif command in (*_IMPORTS, *_SUBIMPORTS):
                    yield Place(path, (normal(base / given), *including.imports))
                else:
                    yield Place(path, including.imports)
