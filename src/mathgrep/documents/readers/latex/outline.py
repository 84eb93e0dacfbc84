"""Surveys which files of a folder include which others, without running their macros."""

import re
from pathlib import Path
from typing import NamedTuple

from mathgrep.documents.readers.latex.files import Files
from mathgrep.documents.readers.latex.finding import (
    INPUTS,
    Finder,
    Place,
    Request,
    Versions,
    requests_after,
)
from mathgrep.documents.readers.latex.text import declared_encoding, tex_of
from mathgrep.formula.tex import Source

BEGIN_DOCUMENT = re.compile(r"\\begin\s*+\{document\}")
_INPUT = re.compile(rf"\\(?:{'|'.join(name[1:] for name in INPUTS)})(?![a-zA-Z@])")
_PART = re.compile(r"\\documentclass\s*+(?:\[[^\[\]]*+\]\s*+)?\{(?:subfiles|standalone)\}")


class Survey(NamedTuple):
    includers: dict[Path, Path]
    """Maps each file that is included from this folder, directly or not, to its top includer."""
    mains: list[Path]
    tops: list[Path]
    """The main files, and then the other files that include any."""


class _Outline(NamedTuple):
    is_main: bool
    inputs: list[Request]


def is_main(text: str) -> bool:
    return bool(BEGIN_DOCUMENT.search(text)) and not _PART.search(text)


def survey(files: Files, folder: Path, seen: Versions) -> Survey:
    outlines = {path: _outline(files, path, seen) for path in files.documents(folder)}
    mains = [path for path, outline in outlines.items() if outline.is_main]
    tops = mains + [path for path, (main, inputs) in outlines.items() if inputs and not main]
    finder = Finder(files, folder, seen)
    includers: dict[Path, Path] = {}
    for top in tops:
        waiting = [] if top in includers else [Place(top)]
        while waiting:
            place = waiting.pop()
            for request in (outlines.get(place.path) or _outline(files, place.path, seen)).inputs:
                if (found := finder.find(request, place)) and found.path not in includers:
                    includers[found.path] = top
                    waiting.append(found)
    return Survey(includers, mains, tops)


def _outline(files: Files, path: Path, seen: Versions) -> _Outline:
    seen.setdefault(path, files.version(path))
    data = files.content(path)
    source, inputs = Source(tex_of(path, data, declared_encoding(data))), []
    while command := source.scan(_INPUT):
        inputs += requests_after(command, source)
    return _Outline(is_main(source.text), inputs)
