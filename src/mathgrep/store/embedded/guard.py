"""Keeps an index from those who cannot read its files. Rights are taken, and never given back."""

import logging
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path

from mathgrep.store.embedded import audience, permissions
from mathgrep.store.embedded.data import DataFolder
from mathgrep.store.embedded.failures import explained
from mathgrep.store.failures import UnwritableError
from mathgrep.store.names import Names, shown

Dependencies = Callable[[bytes], Iterable[str]]
"""Gives, from a file's stamp, the stored names of the files that were read with it."""


class Guard:
    def __init__(self, data: DataFolder, dependencies: Dependencies) -> None:
        self.folder, self._data, self._dependencies = data.folder, data.path, dependencies

    @explained(writing=True)
    def admit(self, stamps: Mapping[str, bytes], new: Iterable[str]) -> None:
        """Refuse new files that the index's owner cannot read. No mode keeps an owner out."""
        inputs = self._inputs({file: stamps[file] for file in new if file in stamps})
        if path := audience.hidden_from_owner(self._data, inputs):
            raise UnwritableError(self.folder, f"its owner cannot read {shown(path)}")

    @explained(writing=True)
    def restrict(self, stamps: Mapping[str, bytes]) -> None:
        self._withhold(audience.rights_to_withhold(self._data, self._inputs(stamps)))

    @explained(writing=True)
    def apply_umask(self, scratch: Path) -> None:
        """Records are as private as a file in which the program might have written them."""
        self._withhold(audience.rights_withheld_by_umask(scratch))

    def _withhold(self, rights: int) -> None:
        if not rights & self._data.stat().st_mode:
            return
        if not permissions.withhold(self._data, rights):
            reason = "it must be made private first, which needs its owner and a disk with modes"
            raise UnwritableError(self.folder, reason)
        logging.getLogger("mathgrep").info(
            "closed the index at %s to users who cannot read all that is in it", self.folder
        )

    def _inputs(self, stamps: Mapping[str, bytes]) -> Iterator[str]:
        files = set(stamps).union(*map(self._dependencies, stamps.values()))
        yield from map(Names(self.folder).spelt, files)
