"""Reads LaTeX. Each file is a document, read with the macros in force where it is included."""

from functools import lru_cache
from pathlib import Path

from mathgrep.documents.readers.decoding import read_bytes
from mathgrep.documents.readers.latex.files import Disk
from mathgrep.documents.readers.latex.project import Project
from mathgrep.documents.readers.piece import Reading


def read(path: Path, root: Path) -> Reading:
    return _project(root.absolute()).read(path.absolute(), read_bytes(path))


@lru_cache(8)
def _project(root: Path) -> Project:
    return Project(Disk(root))
