"""What the page of a document shows: a stretch of it, its outline, and the matches of a query."""

from bisect import bisect_left, bisect_right
from typing import NamedTuple

from starlette.exceptions import HTTPException

import mathgrep
from mathgrep.display import links, prose
from mathgrep.display.structure import statement_of
from mathgrep.documents.document import Block, Math, Passage
from mathgrep.formula import Formula
from mathgrep.formula.parts import Part, parts_of, preorder
from mathgrep.runtime.caches import cached_property
from mathgrep.search.query import read_query
from mathgrep.search.views import Entry, NoSuchDocumentError
from mathgrep.text import wording, words
from mathgrep.web import pictures
from mathgrep.web.parameters import Document

_PASSAGES_AROUND = 100
"""How many passages of a long document are shown before and after the requested place."""


class Turns(NamedTuple):
    """The passages with a match that come before and after the place that is shown."""

    previous: int | None
    next: int | None
    number: int | None
    """Which of the matches that place is, if it is one."""


class Reader:
    def __init__(self, index: mathgrep.Index, asked: Document) -> None:
        key = int(asked.doc, 16) if asked.doc else None
        try:
            self.view = view = index.view(asked.id, asked.path, key=key)
        except NoSuchDocumentError as problem:
            raise HTTPException(400, f"{asked.id}: {problem}") from None
        self._index, self.query = index, asked.q
        target = view.find(asked.at, asked.mark)
        self.entry = target if isinstance(target, Entry) else None
        self.here = target.passage if isinstance(target, Entry) else target
        self.is_lost = bool(asked.at) and target is None
        self.start = max(0, (self.here or 0) - _PASSAGES_AROUND)
        self.end = min((self.here or 0) + _PASSAGES_AROUND + 1, len(view.passages))
        query = read_query(asked.q) if asked.q.strip() else None
        self._codes = {one.code for one in query.formulas if one.code} if query else set()
        typed = " ".join(query.words) if query else ""
        content = words.without_stop_words(typed, view.language)
        searched = " ".join(one for one in content if one not in wording.QUESTION_WORDS) or typed
        self._stems = set(words.tokens(searched, view.language)) if searched else set()
        self._is_searched: dict[str, bool] = {}

    @property
    def groups(self) -> list[prose.Group | int]:
        return prose.grouped(self.view.passages, range(self.start, self.end))

    def cells(self, index: int) -> list[list[prose.Run]]:
        return prose.cells(self.view.passages[index], self._is_marked)

    @cached_property
    def outline(self) -> list[int]:
        """The headings, without the one that gives the document its title."""
        headings = (at for at, one in enumerate(self.view.passages) if one.kind == "heading")
        return [at for at in headings if at != self.title]

    @cached_property
    def title(self) -> int | None:
        """The index of the passage that only repeats the document's title."""
        for first in self.view.passages[:1]:
            names = [block.name for block in first.blocks if block.kind == "heading"]
            if self.view.title and (self.view.title in names or first.parts == (self.view.title,)):
                return 0
        return None

    def level(self, index: int) -> int:
        """The level of a heading below the document's title, from 1."""
        section = self.view.passages[index].section
        return len(section) + (section[:1] != (self.view.title,))

    def heading(self, block: Block) -> str | None:
        """The title of a statement whose first passage does not have it, or is not shown."""
        spans = self.view.passages[block.first].spans
        if block.first >= self.start and any(span.role == "title" for span in spans):
            return None
        is_titled = block.number or (block.kind != "caption" and (block.word or block.name))
        return statement_of(Passage((), blocks=(block,))) if is_titled else None

    def link(self, target: Entry | int) -> str:
        """The address of this page with another formula or passage picked out."""
        return links.document(self.view.id, self.view.bookmark(target), self.query)

    def jump(self, index: int) -> str:
        """The address of a passage, which is on this page if it can be."""
        return f"#{self.anchor(index)}" if self.start <= index < self.end else self.link(index)

    def anchor(self, index: int) -> str:
        return "here" if index == self.here else f"p{index + 1}"

    @cached_property
    def labels(self) -> dict[str, int]:
        """The passage that each of the document's labels leads to."""
        found: dict[str, int] = {}
        for at, passage in enumerate(self.view.passages):
            owned = [one.label for one in passage.blocks] + [one.label for one in passage.formulas]
            for label in filter(None, (*passage.labels, *owned)):
                found.setdefault(label, at)
        return found

    @cached_property
    def matches(self) -> list[int]:
        """The passages that have a word or a formula of the query, or the formula picked out."""
        found = {one.passage for one in self.view.entries if id(one.math) in self._found}
        found.update([self.entry.passage] if self.entry else [])
        for at, passage in enumerate(self.view.passages if self._stems else ()):
            texts = (part for part in passage.parts if isinstance(part, str))
            if any(self._is_marked(one[0]) for text in texts for one in words.WORD.finditer(text)):
                found.add(at)
        return sorted(found)

    @cached_property
    def turns(self) -> Turns:
        matches, here = self.matches, -1 if self.here is None else self.here
        before, after = bisect_left(matches, here), bisect_right(matches, here)
        return Turns(
            matches[before - 1] if before else None,
            matches[after] if after < len(matches) else None,
            after if after > before else None,
        )

    @cached_property
    def sheet(self) -> pictures.Sheet | None:
        """In a PDF, the page of the place that is shown."""
        if self.here is None:
            return None
        math = self.entry.math if self.entry else None
        page = (math.page if math else None) or self.view.passages[self.here].page
        key = self.view.bookmark(self.here).key
        return pictures.sheet(self._index, key, page, math.box if math else None) if page else None

    def match_in(self, piece: str | Math) -> tuple[Formula, list[Part]] | None:
        """If this formula holds one of the query's, the parsed formula and those parts of it."""
        return self._found.get(id(piece))

    @cached_property
    def _found(self) -> dict[int, tuple[Formula, list[Part]]]:
        """The formulas that hold one of the query's, by identity, since equal ones may recur."""
        found = {}
        for entry in self.view.entries:
            if any(code in entry.formula.code for code in self._codes):
                nodes = preorder(entry.formula.tree)
                if parts := [
                    parts_of([one])[0] for one in nodes if one.code.encode() in self._codes
                ]:
                    found[id(entry.math)] = entry.formula, parts
        return found

    def _is_marked(self, piece: str | Math) -> bool:
        """Whether this is the formula that is picked out, or a word of the query."""
        if isinstance(piece, Math):
            return self.entry is not None and piece is self.entry.math
        if self._stems and piece not in self._is_searched:
            stems = words.tokens(piece, self.view.language)
            self._is_searched[piece] = not self._stems.isdisjoint(stems)
        return self._is_searched.get(piece, False)
