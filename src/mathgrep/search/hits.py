"""What a search returns. A hit fetches its text only when that is asked for."""

from functools import cached_property
from typing import Any, NamedTuple

from mathgrep import formula
from mathgrep.document import Document
from mathgrep.names import Names
from mathgrep.search.query import Query
from mathgrep.store.protocol import Candidate, Occurrence, Snapshot, key_of

LISTED_OCCURRENCES = 5


class Location(NamedTuple):
    """One occurrence of a hit's formula."""

    id: str
    document: str
    path: str | None
    line: int | None
    cell: int | None


class Hit:
    """A formula that was found. Its place is that of its first occurrence."""

    FIELDS = (
        "id", "score", "latex", "source", "mathml", "document", "title", "url", "path", "line",
        "cell", "count", "occurrences", "bindings", "descriptions", "snippet",
    )  # fmt: skip

    def __init__(self, score: float, found: Candidate, snapshot: Snapshot, names: Names) -> None:
        self.score = score
        self._found = found
        self._snapshot = snapshot
        self._names = names

    def __repr__(self) -> str:
        return f"Hit(id={self.id!r}, score={self.score:.3f}, latex={self.latex!r})"

    @property
    def id(self) -> str:
        return self._names.formula_id(self._found.first)

    @property
    def latex(self) -> str:
        """With the author's macros expanded, so that it can be pasted anywhere."""
        return self._formula.latex

    @property
    def source(self) -> str:
        """As the author wrote it, without delimiters."""
        return self._first.math.source

    @property
    def mathml(self) -> str:
        return self._formula.mathml

    @property
    def document(self) -> str:
        return self._names.document_id(self._found.first)

    @property
    def title(self) -> str | None:
        return self._header.title

    @property
    def url(self) -> str | None:
        return self._header.url

    @property
    def path(self) -> str | None:
        """The file, or None for a record that was added directly."""
        return self._names.shown(self._found.first.file)

    @property
    def line(self) -> int | None:
        return self._locate(self._first).line

    @property
    def cell(self) -> int | None:
        return self._first.cell

    @property
    def count(self) -> int:
        """How often the formula occurs."""
        return self._occurrences[1]

    @property
    def occurrences(self) -> list[Location]:
        """The first few."""
        return [self._locate(occurrence) for occurrence in self._occurrences[0]]

    @property
    def bindings(self) -> dict[str, str]:
        return {}

    @property
    def descriptions(self) -> list[str]:
        return []

    @property
    def snippet(self) -> str | None:
        return None

    def ids(self, limit: int) -> list[str]:
        """The ids of the formula's first occurrences, up to `limit`."""
        occurrences, _ = self._snapshot.occurrences(key_of(self._found.code), limit)
        return [self._names.formula_id(occurrence.place) for occurrence in occurrences]

    def as_json(self) -> dict[str, Any]:
        fields = {name: getattr(self, name) for name in self.FIELDS}
        return fields | {"occurrences": [place._asdict() for place in fields["occurrences"]]}

    def _locate(self, occurrence: Occurrence) -> Location:
        place, names = occurrence.place, self._names
        return Location(
            names.formula_id(place),
            names.document_id(place),
            names.shown(place.file),
            occurrence.math.line or place.start or None,
            occurrence.cell,
        )

    @cached_property
    def _occurrences(self) -> tuple[list[Occurrence], int]:
        return self._snapshot.occurrences(key_of(self._found.code), LISTED_OCCURRENCES)

    @property
    def _first(self) -> Occurrence:
        return self._occurrences[0][0]

    @cached_property
    def _header(self) -> Document:
        return self._snapshot.header(self._found.first.document)

    @cached_property
    def _formula(self) -> formula.Formula:
        math = self._first.math
        return formula.parse(math.expanded or math.source, math.notation)


class Hits(list[Hit]):
    """The hits, best first, and the query as it was read."""

    def __init__(self, query: Query, hits: list[Hit]) -> None:
        super().__init__(hits)
        self.query = query

    def as_json(self) -> dict[str, Any]:
        words, formulas = list(self.query.words), [found.latex for found in self.query.formulas]
        return {
            "query": {"words": words, "formulas": formulas},
            "hits": [hit.as_json() for hit in self],
        }
