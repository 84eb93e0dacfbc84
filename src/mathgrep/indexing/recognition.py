"""Tells whether a source is still what was indexed, before an update reads it or drops its files.

Paths are stored relative to the index, so a source's path leads elsewhere once the index alone has
moved, and to an empty folder while its disk is not mounted. A source is known by its mark. If it
was copied, or its index is too old to have marks, it is known by what its files say.
"""

import os
import re
import shlex
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from itertools import islice
from pathlib import Path

from mathgrep.documents.document import Document
from mathgrep.documents.readers import formats
from mathgrep.indexing.changes import Problem
from mathgrep.indexing.files import Stamp, files_at
from mathgrep.indexing.notes import Mark, Table
from mathgrep.store.names import Names, shown
from mathgrep.store.protocol import Snapshot
from mathgrep.store.values import document_key

_SAMPLE = 12
"""How many files of a source, and how many documents of a file, are compared with the index."""

_GONE = "is gone, but still indexed; `mathgrep remove {0}` drops it"
_LOST = (
    "has none of the files that were indexed there, so it was left as it was. Is its disk mounted,"
    " or was the index moved? `mathgrep remove {0}` drops its documents"
)
_ABOVE = (
    "lies above what was indexed, so it was left as it was. Move the index back, or drop its"
    " documents with `mathgrep remove {0}`"
)
_UNKNOWN = (
    "does not look like what was indexed, so it was left as it was. If it is, `mathgrep index {0}`"
    " updates it; `mathgrep remove {0}` drops its documents"
)
_LINK = (
    "now leads through a link, so it was left as it was. `mathgrep index --follow` follows it;"
    " `mathgrep remove {0}` drops its documents"
)


