"""The Python interface to an index."""

import os
import platform
import re
import time
import weakref
from collections.abc import Callable, Collection, Generator, Iterable, Mapping
from copy import copy
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from mathgrep.documents.kinds import PassageKind
from mathgrep.indexing.sources import PathLike, Source, flattened, paths_and_records
from mathgrep.indexing.upgrade import Upgrader
from mathgrep.runtime.errors import Error
from mathgrep.search.choices import By, Match, Rank
from mathgrep.store.embedded import IN_MEMORY, EmbeddedStore, MemoryStore
from mathgrep.store.failures import DamagedError
from mathgrep.store.names import MachineNames, Names, from_home, shown, text_of
from mathgrep.store.protocol import Store
from mathgrep.store.values import Scope, Totals

if TYPE_CHECKING:
    import threading

    from mathgrep.documents.document import Document
    from mathgrep.indexing.backlog import Backlog
    from mathgrep.indexing.changes import Changes
    from mathgrep.indexing.originals import Pdf
    from mathgrep.search.contents import Contents
    from mathgrep.search.hits import Hits
    from mathgrep.search.showing import Shown
    from mathgrep.search.views import View


DEFAULT_FOLDER = ".mathgrep"
_CONTENTS_SECONDS = 60
_URL = re.compile(r"://|^https?:|^[^/\\]+:(?:[^/\\]*@|\d+[,/])", re.IGNORECASE)
"""Matches mistyped URLs too, so that none becomes a folder with a password in its name."""


