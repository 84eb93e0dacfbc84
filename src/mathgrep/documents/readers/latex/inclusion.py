"""Follows `\\input`, `\\usepackage` and similar commands, to load the macros in their files."""

import re
from collections.abc import Callable
from contextlib import suppress
from itertools import islice
from pathlib import Path

from mathgrep.documents.readers.formats import is_readable
from mathgrep.documents.readers.latex.branches import Branches
from mathgrep.documents.readers.latex.commands import FIXED_COMMANDS, KNOWN_PACKAGES
from mathgrep.documents.readers.latex.declarations import DECLARATIONS
from mathgrep.documents.readers.latex.finding import (
    INPUTS,
    SUFFIXES,
    Finder,
    Place,
    Request,
    requests_after,
)
from mathgrep.documents.readers.latex.text import declared_encoding, tex_of
from mathgrep.formula.tex import COMMAND, Macros, RunawayError, Source
from mathgrep.formula.tex.conditions import Verdict
from mathgrep.formula.tex.definitions import DEFINERS
from mathgrep.formula.tex.primitives import CHOICES, LOOKUPS

_MAX_NESTED_FILES = 32
_MAX_CALLS = 16
"""How many macros are examined to learn whether the first of them defines or loads anything."""
_EFFECTS = frozenset((*DEFINERS, *DECLARATIONS, *SUFFIXES))
_WITHOUT_TEXT = (".sty", ".cls", ".clo", ".def", ".cfg", ".pgf")
_AMS_CLASSES = ("amsart", "amsbook", "amsproc")
_AMS_MARKERS = "".join(rf"\def\labelenum{n}{{(\theenum{n})}}" for n in ("i", "ii", "iii", "iv"))
_SPACE_AFTER_COMMAND = re.compile(r"(\\[a-zA-Z@]++)\s++")
_NOT_IN_NAME = re.compile(r"\\subfix|\\relax|[{}]")


