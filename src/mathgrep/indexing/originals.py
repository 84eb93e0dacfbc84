"""Goes back to an indexed PDF for pictures of its pages, as long as the file has not changed."""

from typing import Any, NamedTuple

from mathgrep.documents.document import Box
from mathgrep.documents.readers import formats
from mathgrep.documents.readers.pdf.ranges import render_isolated
from mathgrep.indexing.files import Stamp
from mathgrep.runtime.errors import Error
from mathgrep.search.views import place_with
from mathgrep.store.names import Names
from mathgrep.store.protocol import Snapshot


class Pdf(NamedTuple):
    """Its methods return None if the file has changed, has gone, or cannot show that page."""

    file: str
    stamp: Stamp
    names: Names

    def size(self, page: int) -> tuple[float, float] | None:
        size: tuple[float, float] | None = self._rendered("size", page)
        return size

    def picture(self, page: int, box: Box | None) -> bytes | None:
        png: bytes | None = self._rendered("picture", page, box)
        return png

    def _rendered(self, function: str, *arguments: object) -> Any:
        if not (self.stamp.signatures.get(self.file) and self.stamp.is_current(self.names)):
            return None
        try:
            found = render_isolated(function, self.names.path(self.file), *arguments)
        except (Error, OSError):
            return None
        # Another file may have taken its place since the first look.
        return found if self.stamp.is_current(self.names) else None


def pdf_of(snapshot: Snapshot, names: Names, key: int) -> Pdf | None:
    """The file of the document that has this key, if that document is a whole PDF."""
    place = place_with(snapshot, key)
    if not place or place.name or not formats.is_pdf(names.path(place.file)):
        return None
    stamp = snapshot.stamps.get(place.file)
    return None if stamp is None else Pdf(place.file, Stamp.decode(stamp), names)
