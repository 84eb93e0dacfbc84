"""Builds an index of the current format from the text and formula sources in an old one."""

import os
from collections.abc import Iterator
from typing import NoReturn

from mathgrep.indexing import jobs, pipeline
from mathgrep.indexing.files import Stamp
from mathgrep.indexing.formulas import terms_of
from mathgrep.indexing.jobs import Filed
from mathgrep.indexing.vectors import Vectoriser
from mathgrep.runtime.errors import Error
from mathgrep.runtime.progress import Progress, progress_bar
from mathgrep.store.migrations.protocol import BeginUpdate, OldIndex

_BYTES_PER_ROW = 700
"""About the least memory that a document or a formula takes in an index that is rebuilt there."""


def fits_in_memory(old: OldIndex) -> bool:
    try:
        memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    except (AttributeError, ValueError):  # Windows does not tell.
        return True
    return _BYTES_PER_ROW * (old.document_count + old.formula_count) < memory


def rebuild(
    old: OldIndex, begin_update: BeginUpdate, title: str, with_vectors: Vectoriser | None = None
) -> None:
    """The files are marked as changed, because the current readers may find more in them."""
    with (
        progress_bar(title) as progress,
        begin_update(terms_of) as writer,
        pipeline.workers_for_stored(old.document_count, old.formula_count) as workers,
    ):
        packed = _packed(old, progress)
        for _, encoded in pipeline.analysed(
            workers, packed, writer.encode, with_vectors, with_mcat=old.has_mcat, on_crash=_give_up
        ):
            writer.add(encoded)
        for file, origin in old.origins().items():
            writer.stamp(file, Stamp.changed(origin).encode())


def _packed(old: OldIndex, progress: Progress) -> Iterator[Filed]:
    # Documents differ so much in length that their formulas are counted too.
    done, total = 0, old.document_count + old.formula_count
    for file, document in old.documents():
        yield file, jobs.pack(document)
        done += 1 + sum(1 for _ in document.formulas())
        progress(min(done, total), total)


def _give_up(file: str) -> NoReturn:
    """To go on without the document would lose it."""
    raise Error(f"the process that was upgrading {file or 'a record'} died")
