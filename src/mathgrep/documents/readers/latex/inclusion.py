"""Follows `\\input`, `\\usepackage` and similar commands, to load the macros in their files."""

import re
from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from pathlib import Path

from mathgrep.documents.readers.latex.comments import without_comments
from mathgrep.documents.readers.latex.files import Files, is_tex, normal
from mathgrep.formula.tex import COMMAND, DEFINITION, Macros, RunawayError, Source
from mathgrep.formula.tex.primitives import skip_branch

_IMPORTS = (r"\import", r"\subimport", r"\inputfrom", r"\subinputfrom", r"\includefrom")
"""The commands that take a folder and then a file in it."""
INPUTS = (r"\input", r"\include", r"\subfile", *_IMPORTS)
"""The commands that include a part of the document, for which a missing file is reported."""
SUFFIXES = {
    **dict.fromkeys((*INPUTS, r"\InputIfFileExists"), ".tex"),
    **dict.fromkeys((r"\usepackage", r"\RequirePackage", r"\RequirePackageWithOptions"), ".sty"),
    **dict.fromkeys((r"\documentclass", r"\LoadClass", r"\LoadClassWithOptions"), ".cls"),
}
"""Maps every command that loads a file to the suffix that it adds to the name."""

_MAX_NESTED_FILES = 32
_BARE_NAME = re.compile(r"[^\s{}\\%$]*+")
_FILE_NAME = re.compile(r"[^\0-\x1f\\#{}\ud800-\udfff]{1,255}")

Versions = dict[Path, Hashable]


def names_after(command: str, source: Source) -> list[str]:
    """Reads the names of the files that a command loads."""
    source.accept("*")
    source.option()
    if source.peek() != "{":
        bare = source.take(_BARE_NAME)
        return [bare[0]] if bare and bare[0] else []
    given = source.argument().replace("%\n", "")
    if command in _IMPORTS:
        given = f"{given.strip() or '.'}/{source.argument().strip()}"
    names = given.split(",") if SUFFIXES[command] == ".sty" else [given]
    return [name.strip().strip('"') for name in names]


class Finder:
    """Finds files as TeX does when it runs in a folder, and notes every place where it looked."""

    def __init__(self, files: Files, folder: Path, seen: Versions) -> None:
        self.files = files
        self.seen = seen
        self._folder = folder

    def find(self, name: str, suffix: str, including: Path) -> Path | None:
        for path in self._candidates(name, suffix, including):
            if path not in self.seen:
                self.seen[path] = self.files.version(path)
            if self.files.has(path):
                return path
        return None

    def _candidates(self, name: str, suffix: str, including: Path) -> Iterator[Path]:
        if not _FILE_NAME.fullmatch(name):
            return
        endings = (suffix, "", suffix.upper()) if suffix == ".tex" else (suffix,)
        for folder in dict.fromkeys((self._folder, including.parent)):
            for ending in endings:
                path = normal(folder / (name + ending))
                if is_tex(path) and path.is_relative_to(self.files.root):
                    yield path


class Loader:
    """Loads the definitions in files. A file is read only if `should_load` returns True for it."""

    def __init__(
        self, finder: Finder, macros: Macros, should_load: Callable[[Path], bool] = lambda _: True
    ) -> None:
        self.macros = macros
        self._finder = finder
        self._should_load = should_load
        self._loaded: set[Path] = set()
        self._nesting = 0

    def follow(self, command: str, source: Source, including: Path) -> list[str]:
        """Loads the files that a command names, and gives the names of those that are missing."""
        self._loaded.add(including)
        missing = []
        for name in names_after(command, source):
            if path := self._finder.find(self.macros.expand(name), SUFFIXES[command], including):
                self.load(path)
            elif command in INPUTS:
                missing.append(name)
        return missing

    def load(self, path: Path) -> None:
        if (
            path in self._loaded
            or self._nesting >= _MAX_NESTED_FILES
            or not self._should_load(path)
        ):
            return
        self._loaded.add(path)
        source = Source(without_comments(self._finder.files.text(path)))
        self.macros.allow_for(source.text)
        self._nesting += 1
        while command := source.scan(COMMAND):
            with suppress(RunawayError):
                self.execute(command, source, path)
        self._nesting -= 1

    def execute(self, command: str, source: Source, path: Path) -> None:
        """Runs a command only as far as it loads files or defines macros."""
        if command in SUFFIXES:
            self.follow(command, source, path)
        elif command == r"\iffalse":
            skip_branch(source)
        elif (macro := self.macros.known.get(command)) and DEFINITION.search(macro.body):
            self.macros.use(command, macro, source)
        else:
            self.macros.define(command, source)
