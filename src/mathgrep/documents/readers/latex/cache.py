"""Caches what was learnt from files, for as long as they are unchanged."""

import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from mathgrep.documents.readers.latex.files import Files
from mathgrep.documents.readers.latex.finding import Versions

_ALWAYS_CHECKED = 500
_CHECKING_SHARE = 0.05
"""The share of time to spend revalidating an entry with over `_ALWAYS_CHECKED` files."""
_CACHE_SIZE = 32

_Value = TypeVar("_Value")


@dataclass
class _Entry(Generic[_Value]):
    value: _Value
    versions: Versions
    trusted_until: float = 0


class Cache(Generic[_Value]):
    """Caches a value for each path, for as long as the files that it came from are unchanged."""

    def __init__(self, files: Files) -> None:
        self._files = files
        self._entries: dict[Hashable, _Entry[_Value]] = {}

    def get(
        self, path: Path, compute: Callable[[Versions], _Value], variant: Hashable = None
    ) -> _Value:
        """Returns the value, computing it if need be. `compute` notes each file that it uses."""
        entry = self._entries.pop((path, variant), None)
        if entry is None or not self._is_valid(path, entry):
            versions = {path: self._files.version(path)}
            entry = _Entry(compute(versions), versions)
        self._entries[path, variant] = entry
        if len(self._entries) > _CACHE_SIZE:
            del self._entries[next(iter(self._entries))]
        return entry.value

    def _is_valid(self, path: Path, entry: _Entry[_Value]) -> bool:
        """Whether an entry is still valid.

        A large entry is checked in full only now and then, since checking a huge folder for each of
        its files would take quadratic time.
        """
        start = time.monotonic()
        if start < entry.trusted_until:
            return self._files.version(path) == entry.versions[path]
        is_valid = all(self._files.version(file) == was for file, was in entry.versions.items())
        if len(entry.versions) > _ALWAYS_CHECKED:
            entry.trusted_until = start + (time.monotonic() - start) / _CHECKING_SHARE
        return is_valid
