"""The fields that a hit and a shown passage have in common: where it stands, and its text."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

from mathgrep.display.bookmarks import Bookmark, bookmark_of
from mathgrep.display.markdown import markdown
from mathgrep.display.results import LazyResult, json_field
from mathgrep.display.structure import Structure, statement_of, structure_of
from mathgrep.documents.document import Box, Document, Math, Passage
from mathgrep.documents.fields import decoded
from mathgrep.documents.kinds import PassageKind
from mathgrep.runtime.caches import cached_property
from mathgrep.search.published import address_of, fragment_of
from mathgrep.store.names import Names
from mathgrep.store.protocol import Snapshot
from mathgrep.store.values import Occurrence, StoredPassage


class Located(LazyResult, ABC):
    """A passage of the index, or a formula in one."""

    _snapshot: Snapshot
    _names: Names
    _asked: str | None = None
    """The label that led here."""

    @property
    @abstractmethod
    def _row(self) -> Occurrence | StoredPassage:
        """The occurrence or the passage that is shown."""

    @property
    @abstractmethod
    def _occurrence(self) -> Occurrence | None:
        """The formula whose fields are given."""

    @property
    @abstractmethod
    def _passage(self) -> Passage:
        """The passage that is shown, or that the occurrence stands in."""

    @property
    @abstractmethod
    def _header(self) -> Document:
        """The document, without its passages."""

    @json_field
    def document(self) -> str:
        return self._names.document_id(self._row.place)

    @json_field
    def title(self) -> str | None:
        return self._header.title

    @json_field
    def url(self) -> str | None:
        """The document's published page: under its base URL, else as the document states it."""
        return address_of(self._snapshot, self._names, self._row.place) or self._header.url

    @json_field
    def link(self) -> str | None:
        """`url`, leading to the nearest heading above or, in a PDF, to the page."""
        if not self.url:
            return None
        place = self._row.place
        fragment = fragment_of(self._snapshot, self._names, place, self._passage_index, self.page)
        return self.url.partition("#")[0] + fragment if fragment else self.url

    @json_field
    def path(self) -> str | None:
        """The file. A record that was added directly has none."""
        return self._names.shown(self._row.place.file)

    @json_field
    def line(self) -> int | None:
        row = self._occurrence or self._row
        own = row.math.line if isinstance(row, Occurrence) else row.passage.line
        return own or row.place.start or None

    @json_field
    def column(self) -> int | None:
        """Where the formula begins in its line, in characters from 1, if that is known."""
        return self._math.column if self._math else None

    @json_field
    def cell(self) -> int | None:
        row = self._row
        return row.cell if isinstance(row, Occurrence) else row.passage.cell

    @json_field
    def page(self) -> int | None:
        """The page of a PDF or the slide, counted from 1."""
        return self._structure.page

    @json_field
    def box(self) -> Box | None:
        """In a PDF, the formula's left, top, right and bottom, in points."""
        return self._structure.box

    @json_field
    def kind(self) -> PassageKind:
        """The kind of the passage."""
        return self._structure.kind

    @json_field
    def section(self) -> list[str]:
        """The headings above it, the outermost first."""
        return self._structure.section

    @json_field
    def name(self) -> str | None:
        """The title of its statement or box."""
        return self._structure.name

    @json_field
    def label(self) -> str | None:
        """The author's label of the formula, else of its statement."""
        return self._structure.label

    @json_field
    def number(self) -> str | None:
        """The number of the formula, else of its statement, where the file states one."""
        return self._structure.number

    @json_field
    def display(self) -> bool | None:
        """Whether the formula stands on a line of its own."""
        return self._structure.display

    @json_field
    def text(self) -> str:
        """The whole passage, as Markdown with LaTeX between dollars."""
        return markdown([self._passage])

    @json_field
    def instruction(self) -> str | None:
        """What to do with an exercise's group, in the same form as `text`."""
        at = self._passage.instruction
        return None if at is None else self._text_between(at, at + 1)

    @json_field
    def solution(self) -> str | None:
        """The solution of an exercise or example, in the same form as `text`."""
        return self._text_between(*self._passage.solution) if self._passage.solution else None

    @json_field
    def fields(self) -> dict[str, Any]:
        """A record's own further fields."""
        return decoded(self._header.fields)

    @cached_property
    def statement(self) -> str | None:
        """The title of its statement as a book would print it: "Lemma 2.1 (Name)"."""
        return statement_of(self._passage)

    @cached_property
    def headings(self) -> list[str]:
        """The headings above it, and then itself if it is one."""
        return [*self.section, self.name] if self.kind == "heading" and self.name else self.section

    @cached_property
    def position(self) -> str:
        """Where it stands in its file, such as "12", "cell 3:2" or "page 4"."""
        if self.page:
            return f"page {self.page}"
        return ":".join(str(one) for one in (self.cell and f"cell {self.cell}", self.line) if one)

    @cached_property
    def bookmark(self) -> Bookmark:
        row = self._occurrence or self._row
        if isinstance(row, Occurrence):
            return bookmark_of(row.place.document, row.place.number, self._passage, row.math)
        return bookmark_of(row.place.document, row.index + 1, row.passage)

    @cached_property
    def is_whole_file(self) -> bool:
        """Whether its document is a file, and not a record or an archive's member."""
        return not self._row.place.name

    @cached_property
    def is_in_lines(self) -> bool:
        """Whether `line` is a line of the file itself, and not of a cell or an archive's member."""
        place = self._row.place
        return not (self.cell or (place.kind == "file" and place.name))

    @property
    def _math(self) -> Math | None:
        return self._occurrence.math if self._occurrence else None

    @property
    def _passage_index(self) -> int:
        row = self._row
        return row.passage if isinstance(row, Occurrence) else row.index

    @property
    def _anchor(self) -> str:
        row = self._occurrence or self._row
        if isinstance(row, Occurrence):
            return self._names.formula_id(row.place)
        return self._names.passage_id(row.place, row.index)

    @cached_property
    def _structure(self) -> Structure:
        return structure_of(self._passage, self._math, self._asked)

    def _text_between(self, start: int, stop: int) -> str:
        found = self._snapshot.passages_in(self._row.place.document, range(start, stop))
        return markdown(one.passage for one in found)


def passages_of(snapshot: Snapshot, rows: Sequence[Occurrence | StoredPassage]) -> list[Passage]:
    """The passage that each row is, or stands in."""

    def home(row: Occurrence) -> tuple[int, int] | None:
        return None if row.place.kind == "formula" else (row.place.document, row.passage)

    homes = [home(row) if isinstance(row, Occurrence) else None for row in rows]
    found = snapshot.passages_at(filter(None, homes))
    # A formula record has no passage and, on a cluster, an update may have removed another's.
    return [
        (home and found.get(home)) or Passage((row.math,))
        if isinstance(row, Occurrence)
        else row.passage
        for row, home in zip(rows, homes, strict=True)
    ]
