"""The folders and the kinds of passage that an index holds."""

import os
from collections import Counter
from pathlib import PurePath
from typing import NamedTuple, get_args

from mathgrep.documents.kinds import PassageKind
from mathgrep.store.names import Names, shown
from mathgrep.store.protocol import Snapshot
from mathgrep.store.rows import PASSAGE
from mathgrep.store.values import NO_FILE, facet

MOST_FOLDERS = 100


class Contents(NamedTuple):
    folders: dict[str, int]
    """How many files lie under each folder. If there are too many, the deepest are left out."""
    kinds: dict[PassageKind, int]
    """How many passages there are of each kind that occurs."""


def contents_of(snapshot: Snapshot, names: Names) -> Contents:
    kinds = get_args(PassageKind)
    selections = ({"kind": [PASSAGE.name], "facet": [facet("kind", kind)]} for kind in kinds)
    counts = zip(kinds, snapshot.count(*selections), strict=True)
    files = [names.spelt(file) for file in snapshot.stamps if file != NO_FILE]
    return Contents(_folders(files), {kind: count for kind, count in counts if count})


def _folders(files: list[str]) -> dict[str, int]:
    """The folders that are worth choosing: those that hold more than a single other folder."""
    homes = {PurePath(home): count for home, count in Counter(map(os.path.dirname, files)).items()}
    sizes = Counter[PurePath]()
    for home, count in homes.items():
        sizes.update(dict.fromkeys([home, *home.parents], count))
    wrappers = {one.parent for one in sizes if sizes[one.parent] == sizes[one]}
    useful = [one for one in sizes if one not in wrappers and sizes[one] < len(files)]
    useful.sort(key=lambda one: (len(one.parts), -sizes[one], one))
    return {shown(str(one)): sizes[one] for one in sorted(useful[:MOST_FOLDERS])}
