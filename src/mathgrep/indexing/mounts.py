"""Tells a folder whose disk is not mounted from one whose files were deleted."""

import os
import shlex
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path

from mathgrep.indexing.changes import Problem
from mathgrep.indexing.notes import Table
from mathgrep.store.names import Names, shown

_UNMOUNTED = (
    "had a disk mounted on it, which is missing, so it was left as it was;"
    " `mathgrep remove {0}` drops its documents"
)


def unmounted(
    mounts: Table[bool], names: Names, roots: set[Path], found: Iterable[Path], lost: Iterable[Path]
) -> dict[Path, Problem]:
    """Note the mount points above the files found, and return the former ones that lost all."""
    full, missed = _folders(found, roots), _folders(lost, roots)
    mounted = set(filter(os.path.ismount, full))
    for folder in mounted:
        with suppress(UnicodeEncodeError):  # Nothing is indexed under a name that is not text.
            mounts.put(names.stored(folder).encode().decode(), True)
    problems = {}
    for name in list(mounts.values):
        folder = names.path(name)
        if folder in mounted or roots.isdisjoint(folder.parents):
            continue
        if folder in missed and folder not in full and not os.path.ismount(folder):
            problems[folder] = Problem(shown(folder), _UNMOUNTED.format(shlex.quote(shown(folder))))
        else:
            mounts.forget(name)
    return problems


def _folders(files: Iterable[Path], roots: Collection[Path]) -> set[Path]:
    """The folders that hold these files, at any depth, and lie within one of the roots."""
    above = {one for folder in {file.parent for file in files} for one in (folder, *folder.parents)}
    return {folder for folder in above if any(parent in roots for parent in folder.parents)}
