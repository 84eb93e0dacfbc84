"""The subfolder that holds an index's data: its name, and how tantivy creates and opens it."""

import json
import os
import re
import tempfile
import time
from collections.abc import Iterable
from pathlib import Path

import tantivy

from mathgrep.runtime.errors import Error, about
from mathgrep.store.embedded.engine import SCHEMA
from mathgrep.store.embedded.failures import explained

COMMIT_FILE = "meta.json"
_NAME = "mathgrep-format-{}"
_BLOCK_BYTES = 1024
"""Fetching a row unpacks its whole block, so this is four times as fast as tantivy's 16 KB."""
_TRIES, _PAUSE = 20, 0.05


def formats_among(names: Iterable[str]) -> list[int]:
    """The format numbers of the data folders among these file names."""
    return [
        int(found[1]) for name in names if (found := re.fullmatch(_NAME.format(r"(\d+)"), name))
    ]


class DataFolder:
    """The data's subfolder is named after its format, so one rename installs a whole index."""

    def __init__(self, folder: Path, path: Path) -> None:
        """`folder` is the index's own folder, which messages name."""
        self.folder, self.path = folder, path

    @staticmethod
    def of_format(folder: Path, number: int) -> "DataFolder":
        return DataFolder(folder, folder / _NAME.format(number))

    @explained(writing=True)
    def initialise(self) -> None:
        """Write an empty index into the folder, which must exist."""
        (self.path / ".gitignore").write_text("*\n")
        tantivy.Index(SCHEMA, str(self.path)).config_reader("manual")
        # The Python binding has no argument for this setting.
        meta = json.loads((self.path / COMMIT_FILE).read_bytes())
        meta["index_settings"]["docstore_blocksize"] = _BLOCK_BYTES
        (self.path / COMMIT_FILE).write_text(json.dumps(meta))

    def can_lock(self) -> bool:
        lock = self.path / ".tantivy-meta.lock"
        return os.access(lock if lock.exists() else self.path, os.W_OK)

    @explained()
    def open(self) -> tantivy.Index:
        """Open the latest commit. This needs the right to take tantivy's lock."""
        index = tantivy.Index.open(str(self.path))
        index.config_reader("manual")
        return index

    def open_for_reading(self) -> tantivy.Index:
        """Open the latest commit, even on a disk that cannot be written."""
        return self.open() if self.can_lock() else self._open_through_links(_TRIES)

    def _open_through_links(self, tries: int) -> tantivy.Index:
        """tantivy takes a lock beside the files that it opens, so it is given links to them."""
        with about("a temporary folder is needed"):
            links = tempfile.TemporaryDirectory()
        with links:
            for file in self.path.glob("[!.]*"):
                Path(links.name, file.name).symlink_to(file)
            try:
                return DataFolder(self.folder, Path(links.name)).open()
            except Error:
                if not tries:
                    raise
        # An update may have replaced the files meanwhile, or not yet made its commit readable.
        time.sleep(_PAUSE)
        return self._open_through_links(tries - 1)