class Index:
    """A searchable collection of documents. Threads may share one.

    `location` is a folder, which the first `add` creates. It defaults to `MATHGREP_INDEX`, else
    to the nearest `.mathgrep` at or above the current folder, else to a new one here.
    `":memory:"` is an index that leaves nothing behind.

    A URL, `https://HOST:PORT/NAME`, is an index on OpenSearch. `add` creates it with the given
    numbers of `shards` and `replicas`. `ca` is the file of a private certificate authority.

    An index from an older mathgrep is upgraded when it is first used.
    """

    # Indexing and searching are imported by the methods that use them, so that neither has to
    # load the other's libraries.

    def __init__(
        self,
        location: PathLike | None = None,
        *,
        shards: int | None = None,
        replicas: int | None = None,
        ca: PathLike | None = None,
    ) -> None:
        given = text_of(location or os.environ.get("MATHGREP_INDEX") or _nearest())
        self.location: Path | str
        """The folder, or the URL without its credentials."""
        self._store: Store
        self._names: Names
        if _URL.search(given):
            self.location, self._store = _on_cluster(given, shards, replicas, ca)
            self._names = MachineNames(os.environ.get("MATHGREP_MACHINE") or platform.node())
        elif shards is not None or replicas is not None:
            raise Error("only an index on OpenSearch has shards and replicas; name it by its URL")
        else:
            self.location = Path(from_home(given)).absolute()
            self._store = (
                MemoryStore()
                if location == IN_MEMORY
                else EmbeddedStore(self.location, _dependencies)
            )
            self._names = Names(self.location)
        place = given if isinstance(self.location, str) else self.location
        self._reopen = partial(Index, place, ca=ca)
        self._upgrader = Upgrader(self._store, self.location)
        self._contents: tuple[object, Contents] | None = None

    def __repr__(self) -> str:
        return f"Index({str(self.location)!r})"

    def add(
        self,
        *sources: Source | Iterable[Source],
        mcat: bool = False,
        follow: bool | None = None,
        semantic: bool | None = None,
        model: PathLike | None = None,
        base_url: str | None = None,
        progress: Callable[[int, int], None] | None = None,
    ) -> "Changes":
        """Bring the index up to date with files, folders and records.

        With `mcat`, MCAT's fields are stored too, from now on and for all documents.
        `follow` says whether links that lead out of the folders are followed, from now on.
        `semantic` says whether a sentence encoder's vectors are stored, from now on and for all
        documents. `model`, which implies it, is a name on the Hugging Face hub or a folder.
        `base_url` is where the given folder is published, from now on. "" forgets it.
        `progress` is called with the number of bytes read so far and the number in all.
        """
        paths, records = paths_and_records(sources)
        encoder = _encoder_choice(semantic, model)
        return self._update(paths, records, mcat, follow, encoder, base_url, progress)

    def update(
        self,
        *,
        mcat: bool = False,
        follow: bool | None = None,
        semantic: bool | None = None,
        model: PathLike | None = None,
        base_url: str | None = None,
        progress: Callable[[int, int], None] | None = None,
    ) -> "Changes":
        """Bring the index up to date with those of its `sources` that it recognises."""
        encoder = _encoder_choice(semantic, model)
        return self._update(None, [], mcat, follow, encoder, base_url, progress)

    def watch(
        self,
        *paths: PathLike | Iterable[PathLike],
        mcat: bool = False,
        follow: bool | None = None,
        semantic: bool | None = None,
        model: PathLike | None = None,
        base_url: str | None = None,
        progress: Callable[[int, int], None] | None = None,
        stop: "threading.Event | None" = None,
    ) -> "Generator[Changes, None, None]":
        """Index files and folders, or else the `sources`, and follow their changes.

        The work is done as you iterate. It yields once the index is up to date, and again after
        each change, until `stop` is set or the loop is left. The other keywords are those of `add`.
        """
        from mathgrep.indexing.files import existing
        from mathgrep.indexing.watching import Watcher

        named = list(map(existing, flattened(paths))) or None
        encoder = _encoder_choice(semantic, model)
        _check(follow, progress)

        def update(store: Store, backlog: "Backlog", tell: Callable[[int, int], None]) -> "Changes":
            writer = copy(self)
            writer._store, writer._upgrader = store, Upgrader(store, self.location)
            if not backlog.is_repeat:
                return writer._update(named, [], mcat, follow, encoder, base_url, tell, backlog)
            # The index remembers the options, but `mcat` only once it has a document.
            needs_mcat = mcat and not self.info().documents
            return writer._update(named, [], needs_mcat, None, None, None, tell, backlog)

        return Watcher(self._store, self._names, update, progress, stop).run()

    def _update(
        self,
        paths: list[Path] | None,
        records: list["Document"],
        mcat: bool,
        follow: bool | None,
        semantic: bool | str | None,
        base_url: str | None,
        progress: Callable[[int, int], None] | None,
        backlog: "Backlog | None" = None,
    ) -> "Changes":
        from mathgrep.indexing.update import update

        _check(follow, progress)

        def change(store: Store) -> "Changes":
            return update(
                store,
                self._names,
                paths,
                records,
                progress,
                mcat=mcat,
                follow=follow,
                semantic=semantic,
                base_url=base_url,
                backlog=backlog,
            )

        try:
            return self._upgrader.write(change)
        except DamagedError as damage:
            from mathgrep.indexing.repair import repair

            if not isinstance(self._store, EmbeddedStore):
                raise
            repair(self._store, self._names, damage, has_sources=paths is not None)
        return self._upgrader.write(change)

    def remove(self, *paths: PathLike | Iterable[PathLike]) -> "Changes":
        """Drop the documents at or under these paths, or the records with these ids.

        They stay out of the index until `add` is given their own path.
        """
        from mathgrep.indexing.update import remove

        given = list(flattened(paths))
        return self._upgrader.write(lambda store: remove(store, self._names, given))

    def search(
        self,
        query: str,
        *,
        k: int = 10,
        offset: int = 0,
        in_: PathLike | Iterable[PathLike] | None = None,
        kind: PassageKind | Collection[PassageKind] | None = None,
        where: str | Collection[str] | Mapping[str, object] | None = None,
        by: By | None = None,
        match: Match = "similar",
        rank: Rank = "default",
        min: float | None = None,
    ) -> "Hits":
        """The best `k` hits after the first `offset`. The keywords are the command's options.

        `in_` and `kind` take one value or a list, of which a hit must have any. `where` takes
        `{field: value or values}`, or `"FIELD=VALUE"` or a list of such.
        """
        from mathgrep.search.options import Options, checked
        from mathgrep.search.query import read_query
        from mathgrep.search.searcher import search

        given = {"k": k, "offset": offset, "by": by, "match": match, "rank": rank, "min": min}
        options = checked(Options, given | {"kind": kind, "where": where})
        plain = read_query(query)
        snapshot, paths = self._upgrader.snapshot(), [] if in_ is None else list(flattened([in_]))
        scope = Scope.union(self._names.scopes(snapshot, paths)) if paths else None
        return search(query, plain, options, snapshot, scope, self._names)

    def show(self, id: str, around: int = 0, *, path: str | None = None) -> "Shown":
        """The passage that a hit's `id` stands for, with `around` passages on either side.

        `path` chooses among records that have the same id in several files.
        """
        from mathgrep.search.options import checked
        from mathgrep.search.showing import Request, show

        asked = checked(Request, {"id": id, "around": around, "path": path})
        return show(self._upgrader.snapshot(), self._names, asked)

    def view(self, document: str, path: str | None = None, *, key: int | None = None) -> "View":
        """A document as it is stored, by a hit's `document` and, if that is ambiguous, `path`.

        The `key` in a link of the web page stands for both, whatever the current folder is.
        """
        from mathgrep.search.views import view

        return view(self._upgrader.snapshot(), self._names, document, path, key)

    def _pdf(self, key: int) -> "Pdf | None":
        """The file of the document with this key, if it is a PDF. The web page shows its pages."""
        from mathgrep.indexing.originals import pdf_of

        return pdf_of(self._upgrader.snapshot(), self._names, key)

    def _opener(self) -> "Callable[[], Index] | None":
        """What opens this index in another process. There is nothing if it is held in memory."""
        if isinstance(self._store, MemoryStore) or self._upgrader.has_copy:
            return None
        return self._reopen

    def sources(self) -> list[str]:
        """The files and folders that were given to `add` on this machine, and are still indexed."""
        from mathgrep.indexing.files import Stamp, origins

        stamps = map(Stamp.decode, self._upgrader.snapshot().stamps.values())
        return [shown(path) for path in origins(stamps, self._names)]

    def contents(self) -> "Contents":
        """The folders and the kinds of passage that a search can keep to, with their sizes."""
        from mathgrep.search.contents import contents_of

        snapshot = self._upgrader.snapshot()
        version: object = weakref.ref(snapshot)
        if not self._store.has_transactions:
            # A cluster has no commits, and listing its files for each search would take too long.
            version = snapshot.totals(), time.monotonic() // _CONTENTS_SECONDS
        known, state = self._contents, (Path.cwd(), version)
        if not known or known[0] != state:
            known = self._contents = state, contents_of(snapshot, self._names)
        return known[1]

    def info(self) -> Totals:
        """What the index holds."""
        return self._upgrader.snapshot().totals()


