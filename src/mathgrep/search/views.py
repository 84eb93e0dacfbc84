"""A stored document, ready to be shown. It comes from the index, and never from its file."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from mathgrep.display.bookmarks import Bookmark, bookmark_of, digest_of
from mathgrep.documents.document import Math
from mathgrep.formula import Formula
from mathgrep.runtime.caches import cached_property
from mathgrep.runtime.errors import Error
from mathgrep.runtime.regexes import regex
from mathgrep.search.published import address_of
from mathgrep.store.names import Names
from mathgrep.store.protocol import Snapshot
from mathgrep.store.rows import DOCUMENT
from mathgrep.store.values import Place, document_key
from mathgrep.text.context import language_of, parse
from mathgrep.text.graph import Graph, paragraph_numbers, subject

_MOST_LEVELS = 64
"""An id may be an archive's path and then a member's name. At most this many splits are tried."""
_MOST_USES = 6
_GRAPH_DEPTH = 2
_NUMBER = regex(r"p?[0-9]{1,9}")


class NoSuchDocumentError(Error):
    def __init__(self) -> None:
        super().__init__("the index has no such document")


class Entry(NamedTuple):
    """A formula of the document."""

    id: str
    passage: int
    formula: Formula
    gloss: str | None
    math: Math


class Block(NamedTuple):
    """A passage of the document."""

    id: str
    parts: list[str | Entry]


class Branch(NamedTuple):
    """A formula, and the document's other formulas that it contains."""

    entry: Entry
    children: list["Branch"]


class View:
    def __init__(self, snapshot: Snapshot, names: Names, place: Place) -> None:
        document = snapshot.document(place.document)
        self.id, self.path = names.document_id(place), names.shown(place.file)
        self.title, self.url = document.title, address_of(snapshot, names, place) or document.url
        self.passages, self._document, self._key = document.passages, document, place.document
        self.entries: list[Entry] = []
        self.blocks: list[Block] = []
        occurrences = iter(snapshot.occurrences_in(place.document))
        for index, passage in enumerate(document.passages):
            parts: list[str | Entry] = []
            for part in passage.parts:
                if isinstance(part, str):
                    parts.append(part)
                elif (formula := parse(part)).code:  # An empty one has no occurrence.
                    one = next(occurrences)
                    entry = Entry(names.formula_id(one.place), index, formula, one.gloss, part)
                    self.entries.append(entry)
                    parts.append(entry)
            self.blocks.append(Block(names.passage_id(place, index), parts))
        self._paragraphs = paragraph_numbers(document.passages)
        self._positions = {entry.id: at for at, entry in enumerate(self.entries)}

    def entry(self, id: str) -> Entry | None:
        return self.entries[self._positions[id]] if id in self._positions else None

    def passage_of(self, id: str) -> int | None:
        """The index of the passage that has this id, or that holds the formula that has it."""
        if entry := self.entry(id):
            return entry.passage
        return next((at for at, block in enumerate(self.blocks) if block.id == id), None)

    @cached_property
    def language(self) -> str:
        return language_of(self._document)

    def bookmark(self, target: Entry | int) -> Bookmark:
        """The bookmark of a formula, or of the passage that has this index."""
        if isinstance(target, int):
            return bookmark_of(self._key, target + 1, self.passages[target])
        number = self._positions[target.id] + 1
        return bookmark_of(self._key, number, self.passages[target.passage], target.math)

    def find(self, at: str, mark: str | None) -> Entry | int | None:
        """The formula, or the index of the passage, that a bookmark was made for, if it remains.

        Of formulas that are written alike, it is the one whose passage is unchanged, and otherwise
        the nearest. Without a `mark`, `at` is a formula's or a passage's id.
        """
        if not mark:
            return self.entry(at) or self.passage_of(at)
        number = int(at.removeprefix("p")) if _NUMBER.fullmatch(at) else 1
        targets: Sequence[Entry | int] = range(len(self.passages))
        if not at.startswith("p"):
            targets = [one for one in self.entries if mark.startswith(digest_of(one.math))]
        marked = [(one, self.bookmark(one)) for one in targets]
        found = [
            (own.mark != mark, abs(int(own.at.removeprefix("p")) - number), position)
            for position, (one, own) in enumerate(marked)
            if own.mark == mark or isinstance(one, Entry)
        ]
        return marked[min(found)[-1]][0] if found else None

    def dependencies(self, entry: Entry) -> Branch:
        """The dependency graph below a formula, with each distinct formula in it once."""
        root = Branch(entry, [])
        level, seen = [root], {entry.formula.code}
        for _ in range(_GRAPH_DEPTH):
            for branch in level:
                children = self._graph.children(self._positions[branch.entry.id])
                for child in (self.entries[at] for at in sorted(children)):
                    if child.formula.code not in seen:
                        seen.add(child.formula.code)
                        branch.children.append(Branch(child, []))
            level = [child for branch in level for child in branch.children]
        return root

    def uses(self, entry: Entry) -> list[Entry]:
        """The first few distinct formulas that use this one or its like, and that it does not use.

        A definition is used only until the next one of the same thing.
        """
        target, found = self._positions[entry.id], dict[bytes, Entry]()
        below = {self.entries[at].formula.code for at in (target, *self._graph.children(target))}
        code, tree = entry.formula.code, entry.formula.tree
        graph = self._graph_to([target]) if subject(tree) is tree else self._graph
        for at, other in enumerate(self.entries):
            used = (self.entries[child].formula.code for child in graph.children(at))
            if other.formula.code not in below and code in used:
                found.setdefault(other.formula.code, other)
                if len(found) == _MOST_USES:
                    break
        return list(found.values())

    @cached_property
    def _graph(self) -> Graph:
        return self._graph_to(range(len(self.entries)))

    def _graph_to(self, children: Sequence[int]) -> Graph:
        formulas = [entry.formula for entry in self.entries]
        paragraphs = [self._paragraphs[entry.passage] for entry in self.entries]
        return Graph(formulas, children, paragraphs)


def view(snapshot: Snapshot, names: Names, id: str, path: str | None, key: int | None) -> View:
    found = places_of(snapshot, names, id, path)
    place = next(found, None) if key is None else place_with(snapshot, key)
    if not place:
        raise NoSuchDocumentError
    return View(snapshot, names, place)


def place_with(snapshot: Snapshot, key: int) -> Place | None:
    """The place of the document that has this key."""
    found = snapshot.find(DOCUMENT, {"document": [key]})
    return next((Place.of(one.file, one.document) for one in found), None)


def places_of(snapshot: Snapshot, names: Names, id: str, path: str | None) -> Iterator[Place]:
    """The places of the documents that have this id and, if that is given, this path."""
    for key in dict.fromkeys(_keys(snapshot, names, id)):
        place = place_with(snapshot, key)
        if place and names.document_id(place) == id and path in (None, names.shown(place.file)):
            yield place


def _keys(snapshot: Snapshot, names: Names, id: str) -> Iterator[int]:
    """The keys of the documents that could have this id. The disk is not looked at."""
    for file in sorted(snapshot.records_named([id])[id]):
        yield document_key(file, id)
    levels = id.split("/", _MOST_LEVELS)
    for cut in range(len(levels), 0, -1):
        file, name = "/".join(levels[:cut]), "/".join(levels[cut:])
        yield document_key(names.stored(Path(os.path.normpath(Path.cwd() / file))), name)
        yield document_key(file, name)  # Another machine's file is shown as it is stored.
