"""What a search returns. A hit fetches its text only when that is asked for."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from mathgrep.display.notebook import Displayable
from mathgrep.documents.document import Document, Math
from mathgrep.formula import Formula, Node, to_latex
from mathgrep.formula.parts import Part
from mathgrep.runtime.caches import cached_property
from mathgrep.search import snippets
from mathgrep.search.choices import By
from mathgrep.search.explaining import Explanation, aligned, best_in, explain
from mathgrep.search.query import Query
from mathgrep.search.setting import Setting
from mathgrep.store.values import Candidate, Occurrence, Paragraph, Place, key_of
from mathgrep.text.context import parse
from mathgrep.text.graph import is_seen_in, subject

LISTED_OCCURRENCES = 5


class Location(NamedTuple):
    """One occurrence of a hit's formula."""

    id: str
    document: str
    path: str | None
    line: int | None
    cell: int | None


class Hit(ABC, Displayable):
    """A formula, a passage or a document that was found.

    The last two have the fields of their best formula, or None where they have none.
    """

    FIELDS = (
        "id", "score", "latex", "source", "mathml", "document", "title", "url", "path", "line",
        "cell", "count", "occurrences", "bindings", "matched", "descriptions", "symbols", "snippet",
    )  # fmt: skip

    score: float
    _setting: Setting

    def __repr__(self) -> str:
        return f"Hit(id={self.id!r}, score={self.score:.3f}, latex={self.latex!r})"

    @property
    @abstractmethod
    def id(self) -> str: ...

    @property
    def by(self) -> By:
        return self._setting.by

    @cached_property
    def formula(self) -> Formula | None:
        return parse(self._occurrence.math) if self._occurrence else None

    @property
    def anchor(self) -> str:
        """The id of the formula or, where there is none, of the passage that was found."""
        part, names = self._occurrence or self._part, self._setting.names
        if isinstance(part, Occurrence):
            return names.formula_id(part.place)
        return names.passage_id(part.place, part.index)

    @cached_property
    def latex(self) -> str | None:
        """With the author's macros expanded, so that it can be pasted anywhere."""
        return self.formula.latex if self.formula else None

    @property
    def source(self) -> str | None:
        """As the author wrote it, without delimiters."""
        return self._occurrence.math.source if self._occurrence else None

    @property
    def mathml(self) -> str | None:
        return self.formula.mathml if self.formula else None

    @property
    def document(self) -> str:
        return self._setting.names.document_id(self._part.place)

    @property
    def title(self) -> str | None:
        return self._header.title

    @property
    def url(self) -> str | None:
        return self._header.url

    @property
    def path(self) -> str | None:
        """The file, or None for a record that was added directly."""
        return self._setting.names.shown(self._part.place.file)

    @property
    def line(self) -> int | None:
        part = self._occurrence or self._part
        own = part.math.line if isinstance(part, Occurrence) else part.passage.line
        return own or part.place.start or None

    @property
    def cell(self) -> int | None:
        part = self._part
        return part.cell if isinstance(part, Occurrence) else part.passage.cell

    @property
    def count(self) -> int:
        """How often the formula occurs."""
        return self._occurrences[1]

    @property
    def occurrences(self) -> list[Location]:
        """This one, and the first few others."""
        others = [one for one in self._occurrences[0] if one != self._occurrence]
        listed = [self._occurrence, *others][:LISTED_OCCURRENCES]
        return [self._locate(occurrence) for occurrence in listed if occurrence]

    @property
    def bindings(self) -> dict[str, str]:
        """What each of the query's wildcards stands for."""
        return self.explanation.bindings

    @property
    def matched(self) -> str | None:
        """The part of the formula that fits the query or is equivalent to it, if one does."""
        return self.explanation.matched

    @cached_property
    def explanation(self) -> Explanation:
        return explain(self._setting, self.formula)

    @property
    def highlights(self) -> list[Part]:
        """The part of the formula that matched or, short of a fit, those that were aligned."""
        return self.explanation.parts or aligned(self._setting, self.formula)

    @property
    def descriptions(self) -> list[str]:
        return list(self._occurrence.descriptions) if self._occurrence else []

    @property
    def symbols(self) -> dict[str, str]:
        """What the formula's symbols stand for, by the nearest descriptions in its document."""
        return {to_latex(symbol.layout): meaning for symbol, meaning in self.meanings}

    @cached_property
    def meanings(self) -> list[tuple[Node, str]]:
        own, found = self._occurrence, dict[Node, str]()
        for passage, number in own.children if own else ():
            there = self._setting.snapshot.occurrences_in(self._part.place.document, passage)
            for child in (one for one in there if one.place.number == number and one.descriptions):
                found.setdefault(subject(parse(child.math).tree), child.descriptions[0])
        return [(one, meaning) for one, meaning in found.items() if is_seen_in(one, self._code)]

    @property
    def snippet(self) -> str | None:
        """The text around the hit, with what matched between double stars."""
        return snippets.as_text(self.excerpt) or None

    @cached_property
    def excerpt(self) -> list[snippets.Fragment]:
        """The snippet in parts."""
        part, setting, own = self._part, self._setting, self._occurrence and self._occurrence.math
        if part.place.kind == "formula":
            return []
        if isinstance(part, Occurrence):
            if not (found := setting.snapshot.paragraphs(part.place.document, part.passage)):
                return []  # On a cluster, an update may have taken it since the search.
            (part,) = found

        def is_marked(piece: str | Math) -> bool:
            return setting.is_asked_for(piece) if isinstance(piece, str) else piece == own

        return snippets.excerpt(part.passage, is_marked)

    def ids(self, limit: int) -> list[str]:
        """What a TREC run lists for this hit: by formula, its first occurrences."""
        if self.by != "formula":
            return [self.id]
        occurrences, _ = self._setting.snapshot.occurrences(key_of(self._code), limit)
        others = (self._setting.names.formula_id(occurrence.place) for occurrence in occurrences)
        return list(dict.fromkeys([self.id, *others]))[:limit]

    def as_json(self) -> dict[str, Any]:
        fields = {name: getattr(self, name) for name in self.FIELDS}
        return fields | {"occurrences": [place._asdict() for place in fields["occurrences"]]}

    @property
    @abstractmethod
    def _part(self) -> Occurrence | Paragraph:
        """The part of the document that was found."""

    @cached_property
    def _occurrence(self) -> Occurrence | None:
        """The formula that was found or, in a paragraph, the one most like the query."""
        part = self._part
        return part if isinstance(part, Occurrence) else best_in(self._setting, part)

    @property
    def _code(self) -> bytes:
        return self.formula.code if self.formula else b""

    @cached_property
    def _occurrences(self) -> tuple[list[Occurrence], int]:
        return self._setting.snapshot.occurrences(key_of(self._code), LISTED_OCCURRENCES)

    @cached_property
    def _header(self) -> Document:
        return self._setting.snapshot.header(self._part.place.document)

    def _locate(self, occurrence: Occurrence) -> Location:
        place, names = occurrence.place, self._setting.names
        line = occurrence.math.line or place.start or None
        ids = names.formula_id(place), names.document_id(place)
        return Location(*ids, names.shown(place.file), line, occurrence.cell)


