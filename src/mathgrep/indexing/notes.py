"""What an index remembers beside its files: removals, options, mounts and its sources' marks."""

from collections.abc import Collection, Iterable
from typing import Generic, TypeVar

from msgspec import msgpack

from mathgrep.documents.sites import Site
from mathgrep.store.names import Names
from mathgrep.store.protocol import Writer
from mathgrep.store.values import NO_FILE, NOTE, SITES
from mathgrep.text.models import Model

Value = TypeVar("Value")

Mark = tuple[tuple[int, int], ...]
"""The device and inode of a source's folder, and then those of each folder above it."""


class Table(Generic[Value]):
    """Notes of one kind, by name. Each is a row of its own, so that writers do not clash."""

    def __init__(self, writer: Writer, title: str, kind: type[Value]) -> None:
        self._writer, self._prefix = writer, f"{NOTE}{title} "
        self.values = {
            name.removeprefix(self._prefix): msgpack.decode(note, type=kind)
            for name, note in writer.before.notes.items()
            if name.startswith(self._prefix)
        }

    def put(self, name: str, value: Value) -> None:
        if self.values.get(name) != value:
            self.values[name] = value
            self._writer.stamp(self._prefix + name, msgpack.encode(value))

    def forget(self, name: str) -> bool:
        """Forget a note, and tell whether there was one."""
        if was_there := name in self.values:
            del self.values[name]
            self._writer.stamp(self._prefix + name, None)
        return was_there


class Notes:
    def __init__(self, writer: Writer, names: Names) -> None:
        self._writer, self._names = writer, names
        self._follow = Table(writer, "follow", bool)
        self._model = Table(writer, "model", Model)
        self.marks: Table[Mark] = Table(writer, "mark", Mark)
        self.mounts = Table(writer, "mount", bool)
        """The folders within sources at which a disk was mounted."""
        self.removed = Table(writer, "removed", frozenset[str])
        """For a path, the names of its documents that were removed, or none if all of it was."""

    def follows(self, choice: bool | None) -> bool:
        """Whether links are followed on this machine. A choice that is given is remembered."""
        if choice is not None and choice != self.follows(None):
            self._follow.put(self._names.machine, choice)
        return self._follow.values.get(self._names.machine, False)

    @property
    def model(self) -> Model | None:
        """The encoder whose vectors the documents get."""
        return self._model.values.get("")

    @model.setter
    def model(self, model: Model | None) -> None:
        if model:
            self._model.put("", model)
        else:
            self._model.forget("")

    def put_sites(self, sites: dict[str, Site]) -> None:
        if sites != self._writer.before.sites:
            self._writer.stamp(SITES, msgpack.encode(sites) if sites else None)

    def note_removal(self, paths: Iterable[str], documents: Collection[tuple[str, str]]) -> None:
        by_file: dict[str, set[str]] = {}
        for file, name in documents:
            if file != NO_FILE:  # No update would bring such a record back.
                by_file.setdefault(file, set(self.removed.values.get(file, ()))).add(name)
        for path, removed in (by_file | {path: set[str]() for path in paths}).items():
            self.removed.put(path, frozenset(removed))
