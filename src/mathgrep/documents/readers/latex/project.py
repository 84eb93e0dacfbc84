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

MOST_EARLIER_FILES = 64
"""Of those that a main file takes in, so many lend their macros to the chapters after them."""
_MOST_WATCHED = 32
"""A file that nothing includes is read again if one of so many possible main files changes."""
_ALWAYS_CHECKED = 500
_CHECKING_SHARE = 0.05
"""Of the time, for checking what was worked out from more files than are always checked."""
_MOST_REMEMBERED = 32

_INPUT = re.compile(rf"\\(?:{'|'.join(name[1:] for name in INPUTS)})(?![a-zA-Z@])")
_BEGIN_DOCUMENT = re.compile(r"\\begin\s*+\{document\}")
_SUBFILE = re.compile(r"\\documentclass\s*+(?:\[[^\[\]]*+\]\s*+)?\{(?:subfiles|standalone)\}")

_Value = TypeVar("_Value")


class _Outline(NamedTuple):
    is_main: bool
    inputs: list[str]


class _Folder(NamedTuple):
    includers: dict[Path, tuple[bool, Path]]
    """For each file that one in this folder takes in, at any remove: is that a main file; which."""
    watched: list[Path]


class _Context(NamedTuple):
    macros: Table
    dependencies: Sequence[Path]


@dataclass
class _Memory(Generic[_Value]):
    value: _Value
    versions: Versions
    trusted_until: float = 0


class _Cache(Generic[_Value]):
    """What is worked out for a path, kept while the files that went into it stay the same."""

    def __init__(self, files: Files, work_out: Callable[[Path, Versions], _Value]) -> None:
        self._files = files
        self._work_out = work_out
        self._memories: dict[Path, _Memory[_Value]] = {}

    def __getitem__(self, path: Path) -> _Value:
        memory = self._memories.pop(path, None)
        if memory is None or not self._holds(path, memory):
            versions = {path: self._files.version(path)}
            memory = _Memory(self._work_out(path, versions), versions)
        self._memories[path] = memory
        if len(self._memories) > _MOST_REMEMBERED:
            del self._memories[next(iter(self._memories))]
        return memory.value

    def _holds(self, path: Path, memory: _Memory[_Value]) -> bool:
        """To check all of a huge folder for each file in it would take quadratic time."""
        start = time.monotonic()
        if start < memory.trusted_until:
            return self._files.version(path) == memory.versions[path]
        holds = all(self._files.version(file) == was for file, was in memory.versions.items())
        if len(memory.versions) > _ALWAYS_CHECKED:
            memory.trusted_until = start + (time.monotonic() - start) / _CHECKING_SHARE
        return holds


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
        """The nearest file that includes this one. Else itself, and where one may yet turn up."""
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
        return _Folder(includers, [folder, *tops[:_MOST_WATCHED]])

    def _outline(self, path: Path, seen: Versions) -> _Outline:
        seen.setdefault(path, self._files.version(path))
        text = self._files.text(path)
        source, inputs = Source(without_comments(text) if _INPUT.search(text) else text), []
        while command := source.scan(_INPUT):
            inputs += names_after(command, source)
        return _Outline(_is_main(source.text), inputs)

    def _contexts_in(self, main: Path, seen: Versions) -> dict[Path, _Context]:
        """What holds where each file is taken in and, under the main file itself, at its end."""
        contexts: dict[Path, _Context] = {}
        macros = Macros()

        def enters(path: Path) -> bool:
            if len(contexts) > MOST_EARLIER_FILES:
                seen.pop(path, None)
                return False
            contexts[path] = _Context(dict(macros.known), list(seen))
            return True

        Loader(Finder(self._files, main.parent, seen), macros, enters).load(main)
        return contexts | {main: _Context(macros.known, list(seen))}


def _is_main(text: str) -> bool:
    return bool(_BEGIN_DOCUMENT.search(text)) and not _SUBFILE.search(text)