class FormulaHit(Hit):
    """Its place is the occurrence whose text matched the query's words, else the first."""

    def __init__(
        self,
        score: float,
        found: Candidate,
        setting: Setting,
        load: Callable[[], Occurrence] | None = None,
    ) -> None:
        self.score = score
        self._found = found
        self._setting = setting
        self._load = load

    @property
    def id(self) -> str:
        place: Place = self._part.place if self._load else self._found.first
        return self._setting.names.formula_id(place)

    @property
    def _code(self) -> bytes:
        return self._found.code

    @cached_property
    def _part(self) -> Occurrence:
        return self._load() if self._load else self._occurrences[0][0]


class RowHit(Hit):
    """A passage, a document or a formula, by its row that matched best."""

    def __init__(
        self, score: float, load: Callable[[], Occurrence | Paragraph], setting: Setting
    ) -> None:
        self.score = score
        self._load = load
        self._setting = setting

    @property
    def id(self) -> str:
        if self.by == "document":
            return self.document
        part = self._part
        if self.by == "formula":
            return self._setting.names.formula_id(part.place)
        index = part.passage if isinstance(part, Occurrence) else part.index
        return self._setting.names.passage_id(part.place, index)

    @cached_property
    def _part(self) -> Occurrence | Paragraph:
        return self._load()


class Hits(list[Hit], Displayable):
    """The hits, best first, and the query as it was read."""

    def __init__(self, query: Query, hits: Iterable[Hit]) -> None:
        super().__init__(hits)
        self.query = query

    def as_json(self) -> dict[str, Any]:
        formulas = [found.latex for found in self.query.formulas]
        return {
            "query": {"words": list(self.query.words), "formulas": formulas},
            "hits": [hit.as_json() for hit in self],
        }