class Loader:
    """Loads the definitions in files. A file is read only if `should_load` returns True for it."""

    def __init__(
        self,
        finder: Finder,
        macros: Macros,
        job: Path,
        should_load: Callable[[Place], bool] = lambda _: True,
    ) -> None:
        self.macros = macros
        self.branches = Branches(macros)
        self.encoding: str | None = None
        """The encoding that was declared first, which holds for the files that declare none."""
        self.missing: list[str] = []
        """The commands of the outermost file that name a file that is not there."""
        self.read_text: Callable[[Place, str], None] | None = None
        """If set, it is called with the text of each input that is not indexed by itself."""
        self._finder = finder
        self._job = job
        self._should_load = should_load
        self._loaded: set[Path] = set()
        self._nesting = self._text_nesting = 0
        self._options: set[str] = set()
        self._declared_options: dict[str, str] = {}
        self._effects: dict[str, tuple[int, bool]] = {}

    def load(self, place: Place) -> None:
        path, macros, files = place.path, self.macros, self._finder.files
        if path in self._loaded or self._nesting >= _MAX_NESTED_FILES:
            return
        if not self._should_load(place):
            return
        source = Source(self._text_of(path))
        macros.allow_for(source.text)
        outer = self.branches, self._declared_options, macros.is_outside
        self.branches, self._declared_options = Branches(macros), {}
        macros.is_outside = files.is_outside(path)
        self._nesting += 1
        while command := source.scan(COMMAND):
            with suppress(RunawayError):
                self.execute(command, source, place)
        self._nesting -= 1
        self.branches, self._declared_options, macros.is_outside = outer

    def _text_of(self, path: Path) -> str:
        self._loaded.add(path)
        data = self._finder.files.content(path)
        declared = declared_encoding(data)
        self.encoding = self.encoding or declared
        return tex_of(path, data, declared or self.encoding)

    def _input(self, place: Place) -> None:
        """Reads the text of a file that would otherwise not be indexed. Any other gives macros."""
        path = place.path
        if (
            not self.read_text
            or self._nesting
            or path.suffix.lower() in _WITHOUT_TEXT
            or self._finder.files.is_outside(path)
            or is_readable(path)
        ):
            self.load(place)
        elif path not in self._loaded and self._text_nesting < _MAX_NESTED_FILES:
            self._text_nesting += 1
            try:
                self.read_text(place, self._text_of(path))
            finally:
                self._text_nesting -= 1

    def execute(self, command: str, source: Source, place: Place) -> None:
        """Runs a command only as far as it loads files or defines macros."""
        if self.run(command, source, place):
            return
        if command in FIXED_COMMANDS:
            if command == r"\string":
                source.token()
        elif macro := self.macros.known.get(command):
            # A macro from inside could take an outside file's text as its argument, and keep it.
            if (macro.is_outside or not self.macros.is_outside) and self._has_effect(command):
                self.macros.use_in_text(command, macro, source)
        elif command in CHOICES:
            self.macros.choose(CHOICES[command], source)
        else:
            self.macros.define(command, source)

    def run(self, command: str, source: Source, place: Place) -> bool:
        """Runs the command if it loads a file or decides what is read next."""
        if command in SUFFIXES:
            self._follow(command, source, place)
        elif command in DECLARATIONS:
            self.macros.choose(DECLARATIONS[command], source)
        elif command in LOOKUPS and command not in self.macros.known:
            self.macros.look_up(LOOKUPS[command], source)
        elif command == r"\IfFileExists":
            exists = self._find(Request(r"\input", source.argument()), place) is not None
            # A file that is not here may still be one that is installed with TeX.
            self.branches.take(
                Verdict(exists, exists), source.argument(), source.argument(), source
            )
        elif command == r"\DeclareOption" and source.peek() == "{":
            name, code = source.argument(), source.argument()
            self._declared_options[name] = code
            self.branches.take(Verdict(name in self._options, is_sure=False), code, "", source)
        elif command == r"\ExecuteOptions":
            self._execute_options(source)
        else:
            return self.branches.run(command, source)
        return True

    def _execute_options(self, source: Source) -> None:
        """Runs a package's default options, and then the given ones, which override them."""
        defaults = [name.strip() for name in source.argument().split(",")]
        given = [name for name in self._declared_options if name in self._options]
        codes = [
            self._declared_options.get(name, "").replace("\n", " ") for name in defaults + given
        ]
        self.macros.insert(codes, source, source.depth)

    def _follow(self, command: str, source: Source, including: Place) -> None:
        self._loaded.add(including.path)
        requests = requests_after(command, source)
        for request in () if self.branches.are_ruled_out else requests:
            self._options.update(option.strip() for option in request.options.split(","))
            if SUFFIXES[command] == ".sty" and request.name in KNOWN_PACKAGES:
                continue
            if SUFFIXES[command] == ".cls" and request.name in _AMS_CLASSES:
                self.macros.learn(_AMS_MARKERS)
            if place := self._find(request, including):
                self._input(place)
            elif command in INPUTS and not self._nesting and self.branches.are_taken:
                name = "/".join(filter(None, (request.folder.rstrip("/"), request.name)))
                self.missing.append(f"{command}{{{name}}}")

    def _find(self, request: Request, including: Place) -> Place | None:
        name, folder = self._spelt_out(request.name), self._spelt_out(request.folder)
        return self._finder.find(request._replace(name=name, folder=folder), including)

    def _spelt_out(self, name: str) -> str:
        if "\\" not in name:
            return name
        expanded = self.macros.expand(_SPACE_AFTER_COMMAND.sub(r"\1{}", name))
        return _NOT_IN_NAME.sub("", expanded).replace(r"\jobname", self._job.stem)

    def _has_effect(self, name: str) -> bool:
        """Whether a macro defines or loads something, itself or through other macros."""
        now = len(self.macros.history)
        if self._effects.get(name, (None,))[0] != now:
            called = [name]
            for caller in islice(called, _MAX_CALLS):
                if macro := self.macros.known.get(caller):
                    called += COMMAND.findall(macro.body)
            self._effects[name] = now, not _EFFECTS.isdisjoint(called)
        return self._effects[name][1]