class Recogniser:
    def __init__(
        self, before: Snapshot, stamps: Mapping[str, Stamp], marks: Table[Mark], names: Names
    ) -> None:
        self._before, self._stamps, self._marks, self._names = before, stamps, marks, names
        self._chain = cache(_chain)
        by_origin = defaultdict[str, list[str]](list)
        for file, stamp in stamps.items():
            if stamp.origin:
                by_origin[stamp.origin].append(file)
        self._origins = by_origin.keys()
        paths = ((names.path(origin), files) for origin, files in by_origin.items())
        self._files = {path: sorted(files) for path, files in paths if path.is_absolute()}
        self.held: dict[Path, Problem] = {}
        """The sources that are not refreshed, and whose files are not dropped."""

    def roots(
        self, named: Collection[Path] | None, *, follow: bool, is_repeat: bool = False
    ) -> set[Path]:
        """Which of the named paths to walk or, given None, which of the remembered sources.

        If a watcher only repeats the paths, they are trusted no more than remembered ones.
        """
        roots = set[Path]()
        wanted = set(self._files if named is None else named)
        for path in sorted(wanted | self._files.keys(), key=lambda path: len(path.parts)):
            is_covered = not roots.isdisjoint(path.parents)
            if is_covered and self._was_deleted(path):
                continue
            doubt = None
            if path in self._files and not os.path.lexists(path):
                doubt = _GONE
            elif path in self._files and (is_covered or path in wanted):
                doubt = self._loss(path)
            if not doubt and (named is None or (is_repeat and path in wanted)):
                doubt = self._doubt(path, follow=follow)
            if doubt:
                self.held[path] = Problem(shown(path), doubt.format(shlex.quote(shown(path))))
            elif path in wanted:
                roots.add(path)
        return roots

    def emptied(self) -> list[Path]:
        """The folders that are held only until they have files again."""
        return [source for source in self.held if source.is_dir() and self._is_same(source)]

    def mark(self, roots: Iterable[Path]) -> None:
        """Note the marks of these sources, and forget those of former ones."""
        marks = {self._names.stored(root): self._mark(root) for root in roots}
        for name in self._marks.values.keys() - marks.keys() - self._origins:
            self._marks.forget(name)
        for name, mark in marks.items():
            with suppress(UnicodeEncodeError):  # Nothing is indexed under a name that is not text.
                name.encode()
                self._marks.put(name, mark)

    def _was_deleted(self, source: Path) -> bool:
        """Whether a source inside another was deleted or emptied, as any part of that may be."""
        if source not in self._files:
            return False
        return not os.path.lexists(source) or (self._is_same(source) and self._is_empty(source))

    def _loss(self, source: Path) -> str | None:
        """Why a source must be left alone, even if the user names it."""
        if self._is_above(source):
            return _ABOVE
        if self._has_known_file(source) or (self._is_same(source) and not self._is_empty(source)):
            return None
        return _LOST

    def _doubt(self, source: Path, *, follow: bool) -> str | None:
        """Why a source is refreshed only if the user names it."""
        if not follow and os.path.realpath(source) != str(source):
            return _LINK
        if source not in self._files:
            return None
        return None if self._is_same(source) or self._has_same_content(source) else _UNKNOWN

    def _known_mark(self, source: Path) -> Mark:
        return self._marks.values.get(self._names.stored(source), ())

    def _mark(self, source: Path) -> Mark:
        """A file has the mark of its folder, since an editor gives it a new inode when it saves."""
        return self._chain(source if os.path.isdir(source) else source.parent)  # noqa: PTH112

    def _is_same(self, source: Path) -> bool:
        known = self._known_mark(source)
        return bool(known) and known[:1] == self._mark(source)[:1]

    def _is_above(self, source: Path) -> bool:
        is_ancestor = not set(self._known_mark(source)[1:]).isdisjoint(self._mark(source)[:1])
        return is_ancestor and not self._is_same(source) and source.is_dir()

    def _has_known_file(self, source: Path) -> bool:
        return any(os.path.lexists(self._names.spelt(file)) for file in self._files[source])

    def _is_empty(self, source: Path) -> bool:
        return not self._has_known_file(source) and not any(files_at(source))

    def _has_same_content(self, source: Path) -> bool:
        """Whether more of its files say what they said than are missing. Edited ones are neutral.

        In a tie, it must have fewer new files than known ones, which a folder above it cannot.
        """
        files = self._files[source]
        sample = _spread(files)
        present = [file for file in sample if os.path.lexists(self._names.spelt(file))]
        missing, alike = len(sample) - len(present), 0
        for file in present:
            alike += self._is_alike(file, source)
            if alike > missing:
                return True
        if alike < missing or not (alike or (source.is_dir() and not self._known_mark(source))):
            return False
        new = (one for one in files_at(source) if self._names.stored(one.path) not in self._stamps)
        return len(list(islice(new, len(files)))) < len(files)

    def _is_alike(self, file: str, source: Path) -> bool:
        """Whether most words are shared by the beginning of a file and what is stored of it."""
        path = self._names.path(file)
        try:
            piece = next(formats.pieces(path, path.parent if path == source else source))
            read = piece.read().documents[:_SAMPLE]
        except Exception:  # Whatever is wrong with the file, it is no evidence.
            return False
        names = self._before.versions(file).keys() & {document.name for document in read}
        old = _words(self._before.document(document_key(file, name)) for name in names)
        new = _words(document for document in read if document.name in names)
        return 2 * len(old & new) > len(old)


def _chain(folder: Path) -> Mark:
    """The mark of a folder. It is empty on a file system that has no inodes."""
    with suppress(OSError):
        statuses = [one.stat() for one in (folder, *folder.parents)]
        if statuses[0].st_ino:  # Windows has numbers of 128 bits, which MessagePack cannot hold.
            return tuple((one.st_dev % 2**64, one.st_ino % 2**64) for one in statuses)
    return ()


def _spread(files: Sequence[str]) -> Sequence[str]:
    return files[:: -(-len(files) // _SAMPLE)]


def _words(documents: Iterable[Document]) -> set[str]:
    parts = (part for one in documents for passage in one.passages for part in passage.parts)
    texts = (part if isinstance(part, str) else part.source for part in parts)
    return {word for text in texts for word in re.findall(r"\w+", text)}
