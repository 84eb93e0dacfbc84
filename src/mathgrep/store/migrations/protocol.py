"""What an upgrade needs from an old index, and from the store that holds it."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from typing import Protocol

from mathgrep.documents.document import Document
from mathgrep.store.protocol import Writer
from mathgrep.store.terms import Analyser


class OldIndex(Protocol):
    """All that is needed to build an index again without its files."""

    document_count: int
    formula_count: int
    has_mcat: bool

    def origins(self) -> dict[str, str | None]:
        """Every indexed file, with the outermost path given to `index` that covered it."""

    def documents(self) -> Iterator[tuple[str, Document]]:
        """Every document, with its file."""


BeginUpdate = Callable[[Analyser], AbstractContextManager[Writer]]
Rebuild = Callable[[OldIndex, BeginUpdate], None]
"""Writes all of an old index in one update of an empty index."""


class Migration(Protocol):
    def is_needed(self) -> bool:
        """Whether the index has an earlier format at this moment."""

    def read(self) -> OldIndex:
        """Open the old index without writing to it."""

    def upgrade(self, rebuild: Rebuild) -> None:
        """Replace the old index at one commit point, before which the old one stays whole.

        A `BusyError` means that this can be tried again soon. An `UnwritableError` means that
        this process cannot upgrade the index.
        """

    def clean_up(self) -> None:
        """Delete what an upgrade has left beside the current index. Failures are ignored."""