def _check(follow: object, progress: object) -> None:
    if not (progress is None or callable(progress)):
        raise Error("`progress` must be a function that takes the bytes read and the total")
    if not (follow is None or isinstance(follow, bool)):
        raise Error("`follow` must be True, False or None")


def _encoder_choice(semantic: bool | None, model: PathLike | None) -> bool | str | None:
    """The model that is named, or else whether to have an encoder. None leaves that as it is."""
    if not (semantic is None or isinstance(semantic, bool)):
        raise Error("`semantic` must be True, False or None")
    if model is not None and semantic is False:
        raise Error("a model cannot be named while `semantic` is turned off")
    return semantic if model is None else from_home(text_of(model))


def _on_cluster(
    url: str, shards: int | None, replicas: int | None, ca: PathLike | None
) -> tuple[str, Store]:
    try:
        from mathgrep.store.opensearch import Address, Cluster, OpenSearchStore
    except ModuleNotFoundError:
        raise Error("an index on OpenSearch needs `pip install 'mathgrep[opensearch]'`") from None

    cluster = Cluster(Address.parse(url), ca or os.environ.get("MATHGREP_CA") or None)
    return str(cluster.address), OpenSearchStore(cluster, shards, replicas)


def _dependencies(stamp: bytes) -> list[str]:
    from mathgrep.indexing.files import Stamp

    return [file for file, signature in Stamp.decode(stamp).signatures.items() if signature]


def _nearest() -> Path:
    here = Path.cwd()
    folders = (folder / DEFAULT_FOLDER for folder in (here, *here.parents))
    return next(filter(Path.is_dir, folders), here / DEFAULT_FOLDER)
