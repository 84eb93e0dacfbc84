"""Compares the disk with the index: which files an update must read, and which it must drop."""

import os
from collections import deque
from collections.abc import Collection, Iterator
from pathlib import Path

from mathgrep.documents.readers import formats
from mathgrep.indexing.backlog import Backlog
from mathgrep.indexing.changes import Problem
from mathgrep.indexing.files import File, Stamp, files_in, unfollowed
from mathgrep.indexing.ledger import Ledger
from mathgrep.indexing.mounts import unmounted
from mathgrep.indexing.notes import Table
from mathgrep.indexing.recognition import Recogniser
from mathgrep.indexing.walk import Walk
from mathgrep.runtime.errors import Error
from mathgrep.store.names import Names
from mathgrep.store.values import Scope


def survey(
    ledger: Ledger,
    names: Names,
    named: Collection[Path] | None,
    *,
    follow: bool,
    backlog: Backlog | None = None,
) -> dict[str, File]:
    """Drop the files that are gone, and return those that are new or may have changed.

    `named` are the paths that the user gave, or None for the sources that the index remembers.
    A watcher's `backlog` chooses among the files, and learns where to watch.
    """
    stamps, removals = ledger.stamps, ledger.notes.removed
    recogniser = Recogniser(ledger.before, stamps, ledger.notes.marks, names)
    is_repeat = bool(backlog and backlog.is_repeat)
    if backlog and named:
        named = backlog.still_wanted(named, _removed(removals, names))
    roots, held = recogniser.roots(named, follow=follow, is_repeat=is_repeat), recogniser.held
    if named is None and not (roots or is_repeat):
        raise _nothing_to_update(list(held.values()))
    recogniser.mark(roots)
    given = () if is_repeat else named or ()
    restored = {name for name in map(names.stored, given) if removals.forget(name)}
    walk = Walk(
        follow=follow,
        removed=_removed(removals, names),
        is_indexed=lambda path: names.stored(path) in stamps,
    )
    named_before = {file for file, stamp in stamps.items() if stamp.origin == file}
    found_now = files_in(roots, walk, lambda path: names.stored(path) in named_before)
    files = {names.stored(file.path): file for file in found_now}
    if follow:
        files |= _dead_links(stamps.keys() - files.keys(), roots, names)
    gone = set(_gone(stamps, files, roots, held.keys(), names))
    paths = (file.path for file in files.values())
    if away := unmounted(ledger.notes.mounts, names, roots, paths, map(names.path, gone)):
        gone = {file for file in gone if away.keys().isdisjoint(names.path(file).parents)}
    gone |= stamps.keys() & map(names.stored, walk.printed)
    ledger.drop([Scope(frozenset(gone), frozenset())])
    dropped = {path for file in gone for path in (names.path(file), *names.path(file).parents)}
    ledger.changes.warnings += [*held.values(), *away.values(), *unfollowed(walk, dropped)]
    ledger.changes.passed_over = {str(why): count for why, count in walk.passed_over.most_common()}
    widened = {file: ledger.widened(file, files[file]) for file in sorted(files)}
    stale = {
        file: found
        for file, found in widened.items()
        if file in restored or not ledger.is_current(file, found)
    }
    ledger.changes.unchanged += ledger.before.count_documents(*files.keys() - stale.keys())
    if not backlog:
        return stale
    backlog.folders = walk.folders | _folders_in(recogniser.emptied())
    # A table that loses its header, or is deleted, no longer looks like a document.
    tables = (found.path for found in files.values() if formats.is_table(found.path))
    backlog.others = {*roots, *held, *walk.followed, *tables, *_outer_ignores(roots)}
    if is_repeat:  # A file of records that is half written must not hold up the other files.
        stale = {file: found._replace(given=False) for file, found in stale.items()}
    # What was dropped may only have moved, and a search must not miss it in between.
    return backlog.next_stage(stale, whole=bool(gone))


def _removed(removals: Table[frozenset[str]], names: Names) -> set[Path]:
    """The paths that the user took out of the index as a whole."""
    return {names.path(name) for name, part in removals.values.items() if not part}


def _folders_in(roots: Collection[Path]) -> set[Path]:
    walk = Walk()
    deque(walk.paths(roots), maxlen=0)
    return walk.folders


def _outer_ignores(roots: Collection[Path]) -> Iterator[Path]:
    above = {folder for root in roots for folder in root.parents}
    return filter(os.path.exists, (folder / ".gitignore" for folder in above))


def _nothing_to_update(held: list[Problem]) -> Error:
    if not held:
        return Error("the index holds no files yet; name the files or folders to index")
    others = f". None of the {len(held):,} sources could be updated" if held[1:] else ""
    return Error(f"{held[0].path}: {held[0].reason}{others}")


def _dead_links(unfound: set[str], roots: set[Path], names: Names) -> dict[str, File]:
    """The broken links to folders that held these files. Their disk may only be unmounted."""
    folders = {folder for file in unfound for folder in names.path(file).parents}
    return {
        names.stored(folder): File(folder, False, folder)
        for folder in folders
        if not roots.isdisjoint(folder.parents) and os.path.islink(folder)  # noqa: PTH114
        if not os.path.exists(folder)  # noqa: PTH110
    }


def _gone(
    stamps: dict[str, Stamp],
    files: dict[str, File],
    roots: set[Path],
    held: Collection[Path],
    names: Names,
) -> Iterator[str]:
    """The stored files that the walked folders no longer hold."""
    # A folder that could not be read is among `files`, and what it held is kept.
    found = {file.path for file in files.values()}
    roots_and_above = roots.union(*(root.parents for root in roots))
    for file in stamps.keys() - files.keys():
        path, origin = names.path(file), stamps[file].origin
        source = names.path(origin) if origin else None
        if source in held or roots.isdisjoint(path.parents) or not found.isdisjoint(path.parents):
            continue
        # A file that the walk passes over, such as a hidden one, stays if a deeper path named it.
        if source is None or source in roots_and_above or not os.path.exists(path):  # noqa: PTH110
            yield file
