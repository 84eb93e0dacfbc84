"""The ids of files, documents and formulas."""

import os
from pathlib import Path, PurePath

from mathgrep.store.protocol import NO_FILE, Place


class Names:
    """Files are stored relative to a root that moves with them, and shown relative to here."""

    def __init__(self, root: Path) -> None:
        self._root = os.path.realpath(root)

    def stored(self, path: Path) -> str:
        """The name under which a file or folder is stored. `path` is absolute."""
        return PurePath(os.path.relpath(path, self._root)).as_posix()

    def path(self, file: str) -> Path:
        return Path(os.path.normpath(Path(self._root, file)))

    def shown(self, file: str) -> str | None:
        return None if file == NO_FILE else shown(self.path(file))

    def document_id(self, place: Place) -> str:
        if place.kind != "file":
            return place.name
        file = shown(self.path(place.file))
        return f"{file}/{place.name}" if place.name else file

    def formula_id(self, place: Place) -> str:
        if place.kind == "formula":
            return place.name
        return f"{self.document_id(place)}#{place.number}"


def shown(path: Path) -> str:
    """An absolute path as seen from the current folder, unless the two have nothing in common."""
    here = Path.cwd()
    return os.path.relpath(path, here) if path.parts[:2] == here.parts[:2] else str(path)
