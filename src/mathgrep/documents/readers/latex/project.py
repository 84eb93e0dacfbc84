"""Reads a file as a part of its project: a chapter has the macros of the file that includes it."""

import re
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from mathgrep.documents.readers.latex.comments import without_comments
from mathgrep.documents.readers.latex.files import Files, normal
from mathgrep.documents.readers.latex.inclusion import INPUTS, Finder, Loader, Versions, names_after
from mathgrep.documents.readers.latex.walker import Walker
from mathgrep.documents.readers.piece import Reading
from mathgrep.formula.tex import Macros, Source
from mathgrep.formula.tex.definitions import Table

MAX_EARLIER_FILES = 64
"""How many of the files that a main file includes pass their macros on to later chapters."""
_MAX_WATCHED = 32
"""A file that nothing includes is reread if one of this many possible main files changes."""
_ALWAYS_CHECKED = 500
_CHECKING_SHARE = 0.05
"""The share of time to spend revalidating an entry with over `_ALWAYS_CHECKED` files."""
_CACHE_SIZE = 32

_INPUT = re.compile(rf"\\(?:{'|'.join(name[1:] for name in INPUTS)})(?![a-zA-Z@])")
_BEGIN_DOCUMENT = re.compile(r"\\begin\s*+\{document\}")
_SUBFILE = re.compile(r"\\documentclass\s*+(?:\[[^\[\]]*+\]\s*+)?\{(?:subfiles|standalone)\}")

_Value = TypeVar("_Value")


class _Outline(NamedTuple):
    is_main: bool
    inputs: list[str]


class _Folder(NamedTuple):
    includers: dict[Path, tuple[bool, Path]]
    """Maps each file that is included from this folder, directly or not, to its top includer.

    The flag says whether that includer is a main file.
    """
    watched: list[Path]


class _Context(NamedTuple):
    macros: Table
    dependencies: Sequence[Path]


@dataclass
class _Entry(Generic[_Value]):
    value: _Value
    versions: Versions
    trusted_until: float = 0


class _Cache(Generic[_Value]):
    """Caches a value for each path, for as long as the files that it came from are unchanged."""

    def __init__(self, files: Files, compute: Callable[[Path, Versions], _Value]) -> None:
        self._files = files
        self._compute = compute
        self._entries: dict[Path, _Entry[_Value]] = {}

    def __getitem__(self, path: Path) -> _Value:
        entry = self._entries.pop(path, None)
        if entry is None or not self._is_valid(path, entry):
            versions = {path: self._files.version(path)}
            entry = _Entry(self._compute(path, versions), versions)
        self._entries[path] = entry
        if len(self._entries) > _CACHE_SIZE:
            del self._entries[next(iter(self._entries))]
        return entry.value

    def _is_valid(self, path: Path, entry: _Entry[_Value]) -> bool:
        """Whether an entry is still valid.

        A large entry is checked in full only now and then, since checking a huge folder for each of
        its files would take quadratic time.
        """
        start = time.monotonic()
        if start < entry.trusted_until:
            return self._files.version(path) == entry.versions[path]
        is_valid = all(self._files.version(file) == was for file, was in entry.versions.items())
        if len(entry.versions) > _ALWAYS_CHECKED:
            entry.trusted_until = start + (time.monotonic() - start) / _CHECKING_SHARE
        return is_valid


class Project:
    def __init__(self, files: Files) -> None:
        self._files = files
        self._folders = _Cache(files, self._survey)
        self._contexts = _Cache(files, self._contexts_in)

    def read(self, path: Path, text: str) -> Reading:
        path, text = normal(path), without_comments(text)
        main, watched = (path, []) if _is_main(text) else self._main_of(path)
        context = _Context({}, watched)
        if main != path:
            contexts = self._contexts[main]
            context = contexts.get(path) or contexts[main]
        finder = Finder(self._files, main.parent, {})
        walker = Walker(Loader(finder, Macros(context.macros)), path)
        document = walker.document(text, _BEGIN_DOCUMENT.search(text) is not None)
        dependencies = dict.fromkeys([*context.dependencies, *finder.seen])
        dependencies.pop(path, None)
        return Reading([document], list(dependencies), list(dict.fromkeys(walker.warnings)))

    def _main_of(self, path: Path) -> tuple[Path, list[Path]]:
        """Returns the nearest main file that includes this one, and the paths to watch.

        Without a main file, it returns the outermost includer or else the file itself, and the
        paths to watch are those where a main file may yet appear.
        """
        includers, watched = [], []
        for parent in path.parents:
            if not parent.is_relative_to(self._files.root):
                break
            folder = self._folders[parent]
            watched += folder.watched
            if path in folder.includers:
                is_main, includer = folder.includers[path]
                if is_main:
                    return includer, []
                includers.append(includer)
        return includers[-1] if includers else path, watched

    def _survey(self, folder: Path, seen: Versions) -> _Folder:
        outlines = {path: self._outline(path, seen) for path in self._files.documents(folder)}
        tops = [path for path, outline in outlines.items() if outline.is_main or outline.inputs]
        tops.sort(key=lambda path: not outlines[path].is_main)
        finder = Finder(self._files, folder, seen)
        includers: dict[Path, tuple[bool, Path]] = {}
        for top in tops:
            waiting = [] if top in includers else [top]
            while waiting:
                path = waiting.pop()
                for name in (outlines.get(path) or self._outline(path, seen)).inputs:
                    if (found := finder.find(name, ".tex", path)) and found not in includers:
                        includers[found] = outlines[top].is_main, top
                        waiting.append(found)
        return _Folder(includers, [folder, *tops[:_MAX_WATCHED]])

    def _outline(self, path: Path, seen: Versions) -> _Outline:
        seen.setdefault(path, self._files.version(path))
        text = self._files.text(path)
        source, inputs = Source(without_comments(text) if _INPUT.search(text) else text), []
        while command := source.scan(_INPUT):
            inputs += names_after(command, source)
        return _Outline(_is_main(source.text), inputs)

    def _contexts_in(self, main: Path, seen: Versions) -> dict[Path, _Context]:
        """Maps each included file to the macros in force there, and `main` to those at its end."""
        contexts: dict[Path, _Context] = {}
        macros = Macros()

        def should_load(path: Path) -> bool:
            if len(contexts) > MAX_EARLIER_FILES:
                seen.pop(path, None)
                return False
            contexts[path] = _Context(dict(macros.known), list(seen))
            return True

        Loader(Finder(self._files, main.parent, seen), macros, should_load).load(main)
        return contexts | {main: _Context(macros.known, list(seen))}


def _is_main(text: str) -> bool:
    return bool(_BEGIN_DOCUMENT.search(text)) and not _SUBFILE.search(text)
