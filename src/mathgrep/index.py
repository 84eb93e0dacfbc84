"""The Python interface to an index."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from mathgrep.errors import Error
from mathgrep.names import Names
from mathgrep.store.embedded import EmbeddedStore
from mathgrep.store.protocol import Store, Totals

if TYPE_CHECKING:
    from mathgrep.indexing.update import Changes
    from mathgrep.search.hits import Hits

PathLike: TypeAlias = str | os.PathLike[str]
Source: TypeAlias = PathLike | Mapping[str, Any]

DEFAULT_FOLDER = ".mathgrep"


class Index:
    """A searchable collection of documents. Threads may share one.

    `location` is a folder, which the first `add` creates. It defaults to `MATHGREP_INDEX`, else
    to the nearest `.mathgrep` at or above the current folder, else to a new one here.
    """

    # The two pipelines are imported by the methods that run them, so that neither waits for
    # the other's libraries.

    def __init__(self, location: PathLike | None = None) -> None:
        self.location = Path(location or os.environ.get("MATHGREP_INDEX") or _nearest()).absolute()
        self._store: Store = EmbeddedStore(self.location)
        self._names = Names(self.location)

    def __repr__(self) -> str:
        return f"Index({str(self.location)!r})"

    def add(
        self,
        *sources: Source | Iterable[Source],
        progress: Callable[[int, int], None] | None = None,
    ) -> "Changes":
        """Bring the index up to date with files, folders and records, in one commit.

        `progress` is told how many of how many bytes have been read.
        """
        from mathgrep.indexing.files import existing
        from mathgrep.indexing.update import update
        from mathgrep.readers.records import document_of

        given = list(_flattened(sources))
        paths = [existing(one) for one in given if isinstance(one, str | os.PathLike)]
        records = [document_of(one) for one in given if not isinstance(one, str | os.PathLike)]
        return update(self._store, self._names, paths, records, progress)

    def search(self, query: str, *, k: int = 10, offset: int = 0) -> "Hits":
        """The best `k` hits for a query, after passing over the first `offset`."""
        from mathgrep.search.hits import Hit, Hits
        from mathgrep.search.query import read_query
        from mathgrep.search.ranking import Ranker
        from mathgrep.search.rounds import best_formulas

        if not (isinstance(k, int) and isinstance(offset, int) and k > 0 and offset >= 0):
            raise Error("k must be a whole number from 1, and offset one from 0")
        asked = read_query(query)
        snapshot, names = self._store.snapshot(), self._names
        rankers = [Ranker(snapshot, formula.code) for formula in asked.formulas]
        ranked = best_formulas(rankers, offset + k)[offset:]
        return Hits(asked, [Hit(score, found, snapshot, names) for score, found in ranked])

    def info(self) -> Totals:
        """What the index holds."""
        return self._store.snapshot().totals()


def _nearest() -> Path:
    here = Path.cwd()
    folders = (folder / DEFAULT_FOLDER for folder in (here, *here.parents))
    return next(filter(Path.is_dir, folders), here / DEFAULT_FOLDER)


def _flattened(sources: Iterable[Any]) -> Iterator[Any]:
    for source in sources:
        if isinstance(source, Iterable) and not isinstance(source, str | bytes | Mapping):
            yield from source
        else:
            yield source
