"""Reads a file as a part of its project: a chapter has the macros of the file that includes it."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from mathgrep.documents.readers.decoding import decode
from mathgrep.documents.readers.latex.cache import Cache
from mathgrep.documents.readers.latex.files import Files, normal
from mathgrep.documents.readers.latex.finding import Finder, Place, Request, Versions
from mathgrep.documents.readers.latex.inclusion import Loader
from mathgrep.documents.readers.latex.outline import Survey, is_main, survey
from mathgrep.documents.readers.latex.text import declared_encoding, tex_of
from mathgrep.documents.readers.latex.walker import Walker
from mathgrep.documents.readers.piece import Reading
from mathgrep.formula.tex import Macros
from mathgrep.formula.tex.definitions import Table

MAX_EARLIER_FILES = 64
"""How many of the files that a main file includes pass their macros on to later chapters."""
FOLDERS_ABOVE = 3
"""How many folders above the root are searched for a chapter's main file."""
_MAX_WATCHED = 32
"""A file that nothing includes is reread if one of this many possible main files changes."""
_MAX_RUN = 8
"""How many main files are run, to see whether one includes a file by means of a macro."""
_HEAD_BYTES = 1 << 13
_NAMES_ITS_MAIN = re.compile(
    r"^[ \t]*+(?:\\documentclass\s*+\[(?P<preamble>[^\[\]]++)\]\s*+\{subfiles\}"
    r"|%[ %]*+! ?(?i:(?:tex|rnw) ++root) *+=(?P<root>.++))",
    re.MULTILINE,
)


class _Run(NamedTuple):
    """A run of TeX."""

    main: Path
    folder: Path


class _Context(NamedTuple):
    """The state of a run where it comes to a file."""

    macros: Table
    dependencies: Sequence[Path] = ()
    imports: tuple[Path, ...] = ()
    encoding: str | None = None


class _Contexts(NamedTuple):
    of_files: dict[Path, _Context | None]
    """The context of each included file, or None for those past `MAX_EARLIER_FILES`."""
    at_end: _Context


class Project:
    def __init__(self, files: Files) -> None:
        self._files = files
        self._surveys = Cache[Survey](files)
        self._runs = Cache[_Contexts](files)

    def read(self, path: Path, data: bytes) -> Reading:
        path, declared = normal(path), declared_encoding(data)
        text, watched = tex_of(path, data, declared), Versions()
        run = None if is_main(text) else self._run_of(path, data, watched)
        context = _Context({})
        if run:
            contexts = self._contexts(run)
            context = contexts.of_files.get(path) or contexts.at_end
        encoding = declared or context.encoding
        # The file may learn its encoding only from a preamble that it inputs, and is then reread.
        for _ in range(2):
            if encoding != declared:
                text = tex_of(path, data, encoding)
            finder = Finder(self._files, run.folder if run else path.parent, {})
            loader = Loader(finder, Macros(context.macros), run.main if run else path)
            loader.encoding = encoding
            walker = Walker(loader, Place(path, context.imports))
            document = walker.document(text)
            if loader.encoding == encoding or data.isascii():
                break
            encoding = loader.encoding
        dependencies = dict.fromkeys([*watched, *context.dependencies, *finder.seen])
        dependencies.pop(path, None)
        missing = [f"{command}: no such TeX file in the project" for command in loader.missing]
        return Reading([document], [*dependencies], [*dict.fromkeys(missing + walker.warnings)])

    def _run_of(self, path: Path, data: bytes, watched: Versions) -> _Run | None:
        """Finds the run that reads a file. `watched` gets the places where one may yet appear."""
        surveys: dict[Path, Survey] = {}
        for folder in self._folders_above(path):
            surveys[folder] = found = self._surveys.get(
                folder, partial(survey, self._files, folder)
            )
            if (top := found.includers.get(path)) and top in found.mains:
                return _Run(top, folder)
        for folder, found in surveys.items():
            # A folder outside changes for many reasons that have nothing to do with this file.
            inside = [folder] if folder.is_relative_to(self._files.root) else []
            watched.update(dict.fromkeys(inside + found.tops[:_MAX_WATCHED]))
        if run := self._named_run(path, data, watched):
            return run
        mains = (_Run(main, folder) for folder, found in surveys.items() for main in found.mains)
        for run in islice(mains, _MAX_RUN):
            if path in self._contexts(run).of_files:
                return run
        for folder, found in reversed(surveys.items()):
            if (top := found.includers.get(path)) and top != path:
                return _Run(top, folder)
        return None

    def _folders_above(self, path: Path) -> Iterator[Path]:
        inside = (folder for folder in path.parents if folder.is_relative_to(self._files.root))
        yield from inside
        yield from self._files.root.parents[:FOLDERS_ABOVE]

    def _named_run(self, path: Path, data: bytes, seen: Versions) -> _Run | None:
        """Reads the main file that a subfile names in its class, or any file in a comment.

        TeX runs in a subfile's own folder, and only borrows the main file's preamble.
        """
        for named in _NAMES_ITS_MAIN.finditer(decode(data[:_HEAD_BYTES], declared_encoding)):
            request = Request(r"\input", (named["preamble"] or named["root"]).strip())
            for main, _ in Finder(self._files, path.parent, seen).existing(request, Place(path)):
                if main != path and (not self._files.is_foreign(main) or self._is_main(main)):
                    return _Run(main, (path if named["preamble"] else main).parent)
        return None

    def _is_main(self, path: Path) -> bool:
        return is_main(tex_of(path, self._files.content(path), None))

    def _contexts(self, run: _Run) -> _Contexts:
        return self._runs.get(run.main, partial(self._run, run), run.folder)

    def _run(self, run: _Run, seen: Versions) -> _Contexts:
        contexts: dict[Path, _Context | None] = {}
        head = self._files.content(run.main)[:_HEAD_BYTES]
        finder, macros = Finder(self._files, run.folder, seen), Macros()

        def here(imports: tuple[Path, ...]) -> _Context:
            return _Context(dict(macros.known), list(seen), imports, loader.encoding)

        def should_load(place: Place) -> bool:
            if len(contexts) > MAX_EARLIER_FILES:
                if contexts.setdefault(place.path, None) is None:
                    seen.pop(place.path, None)
                return False
            contexts[place.path] = here(place.imports)
            return True

        loader = Loader(finder, macros, run.main, should_load)
        # The file that includes others may be a subfile, with a main file of its own.
        above = self._named_run(run.main, head, seen)
        for main in (above.main, run.main) if above else (run.main,):
            loader.load(Place(main, (main.parent,) if main.parent != run.folder else ()))
        return _Contexts(contexts, here(()))
